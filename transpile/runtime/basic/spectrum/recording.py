"""The screen as a PNG file."""

from __future__ import annotations

from transpile.runtime.basic.png import doubled_png
from transpile.runtime.basic.spectrum.memory import ATTRIBUTES, BORDCR, cell_address

BORDER_WIDTH = 16


def _colour_rows(memory: bytearray) -> list[bytes]:
    """Each pixel's colour, with 8 added if it is bright."""
    border = bytes([memory[BORDCR] >> 3 & 7])
    rows = []
    for y in range(192):
        row = bytearray()
        for column in range(32):
            pixels = memory[cell_address(y // 8, column) + 256 * (y % 8)]
            attribute = memory[ATTRIBUTES + y // 8 * 32 + column]
            colours = attribute >> 3 & 15, attribute & 7 | attribute >> 3 & 8
            row += bytes(colours[pixels >> bit & 1] for bit in range(7, -1, -1))
        rows.append(border * BORDER_WIDTH + row + border * BORDER_WIDTH)
    edge = [border * len(rows[0])] * BORDER_WIDTH
    return edge + rows + edge


def png(memory: bytearray) -> bytes:
    """The screen and its border."""
    levels = [205] * 8 + [255] * 8
    palette = bytes(levels[n] * bool(n & bit) for n in range(16) for bit in (2, 4, 1))
    return doubled_png(_colour_rows(memory), palette)
