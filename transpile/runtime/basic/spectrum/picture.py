"""The screen as lines of text for a terminal, in colour."""

from __future__ import annotations

from functools import lru_cache

from transpile.runtime.basic.dots import braille, dotted
from transpile.runtime.basic.spectrum.charset import LETTERS
from transpile.runtime.basic.spectrum.frames import built_in_shapes, shapes_of
from transpile.runtime.basic.spectrum.memory import (
    ATTR_P,
    ATTRIBUTES,
    BORDCR,
    CHARS,
    cell_pixels,
)
from transpile.runtime.basic.words import get_word


@lru_cache(maxsize=4096)
def shrunk(pixels: bytes) -> str:
    """A cell as one character. Thin lines survive, and dense shapes keep holes."""
    needed = 1 if int.from_bytes(pixels).bit_count() <= 20 else 4
    bands = [pixels[y] << 8 | pixels[y + 1] for y in range(0, 8, 2)]
    halves = 0xF0F0, 0x0F0F
    return braille([[(b & h).bit_count() >= needed for h in halves] for b in bands])


@lru_cache(maxsize=8)
def _letters(font: bytes) -> dict[bytes, tuple[str, bool]]:
    return shapes_of(LETTERS, font) | built_in_shapes()


def _escape(foreground: int, background: int, is_bright: bool) -> str:
    """The colours from the terminal's fixed cube, whatever its theme."""
    level = 5 if is_bright else 4
    red, green, blue = 36 * level, 6 * level, level
    fore, back = (
        16 + red * (n >> 1 & 1) + green * (n >> 2 & 1) + blue * (n & 1)
        for n in (foreground, background)
    )
    return f"\x1b[38;5;{fore};48;5;{back}m"


def picture(memory: bytearray, colour: bool, large: bool, flashing: bool) -> list[str]:
    """24 lines of 32 characters or, if large, 48 of 128, with a border at each side."""
    font = get_word(memory, CHARS) + 8 * 32
    letters = _letters(bytes(memory[font : font + 768]))
    border = _escape(0, memory[BORDCR] >> 3, False) + "  " if colour else ""
    lines = []
    for y in range(0, 192, 4 if large else 8):
        line, previous = border, ""
        for column in range(32):
            pixels = cell_pixels(memory, y // 8, column)
            attribute = memory[ATTRIBUTES + y // 8 * 32 + column]
            text, swapped = letters.get(pixels) or (shrunk(pixels), False)
            if large:
                text, swapped = dotted(pixels[y % 8 :][:4]), False
            fore, back = attribute & 7, attribute >> 3 & 7
            if swapped != (flashing and attribute >= 128):
                fore, back = back, fore
            if not colour:
                text = _uncoloured(text, attribute, memory)
            elif previous != (escape := _escape(fore, back, bool(attribute & 64))):
                text, previous = escape + text, escape
            line += text
        lines.append(f"{line}{border}\x1b[0m" if colour else line)
    return lines


def _uncoloured(text: str, attribute: int, memory: bytearray) -> str:
    """Hides ink on its own paper, and shades what is drawn in paper alone."""
    if attribute & 7 == attribute >> 3 & 7:
        text = " " * len(text)
    is_background = attribute & 56 in (memory[ATTR_P] & 56, memory[BORDCR] & 56)
    return text if is_background else text.replace(" ", "░")
