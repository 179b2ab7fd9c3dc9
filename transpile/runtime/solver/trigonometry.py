"""Trigonometry, correctly rounded. `mode` is the angle mode: DEG, RAD or GRAD."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from decimal import Decimal, localcontext

from transpile.runtime.solver.arithmetic import EXACT, Number, fail, precise, settled

RIGHT_ANGLES = {"DEG": 90, "GRAD": 100}


@functools.cache
def half_pi() -> Decimal:
    """To enough digits to reduce an angle of 1E499 radians, by Gauss and Legendre."""
    with localcontext(EXACT, prec=600):
        mean, root, area = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for doubling in range(9):
            area -= 2**doubling * ((mean - root) / 2) ** 2
            mean, root = (mean + root) / 2, (mean * root).sqrt()
        return (mean + root) ** 2 / (8 * area)


def right_angle(mode: str) -> Decimal:
    return half_pi() if mode == "RAD" else Decimal(RIGHT_ANGLES[mode])


def wide_sine(x: Decimal, mode: str, quarter_turns: int = 0) -> Decimal:
    """The sine of x, turned on by some right angles. Multiples of those are exact."""
    quarter = right_angle(mode)
    turns = EXACT.divide(x, quarter).to_integral_value()
    rest = EXACT.subtract(x, EXACT.multiply(turns, quarter)) * half_pi() / quarter
    negative, cosine = divmod((int(turns) + quarter_turns) % 4, 2)
    total = term = Decimal(1) if cosine else rest
    for n in range(2 - cosine, 40, 2):
        term *= -rest * rest / (n * (n + 1))
        total += term
    return -total if negative else total


def float_radians(x: Number, mode: str) -> float:
    return float(x) if mode == "RAD" else float(x) * math.pi / RIGHT_ANGLES[mode] / 2


def settled_angle(radians: float, drift: float, mode: str) -> Decimal | None:
    """`drift` is the argument times the slope of the function that gave the angle."""
    unit = 1.0 if mode == "RAD" else RIGHT_ANGLES[mode] * 2 / math.pi
    return settled(radians * unit, (abs(radians) + abs(drift) / 4) * unit)


def float_sine(x: Number, mode: str, quarter_turns: int = 0) -> Decimal | None:
    if abs(radians := float_radians(x, mode)) > 1000:
        return None
    estimate = math.cos(radians) if quarter_turns else math.sin(radians)
    return settled(estimate, abs(radians) + abs(estimate))


def sin(x: Number, mode: str) -> Decimal:
    return float_sine(x, mode) or ycoord(1, x, mode)


def cos(x: Number, mode: str) -> Decimal:
    return float_sine(x, mode, 1) or xcoord(1, x, mode)


def tan(x: Number, mode: str) -> Decimal:
    if abs(radians := float_radians(x, mode)) <= 1000:
        slope = math.tan(radians)
        if result := settled(slope, abs(radians) * (1 + slope * slope) + abs(slope)):
            return result
    return exact_tangent(x, mode)


@precise
def exact_tangent(x: Decimal, mode: str) -> Decimal:
    return wide_sine(x, mode) / wide_sine(x, mode, 1)


@precise
def xcoord(length: Decimal, direction: Decimal, mode: str) -> Decimal:
    return length * wide_sine(direction, mode, 1)


@precise
def ycoord(length: Decimal, direction: Decimal, mode: str) -> Decimal:
    return length * wide_sine(direction, mode)


def wide_arctangent(slope: Decimal) -> Decimal:
    """In radians, for a slope from -1 to 1."""
    for _ in range(3):  # halving the angle makes the series short
        slope /= 1 + (1 + slope * slope).sqrt()
    signs = zip(itertools.cycle((8, -8)), range(1, 44, 2))
    return sum((sign * slope**n / n for sign, n in signs), Decimal(0))


def wide_angle(x: Decimal, y: Decimal, mode: str) -> Decimal:
    if abs(y) > abs(x):
        quarters = (1 if y > 0 else -1) - wide_arctangent(x / y) / half_pi()
    elif x < 0:
        quarters = (2 if y >= 0 else -2) + wide_arctangent(y / x) / half_pi()
    else:
        quarters = wide_arctangent(y / x) / half_pi() if x else x
    return quarters * right_angle(mode)


@precise
def angle(x: Decimal, y: Decimal, mode: str) -> Decimal:
    return wide_angle(x, y, mode)


def float_arc(arc: Callable[[float], float], x: Number, mode: str) -> Decimal | None:
    if abs(near := float(x)) >= 1:
        return None
    return settled_angle(arc(near), near / math.sqrt(1 - near * near), mode)


def asin(x: Number, mode: str) -> Decimal:
    return float_arc(math.asin, x, mode) or exact_arcsine(x, mode)


@precise
def exact_arcsine(x: Decimal, mode: str) -> Decimal:
    return wide_angle((1 - x * x).sqrt(), x, mode) if abs(x) <= 1 else fail()


def acos(x: Number, mode: str) -> Decimal:
    return float_arc(math.acos, x, mode) or exact_arccosine(x, mode)


@precise
def exact_arccosine(x: Decimal, mode: str) -> Decimal:
    return wide_angle(x, (1 - x * x).sqrt(), mode) if abs(x) <= 1 else fail()


def atan(x: Number, mode: str) -> Decimal:
    radians = math.atan(float(x))  # It drifts by no more than its own size.
    return settled_angle(radians, radians, mode) or angle(1, x, mode)


@precise
def radius(x: Decimal, y: Decimal) -> Decimal:
    return (x * x + y * y).sqrt()


@precise
def deg(radians: Decimal) -> Decimal:
    return radians * 90 / half_pi()


@precise
def rad(degrees: Decimal) -> Decimal:
    return degrees * half_pi() / 90
