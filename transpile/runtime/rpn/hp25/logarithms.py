"""Logarithms and powers, by the firmware's own digit-by-digit method."""

from __future__ import annotations

from decimal import Decimal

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


def ln(x: Number) -> Number:
    if x.value <= 0:
        raise MachineError("Error")
    exponent = x.value.adjusted()
    rest = UNIT - scaled(x.value, 11 - exponent)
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
        return Number(unscaled(((exponent + 1) * LN_TEN - total) // 100, 10))
    return -Number(unscaled((total - (exponent + 1) * LN_TEN) // 100, 10))


def log10(x: Number) -> Number:
    return Number(over(ln(x).value, LN_TEN_ROUNDED))


def exp(x: Number) -> Number:
    return exponential(x.value)


def exp10(x: Number) -> Number:
    return exponential(times(x.value, LN_TEN_ROUNDED))


def power(base: Number | float, exponent: Number | float) -> Number:
    """y^x goes through the logarithm, so 2 to the power of 2 is 3.999999999."""
    return exponential(times(ln(num(base)).value, num(exponent).value))


def exponential(x: Decimal) -> Number:
    tens, rest = divmod(scaled(x, 12), LN_TEN)
    if tens > 99:
        if x < 0:
            return ZERO
        raise MachineError("overflow", Number(LARGEST))
    if x < 0:
        tens, rest = -tens - 1, LN_TEN - rest
    rest //= 10
    stages = []
    for divisor, constant in LN_STAGES:
        count, rest = divmod(10 * rest, constant)
        stages.append((divisor, count))
    total = rest - rest % 10**7
    for divisor, count in reversed(stages):
        for _ in range(count):
            total += total // divisor + UNIT
        if divisor > 1:
            total //= 10
    return Number(unscaled(total + UNIT, 12 - tens))
