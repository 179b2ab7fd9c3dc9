"""For a port on floats that needs no screen. It has a copy of those that it calls."""

from __future__ import annotations

import math
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, NoReturn, TypeVar

Held = TypeVar("Held")


def show(*items: str | float, end: str = "\n") -> None:
    """Side by side, as PRINT has them."""
    print("".join(i if isinstance(i, str) else str_(i) for i in items), end=end)


def ask(*prompt: str | float) -> str:
    show(*prompt, end="")
    try:
        return input()
    except EOFError:
        sys.exit()


def ask_number(*prompt: str | float) -> float:
    while True:
        try:
            return float(ask(*prompt))
        except ValueError:
            show("That is not a number.")


def str_(x: float) -> str:
    """Eight digits, as the Spectrum writes them: 0.5, .05 and 1E+8."""
    digits, _, exponent = f"{x + 0:.8G}".partition("E")
    if exponent:
        return f"{digits}E{int(exponent):+}"
    return digits.replace("0.0", ".0", 1) if abs(x) < 0.1 else digits


def randomize(seed: float = 0) -> None:
    """With 0, no two runs are alike."""
    random.seed(math.floor(seed + 0.5) or None)


def report(code: str) -> NoReturn:
    raise RuntimeError(f"the machine would stop with report {code}")


def steps(start: float, limit: float, step: float = 1) -> Iterator[float]:
    """FOR start TO limit STEP step"""
    while start >= limit if step < 0 else start <= limit:
        yield start
        start += step


def span(start: int, limit: float, step: int = 1) -> range:
    """FOR over whole numbers, to a limit that may lie between two."""
    stop = math.floor(limit) + 1 if step > 0 else math.ceil(limit) - 1
    return range(start, stop, step)


def sign(x: float) -> int:
    return (x > 0) - (x < 0)


def offset(subscript: float, size: int) -> int:
    """BASIC rounds a subscript, and counts from 1."""
    if not 1 <= (index := math.floor(subscript + 0.5)) <= size:
        raise IndexError(f"{subscript} is not from 1 to {size}")
    return index - 1


def char(text: str, index: float) -> str:
    return text[offset(index, len(text))]


def part(text: str, first: float, last: float | None = None) -> str:
    """`text(first TO last)`"""
    last = len(text) if last is None else last
    if math.floor(first + 0.5) > math.floor(last + 0.5):
        return ""
    return text[offset(first, len(text)) : offset(last, len(text)) + 1]


def code(text: str) -> int:
    return ord(text[0]) if text else 0


def chr_(x: float) -> str:
    return chr(offset(x + 1, 256))


class Array(Generic[Held]):
    """As DIM makes it."""

    def __init__(self, first: Held, *sizes: float) -> None:
        self.sizes = [offset(size, 65535) + 1 for size in sizes]
        self.cells = [first] * math.prod(self.sizes)

    def __getitem__(self, key: float | tuple[float, ...]) -> Held:
        return self.cells[self._find(key)]

    def __setitem__(self, key: float | tuple[float, ...], value: Held) -> None:
        self.cells[self._find(key)] = value

    def __iter__(self) -> Iterator[Held]:
        return iter(self.cells)

    def _find(self, key: float | tuple[float, ...]) -> int:
        found, subscripts = 0, key if isinstance(key, tuple) else (key,)
        for size, subscript in zip(self.sizes, subscripts, strict=True):
            found = found * size + offset(subscript, size)
        return found


def dim_float(*sizes: float) -> Array[float]:
    return Array(0.0, *sizes)


def dim_whole(*sizes: float) -> Array[int]:
    return Array(0, *sizes)


class Data:
    """The items of DATA by their lines, and how far READ has come."""

    def __init__(self, lines: Mapping[int, Sequence[object]]) -> None:
        self.lines = lines
        self.restore()

    def restore(self, line: float = 0) -> None:
        later = (items for number, items in self.lines.items() if number >= line)
        self.unread = [item for items in later for item in items]

    def read_number(self) -> float:
        return float(str(self.unread.pop(0)))

    def read_whole(self) -> int:
        return int(self.read_number())

    def read_string(self) -> str:
        return str(self.unread.pop(0))
