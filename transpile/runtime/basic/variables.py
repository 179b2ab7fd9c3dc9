"""The program's variables, as attributes and by their names in BASIC."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from transpile.runtime.basic.arrays import Array, Grid, StringArray, Target, target
from transpile.runtime.basic.numbers import Numeric
from transpile.runtime.basic.reports import Report


class Variables(SimpleNamespace):
    """b is `v.b`, b$ is `v.b_s`, and b() is `v.b_a` or, if that is free, `v.b`.

    A Python keyword ends in `_`. Reading a variable that is not there is report 2.
    """


def forget(v: Variables, attribute: str) -> None:
    vars(v).pop(attribute, None)


def existing(v: Variables, attribute: str) -> Target:
    """`LET a$=`, where a$ may be new, plain or the result of a DIM."""
    return target(vars(v).get(attribute, ""))


def find_number(v: Variables, name: str) -> Numeric:
    value: Numeric | Array[Any] | None = vars(v).get(name, vars(v).get(f"{name}_"))
    if value is None or isinstance(value, Array):
        raise Report("2")
    return value


def find_string(v: Variables, name: str) -> str | StringArray:
    value: str | StringArray | None = vars(v).get(attribute_of(name))
    if value is None:
        raise Report("2")
    return value


def find_array(v: Variables, name: str) -> Array[Any]:
    value = vars(v).get(f"{name}_a", vars(v).get(name))
    if not isinstance(value, Array):
        raise Report("2")
    return value


def attribute_of(name: str) -> str:
    """The attribute for a scalar or a string: "b$" is `b_s`."""
    return name.replace("$", "_s")


def variables_in_frame(variables: Variables) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    strings: dict[str, Any] = {}
    for attribute, value in sorted(vars(variables).items()):
        name = attribute.partition("_")[0]
        if isinstance(value, str):
            strings[f"{name}$"] = value
        elif isinstance(value, Grid) and attribute.endswith("_s"):
            strings[f"{name}$"] = _nested(value.contents(), value.sizes)
        elif isinstance(value, Grid):
            numbers[f"{name}()"] = _nested(value.contents(), value.sizes)
        else:
            numbers[name] = repr(float(value))
    return {"numbers": numbers, "strings": strings}


def _nested(cells: Sequence[Any], sizes: Sequence[int]) -> Any:
    for size in reversed(sizes):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells[0]
