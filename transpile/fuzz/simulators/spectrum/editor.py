"""Getting a program into the simulated machine: typed, or from its tape."""

from __future__ import annotations

from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.fuzz.simulators.spectrum.z80 import Z80, Traps
from transpile.machines.basic.syntax.listed import typed_lines
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.runtime.basic.words import get_word, put_word

VARS, PROG, E_LINE, WORKSP, STKBOT, STKEND = 23627, 23635, 23641, 23649, 23651, 23653
# Addresses in the ROM's main loop.
LINE_STORED, CHECK_LINE, LINE_REFUSED, REPORT = 0x12A2, 0x12B4, 0x12BD, 0x1330


class RefusedLine(Exception):
    """The ROM would not take a line that the parser took."""


def enter_program(z80: Z80, listing: BasicListing) -> str:
    """Gives the command that starts it.

    A text is typed, so that syntax and the value of each literal are the ROM's.
    """
    program, notation = listing.program, listing.dialect.notation
    if listing.memory:
        raise NoOpinion("a snapshot")
    if listing.blocks or program.variables:
        _place(z80, program.stored + program.stored_variables, len(program.stored))
    else:
        for line in typed_lines(program, notation):
            submit(z80, line, {LINE_STORED: z80.stop})
    run, go_to = notation.code_of_word["RUN"], notation.code_of_word["GO TO"]
    return run if program.auto_start is None else f"{go_to}{program.auto_start}"


def submit(z80: Z80, line: str, traps: Traps) -> None:
    """Puts the line in the editor's buffer, and presses ENTER."""

    def refuse() -> None:
        raise RefusedLine(repr(line))

    start, typed = get_word(z80.memory, E_LINE), f"{line}\r\x80".encode("latin-1")
    z80.put(start, typed)
    for pointer in WORKSP, STKBOT, STKEND:
        put_word(z80.memory, pointer, start + len(typed))
    z80.run(CHECK_LINE, {LINE_REFUSED: refuse, REPORT: refuse, **traps})


def _place(z80: Z80, data: bytes, lines: int) -> None:
    start = get_word(z80.memory, PROG)
    z80.put(start, data + b"\x80")
    put_word(z80.memory, VARS, start + lines)
    put_word(z80.memory, E_LINE, start + len(data) + 1)
