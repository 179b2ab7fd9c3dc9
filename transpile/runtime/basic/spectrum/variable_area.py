"""Variables in the bytes that a tape holds them in."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

from transpile.runtime.basic.arithmetic import BROKEN, five_bytes
from transpile.runtime.basic.arrays import Array, StringArray
from transpile.runtime.basic.computer import Loop
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.jumps import STATEMENTS_A_LINE, statement_code
from transpile.runtime.basic.numbers import Number, Numeric

# The top three bits of a variable's first byte.
IS_STRING, IS_NUMBER, IS_NUMBERS, IS_LONG_NAME, IS_STRINGS, IS_COUNTER = range(2, 8)


def number_form(x: Numeric) -> bytes:
    value = x.value if isinstance(x, Number) else x
    is_small = value is BROKEN or (value == int(value) and abs(value) <= 65535)
    return five_bytes(int(value) if is_small else float(value))


def array_bytes(array: Array[Any] | StringArray | str) -> bytes:
    if isinstance(array, str):  # the ROM saves a plain string so, to no good end
        return array.encode("latin-1")
    shape = struct.pack(f"<B{len(array.sizes)}H", len(array.sizes), *array.sizes)
    if isinstance(array, StringArray):
        return shape + array.contents().encode("latin-1")
    return shape + b"".join(map(number_form, array.cells))


def array_in(
    data: bytes, of_strings: bool, maths: Maths
) -> Array[Number] | StringArray:
    """Raises ValueError for bytes that are no array."""
    start = 1 + 2 * data[0] if data else 0
    sizes = tuple(int.from_bytes(data[n : n + 2], "little") for n in range(1, start, 2))
    cells = data[start:]
    if not sizes or not cells or len(cells) != prod(sizes) * (1 if of_strings else 5):
        raise ValueError
    if of_strings:
        return StringArray(sizes, list(cells.decode("latin-1")))
    return maths.array_from_bytes(sizes, cells)


def variables_bytes(values: Mapping[str, Any], loops: Mapping[str, Loop]) -> bytes:
    """Both are keyed by names in BASIC: "b", "b$" or "b()"."""
    return b"".join(_entry(n, values[n], loops.get(n)) for n in sorted(values))


def _entry(name: str, value: Any, loop: Loop | None) -> bytes:
    letter, *more = name.rstrip("$()").encode()
    if isinstance(value, Array | StringArray | str):
        kinds = {Array: IS_NUMBERS, StringArray: IS_STRINGS, str: IS_STRING}
        kind, body = kinds[type(value)], array_bytes(value)
        body = len(body).to_bytes(2, "little") + body
    elif loop:
        line, statement = divmod(loop.resume_at, STATEMENTS_A_LINE)
        numbers = b"".join(map(number_form, (value, loop.limit, loop.step)))
        kind, body = IS_COUNTER, numbers + struct.pack("<HB", line, statement + 1)
    elif more:
        kind, body = (
            IS_LONG_NAME,
            bytes([*more[:-1], more[-1] | 128]) + number_form(value),
        )
    else:
        kind, body = IS_NUMBER, number_form(value)
    return bytes([kind << 5 | letter & 31]) + body


def variables_in(data: bytes, maths: Maths) -> Iterator[tuple[str, Any, Loop | None]]:
    """Each one's name and value. Raises ValueError where the bytes are none."""
    at = 0

    def take(count: int) -> bytes:
        nonlocal at
        at += count
        if at > len(data):
            raise ValueError
        return data[at - count : at]

    while at < len(data) and (first := take(1)[0]) != 0x80:
        kind, name = first >> 5, chr(first & 31 | 96)
        while kind == IS_LONG_NAME and (len(name) == 1 or data[at - 1] < 128):
            name += chr(take(1)[0] & 127).lower()
        if kind < IS_STRING or not re.fullmatch("[a-z][a-z0-9]*", name):
            raise ValueError
        if kind == IS_COUNTER:
            value, limit, step = (maths.from_bytes(take(5)) for _ in range(3))
            line, statement = struct.unpack("<HB", take(3))
            yield name, value, Loop(limit, step, statement_code(line, statement - 1))
        elif kind in (IS_NUMBER, IS_LONG_NAME):
            yield name, maths.from_bytes(take(5)), None
        elif kind == IS_STRING:
            yield (
                f"{name}$",
                take(int.from_bytes(take(2), "little")).decode("latin-1"),
                None,
            )
        else:
            body, of_strings = (
                take(int.from_bytes(take(2), "little")),
                kind == IS_STRINGS,
            )
            yield (
                name + ("$" if of_strings else "()"),
                array_in(body, of_strings, maths),
                None,
            )
