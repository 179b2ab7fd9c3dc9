"""The containers of a tape, reduced to the blocks that the ROM can hear.

A block is a flag, data and a checksum. Nothing here judges one: the ROM does that only
when it reads the block.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from transpile.runtime.basic.spectrum.blocks import DATA_FLAG, HEADER_FLAG, block_of

TZX_SIGNATURE, PZX_SIGNATURE, PLUS3_SIGNATURE = b"ZXTape!\x1a", b"PZXT", b"PLUS3DOS\x1a"
TZX_HEADER, PLUS3_HEADER = 10, 128
# The pulses of a 0 and of a 1 that the ROM tells apart. Its own last 855 and 1710.
SHORT_PULSES, LONG_PULSES = range(500, 1101), range(1400, 2401)
# Jumps can make a tape endless.
MOST_BLOCKS_PLAYED = 20_000


class TzxShape(NamedTuple):
    """A block has a fixed part, with a count of the units that follow."""

    fixed: int
    count_at: int = 0
    count_bytes: int = 0
    unit: int = 1


STANDARD, TURBO, PURE_DATA, JUMP, LOOP, LOOP_END = 0x10, 0x11, 0x14, 0x23, 0x24, 0x25
PULSES_AT = {TURBO: 6, PURE_DATA: 0}
TZX_SHAPES = {
    STANDARD: TzxShape(4, 2, 2),
    TURBO: TzxShape(18, 15, 3),
    0x12: TzxShape(4),
    0x13: TzxShape(1, 0, 1, 2),
    PURE_DATA: TzxShape(10, 7, 3),
    0x15: TzxShape(8, 5, 3),
    0x20: TzxShape(2),
    0x21: TzxShape(1, 0, 1),
    0x22: TzxShape(0),
    JUMP: TzxShape(2),
    LOOP: TzxShape(2),
    LOOP_END: TzxShape(0),
    0x26: TzxShape(2, 0, 2, 2),
    0x27: TzxShape(0),
    0x28: TzxShape(2, 0, 2),
    0x30: TzxShape(1, 0, 1),
    0x31: TzxShape(2, 1, 1),
    0x32: TzxShape(2, 0, 2),
    0x33: TzxShape(1, 0, 1, 3),
    0x34: TzxShape(8),
    0x35: TzxShape(20, 16, 4),
    0x40: TzxShape(4, 1, 3),
    0x5A: TzxShape(9),
}
# Every later kind of block starts with its length.
TZX_EXTENSION = TzxShape(4, 0, 4)


def tape_blocks(file: bytes) -> tuple[bytes, ...]:
    readers = {TZX_SIGNATURE: _tzx, PZX_SIGNATURE: _pzx, PLUS3_SIGNATURE: _plus3dos}
    reader = next((it for mark, it in readers.items() if file.startswith(mark)), _tap)
    return tuple(filter(None, reader(file)))


def _number(data: bytes, start: int, size: int = 2) -> int:
    return int.from_bytes(data[start : start + size], "little")


def _tap(file: bytes) -> Iterator[bytes]:
    end = 0
    while (start := end + 2) <= len(file):
        end = start + _number(file, end)
        yield file[start:end]


def tzx_parts(file: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The kind of each of the file's own blocks, its fixed part and the rest."""
    end = TZX_HEADER
    while end < len(file):
        kind = file[end]
        shape = TZX_SHAPES.get(kind, TZX_EXTENSION)
        start = end + 1 + shape.fixed
        fixed = file[end + 1 : start]
        end = start + shape.unit * _number(fixed, shape.count_at, shape.count_bytes)
        yield kind, fixed, file[start:end]


def _tzx(file: bytes) -> Iterator[bytes]:
    parts = list(tzx_parts(file))
    index = loop = turns = 0
    heard = 0
    for _ in range(MOST_BLOCKS_PLAYED):
        if not 0 <= index < len(parts) or heard > 2 * len(file) + 2**16:
            return
        kind, fixed, data = parts[index]
        if kind == STANDARD or (
            kind in PULSES_AT and _is_heard(fixed, PULSES_AT[kind])
        ):
            heard += len(data)
            yield data
        elif kind == JUMP:
            index += int.from_bytes(fixed, "little", signed=True) - 1
        elif kind == LOOP:
            loop, turns = index, _number(fixed, 0)
        elif kind == LOOP_END and turns > 1:
            index, turns = loop, turns - 1
        index += 1


def _is_heard(fields: bytes, zero_at: int, apart: int = 2) -> bool:
    zero, one = _number(fields, zero_at), _number(fields, zero_at + apart)
    return zero in SHORT_PULSES and one in LONG_PULSES


def _pzx(file: bytes) -> Iterator[bytes]:
    end = 0
    while (start := end + 8) <= len(file):
        tag, size = struct.unpack_from("<4sI", file, end)
        body, end = file[start : start + size], start + size
        has_two_pulses_a_bit = body[6:8] == b"\2\2"
        if tag == b"DATA" and has_two_pulses_a_bit and _is_heard(body, 8, 4):
            bits = _number(body, 0, 4) & 0x7FFFFFFF
            yield body[16 : 16 + bits // 8]


def _plus3dos(file: bytes) -> Iterator[bytes]:
    """It holds one file, with a tape's header less the name."""
    yield block_of(HEADER_FLAG, file[15:16] + b" " * 10 + file[16:22])
    yield block_of(DATA_FLAG, file[PLUS3_HEADER:][: _number(file, 16)])
