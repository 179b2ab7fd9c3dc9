"""Getting a program into the simulated machine: typed, or from its tape."""

from __future__ import annotations

from transpile.fuzz.simulators.spectrum.recorder import SEARCH, Recorder
from transpile.fuzz.simulators.z80 import SP, Z80, Traps
from transpile.machines.basic.syntax.listed import typed_lines
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.runtime.basic.spectrum.addresses import END_OF_GO_SUBS
from transpile.runtime.basic.spectrum.blocks import (
    DATA_FLAG,
    HEADER_FLAG,
    PROGRAM_FILE,
    Header,
    block_of,
)
from transpile.runtime.basic.spectrum.memory import (
    ATTR_P,
    DF_CC,
    E_LINE,
    ERR_SP,
    PIXELS,
    PRINTER_BUFFER,
    PROG,
    RAMTOP,
    STKBOT,
    STKEND,
    VARS,
    WORKSP,
)
from transpile.runtime.basic.words import get_word, put_word

# Addresses in the ROM's main loop.
LINE_STORED, CHECK_LINE, LINE_REFUSED, REPORT = 0x12A2, 0x12B4, 0x12BD, 0x1330
STATEMENT_DONE = 0x1B76


class RefusedLine(Exception):
    """The ROM would not take a line that the parser took."""


def enter_program(z80: Z80, listing: BasicListing) -> tuple[Recorder, bool]:
    """Gives the tape, and tells whether the program is about to start itself.

    A text is typed, so that syntax and the value of each literal are the ROM's.
    """
    program, notation = listing.program, listing.dialect.notation
    recorder = Recorder(z80, listing.blocks, program.block or 0)
    if listing.memory:
        _restore(z80, listing)
    elif listing.blocks:
        _load(z80, recorder, notation.code_of_word["LOAD"])
    elif program.auto_start is not None:
        data = program.stored + program.stored_variables
        sizes = len(data), program.auto_start, len(program.stored)
        header = Header(PROGRAM_FILE, b" " * 10, *sizes).packed()
        blocks = block_of(HEADER_FLAG, header), block_of(DATA_FLAG, data)
        _load(z80, Recorder(z80, blocks, 0), notation.code_of_word["LOAD"])
    else:
        for line in typed_lines(program, notation):
            submit(z80, line, {LINE_STORED: z80.stop})
    return recorder, program.auto_start is not None


def start_program(z80: Z80, run: str | None, traps: Traps) -> None:
    """By this code for RUN, or else as its LOAD ends."""
    if run is None:
        z80.run(STATEMENT_DONE, traps)
    else:
        z80.registers[SP] = get_word(z80.memory, ERR_SP) + 2
        submit(z80, run, traps)


def submit(z80: Z80, line: str, traps: Traps) -> None:
    """Puts the line in the editor's buffer, and presses ENTER."""

    def refuse() -> None:
        raise RefusedLine(repr(line))

    start, typed = get_word(z80.memory, E_LINE), f"{line}\r\x80".encode("latin-1")
    z80.put(start, typed)
    for pointer in WORKSP, STKBOT, STKEND:
        put_word(z80.memory, pointer, start + len(typed))
    z80.run(CHECK_LINE, {LINE_REFUSED: refuse, REPORT: refuse, **traps})


def _load(z80: Z80, recorder: Recorder, load: str) -> None:
    """The name that LOAD prints is wiped off."""
    parts = slice(PIXELS, PRINTER_BUFFER), slice(DF_CC, ATTR_P)
    blank: dict[int, bytes] = {}

    def note_screen() -> None:
        blank.update({part.start: bytes(z80.memory[part]) for part in parts})

    traps = {**recorder.traps(), SEARCH: note_screen, STATEMENT_DONE: z80.stop}
    submit(z80, f'{load}""', traps)
    for start, before in blank.items():
        z80.put(start, before)


def _restore(z80: Z80, listing: BasicListing) -> None:
    start, text = listing.program.address, listing.program.stored
    for address, data in (*listing.memory, (start, text + b"\x80")):
        z80.put(address, data)
    end, top = start + len(text), get_word(z80.memory, RAMTOP)
    for pointer, value in (
        (PROG, start),
        (VARS, end),
        (E_LINE, end + 1),
        (ERR_SP, top - 3),
    ):
        put_word(z80.memory, pointer, value)
    z80.memory[top] = END_OF_GO_SUBS
