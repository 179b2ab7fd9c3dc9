"""The HP-25's numbers: ten decimal digits, and exponents from -99 to 99."""

from __future__ import annotations

import functools
from decimal import Decimal
from typing import Self

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.arithmetic import (
    LARGEST,
    ONE,
    TEN_DIGITS,
    divided,
    minus,
    over,
    plus,
    rounded_root,
    rounded_sum,
    times,
    truncated,
)
from transpile.runtime.rpn.numbers import PythonNumber, as_decimal


class Number(PythonNumber):
    """An immutable value. Its operators take plain literals on either side."""

    __slots__ = ("value",)

    def __init__(self, value: Decimal) -> None:
        """Too small is zero, and too large stops the program."""
        if not -100 < value.adjusted() < 100:
            if value and value.adjusted() > 0:
                raise MachineError("overflow", Number(LARGEST.copy_sign(value)))
            value = Decimal(0)
        self.value = value

    @classmethod
    def nearest(cls, value: Decimal) -> Self:
        return cls(TEN_DIGITS.plus(value))

    @classmethod
    def undefined(cls) -> MachineError:
        return MachineError("Error")

    def decimal(self) -> Decimal:
        return self.value

    def __hash__(self) -> int:
        return hash(float(self.value))

    def __neg__(self) -> Number:
        return Number(self.value.copy_negate())

    def __abs__(self) -> Number:
        return Number(self.value.copy_abs())

    def __add__(self, other: Number | float) -> Number:
        other = other if isinstance(other, Number) else literal(other)
        return Number(plus(self.value, other.value))

    def __sub__(self, other: Number | float) -> Number:
        other = other if isinstance(other, Number) else literal(other)
        return Number(plus(self.value, other.value.copy_negate()))

    def __mul__(self, other: Number | float) -> Number:
        other = other if isinstance(other, Number) else literal(other)
        return Number(times(self.value, other.value))

    def __truediv__(self, other: Number | float) -> Number:
        other = other if isinstance(other, Number) else literal(other)
        if not other.value:
            raise MachineError("Error")
        return Number(divided(self.value, other.value))

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> Number:
        return literal(other) - self

    def __rtruediv__(self, other: float) -> Number:
        return literal(other) / self

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Number):
            return self.value == other.value
        return (float(self.value) if isinstance(other, float) else self.value) == other

    def __lt__(self, other: Number | float) -> bool:
        other = other if isinstance(other, Number) else literal(other)
        return self.value < other.value

    def __gt__(self, other: Number | float) -> bool:
        other = other if isinstance(other, Number) else literal(other)
        return self.value > other.value

    def __le__(self, other: Number | float) -> bool:
        other = other if isinstance(other, Number) else literal(other)
        return self.value <= other.value

    def __ge__(self, other: Number | float) -> bool:
        other = other if isinstance(other, Number) else literal(other)
        return self.value >= other.value


ZERO = Number(Decimal(0))


@functools.lru_cache(maxsize=256)
def literal(written: float) -> Number:
    """The digits as they were written: 0.1 is a tenth, not the nearest float."""
    return Number.nearest(as_decimal(written))


def num(value: Number | float) -> Number:
    return value if isinstance(value, Number) else literal(value)


PI = Number(Decimal("3.141592654"))


def int_part(x: Number) -> Number:
    return Number(truncated(x.value))


def frac(x: Number) -> Number:
    return Number(rounded_sum(x.value, truncated(x.value).copy_negate()))


def square(x: Number) -> Number:
    return Number(times(x.value, x.value))


def sqrt(x: Number, minus_zero: bool = False) -> Number:
    if x.value < 0 or (minus_zero and not x.value):
        raise MachineError("Error")
    return Number(rounded_root(x.value))


def reciprocal(x: Number) -> Number:
    return 1 / x


def percent(base: Number | float, rate: Number | float) -> Number:
    return Number(TEN_DIGITS.scaleb(times(num(base).value, num(rate).value), -2))


def deviation(count: Number, total: Number, squares: Number) -> Number:
    """f s. The firmware ends it early, with no stop, at some values out of range."""
    n, total_squared = count.value, times(total.value, total.value)
    if total_squared > LARGEST:
        return Number(LARGEST)
    if n in (0, 1):
        raise MachineError("Error")
    correction = over(total_squared, n)
    if correction and correction.adjusted() < -200:
        return ZERO
    spread = minus(squares.value, correction)
    variance = times(spread, over(ONE, minus(n, ONE))).copy_abs()
    return Number(LARGEST) if variance > LARGEST else sqrt(Number(variance))
