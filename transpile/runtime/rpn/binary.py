"""Ten-digit decimal arithmetic at the speed of binary.

A number is kept as an int, or as the float nearest to its ten digits, which names
them exactly. Arithmetic is done in binary and rounded to ten digits. Only a result
too near a rounding boundary to be sure of is worked out again in decimal.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from math import floor, fmod, trunc
from typing import Any, ClassVar, Self, TypeVar

from transpile.runtime.rpn.numbers import PythonNumber, Value, as_decimal

TEN_DIGITS = Context(10, ROUND_HALF_UP, -9999, 9999, 1, 0, [], [])
Exact = Callable[[Decimal, Decimal], Decimal]
Kind = TypeVar("Kind", bound="BinaryNumber")


class FarScale(float):
    """A power of ten that no float holds. Dividing by it gives the nearest float."""

    def __init__(self, power: float) -> None:
        places = round(math.log10(power))
        self.above, self.below = 10 ** max(places, 0), 10 ** max(-places, 0)

    def __rtruediv__(self, digits: float) -> float:
        quotient: float = trunc(digits) * self.below / self.above
        return quotient


def _scale(exponent: int) -> float:
    """It moves ten digits before the point.

    Near the ends of the machines' range and beyond, it is NaN and fails every test.
    """
    if -13 <= exponent <= 9:
        return float(10 ** (9 - exponent))
    return FarScale(10.0 ** (9 - exponent)) if -85 <= exponent < 99 else math.nan


SCALES = [*map(_scale, (*range(310), *range(-330, 0)))]
decades = math.log10  # the machines have a `log10` of their own
ROUNDER = 1.5 * 2**52  # adding it leaves a float no bits for a fraction
CLEAR_OF_TIE = 0.499  # binary errors stay far below a thousandth of the last digit
CLEAR_OF_CUT = 0.489  # the HP-25 cuts up to a hundredth of it off a difference
MOST_KEPT = 4096  # of results that are worth remembering


class BinaryNumber(PythonNumber):
    """Immutable. Plain ints and floats have `real` too, so operators take literals."""

    __slots__ = ("real",)
    real: float
    """An int only below 1E10."""
    small: ClassVar[list[Self]]
    """The whole numbers within ±1023, by value."""

    def __init_subclass__(cls) -> None:
        if not hasattr(cls, "small"):
            values = [*range(1024), *range(-1023, 0)]
            small: list[Any] = [cls() for _ in values]
            for number, value in zip(small, values, strict=True):
                number.real = value
            cls.small = small

    @classmethod
    def holding(cls, value: float) -> Self:
        """The value must have ten digits at most, and be in range."""
        number = cls()
        number.real = value if value % 1.0 or abs(value) >= 1e10 else trunc(value)
        return number

    @staticmethod
    def decimal_sum(a: Decimal, b: Decimal) -> Decimal:
        return TEN_DIGITS.add(a, b)

    def decimal(self) -> Decimal:
        return to_decimal(self.real)

    def __float__(self) -> float:
        return float(self.real)

    def __int__(self) -> int:
        return trunc(self.real) if abs(self.real) < 1e10 else int(self.decimal())

    def __hash__(self) -> int:
        return hash(self.real)

    # A call costs a sixth of an operation, so each of these rounds for itself.

    def __add__(self, other: Self | float) -> Self:
        term = other.real
        total = self.real + term
        if type(total) is int:
            if total < 1024 and total > -1024:
                return self.small[total]
            if total < 10_000_000_000 and total > -10_000_000_000:
                number = type(self)()
                number.real = total
                return number
        # Terms that cancel leave binary noise, but no digits below their own.
        size, least = abs(total), abs(term) * 0.05
        scale = SCALES[floor(decades(size if size > least else least or 1.0))]
        scaled = total * scale
        digits = scaled + ROUNDER - ROUNDER
        if not abs(scaled - digits) < CLEAR_OF_CUT:
            if min(abs(self.real), abs(term)) * scale > 1e7:
                # No term has more than two digits beyond, so what looks a tie is one.
                digits = trunc(scaled + math.copysign(0.5001, scaled))
            elif self.real * term < 0 or not abs(scaled - digits) < CLEAR_OF_TIE:
                return self._in_decimal(self.decimal_sum, term)
        number = type(self)()
        number.real = digits / scale
        return number

    def __sub__(self, other: Self | float) -> Self:
        total = self.real - other.real
        if type(total) is int:
            if total < 1024 and total > -1024:
                return self.small[total]
            if total < 10_000_000_000 and total > -10_000_000_000:
                number = type(self)()
                number.real = total
                return number
        return self.__add__(-other.real)

    def __mul__(self, other: Self | float) -> Self:
        try:
            product = self.real * other.real
        except AttributeError:  # a string or a list repeats itself
            return NotImplemented
        if type(product) is int:
            if product < 1024 and product > -1024:
                return self.small[product]
            if product < 10_000_000_000 and product > -10_000_000_000:
                number = type(self)()
                number.real = product
                return number
        scale = SCALES[floor(decades(abs(product) or 1.0))]
        scaled = product * scale
        digits = scaled + ROUNDER - ROUNDER
        if abs(scaled - digits) < CLEAR_OF_TIE:
            number = type(self)()
            number.real = value = digits / scale
            if value.is_integer() and abs(value) < 1e10:
                number.real = trunc(value)
            return number
        return self._in_decimal(TEN_DIGITS.multiply, other)

    def __truediv__(self, other: Self | float) -> Self:
        try:
            quotient = self.real / other.real
        except ZeroDivisionError:
            raise self.undefined() from None
        scale = SCALES[floor(decades(abs(quotient) or 1.0))]
        scaled = quotient * scale
        digits = scaled + ROUNDER - ROUNDER
        if abs(scaled - digits) < CLEAR_OF_TIE:
            number = type(self)()
            number.real = value = digits / scale
            if value.is_integer() and abs(value) < 1e10:
                number.real = trunc(value)
            return number
        return self._in_decimal(TEN_DIGITS.divide, other)

    def _in_decimal(self, operation: Exact, other: Self | float) -> Self:
        return self.nearest(operation(to_decimal(self.real), to_decimal(other.real)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> Self:
        return self._operand(other).__sub__(self)

    def __rtruediv__(self, other: float) -> Self:
        return self._operand(other).__truediv__(self)

    def _operand(self, literal: float) -> Self:
        if type(literal) is int and literal < 1024 and literal > -1024:
            return self.small[literal]
        number = type(self)()
        number.real = literal.real
        return number

    def __neg__(self) -> Self:
        value = self.real
        if type(value) is int and -1024 < value < 1024:
            return self.small[-value]
        number = type(self)()
        number.real = -value or 0
        return number

    def __abs__(self) -> Self:
        value = self.real
        if value >= 0:
            return self
        if type(value) is int and value > -1024:
            return self.small[-value]
        return self.__neg__()

    def __eq__(self, other: object) -> bool:
        try:
            return self.real == other.real  # type: ignore[attr-defined,no-any-return]
        except AttributeError:
            return False

    def __ne__(self, other: object) -> bool:
        try:
            return self.real != other.real  # type: ignore[attr-defined,no-any-return]
        except AttributeError:
            return True

    def __lt__(self, other: Self | float) -> bool:
        return self.real < other.real

    def __le__(self, other: Self | float) -> bool:
        return self.real <= other.real

    def __gt__(self, other: Self | float) -> bool:
        return self.real > other.real

    def __ge__(self, other: Self | float) -> bool:
        return self.real >= other.real


def to_decimal(value: float) -> Decimal:
    return Decimal(value) if type(value) is int else Decimal(repr(value))


def settled(estimate: float, kind: type[Kind], doubt: float = 0.0) -> Kind | None:
    """The estimate to ten digits, unless a relative error of `doubt` may alter them."""
    size = abs(estimate)
    if size > 1e-99 and size < 1e99:
        scale = SCALES[floor(decades(size))]
        scaled = estimate * scale
        digits = scaled + ROUNDER - ROUNDER
        if abs(scaled - digits) + doubt * size * scale < CLEAR_OF_TIE:
            number = kind()
            number.real = value = digits / scale
            if value.is_integer() and abs(value) < 1e10:
                number.real = trunc(value)
            return number
    return None if size else kind.small[0]


def square(x: Kind) -> Kind:
    value = x.real
    if type(value) is int and value < 100_000 and value > -100_000:
        number = type(x)()
        number.real = value * value
        return number
    return x.__mul__(x)  # quicker than the operator


def fractional_part(value: float, kind: type[Kind]) -> Kind:
    fraction = fmod(value, 1.0)
    if not fraction:
        return kind.small[0]
    number = kind()
    if fraction != value:
        scale = SCALES[floor(decades(abs(value)))]
        fraction = (fraction * scale + ROUNDER - ROUNDER) / scale
    number.real = fraction
    return number


class Literals(dict[Value, Kind]):
    """Numbers by what was written for them. Looking one up takes no Python call."""

    def __init__(self, kind: type[Kind]) -> None:
        self.kind = kind

    def __missing__(self, written: Value) -> Kind:
        if len(self) >= MOST_KEPT:
            self.clear()
        if type(written) is int and abs(written) < 10_000_000_000:
            number = self[written] = self.kind.holding(written)
        else:
            number = self[written] = self.kind.nearest(as_decimal(written))
        return number
