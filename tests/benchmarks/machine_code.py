"""The runtime's Z80 beside a real one at 3.5 MHz, on model-written routines."""

import statistics
import time
from typing import NamedTuple

import click

from tests.benchmarks.tables import duration, markdown, ratio
from transpile.runtime.z80.processor import Z80
from transpile.runtime.z80.registers import BC, CLOCK, get_pair

HERTZ, START = 3_500_000, 0x8000


class Routine(NamedTuple):
    code: str
    result: int
    """BC at the end."""


ROUTINES = {
    # DEC BC; LD A,B; OR C; JR NZ: the shortest instructions, so the hardest case.
    "delay loop": Routine("010000 0b 78 b1 20fb c9", 0),
    # RL (HL); DEC HL; DJNZ over all 6,144 bytes, eight times.
    "pixel scroll": Routine(
        "1608 21ff57 0ec0 0620 37 cb16 2b 10fb 0d 20f5 15 20ed ed4bfe57 c9", 0xFF00
    ),
    # LDIR of 6,912 bytes, ten times.
    "screen copy": Routine("3e0a 210040 1100c0 01001b edb0 3d 20f2 42 4b c9", 0xDB00),
    # IX gains n*n for n from 2,000 down, by a shift-and-add subroutine.
    "sum of squares": Routine(
        "11d007 d5 cd1480 eb dd19 d1 1b 7a b3 20f3 dde5 c1 c9"
        "7a 4b 210000 0610 29 cb11 17 3001 19 10f7 c9",
        sum(n * n for n in range(2001)) & 0xFFFF,
    ),
}


class Bare(Z80):
    def on_enter(self, address):
        return None


def measure(name):
    """Our seconds, and the real processor's."""
    memory = bytearray(bytes(START) + bytes.fromhex(ROUTINES[name].code)).ljust(
        65536, b"\0"
    )
    start = time.process_time()
    z80 = Bare(memory)
    z80.pc, z80.reads_watched[0] = START, 1
    z80.push_word(0)
    if z80.execute(10 * HERTZ) or get_pair(z80.registers, BC) != ROUTINES[name].result:
        raise click.ClickException(f"{name}: the Z80 gave {z80.registers}")
    return time.process_time() - start, z80.registers[CLOCK] / HERTZ


def table(repeat):
    times = {name: min(measure(name) for _ in range(repeat)) for name in ROUTINES}
    rows = [
        [name, duration(ours), f"{duration(real)} ({ratio(real / ours)})"]
        for name, (ours, real) in times.items()
    ]
    mean = statistics.geometric_mean(real / ours for ours, real in times.values())
    rows.append(["geometric mean", "", ratio(mean)])
    return markdown("Machine code", ["routine", "runtime", "Z80 at 3.5 MHz"], rows)
