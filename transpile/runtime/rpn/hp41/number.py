"""What a register holds: a ten-digit decimal number, or alpha data.

A number is kept as an int, or as the float nearest to its ten digits, which names
them exactly. Arithmetic is done in binary and rounded to ten digits. Only a result
too near a rounding boundary to be sure of is worked out again in decimal.
"""

from __future__ import annotations

import functools
from bisect import bisect_right
from collections.abc import Callable
from contextvars import ContextVar
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from math import nan
from typing import Any

from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.messages import ALPHA_DATA, DATA_ERROR, OUT_OF_RANGE
from transpile.runtime.rpn.numbers import ALL_DIGITS, PythonNumber, as_decimal

LARGEST = 9.999999999e99
TEN_DIGITS = Context(10, ROUND_HALF_UP, -9999, 9999, traps=[])
CUT_TO_TEN = Context(10, ROUND_DOWN, -9999, 9999, traps=[])
# Operators have no calculator at hand, so the running one leaves its flags here.
RUNNING_FLAGS: ContextVar[list[bool] | None] = ContextVar("flags", default=None)

# SCALES[bisect_right(DECADES, size)] moves ten digits before the point. It is NaN where
# that power of ten is no exact float.
DECADES = [float(f"1e{exponent}") for exponent in range(-13, 11)]
SCALES = [nan, *(float(10**shift) for shift in range(22, -1, -1)), nan]
ROUNDER = 1.5 * 2**52  # adding it leaves a float no bits for a fraction
CLEAR_OF_TIE = 0.499  # binary errors stay far below a thousandth of the last digit


class Number(PythonNumber):
    """Immutable. Plain ints and floats have `real` too, so operators take literals."""

    __slots__ = ("real",)
    real: float

    @classmethod
    def nearest(cls, value: Decimal) -> Any:
        return from_decimal(value)

    @classmethod
    def undefined(cls) -> MachineError:
        return MachineError(DATA_ERROR)

    def decimal(self) -> Decimal:
        return to_decimal(self.real)

    def __float__(self) -> float:
        return float(self.real)

    def __hash__(self) -> int:
        return hash(self.real)

    def __add__(self, other: Number | float) -> Number:
        total = self.real + other.real
        if type(total) is int and 0 <= total < 1024:
            return SMALL[total]
        return _sum(total, self.real, other.real)

    def __sub__(self, other: Number | float) -> Number:
        total = self.real - other.real
        if type(total) is int and -1024 < total < 1024:
            return SMALL[total]
        return _sum(total, self.real, -other.real)

    def __mul__(self, other: Number | float) -> Number:
        a, b = self.real, other.real
        quick = settled(a * b)
        return _in_decimal(TEN_DIGITS.multiply, a, b) if quick is None else quick

    def __truediv__(self, other: Number | float) -> Number:
        a, b = self.real, other.real
        if not b:
            raise MachineError(DATA_ERROR)
        quick = settled(a / b)
        return _in_decimal(TEN_DIGITS.divide, a, b) if quick is None else quick

    def __mod__(self, other: Number | float) -> Number:
        a, b = self.real, other.real
        if type(a) is int and type(b) is int and b:
            rest = a % b
            return SMALL[rest] if 0 <= rest < 1024 else boxed(rest)
        return _in_decimal(_modulo, a, b)

    def __radd__(self, other: float) -> Number:
        return self + other

    def __rsub__(self, other: float) -> Number:
        return boxed(other) - self

    def __rmul__(self, other: float) -> Number:
        return self * other

    def __rtruediv__(self, other: float) -> Number:
        return boxed(other) / self

    def __rmod__(self, other: float) -> Number:
        return boxed(other) % self

    def __neg__(self) -> Number:
        return boxed(-self.real or 0)

    def __abs__(self) -> Number:
        return self if self.real >= 0 else boxed(-self.real)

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

    def __lt__(self, other: Number | float) -> bool:
        return self.real < other.real

    def __le__(self, other: Number | float) -> bool:
        return self.real <= other.real

    def __gt__(self, other: Number | float) -> bool:
        return self.real > other.real

    def __ge__(self, other: Number | float) -> bool:
        return self.real >= other.real


class AlphaData(Number):
    """Seven bytes that are no number: usually a marker and six characters.

    They may be compared with another register (X=Y?), but not with a plain 0 (X=0?).
    """

    __slots__ = ("data",)

    def __init__(self, data: bytes) -> None:
        self.data = data

    @property
    def is_text(self) -> bool:
        return self.data[0] >> 4 == 1

    @property
    def text(self) -> bytes:
        if not self.is_text:
            raise unsupported("using the bytes of M, N, O or d as data")
        return self.data[1:].lstrip(b"\0")

    @property
    def real(self) -> float:  # type: ignore[override]
        if not self.is_text:
            raise unsupported("arithmetic on the bytes of M, N or O, or of d,")
        raise MachineError(ALPHA_DATA)

    def __hash__(self) -> int:
        return hash(self.data)

    def __eq__(self, other: object) -> bool:
        if type(other) is int and not other:
            return not self.real
        return isinstance(other, AlphaData) and self.data == other.data

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        return self.data[1:].lstrip(b"\0").decode("latin-1")

    def __repr__(self) -> str:
        return f"AlphaData({self.data!r})"


