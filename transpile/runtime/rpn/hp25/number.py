"""The HP-25's numbers: ten decimal digits, and exponents from -99 to 99."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Self

from transpile.runtime.rpn.binary import (
    TEN_DIGITS,
    BinaryNumber,
    Literals,
    fractional_part,
    settled,
)
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.arithmetic import (
    LARGEST,
    ONE,
    minus,
    over,
    plus,
    rounded_root,
    times,
)
from transpile.runtime.rpn.numbers import Value, as_decimal


class Number(BinaryNumber):
    __slots__ = ()
    decimal_sum = staticmethod(plus)

    @classmethod
    def nearest(cls, value: Decimal) -> Self:
        """Too small is zero, and too large stops the program."""
        result = float(TEN_DIGITS.plus(value))
        if 1e-99 <= abs(result) < 1e100:
            return cls.holding(result)
        if abs(result) > 1:
            raise MachineError("overflow", cls.nearest(LARGEST.copy_sign(value)))
        return cls.small[0]

    @classmethod
    def undefined(cls) -> MachineError:
        return MachineError("Error")


SMALL: list[Number] = Number.small
ZERO = SMALL[0]
PI = Number.holding(3.141592654)
# The digits as they were written: 0.1 is a tenth, not the nearest float.
num: Callable[[Value], Number] = Literals(Number).__getitem__


def int_part(x: Number) -> Number:
    value = x.real
    whole = value if type(value) is int else math.trunc(value)
    return SMALL[whole] if -1024 < whole < 1024 else Number.holding(float(whole))


def frac(x: Number) -> Number:
    return fractional_part(x.real, Number)


def sqrt(x: Number, minus_zero: bool = False) -> Number:
    if x.real < 0 or (minus_zero and not x.real):
        raise MachineError("Error")
    quick = settled(math.sqrt(x.real), Number)
    return Number.nearest(rounded_root(x.decimal())) if quick is None else quick


def reciprocal(x: Number) -> Number:
    return 1 / x


def percent(base: Number | float, rate: Number | float) -> Number:
    product = times(as_decimal(base), as_decimal(rate))
    return Number.nearest(TEN_DIGITS.scaleb(product, -2))


def deviation(count: Number, total: Number, squares: Number) -> Number:
    """f s. The firmware ends it early, with no stop, at some values out of range."""
    n, total_squared = count.decimal(), times(total.decimal(), total.decimal())
    if total_squared > LARGEST:
        return Number.nearest(LARGEST)
    if n in (0, 1):
        raise MachineError("Error")
    correction = over(total_squared, n)
    if correction and correction.adjusted() < -200:
        return ZERO
    spread = minus(squares.decimal(), correction)
    variance = times(spread, over(ONE, minus(n, ONE))).copy_abs()
    return (
        Number.nearest(LARGEST)
        if variance > LARGEST
        else sqrt(Number.nearest(variance))
    )
