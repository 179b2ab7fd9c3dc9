"""A caller's list in the place of an array, for a port on floats."""

from __future__ import annotations

import math
from typing import Any, TypeVar, cast

Dimmed = TypeVar("Dimmed")


class Rows:
    """Counts from 1 in a list, or in nested lists, and stores into them."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    def __getitem__(self, key: float | tuple[float, ...]) -> Any:
        row, index = self._find(key)
        return row[index]

    def __setitem__(self, key: float | tuple[float, ...], value: float) -> None:
        row, index = self._find(key)
        row[index] = value

    def _find(self, key: float | tuple[float, ...]) -> tuple[Any, int]:
        row, index = [self.rows], 0
        for subscript in key if isinstance(key, tuple) else (key,):
            row, index = row[index], math.floor(subscript + 0.5) - 1
            if not 0 <= index < len(row):
                raise IndexError(f"{subscript} is not from 1 to {len(row)}")
        return row, index


def from_one(array: Dimmed | list[Any]) -> Dimmed:
    """BASIC counts from 1, also in a list that Python passes."""
    return cast(Dimmed, Rows(array) if isinstance(array, list | tuple) else array)
