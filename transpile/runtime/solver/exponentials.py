"""Powers, logarithms and hyperbolic functions, correctly rounded.

The common ones try floats first, and keep the result only if it is beyond doubt.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from decimal import Decimal

from transpile.runtime.solver.arithmetic import (
    TWELVE,
    WIDE,
    Number,
    fail,
    precise,
    rounded,
    settled,
)

# Below this, the first term of a series is good to more digits than the formula.
TINY = Decimal("1E-20")
# `math.log` takes twice as long as `math.log2`.
LN_2 = math.log(2)


def ln(x: Number) -> Decimal:
    if 1e-290 < (near := float(x)) < 1e290:
        estimate = math.log2(near) * LN_2
        if (result := settled(estimate, 0.125 + 0.7 * abs(estimate))) is not None:
            return result
    return rounded(TWELVE.ln(x)) if x > 0 else fail()


def log(x: Number) -> Decimal:
    if 1e-290 < (near := float(x)) < 1e290:
        estimate = math.log10(near)
        if (result := settled(estimate, 0.125 + 0.7 * abs(estimate))) is not None:
            return result
    return rounded(TWELVE.log10(x)) if x > 0 else fail()


def exp(x: Number) -> Decimal:
    if (size := abs(near := float(x))) < 600.0:
        estimate = math.exp(near)
        if (result := settled(estimate, estimate * (0.45 + 0.125 * size))) is not None:
            return result
    return rounded(TWELVE.exp(x))


def power(base: Number | float, exponent: Number | float) -> Decimal:
    """A float stands for the literal that it is written as."""
    x, y = float(base), float(exponent)
    if 1e-290 < x < 1e290 and (size := abs(y * math.log2(x))) < 900.0:
        estimate = x**y
        doubt = estimate * (0.45 + 0.125 * (abs(y) + size))
        if (result := settled(estimate, doubt)) is not None:
            return result
    base, exponent = Decimal(str(base)), Decimal(str(exponent))
    return rounded(WIDE.power(base, exponent)) if base or exponent > 0 else fail()


def alog(x: Number) -> Decimal:
    return power(10, x)


def float_first(
    function: Callable[[float], float], slope: Callable[[float], float]
) -> Callable[[Callable[[Number], Decimal]], Callable[[Number], Decimal]]:
    """The slope tells how the error of converting the argument grows."""

    def decorate(exact: Callable[[Number], Decimal]) -> Callable[[Number], Decimal]:
        @functools.wraps(exact)
        def quick(x: Number) -> Decimal:
            near = float(x)
            try:
                estimate, drift = function(near), abs(near * slope(near))
            except (ArithmeticError, ValueError):
                return exact(x)
            return settled(estimate, abs(estimate) + drift / 4.0) or exact(x)

        return quick

    return decorate


def wide_lnp1(x: Decimal) -> Decimal:
    if x <= -1:
        fail()
    return x if abs(x) < TINY else (1 + x).ln()


def wide_expm1(x: Decimal) -> Decimal:
    return x if abs(x) < TINY else x.exp() - 1


@float_first(math.log1p, slope=lambda x: 1 / (1 + x))
@precise
def lnp1(x: Decimal) -> Decimal:
    return wide_lnp1(x)


@float_first(math.expm1, slope=math.exp)
@precise
def expm1(x: Decimal) -> Decimal:
    return wide_expm1(x)


@float_first(math.sinh, slope=math.cosh)
@precise
def sinh(x: Decimal) -> Decimal:
    return (wide_expm1(x) - wide_expm1(-x)) / 2


@float_first(math.cosh, slope=math.sinh)
@precise
def cosh(x: Decimal) -> Decimal:
    return (x.exp() + (-x).exp()) / 2


@float_first(math.tanh, slope=lambda x: math.cosh(x) ** -2)
@precise
def tanh(x: Decimal) -> Decimal:
    fall = wide_expm1(-2 * abs(x))
    return (fall / (fall + 2)).copy_sign(x)


@precise
def asinh(x: Decimal) -> Decimal:
    return wide_lnp1(abs(x) + x * x / (1 + (1 + x * x).sqrt())).copy_sign(x)


@precise
def acosh(x: Decimal) -> Decimal:
    return (x + (x * x - 1).sqrt()).ln() if x >= 1 else fail()


@precise
def atanh(x: Decimal) -> Decimal:
    return (wide_lnp1(x) - wide_lnp1(-x)) / 2
