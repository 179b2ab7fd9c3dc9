"""The five-byte number, under Python's operators."""

from __future__ import annotations

import functools
from contextlib import suppress
from math import copysign, frexp, ldexp, ulp
from typing import Any

from transpile.runtime.basic.arithmetic import (
    BROKEN,
    ROUNDER,
    add,
    divide,
    in_range,
    integer_part,
    is_zero,
    multiply,
    subtract,
    unpack,
)
from transpile.runtime.basic.digits import read_digits, scale_by_squares, write_digits
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.series import power
from transpile.runtime.basic.timing import takes

# Room for every small integer and a program's literals, but not for all of a caller's.
MOST_BOXES = 200_000
# The commonest operators fill a number in themselves: `__init__` would double its cost.
blank_number = object.__new__
# What `boxes` raises for no number, no finite one, and one beyond the machine's range.
NO_BOX = TypeError, ValueError, Report
# Below this, a difference can underflow, and the ROM finds whole runs of numbers equal.
FAINT = 2.0**-95


class Number:
    """A number of one ROM. A plain operand is a literal, read as that ROM reads it.

    Comparisons subtract, so `a == b` and `b == a` can differ in the last bit.
    """

    __slots__ = ("rom", "value")

    def __init__(self, value: float, rom: Arithmetic) -> None:
        self.value = value
        self.rom = rom

    def __add__(self, other: Number | float) -> Number:
        a, rom = self.value, self.rom
        b = (other if type(other) is Number else rom.boxes[other]).value
        if type(a) is not int or type(b) is not int:
            number = blank_number(Number)
            number.value, number.rom = add(a, b), rom
            return number
        total = a + b
        return rom.boxes[total] if -65535 <= total <= 65535 else rom.large_sum(total)

    def __radd__(self, other: float) -> Number:
        return self.__add__(other)

    def __sub__(self, other: Number | float) -> Number:
        a, rom = self.value, self.rom
        b = (other if type(other) is Number else rom.boxes[other]).value
        if type(a) is not int or type(b) is not int:
            number = blank_number(Number)
            number.value, number.rom = add(a, -b or 0), rom
            return number
        total = a - b
        return rom.boxes[total] if -65535 <= total <= 65535 else rom.large_sum(total)

    def __rsub__(self, other: float) -> Number:
        return self.rom.boxes[other] - self

    @takes(0.0015)
    def __mul__(self, other: Number | float) -> Number:
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except TypeError:  # a string or a list repeats itself
            return NotImplemented
        number = blank_number(Number)
        number.value, number.rom = multiply(self.value, b), self.rom
        return number

    def __rmul__(self, other: float) -> Number:
        try:
            a = self.rom.boxes[other].value
        except TypeError:
            return NotImplemented
        number = blank_number(Number)
        number.value, number.rom = multiply(a, self.value), self.rom
        return number

    @takes(0.002)
    def __truediv__(self, other: Number | float) -> Number:
        b = (other if type(other) is Number else self.rom.boxes[other]).value
        return Number(self.rom.divide(self.value, b), self.rom)

    def __rtruediv__(self, other: float) -> Number:
        return self.rom.boxes[other] / self

    def __floordiv__(self, other: Number | float) -> Number:
        return self.rom.floor(self / other)

    def __rfloordiv__(self, other: float) -> Number:
        return self.rom.boxes[other] // self

    def __mod__(self, other: Number | float) -> Number:
        return self - self // other * other

    def __rmod__(self, other: float) -> Number:
        return self.rom.boxes[other] % self

    def __divmod__(self, other: Number | float) -> tuple[Number, Number]:
        return self // other, self % other

    def __pow__(self, other: Number | float) -> Number:
        rom = self.rom
        return Number(power(self.value, rom.num(other).value, rom.round_down), rom)

    def __rpow__(self, other: float) -> Number:
        return self.rom.boxes[other] ** self

    def __pos__(self) -> Number:
        return self

    def __neg__(self) -> Number:
        return Number(-self.value or 0, self.rom)

    def __abs__(self) -> Number:
        return Number(abs(self.value) or 0, self.rom)

    def __eq__(self, other: object) -> bool:
        """Many floats are read as one number. Only its `plain_form` is equal to it."""
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except NO_BOX:
            return NotImplemented
        a = self.value
        if not (a == b if type(a) is int is type(b) else is_zero(subtract(a, b))):
            return False
        if type(other) is Number or type(b) is int is type(other):
            return True
        return plain_form(b, self.rom) == other

    def __gt__(self, other: Number | float) -> bool:
        a = self.value
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except NO_BOX:
            return float(self) > other
        return a > b if type(a) is int is type(b) else add(a, -b or 0) > 0

    def __lt__(self, other: Number | float) -> bool:
        a = self.value
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except NO_BOX:
            return float(self) < other
        return a < b if type(a) is int is type(b) else add(b, -a or 0) > 0

    def __le__(self, other: Number | float) -> bool:
        a = self.value
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except NO_BOX:
            return float(self) <= other
        return a <= b if type(a) is int is type(b) else add(a, -b or 0) <= 0

    def __ge__(self, other: Number | float) -> bool:
        a = self.value
        try:
            b = (other if type(other) is Number else self.rom.boxes[other]).value
        except NO_BOX:
            return float(self) >= other
        return a >= b if type(a) is int is type(b) else add(b, -a or 0) <= 0

    def __hash__(self) -> int:
        value = self.value
        return hash(value if type(value) is int else plain_form(value, self.rom))

    def __bool__(self) -> bool:
        return self.value != 0 or self.value is BROKEN

    def __int__(self) -> int:
        return int(self.value)

    def __trunc__(self) -> int:
        return int(self.value)

    def __index__(self) -> int:
        if self.value % 1:
            raise TypeError(f"{self} is not a whole number")
        return int(self.value)

    def __float__(self) -> float:
        return -65536.0 if self.value is BROKEN else self.value + 0.0

    def __round__(self, places: int | None = None) -> Any:
        rounded = round(float(self), places)
        return rounded if places is None else self.rom.exact(rounded)

    def __format__(self, spec: str) -> str:
        """With no precision or type, it has the eight digits that PRINT shows."""
        if spec.endswith(tuple("bdoxX")):
            return format(self.__index__(), spec)
        if not spec:
            return repr(self)
        if "." in spec or spec.endswith(tuple("eEfFgGn%")):
            return format(float(self), spec)
        return format(float(self), f"{spec}.8g")

    def __repr__(self) -> str:
        return self.rom.write(self.value)


