"""From digits to values and back, with the ROM's rounding errors."""

from __future__ import annotations

from collections.abc import Callable
from math import frexp

from transpile.runtime.basic.arithmetic import (
    BROKEN,
    add,
    integer_part,
    multiply,
    unpack_all,
)
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.timing import takes

(LOG_2,) = unpack_all("7f1a209a85")

Divide = Callable[[float, float], float]
Scale = Callable[[float, int], float]
"""Multiplies by a power of ten."""


def read_digits(text: str, divide: Divide, scale: Scale) -> float:
    """The value of an unsigned literal: "12", ".5", "1.5e-3"."""
    mantissa, _, exponent = text.lower().partition("e")
    units, _, decimals = mantissa.partition(".")
    value: float = 0
    for digit in units:
        value = add(int(digit), multiply(value, 10))
    place: float = 1
    for digit in decimals:
        place = divide(place, 10)
        value = add(value, multiply(int(digit), place))
    tens = float(exponent or 0)
    if abs(tens) > 127:
        raise Report("6")
    return scale(value, int(tens))


def scale_by_squares(value: float, exponent: int, divide: Divide) -> float:
    scale = divide if exponent < 0 else multiply
    bits = abs(exponent)
    factor: float = 10
    while bits:
        if bits & 1:
            value = scale(value, factor)
        if bits := bits >> 1:
            factor = multiply(factor, factor)
    return value


@takes(0.004)
def write_digits(value: float, scale: Scale) -> str:
    """What PRINT shows."""
    if value is BROKEN:
        return "-1E-38"
    if type(value) is int or not value:
        return str(int(value))
    sign = "-" if value < 0 else ""
    digits, point = _eight_digits(abs(value), scale)
    if not -4 <= point <= 8:
        mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
        return f"{sign}{mantissa}E{point - 1:+}"
    if point < 0:
        return f"{sign}.{'0' * -point}{digits}"
    units = digits[:point].ljust(point, "0") or "0"
    return f"{sign}{units}.{digits[point:]}".rstrip(".")


def _eight_digits(size: float, scale: Scale) -> tuple[str, int]:
    """The digits without trailing zeros, and how many stand before the point."""
    point = 0
    while size >= 2**27:
        shift = _decades(frexp(size)[1]) - 7
        size, point = scale(integer_part(size), -shift), point + shift
    if size < 1:
        shift = _decades(frexp(size)[1] + 2)
        size, point = scale(size, shift), point - shift
    units = int(size)
    count = len(str(units)) if units else 0
    fixed = (units << 32) + int((size - units) * 2**32 + 0.5)
    eight = ((fixed * 10 ** (9 - count) >> 32) + 5) // 10
    return str(eight).zfill(8).rstrip("0"), point + count + (eight == 10**8)


def _decades(bits: int) -> int:
    return abs(int(integer_part(multiply(bits, LOG_2))))
