"""The program's variables, as attributes and by their names in BASIC."""

from __future__ import annotations

import keyword
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from transpile.runtime.basic.arrays import Array, Grid, StringArray, Target, target
from transpile.runtime.basic.numbers import Number, Numeric
from transpile.runtime.basic.reports import Report


class Variables:
    """b is `v.b`, b$ is `v.b_s`, and b() is `v.b_a` or, if that is free, `v.b`.

    A Python keyword ends in `_`. Reading a variable that is not there is report 2.
    """

    __slots__ = ("__dict__", "_attributes")

    if TYPE_CHECKING:

        def __getattr__(self, variable: str) -> Any: ...

        def __setattr__(self, variable: str, value: object) -> None: ...

    def __init__(self) -> None:
        self._attributes: Mapping[str, str] = {}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


def rename(v: Variables, attributes: Mapping[str, str]) -> None:
    """Gives the attribute of every variable, by its name: "b", "b$" or "b()"."""
    v._attributes = attributes


def forget(v: object, attribute: str) -> None:
    vars(v).pop(attribute, None)


def existing(v: object, attribute: str) -> Target:
    """`LET a$=`, where a$ may be new, plain or the result of a DIM."""
    return target(vars(v).get(attribute, ""))


def _held(v: Variables, name: str, *usual: str) -> Any:
    values = vars(v)
    for attribute in [v._attributes.get(name, "")] if v._attributes else usual:
        value = values.get(attribute)
        if value is not None and isinstance(value, Array) == name.endswith("()"):
            return value
    raise Report("2")


def find_number(v: Variables, name: str) -> Numeric:
    if not v._attributes and type(usual := vars(v).get(name)) is Number:
        return usual
    value: Numeric = _held(v, name, name, f"{name}_")
    return value


def find_string(v: Variables, name: str) -> str | StringArray:
    value: str | StringArray = _held(v, name, attribute_of(name))
    return value


def find_array(v: Variables, name: str) -> Array[Any]:
    value: Array[Any] = _held(v, f"{name}()", f"{name}_a", name)
    return value


def name_of_attribute(v: Variables, attribute: str) -> str:
    """What BASIC calls it: "b", "b$" or "b()"."""
    for name, held in v._attributes.items():
        if held == attribute:
            return name
    name = attribute.partition("_")[0]
    if isinstance(vars(v)[attribute], Array):
        return f"{name}()"
    return f"{name}$" if attribute.endswith("_s") else name


def values_by_name(v: Variables) -> dict[str, Any]:
    return {name_of_attribute(v, key): value for key, value in vars(v).items()}


def attribute_for(v: Variables, name: str) -> str:
    """For a variable that comes from a tape. An array's ends in `_a`."""
    usual = attribute_of(name).replace("()", "_a") + "_" * keyword.iskeyword(name)
    return v._attributes.get(name, usual)


def attribute_of(name: str) -> str:
    """The attribute for a scalar or a string: "b$" is `b_s`."""
    return name.replace("$", "_s")


def variables_in_frame(variables: Variables) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    strings: dict[str, Any] = {}
    for attribute, value in sorted(vars(variables).items()):
        name = name_of_attribute(variables, attribute)
        kind = strings if name.endswith("$") else numbers
        if isinstance(value, Grid):
            kind[name] = nested(value.contents(), value.sizes)
        else:
            kind[name] = value if isinstance(value, str) else repr(float(value))
    return {"numbers": numbers, "strings": strings}


def nested(cells: Sequence[Any], sizes: Sequence[int]) -> Any:
    for size in reversed(sizes):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells[0]


def flattened(rows: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The sizes and the cells of lists within lists."""
    sizes: tuple[int, ...] = ()
    cells = [rows]
    while isinstance(cells[0], list | tuple):
        sizes += (len(cells[0]),)
        if not sizes[-1] or any(len(row) != sizes[-1] for row in cells):
            raise ValueError(
                "the rows of an array must be of one length, and not empty"
            )
        cells = [cell for row in cells for cell in row]
    if not sizes:
        raise TypeError(f"an array takes a list, not {rows!r}")
    return sizes, cells
