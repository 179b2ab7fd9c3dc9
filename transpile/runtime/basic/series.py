"""The ROM's transcendental functions on values, one rounded step at a time."""

from __future__ import annotations

from collections.abc import Callable
from math import frexp, ldexp

from transpile.runtime.basic.arithmetic import (
    SMALLEST,
    add,
    in_range,
    integer_part,
    is_negative,
    is_zero,
    multiply,
    unpack_all,
)
from transpile.runtime.basic.digits import Divide
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.timing import takes

Floor = Callable[[float], float]
"""A ROM's INT. The Spectrum's is wrong at -65536."""

HALF_PI, TURNS_IN_RADIAN = unpack_all("81490fdaa2 7e22f9836e")
LOG2_E, LN_2, FOUR_FIFTHS = unpack_all("8138aa3b29 80317217f8 804ccccccd")
EXP_TERMS = unpack_all("""
    6336000000 6865660000 6d78654000 726032c900 7721f7af24 7b2fb0b014 7e7ebb9458
    813a7ef8cf""")
LN_TERMS = unpack_all("""
    61ac000000 6409000000 66daa50000 6930c50000 6c90aa0000 6e706f6100 71cbda9600
    74319fb400 77a0fe5cfc 7a1b43ca36 7da79c7e5e 806e238093""")
SIN_TERMS = unpack_all("""
    64e6000000 6c1f0b0000 738f38ee00 791563bb23 7e920dcded 81235d1bea""")
ATN_TERMS = unpack_all("""
    60b2000000 630e000000 65e48d0000 6839bc0000 6b98fd0000 6e00367500 70dbe8b400
    7342c40000 76b50936be 7936731b5d 7cd8de63be 8061a1b30c""")


@takes(0.05)
def chebyshev(z: float, terms: list[float]) -> float:
    twice = add(z, z)
    b, b1, b2 = terms[0], 0.0, 0.0
    for term in terms[1:]:
        b, b1, b2 = add(add(multiply(b, twice), -b1), term), b, b1
    return add(b, -b2)


def _odd_series(w: float, terms: list[float]) -> float:
    square = multiply(w, w)
    return multiply(w, chebyshev(add(add(square, square), -1), terms))


def exponential(x: float, floor: Floor) -> float:
    y = multiply(x, LOG2_E)
    n = floor(y)
    w = add(y, -n)
    mantissa = chebyshev(add(add(w, w), -1), EXP_TERMS)
    result = ldexp(mantissa, int(max(-256, min(n, 256))))
    return in_range(result) if abs(result) >= SMALLEST else 0


def logarithm(x: float) -> float:
    if x <= 0:
        raise Report("A")
    fraction, exponent = frexp(x)
    if fraction <= FOUR_FIFTHS:
        fraction, exponent = fraction * 2, exponent - 1
    d = add(add(fraction, -0.5), -0.5)
    rest = multiply(d, chebyshev(add(multiply(d, 2.5), -0.5), LN_TERMS))
    return add(multiply(exponent, LN_2), rest)


def power(base: float, exponent: float, floor: Floor = integer_part) -> float:
    if not is_zero(base):
        return exponential(multiply(exponent, logarithm(base)), floor)
    if is_negative(exponent):
        raise Report("6")
    return 0 if exponent else 1


def _quarter_turns(x: float, floor: Floor) -> tuple[float, bool]:
    """The angle within ±1 quarter turn that has x's sine, and whether it is folded."""
    y = multiply(x, TURNS_IN_RADIAN)
    y = add(y, -floor(add(y, 0.5))) * 4.0
    z = add(abs(y), -1)
    if z <= 0:
        return y, False
    return (add(z, -1) if y < 0 else -add(z, -1)), True


def sine(x: float, floor: Floor) -> float:
    return _odd_series(_quarter_turns(x, floor)[0], SIN_TERMS)


def cosine(x: float, floor: Floor) -> float:
    w, folded = _quarter_turns(x, floor)
    v = add(abs(w), -1)
    return _odd_series(v if folded else -v, SIN_TERMS)


def arctangent(x: float, divide: Divide) -> float:
    if abs(x) < 1:
        return _odd_series(x, ATN_TERMS)
    return add(HALF_PI if x > 0 else -HALF_PI, _odd_series(divide(-1, x), ATN_TERMS))


def arcsine(x: float, divide: Divide) -> float:
    root = power(-add(multiply(x, x), -1), 0.5)
    half = arctangent(divide(x, add(root, 1)), divide)
    return add(half, half)
