"""The screen as pixels, for a PNG file or a canvas."""

from __future__ import annotations

from functools import lru_cache

from transpile.runtime.basic.png import Raster
from transpile.runtime.basic.spectrum.memory import ATTRIBUTES, BORDCR, cell_address

BORDER_WIDTH = 16


@lru_cache(maxsize=16384)
def _eight_pixels(bits: int, attribute: int, flashing: bool) -> bytes:
    """The colour of each, with 8 added if it is bright."""
    colours = attribute >> 3 & 15, attribute & 7 | attribute >> 3 & 8
    bits ^= 255 * (flashing and attribute >= 128)
    return bytes(colours[bits >> bit & 1] for bit in range(7, -1, -1))


def raster_of(memory: bytearray, flashing: bool = False) -> Raster:
    """The screen and its border."""
    border = bytes([memory[BORDCR] >> 3 & 7]) * BORDER_WIDTH
    rows, phase = [], [flashing] * 32
    for y in range(192):
        start, colours = cell_address(y // 8, 0) + y % 8 * 256, ATTRIBUTES + y // 8 * 32
        cells = memory[start : start + 32], memory[colours : colours + 32], phase
        rows.append(border + b"".join(map(_eight_pixels, *cells)) + border)
    edge = [border[:1] * len(rows[0])] * BORDER_WIDTH
    levels = [205] * 8 + [255] * 8
    palette = bytes(levels[n] * bool(n & bit) for n in range(16) for bit in (2, 4, 1))
    return Raster(edge + rows + edge, palette)
