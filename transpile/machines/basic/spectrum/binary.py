"""Reading a tape. A program's listing includes the files that it can load."""

from __future__ import annotations

import itertools
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from transpile.listing import Listing
from transpile.machines.basic.spectrum.characters import (
    CODE_OF,
    KEYWORD_OF,
    readable,
    spelled,
)
from transpile.machines.basic.spectrum.saved import (
    Cursor,
    saved_array,
    saved_lines,
    saved_variables,
)
from transpile.machines.basic.spectrum.tapes import TapeFault, tape_blocks
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import assemble
from transpile.machines.basic.syntax.coded import CodedLine
from transpile.machines.basic.syntax.statements import LineParser
from transpile.machines.basic.syntax.walk import programs_in, statements_of
from transpile.source import Diagnostic, ListingError, Source

HEADER = struct.Struct("<B10s3H")
PROGRAM, NUMBERS, CHARACTERS, CODE = range(4)
NO_AUTO_START = 32768
PIECE = re.compile(r'(?s)"[^"]*"?|\x0e.{5}|[\x10-\x15].|[\x16\x17]..|.')


@dataclass(frozen=True)
class StoredProgram:
    """A program whose lines are still codes."""

    heading: s.BasicProgram
    lines: tuple[tuple[int, str], ...] = ()
    fault: TapeFault | None = None


StoredFile = StoredProgram | s.CodeFile | s.ArrayFile

# A .tzx signature, or the length and flag of a .tap file's first header.
_TAPE = re.compile(rb"ZXTape!\x1a|\x13\x00\x00[\x00-\x03]")


def is_binary(data: bytes) -> bool:
    return bool(_TAPE.match(data))


def read_binary(data: bytes, name: str, loaded: bool = True) -> list[Listing]:
    try:
        files = list(_files(data))
    except TapeFault as fault:
        raise Source(name, "").error(str(fault)) from None
    loads, left_out = _links(name, files)
    if not loads:
        raise Source(name, "").error("the tape holds no BASIC program")
    first, *others = (
        _listing(name, [files[each] for each in (rank, *sorted(loaded))])
        for rank, loaded in loads.items()
    )
    listings = [replace(first, warnings=(*first.warnings, *left_out)), *others]
    return list(listings) if loaded else standalone(listings)


def _links(
    name: str, files: list[StoredFile]
) -> tuple[dict[int, set[int]], list[Diagnostic]]:
    """What each program can load, at any remove; and warnings for those left out.

    A faulty program is left out if it is not the first and nothing loads it.
    """
    loads: dict[int, set[int]] = {}
    left_out = []
    for rank, file in enumerate(files):
        if not isinstance(file, StoredProgram):
            continue
        try:
            loads[rank] = _loads(_listing(name, [file]).program, files, rank)
        except ListingError as error:
            if not loads or any(rank in loaded for loaded in loads.values()):
                raise
            title, fault = readable(file.heading.name), error.diagnostic
            cause = f'the program "{title}" is left out: {fault.cause}'
            left_out.append(replace(fault, severity="warning", cause=cause))
    for loaded in reversed(loads.values()):
        loaded.update(*[loads.get(later, ()) for later in loaded])
    return loads, left_out


def standalone(listings: Sequence[s.SpectrumListing]) -> list[Listing]:
    """The listings of a tape that no earlier one loads."""
    loaded: set[object] = set()
    kept: list[Listing] = []
    for listing in listings:
        if _contents(listing.program) not in loaded:
            kept.append(listing)
        loaded.update(map(_contents, programs_in(listing.tape)))
    return kept


def _contents(program: s.BasicProgram) -> object:
    return program.name, tuple(line.statements for line in program.lines)


