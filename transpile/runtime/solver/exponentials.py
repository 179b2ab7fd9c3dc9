"""Powers, logarithms and hyperbolic functions, correctly rounded.

The common ones try floats first, and keep the result only if it is beyond doubt.
"""

from __future__ import annotations

import math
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


def ln(x: Number) -> Decimal:
    if 1e-290 < (near := float(x)) < 1e290:
        estimate = math.log(near)
        if result := settled(estimate, 1.0 + abs(estimate)):
            return result
    return rounded(TWELVE.ln(x)) if x > 0 else fail()


def log(x: Number) -> Decimal:
    if 1e-290 < (near := float(x)) < 1e290:
        estimate = math.log10(near)
        if result := settled(estimate, 1.0 + abs(estimate)):
            return result
    return rounded(TWELVE.log10(x)) if x > 0 else fail()


def exp(x: Number) -> Decimal:
    if abs(near := float(x)) < 600.0:
        estimate = math.exp(near)
        if result := settled(estimate, estimate * (1.0 + abs(near) / 4.0)):
            return result
    return rounded(TWELVE.exp(x))


def power(base: Number, exponent: Number) -> Decimal:
    x, y = float(base), float(exponent)
    if 1e-290 < x < 1e290 and (size := abs(y * math.log2(x))) < 900.0:
        estimate = x**y
        if result := settled(estimate, estimate * (1.0 + abs(y) / 4.0 + size / 5.0)):
            return result
    return rounded(WIDE.power(base, exponent)) if base or exponent > 0 else fail()


def alog(x: Number) -> Decimal:
    return power(10, x)


def wide_lnp1(x: Decimal) -> Decimal:
    if x <= -1:
        fail()
    return x if abs(x) < TINY else (1 + x).ln()


def wide_expm1(x: Decimal) -> Decimal:
    return x if abs(x) < TINY else x.exp() - 1


@precise
def lnp1(x: Decimal) -> Decimal:
    return wide_lnp1(x)


@precise
def expm1(x: Decimal) -> Decimal:
    return wide_expm1(x)


@precise
def sinh(x: Decimal) -> Decimal:
    return (wide_expm1(x) - wide_expm1(-x)) / 2


@precise
def cosh(x: Decimal) -> Decimal:
    return (x.exp() + (-x).exp()) / 2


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
