"""The ROM's variables area, as frames show it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from transpile.machines.basic.syntax.nodes import SavedArray
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.saved import saved_variables
from transpile.runtime.basic.board import Frame


def variables_in(area: bytes, notation: Notation) -> Frame:
    numbers: dict[str, Any] = {}
    strings: dict[str, Any] = {}
    for variable in saved_variables(area, notation):
        name = variable.name
        if not isinstance(variable, SavedArray):
            if isinstance(variable.value, str):
                strings[name] = variable.value
            else:
                numbers.setdefault(name, _number(variable.value))
        elif isinstance(variable.contents, str):
            strings[name] = _in_rows(variable.contents, variable.sizes)
        else:
            cells = [_number(form) for form in _cut(variable.contents, 5)]
            numbers[f"{name}()"] = _in_rows(cells, variable.sizes)
    return {"numbers": numbers, "strings": strings}


def _number(form: Sequence[int]) -> str:
    exponent, sign, low, high, _ = form
    if not exponent:
        return repr(float(low + 256 * high - (65536 if sign else 0)))
    size = math.ldexp(int.from_bytes(form[1:]) | 1 << 31, exponent - 160)
    return repr(-size if sign & 128 else size)


def _cut(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _in_rows(items: Sequence[Any], sizes: Sequence[int]) -> Any:
    for size in reversed(sizes):
        items = _cut(items, size)
    return items[0]
