"""The BASIC of the Timex 2068, as it differs from the Spectrum's."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from transpile.machines.basic.deletion import END_WITHOUT_LINES, HAS_LINE, NEEDS_LINE
from transpile.machines.basic.dialect import Need, RangeOf
from transpile.machines.basic.spectrum import escapes
from transpile.machines.basic.spectrum.dialect import SPECTRUM
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.notation import Escapes
from transpile.machines.basic.syntax.saved import number_bytes
from transpile.machines.basic.syntax.walk import Node
from transpile.machines.basic.syntax.workspace import UNKNOWN_FREE
from transpile.runtime.basic.ts2068.board import TIMEX_PROGRAM
from transpile.runtime.basic.ts2068.machine import Timex
from transpile.runtime.basic.ts2068.machine_code import TimexProcessor
from transpile.source import Source

NAMED_ALIKE = (
    *("ON ERR GO TO", "ON ERR RESET", "SOUND", "DELETE", "RESET"),
    *(NEEDS_LINE, END_WITHOUT_LINES),
)


def _needs(listing: s.BasicListing, node: Node, range_of: RangeOf) -> Iterator[Need]:
    if isinstance(node, s.Command) and node.keyword in ("DELETE", "ON ERR GO TO"):
        yield Need.BYTES
    yield from SPECTRUM.memory.needs(listing, node, range_of)


def _fittings(listing: s.BasicListing, needed: Collection[Need]) -> dict[str, Any]:
    found = SPECTRUM.memory.fittings(listing, needed)
    return found | ({"processor": TimexProcessor} if "processor" in found else {})


def _settle_escapes(source: Source) -> Escapes:
    """Braces are keywords here. "{a}" is a user graphic only if some are defined."""
    if not escapes.DEFINES_GRAPHICS.search(source.text):
        unlettered = re.sub(r"\{(?=[a-u]\})", "(", source.text)
        source = replace(source, text=unlettered)
    return escapes.settle(source)


TS2068 = replace(
    SPECTRUM,
    notation=replace(
        SPECTRUM.notation,
        language="ts2068",
        title="Timex 2068",
        keywords=Timex.keywords,
        terminals=dict.fromkeys(("CAT", "ERASE", "FORMAT", "MOVE"), "DISK"),
        number_bytes=partial(number_bytes, Timex.maths),
        settle_escapes=_settle_escapes,
        program_address=TIMEX_PROGRAM,
        room=65536 - TIMEX_PROGRAM,
    ),
    memory=replace(
        SPECTRUM.memory, needs=_needs, fittings=_fittings, go_sub_addresses=frozenset()
    ),
    computer=Timex,
    runtime="transpile.runtime.basic.ts2068.api",
    commands={
        **SPECTRUM.commands,
        **{keyword: keyword.lower().replace(" ", "_") for keyword in NAMED_ALIKE},
        "RESET #": "reset",
    },
    functions={
        **SPECTRUM.functions,
        "STICK": "stick",
        "FREE": "free",
        UNKNOWN_FREE: "unknown_free",
        HAS_LINE: "has_line",
    },
    clear_restores_data=True,
)
