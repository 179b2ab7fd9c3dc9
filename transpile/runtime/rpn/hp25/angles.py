"""Trigonometry by the firmware's rotations, and hours, minutes and seconds."""

from __future__ import annotations

from decimal import Decimal

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.arithmetic import (
    ONE,
    minus,
    over,
    plus,
    rounded_root,
    scaled,
    times,
    unscaled,
)
from transpile.runtime.rpn.hp25.number import PI, Number

HALF_PI = Decimal("1.570796327")
RIGHT_ANGLES = {"DEG": Decimal(90), "GRD": Decimal(100)}
# The digits of atan(1), atan(1/10)... as the ROM has them.
ARCTANGENTS = (785398163500, 99668652496, 99996666866, 99999966666, 99999999666)
FULL_TURN = 8 * ARCTANGENTS[0]


def sine(x: Number, mode: str) -> Number:
    radians = to_radians(x, mode)
    if is_tiny(radians):
        return clamped(radians)
    across, up = rotation(radians)
    return clamped(sine_of_slope(over(up, across.copy_abs())))


def cosine(x: Number, mode: str) -> Number:
    across, up = rotation(to_radians(x, mode))
    return clamped(sine_of_slope(over(across, up.copy_abs())))


def tangent(x: Number, mode: str) -> Number:
    radians = to_radians(x, mode)
    if is_tiny(radians):
        return clamped(radians)
    across, up = rotation(radians)
    return clamped(over(up, across))


def arcsine(x: Number, mode: str) -> Number:
    return from_radians(x.value if is_tiny(x.value) else angle_of_sine(x.value), mode)


def arccosine(x: Number, mode: str) -> Number:
    return from_radians(minus(HALF_PI, angle_of_sine(x.value)), mode)


def arctangent(x: Number, mode: str) -> Number:
    return from_radians(x.value if is_tiny(x.value) else angle_of_slope(x.value), mode)


def rectangular(angle: Number, radius: Number, mode: str) -> tuple[Number, Number]:
    across, up = rotation(to_radians(angle, mode))
    slope = over(across, up.copy_abs())
    share = sine_of_slope(slope)
    x = clamped(times(radius.value, share))
    y = radius
    if share:
        height = clamped(times(share, over(ONE, slope)))
        y = clamped(times(radius.value, height.value))
    return x, -y if up < 0 else y


def polar(y: Number, x: Number, mode: str) -> tuple[Number, Number]:
    if x == 0 and y == 0:
        return x, y
    radius = rounded_root(plus(times(x.value, x.value), times(y.value, y.value)))
    slope = clamped(over(y.value, x.value)).value
    angle = slope if is_tiny(slope) else angle_of_slope(slope)
    if x < 0:
        angle = plus(angle, PI.value) if angle < 0 else minus(angle, PI.value)
    return clamped(radius), from_radians(angle, mode)


def clamped(value: Decimal) -> Number:
    """The result of one of the functions that never stop a program by overflow."""
    try:
        return Number(value)
    except MachineError as overflow:
        largest: Number = overflow.result
        return largest


def is_tiny(value: Decimal) -> bool:
    return not value or value.adjusted() < -5


def to_radians(x: Number, mode: str) -> Decimal:
    if mode == "RAD":
        return x.value
    return times(over(x.value, RIGHT_ANGLES[mode]), HALF_PI)


def from_radians(angle: Decimal, mode: str) -> Number:
    if mode == "RAD":
        return clamped(angle)
    return clamped(times(over(angle, HALF_PI), RIGHT_ANGLES[mode]))


def rotation(radians: Decimal) -> tuple[Decimal, Decimal]:
    """A vector at this angle, of no particular length."""
    rest = scaled(radians, 12) % FULL_TURN
    if radians < 0:
        rest = FULL_TURN - rest
    rest -= rest % 10
    turns = []
    for stage, constant in enumerate(ARCTANGENTS):
        count, rest = divmod(10 * rest if stage > 1 else rest, constant)
        turns.append((100**stage, count))
    across, up = 9999999999, rest
    for divisor, count in reversed(turns):
        up //= 10
        for _ in range(count):
            across, up = across - up // divisor, up + across
    return unscaled(across, 0), unscaled(up, 0)


def sine_of_slope(slope: Decimal) -> Decimal:
    return over(slope, rounded_root(plus(ONE, times(slope, slope))))


def angle_of_sine(x: Decimal) -> Decimal:
    if x.copy_abs() > 1:
        raise MachineError("Error")
    return angle_of_slope(over(x, rounded_root(minus(ONE, times(x, x))))) if x else x


def angle_of_slope(slope: Decimal) -> Decimal:
    shift = max(slope.adjusted(), 0)
    across, up = 10**10 // 10**shift, scaled(slope, 10 - shift)
    terms = []
    for stage, constant in enumerate(ARCTANGENTS):
        term, divisor = 0, 100**stage
        while up >= across:
            across, up = across + up // divisor, up - across
            term += constant
        terms.append(term)
        up *= 10
    total = (up // 10**4 * 10**10 // (across // 1000) + 5) // 10 * 1000
    for term in reversed(terms[1:]):
        total = total // 10 + term
    return unscaled(total + terms[0], 12).copy_sign(slope)


def to_hms(hours: Number) -> Number:
    count = seven_decimals(hours)
    for place in 10**7, 10**5:
        below = count % place
        count += 6 * (below // 10) - below
    return Number(unscaled(count, 7).copy_sign(hours.value))


def to_hours(hms: Number) -> Number:
    hours, rest = divmod(seven_decimals(hms), 10**7)
    minutes, seconds = divmod(rest, 10**5)
    total = unscaled(36_000_000 * hours + 600_000 * minutes + 10 * seconds, 7)
    return Number(over(total, Decimal("3.6")).copy_sign(hms.value))


def seven_decimals(time: Number) -> int:
    if abs(time) >= 100_000:
        raise MachineError("Error")
    return scaled(time.value, 7)
