"""The BASIC of the 48K Spectrum."""

from __future__ import annotations

from transpile.machines.basic.dialect import Dialect, LoopRules, MemoryMap
from transpile.machines.basic.spectrum.cautions import cautions
from transpile.machines.basic.spectrum.escapes import CONTROL_WORDS
from transpile.machines.basic.spectrum.notation import NOTATION
from transpile.machines.basic.spectrum.size import program_size
from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.spectrum import items
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.memory import FIRST_UDG, is_modelled, room_below

NAMED_ALIKE = (
    *("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "BORDER", "CLS", "COPY"),
    *("PLOT", "DRAW", "CIRCLE", "BEEP", "PAUSE", "POKE", "OUT", "RANDOMIZE"),
)

SPECTRUM = Dialect(
    notation=NOTATION,
    loops=LoopRules(next_must_start_line=False, report_without_next="I"),
    memory=MemoryMap(
        program_size=program_size,
        ramtop=FIRST_UDG - 1,
        room_below=room_below,
        is_modelled=is_modelled,
    ),
    computer=Spectrum,
    runtime="transpile.runtime.basic.spectrum.api",
    commands={
        **{keyword: keyword.lower() for keyword in NAMED_ALIKE},
        **dict.fromkeys(("CAT", "ERASE", "FORMAT", "MOVE"), "microdrive"),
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
)
