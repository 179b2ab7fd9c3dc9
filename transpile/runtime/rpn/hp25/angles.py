"""Trigonometry by the firmware's rotations, and hours, minutes and seconds."""

from __future__ import annotations

from decimal import Decimal

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.arithmetic import (
    ONE,
    divided,
    minus,
    over,
    plus,
    rounded_root,
    rounded_sum,
    scaled,
    times,
    to_ten_digits,
    unscaled,
)
from transpile.runtime.rpn.hp25.number import PI, Number

HALF_PI = Decimal("1.570796327")
RIGHT_ANGLES = {"DEG": Decimal(90), "GRD": Decimal(100)}
# The digits of atan(1), atan(1/10)... as the ROM has them.
ARCTANGENTS = (785398163500, 99668652496, 99996666866, 99999966666, 99999999666)
FULL_TURN = 8 * ARCTANGENTS[0]
# The coarsest turns cut nothing off, so they are taken at once: powers of 1 + i.
EIGHTH_TURNS = (
    (1, 0),
    (1, 1),
    (0, 2),
    (-2, 2),
    (-4, 0),
    (-4, -4),
    (0, -8),
    (8, -8),
    (16, 0),
)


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
    value = x.decimal()
    return from_radians(value if is_tiny(value) else angle_of_sine(value), mode)


def arccosine(x: Number, mode: str) -> Number:
    return from_radians(minus(HALF_PI, angle_of_sine(x.decimal())), mode)


def arctangent(x: Number, mode: str) -> Number:
    value = x.decimal()
    return from_radians(value if is_tiny(value) else angle_of_slope(value), mode)


def rectangular(angle: Number, radius: Number, mode: str) -> tuple[Number, Number]:
    across, up = rotation(to_radians(angle, mode))
    slope = over(across, up.copy_abs())
    share = sine_of_slope(slope)
    x = clamped(times(radius.decimal(), share))
    y = radius
    if share:
        height = clamped(times(share, over(ONE, slope)))
        y = clamped(times(radius.decimal(), height.decimal()))
    return x, -y if up < 0 else y


def polar(y: Number, x: Number, mode: str) -> tuple[Number, Number]:
    if x == 0 and y == 0:
        return x, y
    across, up = x.decimal(), y.decimal()
    radius = rounded_root(plus(times(across, across), times(up, up)))
    slope = clamped(over(up, across)).decimal()
    angle = slope if is_tiny(slope) else angle_of_slope(slope)
    if x < 0:
        angle = plus(angle, PI.decimal()) if angle < 0 else minus(angle, PI.decimal())
    return clamped(radius), from_radians(angle, mode)


def clamped(value: Decimal) -> Number:
    """The result of one of the functions that never stop a program by overflow."""
    try:
        return Number.nearest(value)
    except MachineError as overflow:
        largest: Number = overflow.result
        return largest


def is_tiny(value: Decimal) -> bool:
    return not value or value.adjusted() < -5


def to_radians(x: Number, mode: str) -> Decimal:
    if mode == "RAD":
        return x.decimal()
    return times(divided(x.decimal(), RIGHT_ANGLES[mode]), HALF_PI)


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
    eighths, rest = divmod(rest, ARCTANGENTS[0])
    tenths, rest = divmod(rest, ARCTANGENTS[1])
    hundredths, rest = divmod(10 * rest, ARCTANGENTS[2])
    thousandths, rest = divmod(10 * rest, ARCTANGENTS[3])
    finest, up = divmod(10 * rest, ARCTANGENTS[4])
    across, divisor = 9999999999, 10**8
    for count in finest, thousandths, hundredths, tenths:
        up //= 10
        while count:
            across, up = across - up // divisor, up + across
            count -= 1
        divisor //= 100
    up, (cos, sin) = up // 10, EIGHTH_TURNS[eighths]
    return to_ten_digits(across * cos - up * sin), to_ten_digits(
        up * cos + across * sin
    )


def sine_of_slope(slope: Decimal) -> Decimal:
    return divided(slope, rounded_root(rounded_sum(ONE, times(slope, slope))))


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
    return Number.nearest(unscaled(count, 7).copy_sign(hours.decimal()))


def to_hours(hms: Number) -> Number:
    hours, rest = divmod(seven_decimals(hms), 10**7)
    minutes, seconds = divmod(rest, 10**5)
    total = unscaled(36_000_000 * hours + 600_000 * minutes + 10 * seconds, 7)
    return Number.nearest(over(total, Decimal("3.6")).copy_sign(hms.decimal()))


def seven_decimals(time: Number) -> int:
    if abs(time) >= 100_000:
        raise MachineError("Error")
    return scaled(time.decimal(), 7)
