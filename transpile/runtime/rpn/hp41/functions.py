"""The HP-41's functions of numbers, apart from those of angles.

The common ones try a float first. It is accepted only where it lies farther from a
rounding boundary than the firmware strays from the true value.
"""

from __future__ import annotations

import math
from decimal import Decimal

from transpile.runtime.rpn.binary import TEN_DIGITS, settled, to_decimal
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.firmware import (
    LN_TEN,
    WIDE,
    wide_exp,
    wide_exp_of_product,
    wide_ln,
    wide_ln1p,
    wide_subtract,
)
from transpile.runtime.rpn.hp41.messages import DATA_ERROR
from transpile.runtime.rpn.hp41.number import (
    ZERO,
    AlphaData,
    Number,
    boxed,
    from_decimal,
)
from transpile.runtime.rpn.numbers import ALL_DIGITS

PI = boxed(3.141592654)
LN_TWO = math.log(2)  # `log2` takes a third of the time of `log`
LOGARITHM_DOUBT = 4e-12  # about twice the most that the firmware strays
CUT_DOUBT = 1e-12  # what one more operation to 13 digits may cut off
MANTISSA_DOUBT = 2.5e-12  # absolute, since the powers of ten add only a cut


def require(condition: bool) -> None:
    if not condition:
        raise MachineError(DATA_ERROR)


def sqrt(x: Number | float) -> Number:
    value = x.real
    if value < 0:
        raise MachineError(DATA_ERROR)
    quick = settled(math.sqrt(value), Number)
    return from_decimal(ALL_DIGITS.sqrt(to_decimal(value))) if quick is None else quick


def reciprocal(x: Number) -> Number:
    return 1 / x


def sign(x: Number | float) -> Number:
    if isinstance(x, AlphaData) and x.is_text:
        return ZERO
    return boxed(-1 if x.real < 0 else 1)


def ln(x: Number | float) -> Number:
    value = x.real
    if value <= 0:
        raise MachineError(DATA_ERROR)
    # Near 1, the float's own distance from the ten digits would show.
    quick = None
    if value >= 1.001 or value <= 0.999:
        estimate, doubt = math.log2(value) * LN_TWO, LOGARITHM_DOUBT
        if value >= 10.0:
            doubt = CUT_DOUBT + MANTISSA_DOUBT / estimate
        quick = settled(estimate, Number, doubt)
    return from_decimal(wide_ln(to_decimal(value))) if quick is None else quick


def log10(x: Number | float) -> Number:
    require(x.real > 0)
    quick = None
    if not 0.999 < x.real < 1.001:
        quick = settled(math.log10(x.real), Number, LOGARITHM_DOUBT + CUT_DOUBT)
    if quick is not None:
        return quick
    return from_decimal(WIDE.divide(wide_ln(to_decimal(x.real)), LN_TEN))


def ln1p(x: Number | float) -> Number:
    require(x.real > -1)
    return from_decimal(wide_ln1p(to_decimal(x.real)))


def exp(x: Number | float) -> Number:
    value = x.real
    quick = (
        settled(math.exp(value), Number, LOGARITHM_DOUBT) if abs(value) < 20.0 else None
    )
    return from_decimal(wide_exp(to_decimal(value))) if quick is None else quick


def expm1(x: Number | float) -> Number:
    return from_decimal(wide_exp(to_decimal(x.real), less_one=True))


def exp10(x: Number | float) -> Number:
    if (quick := _exp_of_product(math.log(10) * x.real)) is not None:
        return quick
    return from_decimal(wide_exp_of_product(LN_TEN, to_decimal(x.real)))


def power(y: Number | float, x: Number | float) -> Number:
    has_clear_logarithm = y.real > 0 and not 0.999 < y.real < 1.001
    if has_clear_logarithm:
        quick = _exp_of_product(math.log(y.real) * x.real)
        if quick is not None:
            return quick
    base, exponent = to_decimal(y.real), to_decimal(x.real)
    if not base:
        require(exponent > 0)
        return ZERO
    require(base > 0 or exponent == int(exponent))
    size = wide_exp_of_product(wide_ln(base.copy_abs()), exponent)
    return from_decimal(size.copy_negate() if base < 0 and int(exponent) % 2 else size)


def _exp_of_product(product: float) -> Number | None:
    """The error of a logarithm in the product grows with the product."""
    if not -20 < product < 20:
        return None
    doubt = LOGARITHM_DOUBT + abs(product) * (LOGARITHM_DOUBT + CUT_DOUBT)
    return settled(math.exp(product), Number, doubt)


def factorial(x: Number | float) -> Number:
    require(x.real >= 0 and not x.real % 1)
    return from_decimal(Decimal(math.factorial(min(int(x.real), 70))))


def percent(y: Number | float, x: Number | float) -> Number:
    product = ALL_DIGITS.multiply(to_decimal(y.real), to_decimal(x.real))
    return from_decimal(TEN_DIGITS.scaleb(product, -2))


def percent_change(y: Number | float, x: Number | float) -> Number:
    old, new = to_decimal(y.real), to_decimal(x.real)
    require(old != 0)
    return from_decimal(WIDE.divide(WIDE.multiply(wide_subtract(new, old), 100), old))


def to_octal(x: Number | float) -> Number:
    require(not x.real % 1 and abs(x.real) < 8**10)
    return boxed(int(f"{int(x.real):o}"))


def from_octal(x: Number | float) -> Number:
    digits = str(int(x.real))
    require(not x.real % 1 and abs(x.real) < 1e10 and max(digits) < "8")
    return boxed(int(digits, 8))


def to_hms(x: Number | float) -> Number:
    """Hours as h.mmss."""
    if abs(x.real) >= 1e9:
        return boxed(x.real)
    digits, scale = _ten_digits(x)
    for unit in 10**scale, 10 ** max(scale - 2, 0):
        below = digits % unit
        digits += (below * 6 + 5) // 10 - below
    return _signed_like(x, digits, scale)


def to_hours(x: Number | float) -> Number:
    """h.mmss as hours."""
    if abs(x.real) >= 1e9:
        return boxed(x.real)
    digits, scale = _ten_digits(x)
    digits, scale = digits * 1000, scale + 3
    fraction, seconds = digits % 10**scale, digits % 10 ** (scale - 2)
    minutes = (fraction - seconds) // 10 + _five_thirds(seconds // 10)
    return _signed_like(x, digits - fraction + 10 * _five_thirds(minutes), scale)


def hms_add(y: Number | float, x: Number | float) -> Number:
    return to_hms(to_hours(y) + to_hours(x))


def hms_subtract(y: Number | float, x: Number | float) -> Number:
    return to_hms(to_hours(y) - to_hours(x))


def _ten_digits(x: Number | float) -> tuple[int, int]:
    """The mantissa of |x|, and how many of its digits are decimals."""
    size = to_decimal(abs(x.real))
    scale = 9 - size.adjusted()
    return int(ALL_DIGITS.scaleb(size, scale)), scale


def _signed_like(x: Number | float, digits: int, scale: int) -> Number:
    return from_decimal(ALL_DIGITS.scaleb(-digits if x.real < 0 else digits, -scale))


def _five_thirds(digits: int) -> int:
    """1 + 0.6 + 0.06 + ... times the digits, each term cut."""
    term = digits - digits // 10 * 4
    while term:
        digits, term = digits + term, term // 10
    return digits
