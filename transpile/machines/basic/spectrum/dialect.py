"""The BASIC of the 48K Spectrum."""

from __future__ import annotations

from transpile.machines.basic.dialect import Dialect, LoopRules, MemoryMap
from transpile.machines.basic.spectrum.cautions import cautions
from transpile.machines.basic.spectrum.escapes import CONTROL_WORDS
from transpile.machines.basic.spectrum.fittings import first_ramtop, fittings, needs
from transpile.machines.basic.spectrum.notation import NOTATION
from transpile.machines.basic.spectrum.poked_jumps import poked_jumps
from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.spectrum import items
from transpile.runtime.basic.spectrum.addresses import RESERVED_BYTES
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.memory import (
    E_LINE,
    ERR_SP,
    STKBOT,
    STKEND,
    WORKSP,
)
from transpile.runtime.basic.spectrum.rom import ROM_ROUTINES

NAMED_ALIKE = (
    *("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "BORDER", "CLS", "COPY"),
    *("PLOT", "DRAW", "CIRCLE", "BEEP", "PAUSE", "POKE", "OUT", "RANDOMIZE"),
    *("LLIST", "NEW"),
)
FREE_MEM = 7962

SPECTRUM = Dialect(
    notation=NOTATION,
    loops=LoopRules(next_must_start_line=False, report_without_next="I"),
    memory=MemoryMap(
        ramtop=first_ramtop,
        reserved=RESERVED_BYTES + 6,
        needs=needs,
        fittings=fittings,
        poked_jumps=poked_jumps,
        go_sub_addresses=frozenset({ERR_SP, ERR_SP + 1, FREE_MEM}),
        size_addresses=frozenset({E_LINE, WORKSP, STKBOT, STKEND, FREE_MEM}),
    ),
    computer=Spectrum,
    runtime="transpile.runtime.basic.spectrum.api",
    commands={
        **{keyword: keyword.lower() for keyword in NAMED_ALIKE},
        **dict.fromkeys(("CAT", "ERASE", "FORMAT", "MOVE"), "microdrive"),
        "LIST": "list_",
        "OPEN #": "open_stream",
        "CLOSE #": "close_stream",
    },
    items={
        **{keyword: getattr(items, keyword.lower()) for keyword in CONTROL_WORDS},
        "#": items.stream,
        ",": lambda: items.COMMA,
        "'": lambda: NEWLINE,
    },
    functions={
        "PEEK": "peek",
        "IN": "port",
        "ATTR": "attr",
        "POINT": "point",
        "SCREEN$": "screen",
        "USR": "usr",
    },
    cautions=cautions,
    rom_routines={address: name for address, (name, _) in ROM_ROUTINES.items()},
)
