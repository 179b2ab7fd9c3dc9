"""Intervals that surely hold a number, under the machine's rounding."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

LARGEST = 1.7e38
"""Just under the greatest number. A range that passes it may overflow."""
SMALL = 65535
"""Whole numbers up to this size are kept in a plain `int`."""
ROUNDING = 1e-8
# Adding a number this much smaller than another changes nothing.
ABSORBED = 2.0**-35
WIDTHS = (0, 255, SMALL, 2.0**64, 2 * LARGEST)


class Range(NamedTuple):
    low: float
    high: float
    whole: bool = False

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    @property
    def small(self) -> bool:
        return self.whole and self.size <= SMALL

    @property
    def exact(self) -> bool:
        """Whether sums and products in this range are the same as Python's."""
        return self.whole and self.within(-SMALL, 2**31)

    @property
    def may_be_zero(self) -> bool:
        return self.low < 1e-30 and self.high > -1e-30

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def hull(self, other: Range | None) -> Range:
        if other is None:
            return self
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Range(low, high, self.whole and other.whole)

    def widened(self, before: Range) -> Range:
        """With each end that has moved pushed to the next of a few fixed values."""
        low = -_next_width(-self.low) if self.low < before.low else self.low
        high = _next_width(self.high) if self.high > before.high else self.high
        return Range(low, high, self.whole)


ANY = Range(-2 * LARGEST, 2 * LARGEST)
ZERO, ONE, TRUTH = Range(0, 0, True), Range(1, 1, True), Range(0, 1, True)
BYTE = Range(0, 255, True)
# A string counts as its first code, plus a fraction if more follows. "" is -1.
TEXT, KEY = Range(-1, 256), Range(-1, 255, True)
DIGIT = Range(ord("0"), ord("9"), True)
FUNCTIONS = {
    **dict.fromkeys(("PEEK", "ATTR", "IN"), BYTE),
    **dict.fromkeys(("NOT", "POINT"), TRUTH),
    **dict.fromkeys(("SIN", "COS"), Range(-1.001, 1.001)),
    **dict.fromkeys(("ASN", "ACS", "ATN"), Range(-3.2, 3.2)),
    "RND": Range(0, SMALL / 65536),
    "PI": Range(3.14, 3.15),
    "SGN": Range(-1, 1, True),
    "LN": Range(-90, 90),
    "LEN": Range(0, 49152, True),
    "USR": Range(0, SMALL, True),
}


def exactly(value: float) -> Range:
    return _mended(Range(value, value, value % 1 == 0))


def hull(parts: Iterable[Range | None]) -> Range | None:
    total = None
    for part in parts:
        total = part.hull(total) if part else total
    return total


def of_text(codes: str) -> Range:
    first = ord(codes[0]) if codes else -1
    return Range(first, first + 1) if codes[1:] else Range(first, first, True)


def of_characters(codes: str) -> Range:
    """Any one of them."""
    return Range(ord(min(codes)), ord(max(codes)), True) if codes else KEY


def is_digit(text: Range) -> bool:
    return text.whole and text.within(DIGIT.low, DIGIT.high)


def of_function(name: str, argument: Range = ANY) -> Range:
    low, high, whole = argument
    match name:
        case "-":
            return Range(-high, -low, whole)
        case "ABS":
            return Range(max(low, -high, 0), argument.size, whole)
        case "INT":
            return _mended(Range(math.floor(low), math.floor(high), True))
        case "CODE":
            first, last = (min(max(math.floor(end), 0), 255) for end in (low, high))
            return Range(first, last, True)
        case "VAL" if is_digit(argument):
            return Range(low - DIGIT.low, high - DIGIT.low, True)
        case "SQR":
            return Range(0, math.sqrt(argument.size) * 1.001)
    return FUNCTIONS.get(name, ANY)


def of_operation(operator: str, left: Range, right: Range) -> Range:
    whole = left.whole and right.whole
    match operator:
        case "+":
            low, high = -_sum(-left.low, -right.low), _sum(left.high, right.high)
            return _mended(_limited(low, high, whole))
        case "-":
            return of_operation("+", left, of_function("-", right))
        case "*":
            corners = [(a * b, _are_exact(a, b)) for a in left[:2] for b in right[:2]]
            return _around(corners, whole)
        case "/" if not right.may_be_zero:
            return _around([(a / b, False) for a in left[:2] for b in right[:2]], False)
        case "/" | "^":
            return ANY
        case "AND":
            return left.hull(ZERO)
        case "OR":
            return left.hull(ONE)
    return TRUTH


def narrowed(known: Range, operator: str, other: Range) -> Range | None:
    """What is left of a range if its number is `operator other`."""
    low, high, whole = known
    exact = whole and other.whole and other.size < 2**31
    strict = exact and "=" not in operator
    rounding = 0 if exact else ROUNDING
    if operator in ("<", "<=", "="):
        high = min(high, other.high + abs(other.high) * rounding - strict)
    if operator in (">", ">=", "="):
        low = max(low, other.low - abs(other.low) * rounding + strict)
    if operator == "<>" and exact and other.low == other.high:
        low, high = low + (low == other.low), high - (high == other.low)
    if whole:
        low, high = math.ceil(low), math.floor(high)
    return Range(low, high, whole) if low <= high else None


def own_floors(known: Range) -> list[Range]:
    """Where x=INT x can hold. Rounding lets some negative fractions pass."""
    above = narrowed(known._replace(whole=True), ">=", ZERO)
    below = known._replace(high=min(known.high, -0.5)) if known.low < 0 else None
    return [part for part in (above, below) if part and part.low <= part.high]


def _sum(a: float, b: float) -> float:
    """An upper bound for the sum of anything up to a and anything up to b."""
    a, b = max(a, b), min(a, b)
    if abs(b) < a * ABSORBED:
        return a
    return a + b if _are_exact(a, b) else a + b + (abs(a) + abs(b)) * ROUNDING


def _are_exact(a: float, b: float) -> bool:
    return a % 1 == 0 == b % 1 and max(abs(a * b), abs(a), abs(b)) < 2**31


def _around(corners: list[tuple[float, bool]], whole: bool) -> Range:
    slack = [(value, 0 if exact else abs(value) * ROUNDING) for value, exact in corners]
    low, high = min(v - s for v, s in slack), max(v + s for v, s in slack)
    # What is too small to hold becomes zero, or the least number that there is.
    if 0 < abs(low) < 1e-30:
        low = min(0, math.copysign(1e-30, low))
    if 0 < abs(high) < 1e-30:
        high = max(0, math.copysign(1e-30, high))
    return _limited(low, high, whole)


def _limited(low: float, high: float, whole: bool) -> Range:
    low, high = (min(max(end, ANY.low), ANY.high) for end in (low, high))
    return Range(low, high, whole)


def _mended(result: Range) -> Range:
    """The ROM's broken form of -65536 acts as -1, as 0, or as a tiny fraction."""
    return result.hull(ZERO) if result.low <= -65536 <= result.high else result


def _next_width(size: float) -> float:
    return next(width for width in WIDTHS if width >= size)
