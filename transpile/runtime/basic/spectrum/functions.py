"""BASIC's numeric functions, and its AND and OR."""

from __future__ import annotations

from transpile.runtime.basic.spectrum.arithmetic import integer_part, is_negative
from transpile.runtime.basic.spectrum.numbers import Number, Numeric, num
from transpile.runtime.basic.spectrum.series import (
    HALF_PI,
    arcsine,
    arctangent,
    cosine,
    exponential,
    logarithm,
    power,
    sine,
)

PI = Number(2 * HALF_PI)


def floor(x: Numeric) -> Number:
    """INT"""
    return Number(integer_part(num(x).value))


def sgn(x: Numeric) -> Number:
    value = num(x).value
    return num(-1 if is_negative(value) else value > 0)


def sqr(x: Numeric) -> Number:
    return Number(power(num(x).value, 0.5))


def exp(x: Numeric) -> Number:
    return Number(exponential(num(x).value))


def ln(x: Numeric) -> Number:
    return Number(logarithm(num(x).value))


def sin(x: Numeric) -> Number:
    return Number(sine(num(x).value))


def cos(x: Numeric) -> Number:
    return Number(cosine(num(x).value))


def tan(x: Numeric) -> Number:
    return sin(x) / cos(x)


def atn(x: Numeric) -> Number:
    return Number(arctangent(num(x).value))


def asn(x: Numeric) -> Number:
    return Number(arcsine(num(x).value))


def acs(x: Numeric) -> Number:
    return -(asn(x) - Number(HALF_PI))


def and_(a: Numeric, b: Numeric) -> Number:
    return num(a if b else 0)


def or_(a: Numeric, b: Numeric) -> Number:
    return num(1 if b else a)


def all_of(*tests: object) -> bool:
    """AND as a test. Unlike Python's `and`, it evaluates every operand."""
    return all(tests)


def any_of(*tests: object) -> bool:
    """OR as a test. Unlike Python's `or`, it evaluates every operand."""
    return any(tests)
