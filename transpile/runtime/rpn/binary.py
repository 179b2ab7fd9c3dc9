"""Ten-digit decimal arithmetic at the speed of binary.

A number is kept as an int, or as the float nearest to its ten digits, which names
them exactly. Arithmetic is done in binary and rounded to ten digits. Only a result
too near a rounding boundary to be sure of is worked out again in decimal.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from math import floor, trunc
from typing import Any, ClassVar, Self, TypeVar

from transpile.runtime.rpn.numbers import PythonNumber

TEN_DIGITS = Context(10, ROUND_HALF_UP, -9999, 9999, 1, 0, [], [])
Exact = Callable[[Decimal, Decimal], Decimal]
Kind = TypeVar("Kind", bound="BinaryNumber")

# For each exponent of a float, what moves ten digits before the point. It is NaN, which
# fails every test, where that is no exact float or where rounding may reach 1E10.
SCALES = [
    float(10 ** (9 - exponent)) if -13 <= exponent < 9 else math.nan
    for exponent in (*range(310), *range(-330, 0))
]
ROUNDER = 1.5 * 2**52  # adding it leaves a float no bits for a fraction
CLEAR_OF_TIE = 0.499  # binary errors stay far below a thousandth of the last digit


class BinaryNumber(PythonNumber):
    """Immutable. Plain ints and floats have `real` too, so operators take literals."""

    __slots__ = ("real",)
    real: float
    """An int only below 1E10."""
    small: ClassVar[list[Self]]
    """The whole numbers within ±1023, by value."""
    sum_clear_of_tie: ClassVar[float] = CLEAR_OF_TIE
    """Less, if the firmware does not round the true sum."""

    def __init_subclass__(cls) -> None:
        if not hasattr(cls, "small"):
            small: list[Any] = [*map(cls.holding, (*range(1024), *range(-1023, 0)))]
            cls.small = small

    @classmethod
    def holding(cls, value: float) -> Self:
        """The value must have ten digits at most, and be in range."""
        number = cls()
        number.real = trunc(value) if not value % 1 and abs(value) < 1e10 else value
        return number

    @staticmethod
    def decimal_sum(a: Decimal, b: Decimal) -> Decimal:
        return TEN_DIGITS.add(a, b)

    def decimal(self) -> Decimal:
        return to_decimal(self.real)

    def __float__(self) -> float:
        return float(self.real)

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
        size = size if size > least else least or 1.0
        scale = SCALES[floor(math.log10(size))]
        scaled = total * scale
        digits = scaled + ROUNDER - ROUNDER
        if not abs(scaled - digits) < self.sum_clear_of_tie:
            if not min(abs(self.real), abs(term)) * scale > 1e7:
                return self._doubtful_sum(term, total, size)
            # Neither term has more than two digits beyond, so what looks a tie is one.
            digits = trunc(scaled + math.copysign(0.5001, scaled))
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
        number = type(self)()
        if type(product) is int and -10_000_000_000 < product < 10_000_000_000:
            number.real = product
            return number
        scale = SCALES[floor(math.log10(abs(product) or 1.0))]
        scaled = product * scale
        digits = scaled + ROUNDER - ROUNDER
        if abs(scaled - digits) < CLEAR_OF_TIE:
            product = digits / scale
            number.real = trunc(product) if product.is_integer() else product
            return number
        return self._doubtful(TEN_DIGITS.multiply, other, product, scale)

    def __truediv__(self, other: Self | float) -> Self:
        try:
            quotient = self.real / other.real
        except ZeroDivisionError:
            raise self.undefined() from None
        scale = SCALES[floor(math.log10(abs(quotient) or 1.0))]
        scaled = quotient * scale
        digits = scaled + ROUNDER - ROUNDER
        if abs(scaled - digits) < CLEAR_OF_TIE:
            quotient = digits / scale
            number = type(self)()
            number.real = trunc(quotient) if quotient.is_integer() else quotient
            return number
        return self._doubtful(TEN_DIGITS.divide, other, quotient, scale)

    def _doubtful(
        self, operation: Exact, other: Self | float, estimate: float, scale: float
    ) -> Self:
        quick = settled(estimate, type(self)) if math.isnan(scale) else None
        return self._in_decimal(operation, other) if quick is None else quick

    def _doubtful_sum(self, term: float, estimate: float, size: float) -> Self:
        quick = _settled_at(size, estimate, type(self), self.sum_clear_of_tie)
        return self._in_decimal(self.decimal_sum, term) if quick is None else quick

    def _in_decimal(self, operation: Exact, other: Self | float) -> Self:
        return self.nearest(operation(to_decimal(self.real), to_decimal(other.real)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> Self:
        return self.holding(other) - self

    def __rtruediv__(self, other: float) -> Self:
        return self.holding(other) / self

    def __neg__(self) -> Self:
        value = self.real
        if type(value) is int and -1024 < value < 1024:
            return self.small[-value]
        number = type(self)()
        number.real = -value or 0
        return number

    def __abs__(self) -> Self:
        return self if self.real >= 0 else self.__neg__()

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
    return Decimal(repr(value))


def settled(estimate: float, kind: type[Kind], doubt: float = 0.0) -> Kind | None:
    """The estimate to ten digits, unless a relative error of `doubt` may alter them."""
    size = abs(estimate)
    if not 1e-13 < size < 9e8:
        return _settled_at(size, estimate, kind, CLEAR_OF_TIE - doubt * 1e10)
    scale = SCALES[floor(math.log10(size))]
    scaled = estimate * scale
    digits = scaled + ROUNDER - ROUNDER
    if abs(scaled - digits) + doubt * size * scale < CLEAR_OF_TIE:
        value = digits / scale
        number = kind()
        number.real = trunc(value) if value.is_integer() else value
        return number
    return None


def _settled_at(
    size: float, estimate: float, kind: type[Kind], clear_of_tie: float
) -> Kind | None:
    """Rounded at the tenth digit of a size that need have no exact scale."""
    if not 1e-85 < size < 1e99:
        return None if size else kind.holding(0)
    places = 9 - floor(math.log10(size))
    scaled = estimate * 10.0**places
    digits = floor(scaled + 0.5)
    if abs(scaled - digits) < clear_of_tie:
        return kind.holding(shifted_right(digits, places))
    return None


def shifted_right(digits: int, places: int) -> float:
    """The float nearest to digits / 10 ** places."""
    value: float = digits / 10**places if places > 0 else float(digits * 10**-places)
    return value


def fractional_part(value: float, kind: type[Kind]) -> Kind:
    fraction = value - trunc(value)
    if not fraction:
        return kind.small[0]
    number = kind()
    if fraction != value:
        scale = SCALES[floor(math.log10(abs(value)))]
        fraction = (fraction * scale + ROUNDER - ROUNDER) / scale
    number.real = fraction
    return number
