"""A program as it lies in memory and on tape: its lines, then its variables."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator
from dataclasses import replace

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import LINE_HEAD, CodedLine
from transpile.machines.basic.syntax.notation import Notation
from transpile.runtime.basic.arithmetic import five_bytes
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.reports import Report

PAST_THE_LINES = 0x40
END_OF_VARIABLES = 0x80
# The top three bits of a variable's first byte.
STRING, NUMBER, NUMBERS, LONG_NAME, CHARACTERS, LOOP = range(2, 8)


class Damage(Exception):
    """Saved data that makes no sense."""


class Cursor:
    """Takes bytes off the front of saved data."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._taken = 0

    @property
    def left(self) -> int:
        return len(self._data) - self._taken

    def take(self, count: int) -> bytes:
        if count > self.left:
            raise Damage("they are cut off")
        self._taken += count
        return self._data[self._taken - count : self._taken]

    def word(self) -> int:
        return int.from_bytes(self.take(2), "little")


def saved_lines(stored: bytes, notation: Notation) -> Iterator[CodedLine]:
    """As the ROM steps through them. It runs a line to its end, whatever the length."""
    offset = 0
    while offset + LINE_HEAD < len(stored) and stored[offset] < PAST_THE_LINES:
        start = offset + LINE_HEAD
        number = int.from_bytes(stored[offset : offset + 2], "big")
        end = start + int.from_bytes(stored[offset + 2 : start], "little")
        codes = stored[start:end].decode("latin-1")
        if notation.line_end not in codes:
            # The length is too short, and leads to no further line.
            end = len(stored)
            codes = stored[start:].decode("latin-1")
        yield CodedLine(number, codes, (), "", offset)
        offset = end


def saved_variables(stored: bytes, notation: Notation) -> Iterator[s.SavedVariable]:
    area = Cursor(stored)
    letters = notation.code_of_shape
    while area.left and (first := area.take(1)[0]) != END_OF_VARIABLES:
        kind, name = first >> 5, chr(ord("a") + (first - ord(letters["a"])) % 32)
        if kind < STRING or not name.isalpha() or name > "z":
            raise Damage("a name is no letter")
        if kind == LONG_NAME:
            while (letter := area.take(1)[0]) < 128:
                name += notation.plain(chr(letter))
            name += notation.plain(chr(letter - 128))
            if not (name.isascii() and name.isalnum()):
                raise Damage("a name is not letters and digits")
        if kind in (NUMBER, LONG_NAME):
            yield s.SavedScalar(name.lower(), area.take(5))
        elif kind == LOOP:
            value, limit, step, line = struct.unpack("<5s5s5sH", area.take(17))
            statement = area.take(1)[0] if notation.has_colons else 1
            yield s.SavedLoop(name, value, limit, step, line, statement)
        elif kind == STRING:
            codes = area.take(area.word()).decode("latin-1")
            yield s.SavedScalar(f"{name}$", notation.held(codes))
        else:
            name += "$" * (kind == CHARACTERS)
            array = saved_array(area.take(area.word()), name)
            if isinstance(array.contents, str):
                array = replace(array, contents=notation.held(array.contents))
            yield array


def saved_array(stored: bytes, name: str) -> s.SavedArray:
    area = Cursor(stored)
    sizes = tuple(area.word() for _ in range(area.take(1)[0]))
    if not sizes or not all(sizes):
        raise Damage("an array has no size")
    if name.endswith("$"):
        return s.SavedArray(name, sizes, area.take(math.prod(sizes)).decode("latin-1"))
    return s.SavedArray(name, sizes, area.take(5 * math.prod(sizes)))


def sound_variables(
    stored: bytes, notation: Notation
) -> tuple[tuple[s.SavedVariable, ...], str]:
    """Those before any damage, as the ROM would still find them, and a warning."""
    found: list[s.SavedVariable] = []
    try:
        found.extend(saved_variables(stored, notation))
    except Damage as damage:
        return tuple(found), f"only {len(found)} saved variables can be read: {damage}"
    return tuple(found), ""


def number_bytes(maths: Maths, digits: str) -> bytes | None:
    try:
        return five_bytes(maths.literal(digits).value)
    except Report:
        return None
