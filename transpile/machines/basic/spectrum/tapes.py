"""The two containers of a tape's blocks: .tap and .tzx."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterator
from typing import NamedTuple

TZX_SIGNATURE = b"ZXTape!\x1a"
TZX_HEADER = 10


class TapeFault(Exception):
    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(f"at byte {offset}: {cause}")


class TapeBlock(NamedTuple):
    flag: int
    data: bytes
    offset: int
    """Of its data, in the file."""


class Shape(NamedTuple):
    """A block has a fixed part, which may end in a count of the units that follow."""

    fixed: int
    count_bytes: int = 0
    unit: int = 1


TZX_DATA = {0x10: Shape(4, 2), 0x11: Shape(18, 3), 0x14: Shape(10, 3)}
# Tones, pauses, groups and descriptions: nothing that LOAD would see.
TZX_SILENT = {
    0x12: Shape(4),
    0x13: Shape(1, 1, 2),
    0x20: Shape(2),
    0x21: Shape(1, 1),
    0x22: Shape(0),
    0x24: Shape(2),
    0x25: Shape(0),
    0x28: Shape(2, 2),
    0x2A: Shape(4, 4),
    0x2B: Shape(4, 4),
    0x30: Shape(1, 1),
    0x31: Shape(2, 1),
    0x32: Shape(2, 2),
    0x33: Shape(1, 1, 3),
    0x35: Shape(20, 4),
    0x5A: Shape(9),
}


def tape_blocks(tape: bytes) -> list[TapeBlock]:
    reader = _tzx_spans if tape.startswith(TZX_SIGNATURE) else _tap_spans
    blocks = []
    for number, (start, end) in enumerate(reader(tape), 1):
        if functools.reduce(operator.xor, tape[start:end], 0):
            raise TapeFault(f"block {number} has a bad checksum", end - 1)
        if end - start >= 2:
            blocks.append(TapeBlock(tape[start], tape[start + 1 : end - 1], start + 1))
    return blocks


def _tap_spans(tape: bytes) -> Iterator[tuple[int, int]]:
    end = 0
    while end < len(tape):
        start, end = _span(tape, end, Shape(2, 2))
        yield start, end


def _tzx_spans(tape: bytes) -> Iterator[tuple[int, int]]:
    end = TZX_HEADER
    while end < len(tape):
        kind = tape[end]
        shape = TZX_DATA.get(kind) or TZX_SILENT.get(kind)
        if shape is None:
            raise TapeFault(f"TZX blocks of type {kind:02X}h are not supported", end)
        start, end = _span(tape, end + 1, shape)
        if kind in TZX_DATA:
            yield start, end


def _span(tape: bytes, offset: int, shape: Shape) -> tuple[int, int]:
    """Where the counted part of the block at the offset starts and ends."""
    start = offset + shape.fixed
    count = int.from_bytes(tape[start - shape.count_bytes : start], "little")
    end = start + count * shape.unit
    if end > len(tape):
        raise TapeFault("the tape is cut off inside this block", offset)
    return start, end
