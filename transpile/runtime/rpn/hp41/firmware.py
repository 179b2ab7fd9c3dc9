"""The firmware's own methods for logarithms and angles, digit for digit.

It works with 13 digits, and cuts every step. An integer "at scale s" is a value
times 10**s. Results are left for the caller to round to ten digits.
"""

from __future__ import annotations

from decimal import ROUND_DOWN, Context, Decimal
from math import isqrt

from transpile.runtime.rpn.numbers import ALL_DIGITS

WIDE = Context(13, ROUND_DOWN, -9999, 9999, traps=[])
WIDE_ONE = Decimal(1)
HALF_PI = Decimal("1.570796326795")
LN_TEN = Decimal("2.302585092994")
LN_TEN_DIGITS = 2302585092994
CARRY = 10**13
TENS = [10**j for j in range(13)]

# ln(1 + 10**-j) and atan(10**-j) at scale 13 + j
LN_STEPS = {
    0: 6931471805600,
    1: 9531017980433,
    2: 9950330853168,
    3: 9995003330835,
    4: 9999500033331,
    5: 9999950000333,
    6: 9999995000003,
}
ATAN_STEPS = {
    1: 9966865249116,
    2: 9999666686665,
    3: 9999996666669,
    4: 9999999966667,
    5: 9999999999667,
    6: 9999999999997,
}


def wide_add(a: Decimal, b: Decimal) -> Decimal:
    if a and b and abs(a.adjusted() - b.adjusted()) >= 14:
        return a if a.adjusted() > b.adjusted() else b
    return WIDE.add(a, b)


def wide_subtract(a: Decimal, b: Decimal) -> Decimal:
    return wide_add(a, b.copy_negate())


def wide_sqrt(x: Decimal) -> Decimal:
    half, odd = divmod(x.adjusted(), 2)
    digits = _mantissa(x) * 10 if odd else _mantissa(x) // 2 * 2
    return _from_scale(isqrt(digits * 10**12), 12 - half)


def wide_hypot(a: Decimal, b: Decimal) -> Decimal:
    return wide_sqrt(wide_add(WIDE.multiply(a, a), WIDE.multiply(b, b)))


def _at_scale(x: Decimal, scale: int) -> int:
    return abs(int(ALL_DIGITS.scaleb(x, scale)))


def _from_scale(digits: int, scale: int) -> Decimal:
    return WIDE.scaleb(digits, -scale)


def _mantissa(x: Decimal) -> int:
    return _at_scale(x, 12 - x.adjusted())


def _split(rest: int, steps: dict[int, int], first: int) -> tuple[list[int], int]:
    """How often each step goes into `rest`, and what is left, at scale 19."""
    counts = [0] * 7
    for j in range(first, 7):
        counts[j], rest = divmod(rest, steps[j])
        rest *= 10
    return counts, rest // 10


def _stages(counts: list[int], lowest: int, every: bool = False) -> range:
    """From the finest step to the coarsest that was taken, or to the `lowest`."""
    while not (every or counts[lowest] or lowest == 6):
        lowest += 1
    return range(6, lowest - 1, -1)


