"""Variables in the bytes that a tape holds them in."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from typing import Any

from transpile.runtime.basic.arithmetic import BROKEN, five_bytes
from transpile.runtime.basic.arrays import Array, StringArray
from transpile.runtime.basic.computer import Loop
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.jumps import STATEMENTS_A_LINE, statement_code
from transpile.runtime.basic.numbers import Number, Numeric
from transpile.runtime.basic.saved import (
    IS_COUNTER,
    IS_LONG_NAME,
    IS_NUMBER,
    IS_NUMBERS,
    IS_STRING,
    IS_STRINGS,
    SavedBytes,
    saved_array,
    saved_in,
)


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


def array_in(data: bytes, of_strings: bool, maths: Maths) -> Any:
    return _value_of(saved_array("$" if of_strings else "()", data), maths)


def _value_of(saved: SavedBytes, maths: Maths) -> Any:
    name, contents, sizes, _ = saved
    if name.endswith("$"):
        text = contents.decode("latin-1")
        return StringArray(sizes, list(text)) if sizes else text
    if sizes:
        return maths.array_from_bytes(sizes, contents)
    return maths.from_bytes(contents)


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
    """Each one's name and value."""
    for saved in saved_in(data):
        loop = None
        if saved.loop:
            limit, step, line, statement = saved.loop
            resume_at = statement_code(line, statement - 1)
            loop = Loop(maths.from_bytes(limit), maths.from_bytes(step), resume_at)
        yield saved.name, _value_of(saved, maths), loop
