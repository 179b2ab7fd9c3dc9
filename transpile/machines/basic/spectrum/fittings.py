"""What a program needs of the machine besides its translation, and no more."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from transpile.machines.basic.dialect import Need, RangeOf
from transpile.machines.basic.spectrum.notation import NOTATION
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node
from transpile.runtime.basic.spectrum.cassette import Cassette
from transpile.runtime.basic.spectrum.machine_code import Processor
from transpile.runtime.basic.spectrum.memory import (
    ATTR_T,
    CHARS,
    FIRST_UDG,
    FLAGS2,
    NXTLIN,
    P_FLAG,
    PIXELS,
    RAMTOP,
    TV_FLAG,
    UDG,
)

# From a pointer's high byte to the end of the shapes that it points at.
SHAPES_REACH = 1280
SET_BY_PRINT = (TV_FLAG, TV_FLAG), (FLAGS2, FLAGS2), (ATTR_T, P_FLAG)


def needs(listing: s.BasicListing, node: Node, range_of: RangeOf) -> Iterator[Need]:
    start = listing.program.address
    end = start + len(listing.program.stored)
    match node:
        case s.Function("USR", (address,)) if not s.is_string(address):
            yield from (Need.PROCESSOR, Need.BEGUN_STATEMENT)
            if range_of(address)[1] >= PIXELS:
                yield from (Need.BYTES, Need.TAPE)
        case s.Function("PEEK", (address,)):
            known = range_of(address)
            if _meets(known, start, end) or _meets(known, NXTLIN, NXTLIN + 1):
                yield Need.BYTES
            if any(_meets(known, *each) for each in SET_BY_PRINT):
                yield Need.BEGUN_STATEMENT
        case s.Command("POKE", (address, value)):
            known, page = range_of(address), range_of(value)
            points = any(_meets(known, at + 1, at + 1) for at in (CHARS, UDG))
            inside = page[0] < 0 or _meets(page, start - SHAPES_REACH >> 8, end >> 8)
            if _meets(known, start, end) or (points and inside):
                yield Need.BYTES
        case s.Command("LIST" | "LLIST"):
            yield Need.BYTES
        case s.TapeCommand(kind=kind):
            yield Need.TAPE
            if kind not in ("DATA", "SCREEN$"):
                yield Need.BYTES
        case s.Text(codes):  # which VAL may get
            if NOTATION.code_of_word["USR"] in codes:
                yield from Need
            if NOTATION.code_of_word["PEEK"] in codes:
                yield Need.BYTES


def _meets(known: tuple[float, float], first: int, last: int) -> bool:
    return known[1] > first - 1 and known[0] < last + 1


def first_ramtop(listing: s.BasicListing) -> int:
    for start, data in listing.memory:
        if start <= RAMTOP < start + len(data):
            return int.from_bytes(data[RAMTOP - start :][:2], "little")
    return FIRST_UDG - 1


def fittings(listing: s.BasicListing, needed: Collection[Need]) -> dict[str, Any]:
    """The arguments for `SpectrumBoard`."""
    program = listing.program
    found: dict[str, Any] = {}
    if program.auto_start is not None:
        found["auto_started"] = True
    if program.address != listing.dialect.notation.program_address:
        found["address"] = program.address
    if Need.PROCESSOR in needed:
        found["processor"] = Processor
    if Need.TAPE in needed:
        found["recorder"] = Cassette
    if Need.TAPE in needed and program.block is not None:
        found |= {"wound_to": program.block + 2, "tape": listing.blocks}
    if Need.BYTES in needed or listing.memory:
        found["stored"] = program.stored
    if listing.memory:
        found["snapshot"] = listing.memory
    return found
