"""The screen for a terminal, and as pixels. A row is 32 codes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from transpile.runtime.basic.dots import dotted
from transpile.runtime.basic.png import Raster
from transpile.runtime.basic.zx81.charset import INVERSE, PLAIN
from transpile.runtime.basic.zx81.font import font_rows

BLACK_ON_WHITE, INVERTED, UPRIGHT = "\x1b[38;5;16;48;5;188m", "\x1b[7m", "\x1b[27m"
BORDER_WIDTH = 16
# Few terminals have the half greys.
LETTERS = PLAIN[:9] + "⣤⠛" + PLAIN[11:]


def _pixels(font: bytes, code: int) -> bytes:
    return bytes(row ^ 255 * (code > 127) for row in font[8 * (code & 63) :][:8])


def screen_lines(rows: Sequence[bytes], colour: bool, large: bool) -> list[str]:
    """24 lines of 32 characters or, if large, 48 of 128, with a border at each side."""
    if large:
        font = font_rows()
        lines = [
            "".join(dotted(_pixels(font, code)[top : top + 4]) for code in row)
            for row in rows
            for top in (0, 4)
        ]
    else:
        lines = ["".join(map(_letter, row)) for row in rows]
    return [f"{BLACK_ON_WHITE}  {line}  \x1b[0m" if colour else line for line in lines]


def _letter(code: int) -> str:
    if code < 128:
        return LETTERS[code & 63]
    return INVERSE[code & 7] if code < 136 else INVERTED + LETTERS[code & 63] + UPRIGHT


@cache
def _dots_by_row() -> list[list[bytes]]:
    """For each row of a cell, and each code, a byte a pixel."""
    font = font_rows()
    cells = [_pixels(font, code) for code in range(256)]
    return [
        [bytes(cell[y] >> bit & 1 for bit in range(7, -1, -1)) for cell in cells]
        for y in range(8)
    ]


def screen_raster(rows: Sequence[bytes]) -> Raster:
    border = bytes(BORDER_WIDTH)
    lines = [
        border + b"".join([dots[code] for code in row]) + border
        for row in rows
        for dots in _dots_by_row()
    ]
    edge = [bytes(len(lines[0]))] * BORDER_WIDTH
    return Raster(edge + lines + edge, bytes([215] * 3 + [0] * 3))
