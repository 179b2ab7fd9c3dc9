"""The BASIC of the ZX81."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.dialect import (
    Dialect,
    LoopRules,
    MemoryMap,
    Need,
    RangeOf,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import STOPS, warnings_at
from transpile.machines.basic.syntax.walk import Node, statements_of, walk
from transpile.machines.basic.zx81.notation import NOTATION
from transpile.runtime.basic.zx81 import items
from transpile.runtime.basic.zx81.again import TOKENS
from transpile.runtime.basic.zx81.machine import ZX81 as Computer
from transpile.runtime.basic.zx81.machine_code import ROM_ROUTINES, Processor
from transpile.runtime.basic.zx81.memory import (
    END_OF_RAM,
    FULL_DISPLAY,
    RESERVED_BYTES,
    SYSTEM_VARIABLES,
    is_modelled,
)
from transpile.source import Diagnostic

NAMED_ALIKE = (
    *("CLS", "COPY", "FAST", "LLIST", "NEW", "PAUSE", "PLOT", "POKE", "RANDOMIZE"),
    *("SCROLL", "SLOW", "UNPLOT"),
)


def _needs(listing: s.BasicListing, node: Node, range_of: RangeOf) -> Iterator[Need]:
    match node:
        case s.Function("USR"):
            yield Need.PROCESSOR
        case s.Text(text) if TOKENS["USR"] in text:  # which VAL may get
            yield Need.PROCESSOR


def _fittings(listing: s.BasicListing, needed: Collection[Need]) -> dict[str, Any]:
    """Every program has its bytes, since CONT runs a line again from them."""
    found: dict[str, Any] = {"stored": listing.program.stored}
    if listing.memory:
        found["saved"] = listing.memory
    if Need.PROCESSOR in needed:
        found["processor"] = Processor
    return found


def _cautions(listing: s.BasicListing) -> tuple[Diagnostic, ...]:
    return warnings_at(
        listing,
        (
            (place, keyword, f"{cause}; {STOPS}")
            for place, statement in statements_of(listing.program)
            for node in walk(statement)
            for keyword, cause in _causes(node)
        ),
    )


def _causes(node: Node) -> Iterator[tuple[str, str]]:
    match node:
        case s.Function("USR", (where,)):
            address = constant_whole(where, Computer.maths)
            if address and address < SYSTEM_VARIABLES and address not in ROM_ROUTINES:
                yield "USR", f"the ROM's code at {address} is not modelled"
        case s.Function("PEEK" as word, (where,)) | s.Command(
            "POKE" as word, (where, _)
        ):
            address = constant_whole(where, Computer.maths)
            if address is not None and not is_modelled(address, word == "POKE"):
                yield word, f"the effect of {word} {address} is not modelled"
        case s.TapeCommand("LOAD" as word):
            yield word, f"{word} is not supported"


ZX81 = Dialect(
    notation=NOTATION,
    loops=LoopRules(next_must_start_line=True, report_without_next="0"),
    memory=MemoryMap(
        ramtop=lambda _: END_OF_RAM,
        reserved=FULL_DISPLAY + RESERVED_BYTES,
        needs=_needs,
        fittings=_fittings,
    ),
    computer=Computer,
    runtime="transpile.runtime.basic.zx81.api",
    commands={**{word: word.lower() for word in NAMED_ALIKE}, "LIST": "list_"},
    items={"AT": items.at, "TAB": items.tab, ",": lambda: items.COMMA},
    functions={"PEEK": "peek", "STR$": "str_"},
    cautions=_cautions,
    run_keeps_go_subs=True,
    resumes_at_next_line=True,
    offers_cont=True,
)