Numeric = Number | float


class Boxes(dict[object, Number]):
    """The Number of each plain literal and small integer, made on first use."""

    def __init__(self, rom: Arithmetic) -> None:
        self.rom = rom

    def __missing__(self, plain: float) -> Number:
        number = Number(self.rom.read_plain(plain), self.rom)
        if len(self) < MOST_BOXES:
            self[plain] = number
        return number


class Arithmetic:
    """A ROM's numbers. Another ROM overrides the steps that it takes otherwise."""

    def __init__(self) -> None:
        self.boxes = Boxes(self)

    def divide(self, a: float, b: float) -> float:
        return divide(a, b)

    def large_sum(self, total: int) -> Number:
        """The sum of two small integers, where it is not small itself."""
        return Number(BROKEN if total == -65536 else float(total), self)

    def floor(self, x: Numeric) -> Number:
        """INT"""
        return Number(self.round_down(self.num(x).value), self)

    def round_down(self, value: float) -> float:
        return integer_part(value)

    def nearest(self, value: float) -> float:
        """The whole number that an address or a subscript is taken for."""
        return value if value is BROKEN else integer_part(add(value, 0.5))

    def scale(self, value: float, tens: int) -> float:
        return scale_by_squares(value, tens, self.divide)

    def read(self, digits: str) -> float:
        return read_digits(digits, self.divide, self.scale)

    def read_plain(self, plain: float) -> float:
        size = abs(plain)
        if size % 1 or size >= 2**32:
            value = self.read(str(size).removesuffix(".0"))
        else:
            value = int(size) if size <= 65535 else float(size)
        return -value if plain < 0 else value

    def write(self, value: float) -> str:
        return write_digits(value, self.scale)

    def num(self, x: Numeric) -> Number:
        """`num(0.1)` is what the ROM makes of the digits 0.1."""
        return x if type(x) is Number else self.boxes[x]

    def exact(self, x: float) -> Number:
        """The nearest number to x, which is not always what its digits would give."""
        if 1e-30 < abs(x) < 1e30:
            rounder = ulp(x) * ROUNDER
            return Number(x + rounder - rounder, self)
        fraction, exponent = frexp(x)
        return Number(in_range(ldexp(round(fraction * 2**32), exponent - 32)), self)

    def literal(self, text: str) -> Number:
        """The number that a listing writes as "1.5E3" or "BIN101"."""
        if text[:3].upper() != "BIN":
            return Number(self.read(text), self)
        bits = int(text[3:] or "0", 2)
        if bits > 65535:
            raise Report("6")
        return self.boxes[bits]

    def from_bytes(self, form: bytes) -> Number:
        return Number(unpack(form), self)


@functools.lru_cache(maxsize=4096)
def plain_form(value: float, rom: Arithmetic) -> float:
    """The float of the fewest digits that the ROM reads as a number equal to this."""
    size = _size_for_equality(value)
    if size < FAINT:
        return 0.0
    for digits in range(1, 18):
        plain = float(f"{size:.{digits}g}")
        with suppress(Report):
            if _size_for_equality(rom.read_plain(plain)) == size:
                return copysign(plain, value)
    return copysign(size, value)


def _size_for_equality(value: float) -> float:
    """The ROM finds a power of two equal to the number just below it."""
    fraction, exponent = frexp(abs(value))
    return 2.0**exponent if fraction == 1 - 2.0**-32 else abs(value)


def _nearest(x: Numeric) -> float:
    if not isinstance(x, Number):
        return int((x + 0.5) // 1)
    return x.value if type(x.value) is int else x.rom.nearest(x.value)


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
