"""Logarithms and powers, by the firmware's own digit-by-digit method."""

from __future__ import annotations

import math
from decimal import Decimal

from transpile.runtime.rpn.binary import settled
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.arithmetic import (
    LARGEST,
    over,
    scaled,
    times,
    unscaled,
)
from transpile.runtime.rpn.hp25.number import ZERO, Number, num

UNIT = 10**12
LN_TEN = 2302585093000
LN_TEN_ROUNDED = Decimal("2.302585093")
# For each power of ten p, the digits of ln(1 + 1/p) as the ROM has them.
LN_STAGES = (
    (1, 693147180553),
    (10, 953101798055),
    (100, 995033085093),
    (1000, 999500330850),
    (10000, 999950000000),
    (100000, 999995000000),
)
GROWTH_STAGES = [
    (constant, [(1 + 1 / divisor) ** count for count in range(11)])
    for divisor, constant in LN_STAGES
]
# The stages' constants and the linear last step put `ln` between 1.0E-11 below the true
# logarithm and 11.6E-11 above it, before it rounds.
LN_EXCESS, LN_DOUBT = 5.3e-11, 7.2e-11
LN_TEN_EXCESS = LN_TEN / UNIT - math.log(10)
GROWTH_DOUBT = 3e-12  # the stages of `exp` cut off less than 2 in UNIT


def ln(x: Number) -> Number:
    if x.real <= 0:
        raise MachineError("Error")
    estimate = math.log(x.real)
    if abs(estimate) > 1.001:
        tens = math.floor(math.log10(x.real)) + 1
        estimate += tens * LN_TEN_EXCESS + LN_EXCESS
        if (quick := settled(estimate, Number, LN_DOUBT / abs(estimate))) is not None:
            return quick
    return _ln_by_stages(x.decimal())


def _ln_by_stages(x: Decimal) -> Number:
    exponent = x.adjusted()
    rest = UNIT - scaled(x, 11 - exponent)
    terms: list[int] = []
    for divisor, constant in LN_STAGES:
        if terms:
            rest *= 10
        term = 0
        while (reduced := rest + rest // divisor - UNIT) >= 0:
            rest = reduced
            term += constant
        terms.append(term)
    total = rest + terms.pop()
    for term in reversed(terms):
        total = total // 10 + term
    if exponent >= 0:
        return Number.nearest(unscaled(((exponent + 1) * LN_TEN - total) // 100, 10))
    return -Number.nearest(unscaled((total - (exponent + 1) * LN_TEN) // 100, 10))


def log10(x: Number) -> Number:
    return Number.nearest(over(ln(x).decimal(), LN_TEN_ROUNDED))


def exp(x: Number) -> Number:
    if 0.001 <= abs(x.real) < 1000:  # it has twelve decimals at most
        return _exp_by_stages(math.floor(abs(x.real) * 1e12 + 0.5), x.real < 0)
    return exponential(x.decimal())


def exp10(x: Number) -> Number:
    return exponential(times(x.decimal(), LN_TEN_ROUNDED))


def power(base: Number | float, exponent: Number | float) -> Number:
    """y^x goes through the logarithm, so 2 to the power of 2 is 3.999999999."""
    return exponential(times(ln(num(base)).decimal(), num(exponent).decimal()))


def exponential(x: Decimal) -> Number:
    return _exp_by_stages(scaled(x, 12), x < 0)


def _exp_by_stages(units: int, is_negative: bool) -> Number:
    tens, rest = divmod(units, LN_TEN)
    if tens > 99:
        if is_negative:
            return ZERO
        raise MachineError("overflow", Number.nearest(LARGEST))
    if is_negative:
        tens, rest = -tens - 1, LN_TEN - rest
    rest //= 10
    counts, growth = [], 10.0**tens
    for constant, powers in GROWTH_STAGES:
        count, rest = divmod(10 * rest, constant)
        counts.append(count)
        growth *= powers[count]
    total = rest - rest % 10**7
    quick = settled(growth + growth * total * 1e-17, Number, GROWTH_DOUBT)
    if quick is not None:
        return quick
    for (divisor, _), count in zip(LN_STAGES[::-1], counts[::-1], strict=True):
        for _ in range(count):
            total += total // divisor + UNIT
        if divisor > 1:
            total //= 10
    return Number.nearest(unscaled(total + UNIT, 12 - tens))
