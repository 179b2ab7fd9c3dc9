"""Trigonometry. `right` is a right angle in the current mode: 90, 100 or RADIANS."""

from __future__ import annotations

import math
from decimal import Decimal

from transpile.runtime.rpn.binary import ROUNDER, settled, to_decimal
from transpile.runtime.rpn.hp41.firmware import (
    HALF_PI,
    WIDE,
    WIDE_ONE,
    wide_add,
    wide_atan,
    wide_hypot,
    wide_in_unit,
    wide_sine_to_tangent,
    wide_slopes,
)
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.number import LARGEST, ZERO, Number, boxed, from_decimal

RADIANS = 1.570796326795
# About twice the most that the firmware strays from the true value.
SINE_DOUBT = 16e-12
ARC_DOUBT = 10e-12


def _near_axis(angle: float, right: float) -> tuple[int, float]:
    """The nearest multiple of a right angle, and the radians from there to the angle.

    They are NaN where a float cannot hold the angle's digits as a whole number.
    """
    if not 0.001 <= abs(angle) < 1000.0:
        return 0, math.nan
    units = angle * 1e12 + ROUNDER - ROUNDER
    quarter = right * 1e12 + ROUNDER - ROUNDER
    rest = math.remainder(units, quarter)
    return math.trunc((units - rest) / quarter), rest / quarter * RADIANS or math.nan


def sine(angle: float, right: float, shift: int = 0) -> Number:
    """Of the angle plus `shift` right angles."""
    turns, rest = _near_axis(angle, right)
    size = math.cos(rest) if (turns + shift) % 2 else math.sin(rest)
    quick = settled(-size if (turns + shift) & 2 else size, Number, SINE_DOUBT)
    if quick is not None:
        return quick
    quadrant, steep, tangent, cotangent = wide_slopes(to_decimal(angle), right)
    slope = tangent if steep != bool(shift) else cotangent
    if slope.is_infinite():
        return ZERO
    result = from_decimal(WIDE.divide(1, wide_hypot(slope, WIDE_ONE)))
    negative = bool((quadrant + shift) & 2) != (angle < 0 and not shift)
    return -result if negative else result


def tangent_of(angle: float, right: float) -> Number:
    turns, rest = _near_axis(angle, right)
    slope = math.tan(rest)
    quick = settled(-1.0 / slope if turns % 2 else slope, Number, SINE_DOUBT)
    if quick is not None:
        return quick
    quadrant, steep, tangent, cotangent = wide_slopes(to_decimal(angle), right)
    if steep and not tangent:
        return boxed(LARGEST)
    result = from_decimal(cotangent if steep else tangent)
    return -result if bool(quadrant % 2) != (angle < 0) else result


def arc_tangent(x: float, right: float) -> Number:
    quick = settled(math.atan(x) * right / RADIANS, Number, ARC_DOUBT)
    if quick is not None:
        return quick
    return _in_unit(wide_atan(to_decimal(abs(x))), right, negative=x < 0)


def arc_sine(x: float, right: float) -> Number:
    require(abs(x) <= 1)
    angle = wide_atan(wide_sine_to_tangent(to_decimal(x)))
    return _in_unit(angle, right, negative=x < 0)


def arc_cosine(x: float, right: float) -> Number:
    require(abs(x) <= 1)
    angle = wide_atan(wide_sine_to_tangent(to_decimal(x)), complement=x >= 0)
    return _in_unit(wide_add(angle, HALF_PI) if x < 0 else angle, right)


def polar(y: float, x: float, right: float) -> tuple[Number, Number]:
    """The radius and the angle."""
    if not x and not y:
        return ZERO, ZERO
    across, up = to_decimal(abs(x)), to_decimal(abs(y))
    angle = wide_atan(WIDE.divide(up, across), complement=x < 0)
    angle = wide_add(angle, HALF_PI) if x < 0 else angle
    return from_decimal(wide_hypot(across, up)), _in_unit(angle, right, negative=y < 0)


def rectangular(angle: float, radius: float, right: float) -> tuple[Number, Number]:
    """x and y."""
    quadrant, steep, tangent, _ = wide_slopes(to_decimal(angle), right)
    longer = WIDE.divide(to_decimal(radius), wide_hypot(tangent, WIDE_ONE))
    x, y = from_decimal(longer), from_decimal(WIDE.multiply(longer, tangent))
    if steep:
        x, y = y, x
    return -x if quadrant in (1, 2) else x, -y if (quadrant > 1) != (angle < 0) else y


def _in_unit(angle: Decimal, right: float, *, negative: bool = False) -> Number:
    result = from_decimal(wide_in_unit(angle, right))
    return -result if negative else result


def to_radians(x: Number | float) -> Number:
    return from_decimal(WIDE.divide(WIDE.multiply(to_decimal(x.real), HALF_PI), 90))


def to_degrees(x: Number | float) -> Number:
    return from_decimal(WIDE.divide(WIDE.multiply(to_decimal(x.real), 90), HALF_PI))
