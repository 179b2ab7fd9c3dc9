"""Intervals that surely hold a number, under the machine's rounding."""

from __future__ import annotations

import math

from transpile.analysis.intervals import Interval

LARGEST = 1.7e38
"""Just under the greatest number. A range that passes it may overflow."""
SMALL = 65535
"""Whole numbers up to this size are kept in a plain `int`."""
ROUNDING = 1e-8
# Adding a number this much smaller than another changes nothing.
ABSORBED = 2.0**-35
THRESHOLDS = (0, 255, SMALL, 2.0**64, 2 * LARGEST)
"""Where widening stops."""

ANY = Interval(-2 * LARGEST, 2 * LARGEST)
ZERO, ONE, TRUTH = Interval(0, 0, True), Interval(1, 1, True), Interval(0, 1, True)
BYTE = Interval(0, 255, True)
# A string counts as its first code, plus a fraction if more follows. "" is -1.
TEXT, KEY = Interval(-1, 256), Interval(-1, 255, True)
DIGIT = Interval(ord("0"), ord("9"), True)
FUNCTIONS = {
    **dict.fromkeys(("PEEK", "ATTR", "IN"), BYTE),
    **dict.fromkeys(("NOT", "POINT"), TRUTH),
    **dict.fromkeys(("SIN", "COS"), Interval(-1.001, 1.001)),
    **dict.fromkeys(("ASN", "ACS", "ATN"), Interval(-3.2, 3.2)),
    "RND": Interval(0, SMALL / 65536),
    "PI": Interval(3.14, 3.15),
    "SGN": Interval(-1, 1, True),
    "LN": Interval(-90, 90),
    "LEN": Interval(0, 49152, True),
    **dict.fromkeys(("USR", "FREE"), Interval(0, SMALL, True)),
    "STICK": Interval(0, 15, True),
}


def exactly(value: float) -> Interval:
    return _mended(Interval.exactly(value))


def is_small(known: Interval) -> bool:
    """Whether its numbers can be kept in a plain `int`."""
    return known.whole and known.magnitude <= SMALL


def is_exact(known: Interval) -> bool:
    """Whether sums and products in this range are the same as Python's."""
    return known.whole and known.within(-SMALL, 2**31)


def may_be_zero(known: Interval) -> bool:
    return known.low < 1e-30 and known.high > -1e-30


def widened(new: Interval | None, old: Interval | None) -> Interval | None:
    return new.widened(old, THRESHOLDS) if new and old else new


def of_text(codes: str) -> Interval:
    first = ord(codes[0]) if codes else -1
    return Interval(first, first + 1) if codes[1:] else Interval(first, first, True)


def of_characters(codes: str) -> Interval:
    """Any one of them."""
    return Interval(ord(min(codes)), ord(max(codes)), True) if codes else KEY


def is_digit(text: Interval) -> bool:
    return text.whole and text.within(DIGIT.low, DIGIT.high)


def of_function(name: str, argument: Interval = ANY) -> Interval:
    low, high = argument.ends
    match name:
        case "-":
            return argument.negated()
        case "ABS":
            return argument.absolute()
        case "INT":
            return _mended(Interval(math.floor(low), math.floor(high), True))
        case "CODE":
            first, last = (min(max(math.floor(end), 0), 255) for end in (low, high))
            return Interval(first, last, True)
        case "VAL" if is_digit(argument):
            return Interval(low - DIGIT.low, high - DIGIT.low, True)
        case "SQR":
            return Interval(0, math.sqrt(argument.magnitude) * 1.001)
    return FUNCTIONS.get(name, ANY)


def of_operation(operator: str, left: Interval, right: Interval) -> Interval:
    whole = left.whole and right.whole
    match operator:
        case "+":
            low, high = -_sum(-left.low, -right.low), _sum(left.high, right.high)
            return _mended(_limited(low, high, whole))
        case "-":
            return of_operation("+", left, right.negated())
        case "*":
            corners = [(a * b, _are_exact(a, b)) for a in left.ends for b in right.ends]
            return _around(corners, whole)
        case "/" if not may_be_zero(right):
            return _around(
                [(a / b, False) for a in left.ends for b in right.ends], False
            )
        case "/" | "^":
            return ANY
        case "AND":
            return left.hull(ZERO)
        case "OR":
            return left.hull(ONE)
    return TRUTH


def narrowed(known: Interval, operator: str, other: Interval) -> Interval | None:
    """What is left of a range if its number is `operator other`."""
    low, high, whole = known
    exact = whole and other.whole and other.magnitude < 2**31
    strict = exact and "=" not in operator
    rounding = 0 if exact else ROUNDING
    if operator in ("<", "<=", "="):
        high = min(high, other.high + abs(other.high) * rounding - strict)
    if operator in (">", ">=", "="):
        low = max(low, other.low - abs(other.low) * rounding + strict)
    if operator == "<>" and exact and other.low == other.high:
        low, high = low + (low == other.low), high - (high == other.low)
    return known.clipped(low, high)


def narrowed_by_code(text: Interval, operator: str, other: Interval) -> Interval | None:
    """What is left of a string's range if its CODE is `operator other`."""
    codes = narrowed(of_function("CODE", text), operator, other)
    if codes is None:
        return None
    # The empty string has code 0 too.
    return text.clipped(codes.low or -1, codes.high + (not text.whole))


def own_floors(known: Interval) -> list[Interval]:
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


def _around(corners: list[tuple[float, bool]], whole: bool) -> Interval:
    slack = [(value, 0 if exact else abs(value) * ROUNDING) for value, exact in corners]
    low, high = min(v - s for v, s in slack), max(v + s for v, s in slack)
    # What is too small to hold becomes zero, or the least number that there is.
    if 0 < abs(low) < 1e-30:
        low = min(0, math.copysign(1e-30, low))
    if 0 < abs(high) < 1e-30:
        high = max(0, math.copysign(1e-30, high))
    return _limited(low, high, whole)


def _limited(low: float, high: float, whole: bool) -> Interval:
    low, high = (min(max(end, ANY.low), ANY.high) for end in (low, high))
    return Interval(low, high, whole)


def _mended(result: Interval) -> Interval:
    """The ROM's broken form of -65536 acts as -1, as 0, or as a tiny fraction."""
    return result.hull(ZERO) if result.low <= -65536 <= result.high else result
