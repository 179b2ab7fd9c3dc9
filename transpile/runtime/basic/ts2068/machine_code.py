"""USR on the Timex, whose ROM has the Spectrum's routines at other addresses."""

from __future__ import annotations

from transpile.runtime.basic.spectrum.machine_code import Processor
from transpile.runtime.basic.spectrum.rom import ROM_ROUTINES

# The Spectrum's address of each, by the Timex's.
MOVED_ROUTINES = {
    0: 0,
    8: 8,
    16: 16,
    1011: 949,
    2214: 3435,
    2217: 3438,
    2361: 3582,
    2431: 3652,
    4656: 5633,
    9790: 8933,
}
TIMEX_ROUTINES = {here: ROM_ROUTINES[there] for here, there in MOVED_ROUTINES.items()}


class TimexProcessor(Processor):
    routines = TIMEX_ROUTINES
    way_back = 12521
