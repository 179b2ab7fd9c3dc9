"""What a person can see at a wait or a report, as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from transpile.runtime.basic.spectrum.arrays import Grid
from transpile.runtime.basic.spectrum.charset import BLOCKS, LETTERS, UDGS, block_pixels
from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.spectrum.memory import (
    ATTRIBUTES,
    BORDCR,
    DF_SZ,
    UDG,
    cell_pixels,
    get_word,
    inverted,
)
from transpile.runtime.basic.spectrum.variables import Variables

Frame = dict[str, Any]


def shapes_of(letters: str, table: bytes) -> dict[bytes, tuple[str, bool]]:
    """For each shape in a font, its first letter and whether that is inverse."""
    shapes: dict[bytes, tuple[str, bool]] = {}
    for index, letter in enumerate(letters):
        pixels = table[8 * index : 8 * index + 8]
        shapes.setdefault(pixels, (letter, False))
        shapes.setdefault(inverted(pixels), (letter, True))
    return shapes


@cache
def built_in_shapes() -> dict[bytes, tuple[str, bool]]:
    blocks = {block_pixels(n): (block, False) for n, block in enumerate(BLOCKS)}
    return shapes_of(LETTERS, FONT) | blocks


def screen_text(memory: bytearray, rows: range = range(22)) -> str:
    start = get_word(memory, UDG)
    shapes = shapes_of(UDGS, bytes(memory[start : start + 168])) | built_in_shapes()
    lines = (
        "".join(shapes.get(cell_pixels(memory, row, x), "▒")[0] for x in range(32))
        for row in rows
    )
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")


def lower_text(memory: bytearray) -> str:
    return screen_text(memory, range(max(0, 24 - memory[DF_SZ]), 24)).lstrip("\n")


def _without_letters(memory: bytearray) -> bytes:
    """The pixels with each letter blanked, so that any font gives the same."""
    shapes, pixels = built_in_shapes(), bytearray()
    for cell in (cell_pixels(memory, row, x) for row in range(22) for x in range(32)):
        letter, is_inverse = shapes.get(cell, (" ", False))
        pixels += cell if letter in BLOCKS else b"\xff" * 8 if is_inverse else bytes(8)
    return bytes(pixels)


def _digest(data: bytes | bytearray) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:16]


def _nested(cells: Sequence[Any], sizes: Sequence[int]) -> Any:
    for size in reversed(sizes):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells[0]


def observe(memory: bytearray, variables: Variables) -> Frame:
    numbers: dict[str, Any] = {}
    strings: dict[str, Any] = {}
    for attribute, value in sorted(vars(variables).items()):
        name = attribute.partition("_")[0]
        if isinstance(value, str):
            strings[f"{name}$"] = value
        elif isinstance(value, Grid) and attribute.endswith("_s"):
            strings[f"{name}$"] = _nested(value.contents(), value.sizes)
        elif isinstance(value, Grid):
            numbers[f"{name}()"] = _nested(value.contents(), value.sizes)
        else:
            numbers[name] = repr(float(value))
    return {
        "text": screen_text(memory),
        "attributes": _digest(memory[ATTRIBUTES : ATTRIBUTES + 704]),
        "pixels": _digest(_without_letters(memory)),
        "border": memory[BORDCR] >> 3 & 7,
        "numbers": numbers,
        "strings": strings,
    }
