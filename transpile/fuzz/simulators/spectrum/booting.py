"""A 48K Spectrum that has just been switched on.

The ROM's letters are replaced by the project's own, so that the pixels agree.
"""

from __future__ import annotations

import functools
from pathlib import Path

from transpile.fuzz.simulators.z80 import Start, skoolkit
from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.spectrum.memory import GLYPHS

COPYRIGHT_SHOWN, HALT_BEFORE_REPORT = 0x12A9, 0x1303


@functools.cache
def booted() -> Start:
    rom = Path(skoolkit().ROM48).read_bytes()[:GLYPHS] + FONT
    simulator = skoolkit().CSimulator(list(rom.ljust(65536, b"\0")))
    simulator.run(0, COPYRIGHT_SHOWN)
    simulator.memory[HALT_BEFORE_REPORT] = 0
    return bytes(simulator.memory), tuple(simulator.registers)
