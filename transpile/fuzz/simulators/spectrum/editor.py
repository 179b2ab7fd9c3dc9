"""Getting a program into the simulated machine: typed, or from its tape."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from pathlib import Path

from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.fuzz.simulators.spectrum.z80 import Z80, Traps
from transpile.machines.basic.spectrum.binary import HEADER, PROGRAM
from transpile.machines.basic.spectrum.characters import CODE_OF
from transpile.machines.basic.spectrum.tapes import tape_blocks
from transpile.machines.basic.syntax.layout import NUMBERED, lay_out
from transpile.machines.basic.syntax.nodes import SpectrumListing
from transpile.machines.basic.syntax.tokenise import assigned_words, tokenise
from transpile.runtime.basic.words import get_word, put_word
from transpile.source import Source

VARS, PROG, E_LINE, WORKSP, STKBOT, STKEND = 23627, 23635, 23641, 23649, 23651, 23653
# Addresses in the ROM's main loop.
LINE_STORED, CHECK_LINE, LINE_REFUSED, REPORT = 0x12A2, 0x12B4, 0x12BD, 0x1330


class RefusedLine(Exception):
    """The ROM would not take a line that the parser took."""


def enter_program(z80: Z80, listing: SpectrumListing) -> str:
    """Gives the command that starts it."""
    if not listing.program.name:
        for line in typed_lines(listing.source):
            submit(z80, line, {LINE_STORED: z80.stop})
    else:
        _place(z80, *_saved_program(listing))
    start = listing.program.auto_start
    return CODE_OF["RUN"] if start is None else f"{CODE_OF['GO TO']}{start}"


def typed_lines(source: Source) -> Iterator[str]:
    """Only keywords are coded. Syntax, and the value of a literal, are the ROM's."""
    texts = [line.text for line in lay_out(source).lines]
    variables = assigned_words("\n".join(texts))
    for text in texts:
        number = NUMBERED.findall(text)[0]
        codes, _, remark = tokenise(text.removeprefix(number), variables)
        yield number.strip() + codes + remark.encode("ascii", "replace").decode()


def submit(z80: Z80, line: str, traps: Traps) -> None:
    """Puts the line in the editor's buffer, and presses ENTER."""

    def refuse() -> None:
        raise RefusedLine(repr(line))

    start, typed = get_word(z80.memory, E_LINE), f"{line}\r\x80".encode("latin-1")
    z80.put(start, typed)
    for pointer in WORKSP, STKBOT, STKEND:
        put_word(z80.memory, pointer, start + len(typed))
    z80.run(CHECK_LINE, {LINE_REFUSED: refuse, REPORT: refuse, **traps})


def _saved_program(listing: SpectrumListing) -> tuple[bytes, int]:
    """The tape's own bytes, and how many of them come before the variables."""
    blocks = tape_blocks(Path(listing.source.name).read_bytes())
    found = []
    for header, body in itertools.pairwise(blocks):
        if header.flag == 0 and len(header.data) == HEADER.size:
            kind, title, length, _, lines = HEADER.unpack(header.data)
            if kind == PROGRAM and title.decode("latin-1") == listing.program.name:
                found.append((body.data[:length], lines))
    if len(found) != 1:
        raise NoOpinion("a tape with several programs of one name")
    return found[0]


def _place(z80: Z80, data: bytes, lines: int) -> None:
    start = get_word(z80.memory, PROG)
    z80.put(start, data + b"\x80")
    put_word(z80.memory, VARS, start + lines)
    put_word(z80.memory, E_LINE, start + len(data) + 1)
