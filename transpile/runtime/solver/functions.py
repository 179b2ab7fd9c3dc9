"""The solver's functions on parts of numbers, and its counting functions."""

from __future__ import annotations

import math
from decimal import (
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_UP,
    Decimal,
    getcontext,
)

from transpile.runtime.solver.arithmetic import (
    EXACT,
    LARGEST,
    TRAPPING,
    TWELVE,
    Number,
    fail,
    floored_remainder,
    num,
    precise,
    rounded,
    whole_number,
    whole_quotient,
)


def sgn(x: Number) -> int:
    return (x > 0) - (x < 0)


def sq(x: Decimal) -> Decimal:
    return x * x


def inv(x: Decimal) -> Decimal:
    return 1 / x


def sqrt(x: Number) -> Decimal:
    root = TWELVE.sqrt(x)
    return root if getcontext() is TRAPPING else rounded(root)


def ip(x: Decimal) -> Decimal:
    """The integer part, cut towards zero."""
    part = x.to_integral_value(ROUND_DOWN)
    return part if type(x) is Decimal else rounded(part)


def fp(x: Decimal) -> Decimal:
    """The fractional part, with the sign of x."""
    return x - x.to_integral_value(ROUND_DOWN)


def floor(x: Decimal) -> Decimal:
    return rounded(x.to_integral_value(ROUND_FLOOR))


def mod(x: Number, y: Number) -> Decimal:
    """The remainder, with the sign of y. Plain Decimal's has the sign of x."""
    if type(x) is Decimal and not x.is_signed() and y > 0:
        return x % y
    return rounded(floored_remainder(x, y))


def idiv(x: Number, y: Number) -> Decimal:
    return rounded(whole_quotient(x, y))


def to_places(x: Number, places: Number, rounding: str) -> Decimal:
    """To decimal places or, for a negative count, to significant digits."""
    x, count = Decimal(x), whole_number(places, -12, 11)
    exponent = -count if count >= 0 else x.adjusted() + 1 + count
    return rounded(x.quantize(EXACT.scaleb(1, exponent), rounding, EXACT))


def rnd(x: Number, places: Number) -> Decimal:
    return to_places(x, places, ROUND_HALF_UP)


def trn(x: Number, places: Number) -> Decimal:
    return to_places(x, places, ROUND_DOWN)


@precise
def hms(hours: Decimal) -> Decimal:
    """Decimal hours as H.MMSS."""
    whole = int(hours)
    minutes, seconds = divmod((hours - whole) * 3600, 60)
    return whole + minutes / 100 + seconds / 10_000


@precise
def hrs(reading: Decimal) -> Decimal:
    """H.MMSS as decimal hours."""
    whole = int(reading)
    minutes, seconds = divmod((reading - whole) * 10_000, 100)
    return whole + (minutes * 60 + seconds) / 3600


def fact(n: Number) -> Decimal:
    return perm(n, n)


def perm(n: Number, k: Number) -> Decimal:
    items, chosen = whole_number(n), whole_number(k, most=n)
    return rounded(LARGEST if chosen > 253 else math.perm(items, chosen))


def comb(n: Number, k: Number) -> Decimal:
    items, chosen = whole_number(n), whole_number(k, most=n)
    ways = 1
    for taken in range(min(chosen, items - chosen)):
        ways = ways * (items - taken) // (taken + 1)
        if ways > 10**500:
            break
    return rounded(ways)


def check_divisor(x: Number) -> None:
    """All that is left of a division whose quotient is not needed."""
    if not x:
        fail()


def divisor(dividend: Decimal, quotient: Number) -> Decimal:
    """The u for which dividend ÷ u is the quotient."""
    check_divisor(dividend)
    return dividend / quotient


def radicand(root: Decimal) -> Decimal:
    """The u for which SQRT(u) is the root."""
    return root * root if root >= 0 else fail()


def pi() -> Decimal:
    return num(3.14159265359)
