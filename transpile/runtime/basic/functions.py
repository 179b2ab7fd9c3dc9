"""BASIC's functions that give numbers or take them, and its AND and OR."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod

from transpile.runtime.basic.arithmetic import is_negative
from transpile.runtime.basic.arrays import Array, checked_sizes
from transpile.runtime.basic.numbers import Arithmetic, Number, Numeric
from transpile.runtime.basic.series import (
    HALF_PI,
    arcsine,
    arctangent,
    cosine,
    exponential,
    logarithm,
    power,
    sine,
)
from transpile.runtime.basic.strings import chr_, code


class Maths(Arithmetic):
    """A program calls these methods of its dialect's one instance by their names."""

    @property
    def pi(self) -> Number:
        return Number(2 * HALF_PI, self)

    def sgn(self, x: Numeric) -> Number:
        value = self.num(x).value
        return self.boxes[-1 if is_negative(value) else value > 0]

    def sqr(self, x: Numeric) -> Number:
        return Number(power(self.num(x).value, 0.5), self)

    def exp(self, x: Numeric) -> Number:
        return Number(exponential(self.num(x).value, self.round_down), self)

    def ln(self, x: Numeric) -> Number:
        return Number(logarithm(self.num(x).value), self)

    def sin(self, x: Numeric) -> Number:
        return Number(sine(self.num(x).value, self.round_down), self)

    def cos(self, x: Numeric) -> Number:
        return Number(cosine(self.num(x).value, self.round_down), self)

    def tan(self, x: Numeric) -> Number:
        return self.sin(x) / self.cos(x)

    def atn(self, x: Numeric) -> Number:
        return Number(arctangent(self.num(x).value, self.divide), self)

    def asn(self, x: Numeric) -> Number:
        return Number(arcsine(self.num(x).value, self.divide), self)

    def acs(self, x: Numeric) -> Number:
        return -(self.asn(x) - Number(HALF_PI, self))

    def and_(self, a: Numeric, b: Numeric) -> Number:
        return self.num(a if b else 0)

    def or_(self, a: Numeric, b: Numeric) -> Number:
        return self.num(1 if b else a)

    def str_(self, x: Numeric) -> str:
        return self.write(self.num(x).value)

    def code(self, text: str) -> int:
        return code(text)

    def chr_(self, x: Numeric) -> str:
        return chr_(x)

    def codes(self, text: str) -> str:
        """The string with `chr(n)` for CHR$ n, as it is compared."""
        return text

    def dim(self, *sizes: Numeric) -> Array[Number]:
        shape = checked_sizes(sizes, 5)
        return Array(shape, [self.boxes[0]] * prod(shape), self.num)

    def array_of(
        self, sizes: tuple[int, ...], values: Iterable[Numeric]
    ) -> Array[Number]:
        return Array(sizes, [*map(self.num, values)], self.num)

    def array_from_bytes(self, sizes: tuple[int, ...], data: bytes) -> Array[Number]:
        forms = (data[start : start + 5] for start in range(0, len(data), 5))
        return self.array_of(sizes, map(self.from_bytes, forms))


def all_of(*tests: object) -> bool:
    """AND as a test. Unlike Python's `and`, it evaluates every operand."""
    return all(tests)


def any_of(*tests: object) -> bool:
    """OR as a test. Unlike Python's `or`, it evaluates every operand."""
    return any(tests)
