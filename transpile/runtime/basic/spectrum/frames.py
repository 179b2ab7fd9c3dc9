"""What a person can see at a wait or a report, as plain data."""

from __future__ import annotations

from functools import cache

from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.spectrum.charset import BLOCKS, LETTERS, UDGS, block_pixels
from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.spectrum.memory import (
    ATTRIBUTES,
    BORDCR,
    DF_SZ,
    PRINTER_BUFFER,
    UDG,
    cell_address,
    inverted,
)
from transpile.runtime.basic.variables import Variables, variables_in_frame
from transpile.runtime.basic.words import get_word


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


def _known_shapes(memory: bytearray) -> dict[bytes, tuple[str, bool]]:
    start = get_word(memory, UDG)
    return shapes_of(UDGS, bytes(memory[start : start + 168])) | built_in_shapes()


def printer_text(memory: bytearray) -> str:
    """The line in the printer's buffer."""
    shapes, starts = _known_shapes(memory), range(PRINTER_BUFFER, PRINTER_BUFFER + 32)
    cells = (bytes(memory[start : start + 256 : 32]) for start in starts)
    return "".join(shapes.get(cell, "▒")[0] for cell in cells).rstrip(" ")


def screen_text(memory: bytearray, rows: range = range(22)) -> str:
    shapes = _known_shapes(memory)
    lines = (
        "".join([shapes.get(cell, "▒")[0] for cell in _cells(memory, row)])
        for row in rows
    )
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")


def _cells(memory: bytearray, row: int) -> list[bytes]:
    """The pixels of each cell in a row. Most of a frame's time goes here."""
    start = cell_address(row, 0)
    lines = bytes(memory[start : start + 7 * 256 + 32])
    return [lines[column::256] for column in range(32)]


def lower_text(memory: bytearray) -> str:
    return screen_text(memory, range(max(0, 24 - memory[DF_SZ]), 24)).lstrip("\n")


@cache
def _blanks() -> dict[bytes, bytes]:
    return {
        cell: b"\xff" * 8 if is_inverse else bytes(8)
        for cell, (letter, is_inverse) in built_in_shapes().items()
        if letter not in BLOCKS
    }


def _without_letters(memory: bytearray) -> bytes:
    """The pixels with each letter blanked, so that any font gives the same."""
    blank = _blanks().get
    return b"".join([blank(c, c) for row in range(22) for c in _cells(memory, row)])


def _digest(data: bytes | bytearray) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:16]


def observe(memory: bytearray, variables: Variables) -> Frame:
    return {
        "text": screen_text(memory),
        "attributes": _digest(memory[ATTRIBUTES : ATTRIBUTES + 704]),
        "pixels": _digest(_without_letters(memory)),
        "border": memory[BORDCR] >> 3 & 7,
        **variables_in_frame(variables),
    }