def _corrected(a: int, shift: int = 7) -> int:
    """a / (1 - a/2), at scale 12 + shift."""
    return int(a * CARRY // (CARRY - 5 * a // 10**shift))


def wide_exp(x: Decimal, *, less_one: bool = False) -> Decimal:
    growth, tens, large = _growth(min(x.copy_abs(), Decimal(999)), less_one)
    if large:
        power = WIDE.scaleb(wide_add(WIDE_ONE, growth), tens)
        power = WIDE.divide(1, power) if x < 0 else power
        return wide_subtract(power, WIDE_ONE) if less_one else power
    if x < 0:
        growth = WIDE.divide(growth, wide_add(WIDE_ONE, growth)).copy_negate()
    return growth if less_one else wide_add(WIDE_ONE, growth)


def _growth(x: Decimal, correct: bool) -> tuple[Decimal, int, bool]:
    """w and n with e**x = (1 + w) * 10**n, and whether that is 2 or more."""
    exponent, digits = x.adjusted(), _mantissa(x)
    if exponent < -7:
        digits = _corrected(digits, -exponent) if correct else digits
        return _from_scale(digits, 12 - exponent), 0, False
    tens = 0
    if exponent >= 0:
        tens, digits = divmod(_at_scale(x, 12), LN_TEN_DIGITS)
        digits *= 10
    counts, w = _split(digits, LN_STEPS, max(0, -exponent - 1))
    w = _corrected(w) if correct else w
    for j in _stages(counts, 0, bool(tens)):
        divisor = TENS[j]
        for _ in range(counts[j]):
            w += w // divisor + CARRY
        w //= 10
    return _from_scale(w, 12 + j), tens, bool(tens or counts[0])


def wide_exp_of_product(a: Decimal, b: Decimal) -> Decimal:
    product = ALL_DIGITS.multiply(a, b)
    carried = product.adjusted() > a.adjusted() + b.adjusted()
    digits = 14 if carried and product.copy_abs() >= 10 else 13
    return wide_exp(Context(digits, ROUND_DOWN, traps=[]).plus(product))


def wide_ln(x: Decimal) -> Decimal:
    exponent = x.adjusted()
    if exponent == 0:
        return _ln_of_share(WIDE.divide(wide_subtract(x, WIDE_ONE), x))
    tens = exponent if exponent > 0 else -exponent - 1
    rest = _ln_of_rest(CARRY - _mantissa(x), 0, tens)
    whole = ALL_DIGITS.multiply(tens, LN_TEN)  # a carry makes a 14th digit
    if exponent > 0:
        return wide_add(wide_subtract(LN_TEN, rest), whole)
    return wide_add(rest, whole).copy_negate()


def wide_ln1p(x: Decimal) -> Decimal:
    if x.adjusted() >= -1:
        return wide_ln(wide_add(WIDE_ONE, x))
    if x < 0:
        return _ln_of_share(x.copy_abs()).copy_negate()
    return _ln_of_share(WIDE.divide(x, wide_add(WIDE_ONE, x)))


def _ln_of_share(u: Decimal) -> Decimal:
    """-ln(1 - u)"""
    if not u:
        return u
    shift = -u.adjusted()
    if shift > 7:
        return _from_scale(_corrected(_mantissa(u), shift), 12 + shift)
    return _ln_of_rest(_mantissa(u), shift - 1, 0)


def _ln_of_rest(u: int, first: int, tens: int) -> Decimal:
    """-ln(1 - u), for u at scale 13 + first."""
    counts = [0] * 7
    for j in range(first, 7):
        count, divisor = 0, TENS[j]
        while (grown := u + u // divisor) >= CARRY:
            u = grown - CARRY
            count += 1
        counts[j] = count
        u *= 10
    u = u // 10 if tens else _corrected(u // 10)
    for j in range(6, -1, -1):
        u += counts[j] * LN_STEPS[j]
        if not tens and not any(counts[:j]):
            return _from_scale(u, 13 + j)
        u //= 10 if j else 1
    return _from_scale((u + 5) // 10, 12)


def wide_slopes(angle: Decimal, right: float) -> tuple[int, bool, Decimal, Decimal]:
    """The quadrant of |angle|, whether it is nearer the y axis than the x axis, and
    the tangent and cotangent of its distance from that axis."""
    size = angle.copy_abs()
    if right == 100:
        size = WIDE.multiply(size, Decimal("0.9"))
    quarter = HALF_PI if right < 2 else Decimal(90)
    turns, rest = ALL_DIGITS.divmod(size, quarter)
    complement = ALL_DIGITS.add(rest, rest) >= quarter
    if complement:
        rest = wide_subtract(quarter, rest)
    if right > 2:
        rest = WIDE.multiply(WIDE.divide(rest, quarter), HALF_PI)
    rise, run = _rotated(rest)
    quadrant = int(turns) % 4
    steep = complement != bool(quadrant % 2)
    return quadrant, steep, WIDE.divide(rise, run), WIDE.divide(run, rise)


def _rotated(angle: Decimal) -> tuple[Decimal, Decimal]:
    exponent = angle.adjusted()
    if not angle or exponent < -7:
        return angle, WIDE_ONE
    first = max(1, -exponent - 1)
    counts, rest = _split(_at_scale(angle, 13 + first), ATAN_STEPS, first)
    y, x = rest // 10, 10**12
    y *= 10
    for j in _stages(counts, 1):
        y, divisor = y // 10, TENS[2 * j]
        for _ in range(counts[j]):
            y, x = y + x, x - y // divisor
    return _from_scale(y, 12 + j), _from_scale(x - 1, 12)


def wide_atan(t: Decimal, *, complement: bool = False) -> Decimal:
    """Of t >= 0, in radians. Two complements cancel, and are not computed."""
    if t == 1:
        return WIDE.divide(HALF_PI, 2)
    angle = _small_atan(WIDE.divide(1, t) if t > 1 else t)
    return wide_subtract(HALF_PI, angle) if (t > 1) != complement else angle


def _small_atan(t: Decimal) -> Decimal:
    if not t or t.adjusted() < -6:
        return t
    counts = [0] * 7
    y, x = _mantissa(t), 10**12
    for j in range(-t.adjusted(), 7):
        count, divisor = 0, TENS[2 * j]
        while y >= x:
            y, x = y - x, x + y // divisor
            count += 1
        counts[j] = count
        y *= 10
    angle = y * 10**12 // x
    for j in _stages(counts, 1):
        angle = (angle + counts[j] * ATAN_STEPS[j]) // 10
    return _from_scale(angle, 12 + j)


def wide_sine_to_tangent(x: Decimal) -> Decimal:
    size = x.copy_abs()
    squared = WIDE.multiply(wide_add(WIDE_ONE, size), wide_subtract(WIDE_ONE, size))
    return WIDE.divide(size, wide_sqrt(squared))


def wide_in_unit(radians: Decimal, right: float) -> Decimal:
    if right < 2:
        return radians
    grads = WIDE.divide(WIDE.multiply(100, radians), HALF_PI)
    return grads if right == 100 else WIDE.multiply(grads, Decimal("0.9"))
