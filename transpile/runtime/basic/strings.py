"""BASIC's string functions and slices. CHR$ n is `chr(n)`."""

from __future__ import annotations

from typing import NamedTuple

from transpile.runtime.basic.arithmetic import BROKEN
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report

# No machine of the family has more to spare.
FREE_BYTES = 42_000


class Span(NamedTuple):
    first: Numeric | None
    last: Numeric | None


def to(first: Numeric | None = None, last: Numeric | None = None) -> Span:
    """`first TO last`"""
    return Span(first, last)


def bounds(length: int, piece: Numeric | Span) -> tuple[int, int]:
    """Where a subscript or a span starts and stops, as Python counts."""
    if isinstance(piece, Span):
        first = 1 if piece.first is None else whole(piece.first)
        last = length if piece.last is None else whole(piece.last)
    else:
        first = last = whole(piece)
    if first > last:
        return 0, 0
    if first == 0 or last > length:
        raise Report("3")
    return first - 1, last


def char(text: str, index: Numeric) -> str:
    """`text(index)`"""
    at_index = whole(index)
    if not 0 < at_index <= len(text):
        raise Report("3")
    return text[at_index - 1]


def part(text: str, first: Numeric, last: Numeric | None = None) -> str:
    """`text(first TO last)`"""
    start, stop = bounds(len(text), Span(first, last))
    return text[start:stop]


def code(text: str) -> int:
    return ord(text[0]) if text else 0


def chr_(x: Numeric) -> str:
    return chr(whole(x, 255))


def when(text: str, condition: Numeric) -> str:
    """`text AND condition`"""
    return text if condition else ""


def is_fraction(x: Numeric) -> bool:
    """Whether STR$ x leaves a spare zero on the stack of a ROM that has that bug."""
    value = x.value if isinstance(x, Number) else x
    return 0 < abs(value) < 1 or value is BROKEN