def _files(tape: bytes) -> Iterator[StoredFile]:
    """The files that have a header. Only machine code could load any other block."""
    for header, body in itertools.pairwise([*tape_blocks(tape), None]):
        if header is None or header.flag != 0 or len(header.data) != HEADER.size:
            continue
        kind, title, length, first, second = HEADER.unpack(header.data)
        name = title.decode("latin-1")
        if body is None or body.flag != 0xFF:
            raise TapeFault(f'"{readable(name)}" has no data block', header.offset)
        area = Cursor(body.data[:length], body.offset, f'"{readable(name)}"')
        if kind == PROGRAM:
            yield _stored_program(name, area, first, second)
        elif kind == CODE:
            yield s.CodeFile(name, first, area.take(length))
        elif kind in (NUMBERS, CHARACTERS):
            letter = chr(first >> 8 & 31 | 96) + "$" * (kind == CHARACTERS)
            yield s.ArrayFile(name, saved_array(area, letter))


def _stored_program(name: str, area: Cursor, start: int, length: int) -> StoredProgram:
    heading = s.BasicProgram((), name, (), start if start < NO_AUTO_START else None)
    offset = area.offset
    try:
        lines = tuple(saved_lines(area.part(length, "the last line")))
        if not lines:
            raise TapeFault("the program has no lines", offset)
        variables = tuple(saved_variables(area))
    except TapeFault as fault:
        return StoredProgram(heading, fault=fault)
    return StoredProgram(replace(heading, variables=variables), lines)


def _loads(program: s.BasicProgram, files: list[StoredFile], rank: int) -> set[int]:
    """The files after the program that its own LOADs can mean."""
    loaded: set[int] = set()
    for _, statement in statements_of(program):
        if isinstance(statement, s.TapeCommand) and statement.keyword == "LOAD":
            later = range(rank + 1, len(files))
            found = [each for each in later if _can_load(statement, files[each])]
            only_first = not statement.kind and isinstance(statement.name, s.Text)
            loaded.update(found[:1] if only_first else found)
    return loaded


def _can_load(command: s.TapeCommand, file: StoredFile) -> bool:
    kinds = {"": StoredProgram, "DATA": s.ArrayFile}
    if not isinstance(file, kinds.get(command.kind, s.CodeFile)):
        return False
    if not isinstance(command.name, s.Text) or not command.name.value:
        return True
    title = file.heading.name if isinstance(file, StoredProgram) else file.name
    return title == command.name.value[:10].ljust(10)


def _listing(name: str, files: Sequence[StoredFile]) -> s.SpectrumListing:
    if isinstance(files[0], StoredProgram) and files[0].fault:
        raise Source(name, "").error(str(files[0].fault))
    rows: list[str] = []
    coded = [(file, list(_list(file, rows))) for file in files]
    source = Source(name, "\n".join(rows) + "\n")
    parser = LineParser(source, on_tape=True)
    program, *tape = (
        replace(file.heading, lines=parser.lines(lines))
        if isinstance(file, StoredProgram)
        else file
        for file, lines in coded
    )
    assert isinstance(program, s.BasicProgram)
    return assemble(source, program, tape, readable(program.name))


def _list(file: StoredFile, rows: list[str]) -> Iterator[CodedLine]:
    """Adds a program's lines to the rows, as text that reads back as the same codes."""
    for number, codes in file.lines if isinstance(file, StoredProgram) else ():
        row, remark = f"{number:4} ", ""
        columns: list[int] = []
        for piece in PIECE.findall(codes):
            text = _listed(piece, row)
            columns += [len(row) + len(text) - len(text.lstrip()) + 1] * len(piece)
            row += text
            if piece == CODE_OF["REM"]:
                remark = readable(codes[len(columns) :])
                break
        rows.append((row + remark).rstrip())
        origins = [(len(rows), column) for column in (*columns, len(rows[-1]) + 1)]
        yield CodedLine(number, codes[: len(columns)], origins, remark)


def _listed(piece: str, before: str) -> str:
    word = KEYWORD_OF.get(piece)
    if word is None:
        unseen = piece < " " or piece == " " == before[-1]
        return "" if unseen else "".join(map(spelled, piece))
    if not word[0].isalpha():
        return word
    gap = " " if before[-1].isalnum() or before[-1] in ':$")' else ""
    return gap + word + ("" if word in ("RND", "PI", "INKEY$") or "#" in word else " ")
