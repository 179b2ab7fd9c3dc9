"""The Spectrum's number, under Python's operators."""

from __future__ import annotations

from math import frexp, ldexp

from transpile.runtime.basic.spectrum.arithmetic import (
    BROKEN,
    add,
    divide,
    integer_part,
    is_zero,
    multiply,
    subtract,
    unpack,
)
from transpile.runtime.basic.spectrum.digits import read_digits, write_digits
from transpile.runtime.basic.spectrum.reports import Report
from transpile.runtime.basic.spectrum.series import power


class Number:
    """A 5-byte number. A plain operand is a literal, read as the ROM reads it.

    Comparisons subtract, so `a == b` and `b == a` can differ in the last bit.
    """

    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        self.value = value

    def __add__(self, other: Number | float) -> Number:
        a, b = self.value, (other if type(other) is Number else BOXES[other]).value
        if type(a) is int is type(b) and -65535 <= (total := a + b) <= 65535:
            return BOXES[total]
        return Number(add(a, b))

    def __radd__(self, other: float) -> Number:
        return self + other

    def __sub__(self, other: Number | float) -> Number:
        a, b = self.value, (other if type(other) is Number else BOXES[other]).value
        if type(a) is int is type(b) and -65535 <= (total := a - b) <= 65535:
            return BOXES[total]
        return Number(add(a, -b or 0))

    def __rsub__(self, other: float) -> Number:
        return BOXES[other] - self

    def __mul__(self, other: Number | float) -> Number:
        b = (other if type(other) is Number else BOXES[other]).value
        return Number(multiply(self.value, b))

    def __rmul__(self, other: float) -> Number:
        return Number(multiply(BOXES[other].value, self.value))

    def __truediv__(self, other: Number | float) -> Number:
        return Number(divide(self.value, num(other).value))

    def __rtruediv__(self, other: float) -> Number:
        return BOXES[other] / self

    def __pow__(self, other: Number | float) -> Number:
        return Number(power(self.value, num(other).value))

    def __rpow__(self, other: float) -> Number:
        return BOXES[other] ** self

    def __neg__(self) -> Number:
        return Number(-self.value or 0)

    def __abs__(self) -> Number:
        return Number(abs(self.value) or 0)

    def __eq__(self, other: object) -> bool:
        a, b = self.value, (other if type(other) is Number else BOXES[other]).value
        return a == b if type(a) is int is type(b) else is_zero(subtract(a, b))

    def __gt__(self, other: Number | float) -> bool:
        a, b = self.value, (other if type(other) is Number else BOXES[other]).value
        return a > b if type(a) is int is type(b) else add(a, -b or 0) > 0

    def __lt__(self, other: Number | float) -> bool:
        a, b = self.value, (other if type(other) is Number else BOXES[other]).value
        return a < b if type(a) is int is type(b) else add(b, -a or 0) > 0

    def __le__(self, other: Number | float) -> bool:
        return not self > other

    def __ge__(self, other: Number | float) -> bool:
        return not self < other

    def __bool__(self) -> bool:
        return self.value != 0 or self.value is BROKEN

    def __int__(self) -> int:
        return int(integer_part(self.value))

    def __float__(self) -> float:
        return -65536.0 if self.value is BROKEN else self.value + 0.0

    def __repr__(self) -> str:
        return write_digits(self.value)


class Boxes(dict[object, Number]):
    """The Number of each plain literal and small integer, made on first use."""

    def __missing__(self, plain: float) -> Number:
        size = abs(plain)
        if size % 1 or size >= 2**32:
            value = read_digits(repr(size).removesuffix(".0"))
        else:
            value = int(size) if size <= 65535 else float(size)
        self[plain] = Number(-value if plain < 0 else value)
        return self[plain]


BOXES = Boxes()
Numeric = Number | float


def num(x: Numeric) -> Number:
    """`num(0.1)` is what the ROM makes of the digits 0.1."""
    return x if type(x) is Number else BOXES[x]


def exact(x: float) -> Number:
    """The nearest number to x, which is not always what its digits would give."""
    fraction, exponent = frexp(x)
    return Number(ldexp(round(fraction * 2**32), exponent - 32) or 0)


def literal(text: str) -> Number:
    """The number that a listing writes as "1.5E3" or "BIN101"."""
    if text[:3].upper() != "BIN":
        return Number(read_digits(text))
    bits = int(text[3:] or "0", 2)
    if bits > 65535:
        raise Report("6")
    return BOXES[bits]


def from_bytes(form: bytes) -> Number:
    return Number(unpack(form))


def _nearest(x: Numeric) -> float:
    value = num(x).value
    if type(value) is int or value is BROKEN:
        return value
    return integer_part(add(value, 0.5))


def whole(x: Numeric, most: int = 65535) -> int:
    """x rounded, where the machine needs a whole number from 0 up."""
    value = x if type(x) is int else _nearest(x)
    if type(value) is int and 0 <= value <= most:
        return value
    raise Report("B")


def signed_byte(x: Numeric) -> int:
    """x rounded, where the machine needs a whole number within ±255."""
    value = x if type(x) is int else int(_nearest(x))
    if -255 <= value <= 255:
        return value
    raise Report("B")
