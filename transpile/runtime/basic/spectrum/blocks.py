"""What a tape holds: blocks of a flag, data and a checksum, and headers among them."""

from __future__ import annotations

import operator
import struct
from functools import reduce
from typing import NamedTuple

HEADER_FLAG, DATA_FLAG = 0, 255
PROGRAM_FILE, NUMBERS_FILE, STRINGS_FILE, CODE_FILE = range(4)
HEADER_LAYOUT, HEADER_BYTES = "<B10s3H", 17


class Header(NamedTuple):
    kind: int
    name: bytes
    length: int
    start: int
    """A program's first line, the address of bytes, or an array's letter times 256."""
    text_length: int = 32768
    """Of a program, without its variables."""

    def packed(self) -> bytes:
        return struct.pack(HEADER_LAYOUT, *self)


def checksum_of(data: bytes) -> int:
    return reduce(operator.xor, data, 0)


def block_of(flag: int, data: bytes) -> bytes:
    return bytes([flag, *data, flag ^ checksum_of(data)])


def heard_of(block: bytes, flag: int, length: int) -> tuple[bytes, bool]:
    """The bytes that the ROM takes from a block, and whether it is content."""
    if not length:  # it takes the flag for the checksum
        return b"", block[:1] == b"\0"
    if block[:1] != bytes([flag]):
        return b"", False
    taken = block[: length + 2]
    return taken[1 : length + 1], len(taken) == length + 2 and not checksum_of(taken)


def header_in(block: bytes) -> Header | None:
    data, is_good = heard_of(block, HEADER_FLAG, HEADER_BYTES)
    if not is_good or data[0] > CODE_FILE:
        return None
    return Header(*struct.unpack(HEADER_LAYOUT, data))
