"""The HP-25's rounded operations. Inside one instruction the exponent is unbounded."""

from __future__ import annotations

from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal

from transpile.runtime.rpn.binary import TEN_DIGITS


def digits_context(digits: int, rounding: str = ROUND_HALF_UP) -> Context:
    """Every field is given, so that nothing comes from the caller's defaults."""
    return Context(digits, rounding, -9999, 9999, 1, 0, [], [])


TRUNCATING = digits_context(250, ROUND_DOWN)
# Looking a method up on a context costs half as much as calling it.
rounded_sum = TEN_DIGITS.add
times = TEN_DIGITS.multiply
divided = TEN_DIGITS.divide
to_ten_digits = TEN_DIGITS.create_decimal
rounded_root = TEN_DIGITS.sqrt
truncated = TRUNCATING.to_integral_value
shifted = TRUNCATING.scaleb

ONE = Decimal(1)
LARGEST = Decimal("9.999999999E99")
INFINITE = Decimal("9.99999999E99")


def plus(a: Decimal, b: Decimal) -> Decimal:
    """The smaller operand is cut off three digits beyond the larger one's tenth."""
    # Only a subtraction can show the cut.
    if a.is_signed() != b.is_signed():
        gap = a.adjusted() - b.adjusted()
        if gap > 3 and a:
            b = cut(b, a.adjusted() - 12)
        elif gap < -3 and b:
            a = cut(a, b.adjusted() - 12)
    return rounded_sum(a, b)


def minus(a: Decimal, b: Decimal) -> Decimal:
    return plus(a, b.copy_negate())


def over(a: Decimal, b: Decimal) -> Decimal:
    """Division inside a function, where a zero divisor is no error."""
    if b:
        return divided(a, b)
    return INFINITE.copy_negate() if a < 0 else INFINITE


def cut(value: Decimal, exponent: int) -> Decimal:
    return shifted(truncated(shifted(value, -exponent)), exponent)


def scaled(value: Decimal, places: int) -> int:
    """The integer part of |value| times 10 ** places."""
    return abs(int(shifted(value, places)))


def unscaled(count: int, places: int) -> Decimal:
    """count / 10 ** places, rounded to ten digits."""
    return TEN_DIGITS.scaleb(count, -places)
