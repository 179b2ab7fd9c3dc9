"""A program as it lies in memory and on tape: its lines, then its variables."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator

from transpile.machines.basic.spectrum.tapes import TapeFault
from transpile.machines.basic.syntax.nodes import (
    SavedArray,
    SavedLoop,
    SavedScalar,
    SavedVariable,
)

END_OF_LINE = 13
END_OF_VARIABLES = 0x80
# The top three bits of a variable's first byte.
STRING, NUMBER, NUMBERS, LONG_NAME, CHARACTERS, LOOP = range(2, 8)


class Cursor:
    """Takes bytes off part of a tape, and knows where on the tape it is."""

    def __init__(self, data: bytes, offset: int, what: str) -> None:
        self._data = data
        self._start = offset
        self._what = what
        self._taken = 0

    @property
    def offset(self) -> int:
        return self._start + self._taken

    @property
    def left(self) -> int:
        return len(self._data) - self._taken

    def take(self, count: int) -> bytes:
        if count > self.left:
            raise TapeFault(f"{self._what} is cut off", self.offset)
        self._taken += count
        return self._data[self._taken - count : self._taken]

    def word(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def part(self, count: int, what: str) -> Cursor:
        offset = self.offset
        return Cursor(self.take(count), offset, what)


def saved_lines(area: Cursor) -> Iterator[tuple[int, str]]:
    """The number and the codes of each line."""
    previous = 0
    while area.left:
        offset = area.offset
        number = int.from_bytes(area.take(2), "big")
        if number >= 0x4000:  # Where the ROM, too, takes the program to end.
            return
        if number < previous:
            raise TapeFault(f"line {number} comes after line {previous}", offset)
        codes = area.take(area.word())
        if not codes or codes[-1] != END_OF_LINE:
            raise TapeFault(f"line {number} does not end where its length says", offset)
        yield number, codes[:-1].decode("latin-1")
        previous = number


def saved_variables(area: Cursor) -> Iterator[SavedVariable]:
    while area.left and (first := area.take(1)[0]) != END_OF_VARIABLES:
        kind, name = first >> 5, chr(first & 31 | 96)
        if kind < STRING or not name.isalpha():
            raise TapeFault("this is no saved variable", area.offset - 1)
        if kind == LONG_NAME:
            while (letter := area.take(1)[0]) < 128:
                name += chr(letter)
            name += chr(letter - 128)
        if kind in (NUMBER, LONG_NAME):
            yield SavedScalar(name.lower(), area.take(5))
        elif kind == LOOP:
            yield SavedLoop(name, *struct.unpack("<5s5s5sHB", area.take(18)))
        elif kind == STRING:
            yield SavedScalar(f"{name}$", area.take(area.word()).decode("latin-1"))
        else:
            array = area.part(area.word(), "the array")
            yield saved_array(array, f"{name}$" if kind == CHARACTERS else name)


def saved_array(area: Cursor, name: str) -> SavedArray:
    offset = area.offset
    sizes = tuple(area.word() for _ in range(area.take(1)[0]))
    if not sizes or not all(sizes):
        raise TapeFault("the array has no size", offset)
    if name.endswith("$"):
        return SavedArray(name, sizes, area.take(math.prod(sizes)).decode("latin-1"))
    return SavedArray(name, sizes, area.take(5 * math.prod(sizes)))
