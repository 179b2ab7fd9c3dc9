"""Pixels as the dots of Braille patterns."""

from __future__ import annotations

from functools import lru_cache

# The bit of each dot in a Braille pattern, row by row.
BRAILLE_DOTS = (1, 8), (2, 16), (4, 32), (64, 128)


def braille(dots: list[list[bool]]) -> str:
    pairs = zip(BRAILLE_DOTS, dots, strict=True)
    bits = sum(left * row[0] + right * row[1] for (left, right), row in pairs)
    return "█" if bits == 255 else chr(0x2800 + bits) if bits else " "


@lru_cache(maxsize=4096)
def dotted(half_cell: bytes) -> str:
    """Four rows of pixels as four characters, with a dot for each pixel."""
    return "".join(
        braille([[bool(row << x & 128), bool(row << x & 64)] for row in half_cell])
        for x in range(0, 8, 2)
    )
