"""Reading a .p, .81 or .p81 file: the memory that SAVE writes, perhaps after a name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from transpile.listing import Listing
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import assemble, with_warnings
from transpile.machines.basic.syntax.listed import parse_stored
from transpile.machines.basic.syntax.saved import sound_variables
from transpile.runtime.basic.words import get_word
from transpile.runtime.basic.zx81.charset import END_OF_ROW
from transpile.runtime.basic.zx81.display import COLUMNS, ROWS, rows_in
from transpile.runtime.basic.zx81.memory import (
    CDFLAG,
    COORDS,
    D_FILE,
    DF_CC,
    DF_SZ,
    E_LINE,
    END_OF_RAM,
    NXTLIN,
    PROGRAM,
    S_POSN,
    SPARE_BYTES,
    VARS,
)
from transpile.source import Source

FIRST_SAVED = 16393
# Its last code has 128 added.
NAME = re.compile(rb"[\x00-\x3f]{0,127}[\x80-\xbf]")
KEPT = (*((address, 1) for address in SPARE_BYTES), (COORDS, 2), (CDFLAG, 1))
# A program that saved itself goes on as it was.
KEPT_IF_RUNNING = ((DF_CC, 4), (DF_SZ, 1), (S_POSN, 2))


@dataclass(frozen=True)
class ImageReader:
    dialect: Dialect

    def is_binary(self, data: bytes) -> bool:
        return _named_memory(data) is not None

    def read_binary(self, data: bytes, name: str, loaded: bool = True) -> list[Listing]:
        notation, nowhere = self.dialect.notation, Source(name, "")
        if (found := _named_memory(data)) is None:
            raise nowhere.error("this is no ZX81 program: its pointers make no sense")
        title, memory = found
        display, variables, end = (
            get_word(memory, at) for at in (D_FILE, VARS, E_LINE)
        )
        if end > END_OF_RAM:
            raise nowhere.error("the program needs more than 16K of memory")
        if end - 1 > len(memory):
            raise nowhere.error(f"the file is cut off, by {end - len(memory)} bytes")
        saved, damage = sound_variables(bytes(memory[variables:end]), notation)
        unparsed = s.BasicProgram(
            (),
            title,
            saved,
            stored=bytes(memory[PROGRAM:display]),
            stored_variables=bytes(memory[variables : end - 1]),
            address=PROGRAM,
        )
        source, (program,), doubts = parse_stored(name, [unparsed], notation)
        if not program.lines:
            raise nowhere.error("the file holds no line of BASIC")
        start, kept = 0, KEPT
        if PROGRAM <= (next_line := get_word(memory, NXTLIN)) < display:
            numbers = {PROGRAM + line.offset: line.number for line in program.lines}
            if next_line not in numbers:
                raise nowhere.error("the program starts itself where no line starts")
            if not _has_sound_display(memory):
                raise nowhere.error("the program starts itself on a damaged screen")
            start = numbers[next_line]
            kept += (*KEPT_IF_RUNNING, (display, variables - display))
        program = replace(program, auto_start=start)
        listing = assemble(source, self.dialect, program, (), notation.readable(title))
        pieces = tuple((at, bytes(memory[at : at + size])) for at, size in kept)
        doubts += [source.warning(damage)] if damage else []
        return [with_warnings(replace(listing, memory=pieces), doubts)]


def _named_memory(data: bytes) -> tuple[str, bytearray] | None:
    """The name, if there is one, and the memory up to the end of the file."""
    named = NAME.match(data)
    for start in (0, named.end()) if named else (0,):
        memory = bytearray(FIRST_SAVED) + data[start:]
        if len(memory) > PROGRAM:
            display, variables, end = (
                get_word(memory, at) for at in (D_FILE, VARS, E_LINE)
            )
            is_cut = display >= len(memory) and memory[FIRST_SAVED] == 0
            has_display = is_cut or memory[display : display + 1] == bytes([END_OF_ROW])
            if PROGRAM <= display < variables < end and has_display:
                return "".join(chr(code & 127) for code in data[:start]), memory
    return None


def _has_sound_display(memory: bytearray) -> bool:
    rows = rows_in(memory)
    row, column = ROWS - memory[S_POSN + 1], COLUMNS + 1 - memory[S_POSN]
    return (
        len(rows) == ROWS
        and all(len(each) <= COLUMNS for each in rows)
        and 0 <= row <= ROWS
        and 0 <= column <= COLUMNS
        and get_word(memory, D_FILE) < get_word(memory, DF_CC) <= get_word(memory, VARS)
    )