def boxed(value: float) -> Number:
    """The value must have ten digits at most, and be an int only below 1E10."""
    number = Number()
    number.real = value
    return number


SMALL = [boxed(value) for value in (*range(1024), *range(-1023, 0))]
ZERO = SMALL[0]


@functools.lru_cache(maxsize=4096)
def num(literal: float) -> Number:
    """A number as a listing writes it, rounded to ten digits."""
    return from_decimal(as_decimal(literal))


def ind(address: Number | float) -> int:
    """What IND makes of a value: its integer part, without the sign."""
    value = address.real
    return value if type(value) is int and value >= 0 else abs(int(value))


def alpha_data(text: bytes) -> AlphaData:
    return AlphaData(b"\x10" + text[:6].rjust(6, b"\0"))


def to_decimal(value: float) -> Decimal:
    return Decimal(repr(value))


def from_decimal(value: Decimal, *, clamp: bool = False) -> Number:
    """Rounds to ten digits, and keeps to the range."""
    result = float(TEN_DIGITS.plus(value))
    if abs(result) > LARGEST:
        flags = RUNNING_FLAGS.get()
        if not (clamp or flags and flags[24]):
            raise MachineError(OUT_OF_RANGE)
        return boxed(LARGEST if result > 0 else -LARGEST)
    if abs(result) < 1e-99:
        return ZERO
    return boxed(int(result) if result.is_integer() and abs(result) < 1e10 else result)


def settled(estimate: float, doubt: float = 0.0) -> Number | None:
    """The estimate to ten digits, unless a relative error of `doubt` may alter them."""
    number = Number()
    if not estimate % 1 and -1e10 < estimate < 1e10:
        number.real = int(estimate)
        return number
    scale = SCALES[bisect_right(DECADES, abs(estimate))]
    scaled = estimate * scale
    digits = scaled + ROUNDER - ROUNDER
    if abs(scaled - digits) < CLEAR_OF_TIE - doubt * abs(scaled):
        number.real = digits / scale
        return number
    return None


def _sum(estimate: float, a: float, b: float) -> Number:
    number = Number()
    if type(estimate) is int and -10_000_000_000 < estimate < 10_000_000_000:
        number.real = estimate
        return number
    # Terms that cancel leave binary noise, but no digits below their own.
    size = abs(estimate)
    scale = SCALES[bisect_right(DECADES, size if 20 * size > abs(b) else abs(b) / 20)]
    scaled = estimate * scale
    digits = scaled + ROUNDER - ROUNDER
    if -CLEAR_OF_TIE < scaled - digits < CLEAR_OF_TIE:
        number.real = digits / scale
        return number
    return _in_decimal(TEN_DIGITS.add, a, b)


def _in_decimal(
    operation: Callable[[Decimal, Decimal], Decimal], a: float, b: float
) -> Number:
    return from_decimal(operation(to_decimal(a), to_decimal(b)))


def _modulo(y: Decimal, x: Decimal) -> Decimal:
    if not x:
        return y
    rest = ALL_DIGITS.remainder(y, x)
    return ALL_DIGITS.add(rest, x) if rest and (rest < 0) != (x < 0) else rest


def int_part(x: Number | float) -> Number:
    whole = int(x.real)
    if -1024 < whole < 1024:
        return SMALL[whole]
    return boxed(whole if abs(whole) < 1e10 else x.real)


def frac(x: Number | float) -> Number:
    value = x.real
    fraction = value - int(value)
    if not fraction:
        return ZERO
    if fraction == value:
        return boxed(value)
    scale = SCALES[bisect_right(DECADES, abs(value))]
    return boxed((fraction * scale + ROUNDER - ROUNDER) / scale)


def square(x: Number | float) -> Number:
    value = x.real
    quick = settled(value * value)
    return _in_decimal(TEN_DIGITS.multiply, value, value) if quick is None else quick


def fields(x: Number | float, *widths: int) -> list[int]:
    """The integer part of |x|, then groups of its decimals, as in bbb.eeeii."""
    rest = int(ALL_DIGITS.scaleb(to_decimal(abs(x.real)), sum(widths)))
    groups = []
    for width in reversed(widths):
        rest, group = divmod(rest, 10**width)
        groups.append(group)
    return [rest, *reversed(groups)]


def isg(counter: Number) -> tuple[Number, bool]:
    """The counter's next value, and whether the loop goes on."""
    value = counter.real
    if type(value) is int and value < 9_999_999_999:
        return boxed(value + 1), value < 0
    return _counted(value, 1)


def dse(counter: Number) -> tuple[Number, bool]:
    value = counter.real
    if type(value) is int and value > 0:
        return SMALL[value - 1] if value < 1024 else boxed(value - 1), value > 1
    return _counted(value, -1)


@functools.lru_cache(maxsize=4096)
def _counted(value: float, direction: int) -> tuple[Number, bool]:
    whole, limit, step = fields(value, 3, 2)
    whole_before = whole if value > 0 else -whole
    count = int(TEN_DIGITS.add(whole_before, direction * (step or 1)))
    size = ALL_DIGITS.add(abs(count) - whole, to_decimal(abs(value)))
    stepped = from_decimal(CUT_TO_TEN.plus(size.copy_sign(count)))
    return stepped, count <= limit if direction > 0 else count > limit
