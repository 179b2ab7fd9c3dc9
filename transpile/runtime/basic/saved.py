"""Reading the variables area, as it lies in memory and on tape."""

from __future__ import annotations

import io
import struct
from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

END_OF_VARIABLES = 0x80
# The top three bits of a variable's first byte.
IS_STRING, IS_NUMBER, IS_NUMBERS, IS_LONG_NAME, IS_STRINGS, IS_COUNTER = range(2, 8)


class Damage(Exception):
    """Saved data that makes no sense."""


class SavedBytes(NamedTuple):
    name: str
    """Such as "b", "b$" or "b()"."""
    contents: bytes
    """Five for each number, or one for each character."""
    sizes: tuple[int, ...] = ()
    loop: tuple[bytes, bytes, int, int] | None = None
    """A FOR's limit and step, and the line and the statement that start its body."""


def saved_in(
    data: bytes,
    code_of_a: int = ord("a"),
    in_ascii: Callable[[str], str] = str,
    has_colons: bool = True,
) -> Iterator[SavedBytes]:
    """The further arguments say how a machine differs from the Spectrum."""
    area = io.BytesIO(data)
    while area.tell() < len(data) and (first := area.read(1)[0]) != END_OF_VARIABLES:
        kind, name = first >> 5, chr(ord("a") + (first - code_of_a) % 32)
        if kind < IS_STRING or name > "z":
            raise Damage("a name is no letter")
        if kind == IS_LONG_NAME:
            while (code := _take(area, 1)[0]) < 128:
                name += in_ascii(chr(code))
            name = (name + in_ascii(chr(code - 128))).lower()
        if not (name.isascii() and name.isalnum()):
            raise Damage("a name is not letters and digits")
        if kind in (IS_NUMBER, IS_LONG_NAME):
            yield SavedBytes(name, _take(area, 5))
        elif kind == IS_COUNTER:
            value, limit, step, line = struct.unpack("<5s5s5sH", _take(area, 17))
            statement = _take(area, 1)[0] if has_colons else 1
            yield SavedBytes(name, value, loop=(limit, step, line, statement))
        elif kind == IS_STRING:
            yield SavedBytes(f"{name}$", _take(area, _take_word(area)))
        else:
            name += "$" if kind == IS_STRINGS else "()"
            yield saved_array(name, _take(area, _take_word(area)))


def saved_array(name: str, data: bytes) -> SavedBytes:
    area = io.BytesIO(data)
    sizes = tuple(_take_word(area) for _ in range(_take(area, 1)[0]))
    if not sizes or not all(sizes):
        raise Damage("an array has no size")
    length = prod(sizes) * (1 if name.endswith("$") else 5)
    return SavedBytes(name, _take(area, length), sizes)


def _take(area: io.BytesIO, count: int) -> bytes:
    if area.tell() + count > len(area.getvalue()):
        raise Damage("they are cut off")
    return area.read(count)


def _take_word(area: io.BytesIO) -> int:
    return int.from_bytes(_take(area, 2), "little")
