"""Twelve decimal digits with ties to even, and exponents from -499 to 499.

A solve runs on plain `Decimal` under `TRAPPING`, which is fast, and exact until a
result leaves that range. Everywhere else numbers are `Saturating`, which is always
exact, whatever the caller's decimal context.
"""

from __future__ import annotations

import decimal
import functools
import math
from collections.abc import Callable
from decimal import Context, Decimal, getcontext, localcontext
from typing import Any, NoReturn

Number = Decimal | int


class MathError(ArithmeticError):
    """An argument for which the function has no value."""


MATH_ERRORS = MathError, ZeroDivisionError, decimal.InvalidOperation
OUT_OF_RANGE = decimal.Overflow, decimal.Subnormal
LARGEST = Decimal("9.99999999999E499")
# Floats near this have no fraction, so adding it rounds to a whole number.
NO_FRACTION = 1.5 * 2**52
LAST_PLACES: dict[int, tuple[float, Decimal]] = {}


def new_context(digits: int, exponent: int, *traps: Any) -> Context:
    all_traps = [decimal.DivisionByZero, decimal.InvalidOperation, *traps]
    rounding = decimal.ROUND_HALF_EVEN
    return Context(digits, rounding, -exponent, exponent, 1, 0, [], all_traps)


TRAPPING = new_context(12, 499, *OUT_OF_RANGE)
TWELVE = new_context(12, 999_999)
WIDE = new_context(45, 999_999)
# Enough for the whole quotient of any two numbers.
EXACT = new_context(1100, 999_999)


def saturated(x: Number) -> Decimal:
    """Rounds to twelve digits. Overflow gives the largest number, underflow zero."""
    x = TWELVE.plus(x)
    if x.is_finite() and -499 <= x.adjusted() <= 499:
        return x
    return LARGEST.copy_sign(x) if x and x.adjusted() >= 0 else Decimal(0)


def needs_rerun(error: ArithmeticError) -> bool:
    """Whether plain Decimal has failed where the machine might not.

    Its `//` and `%` call a quotient of more than twelve digits invalid.
    """
    is_limit = isinstance(error, (*OUT_OF_RANGE, decimal.InvalidOperation))
    return is_limit and getcontext() is TRAPPING


def whole_quotient(x: Number, y: Number) -> Decimal:
    return TWELVE.plus(EXACT.divide_int(x, y))


def floored_remainder(x: Number, y: Number) -> Decimal:
    rest = EXACT.remainder(x, y)
    return TWELVE.add(rest, y if rest and (rest < 0) != (y < 0) else 0)


def saturating(operation: Callable[..., Decimal], reflected: bool = False) -> Any:
    def method(x: Decimal, y: Number) -> Decimal:
        result = operation(y, x) if reflected else operation(x, y)
        in_range = result and -499 <= result.adjusted() <= 499
        return Saturating(result if in_range else saturated(result))

    return method


class Saturating(Decimal):
    """A number whose operators are the machine's, under any decimal context."""

    __slots__ = ()
    __add__ = __radd__ = saturating(TWELVE.add)
    __mul__ = __rmul__ = saturating(TWELVE.multiply)
    __sub__ = saturating(TWELVE.subtract)
    __rsub__ = saturating(TWELVE.subtract, reflected=True)
    __truediv__ = saturating(TWELVE.divide)
    __rtruediv__ = saturating(TWELVE.divide, reflected=True)
    __floordiv__ = saturating(whole_quotient)
    __rfloordiv__ = saturating(whole_quotient, reflected=True)
    __mod__ = saturating(floored_remainder)
    __rmod__ = saturating(floored_remainder, reflected=True)

    def __neg__(self) -> Decimal:
        return Saturating(TWELVE.minus(self))

    def __abs__(self) -> Decimal:
        return Saturating(TWELVE.abs(self))


@functools.lru_cache(maxsize=1024)
def literal(value: float | str) -> Decimal:
    return Decimal(str(value))


def num(value: float | str) -> Decimal:
    """The machine's number for a literal or a count of at most twelve digits."""
    x = Decimal(value) if type(value) is int else literal(value)
    return x if getcontext() is TRAPPING else Saturating(x)


def rounded(x: Number) -> Decimal:
    """The machine's number that is nearest to a function's true value."""
    x = saturated(x)
    return x if getcontext() is TRAPPING else Saturating(x)


def precise(function: Callable[..., Number]) -> Callable[..., Decimal]:
    """Makes a function work with many guard digits, and round once at its end."""

    @functools.wraps(function)
    def rounding_once(*arguments: Any) -> Decimal:
        plain = [Decimal(x) if isinstance(x, Number) else x for x in arguments]
        with localcontext(WIDE):
            result = function(*plain)
        return rounded(result)

    return rounding_once


def settled(estimate: float, doubt: float) -> Decimal | None:
    """A float's twelve digits, if an error of `doubt` × 1E-15 cannot change them.

    Converting an argument errs by under 0.125E-15 of it, and a function that is good
    to two units in its last place by under 0.45E-15 of its result.
    """
    size = estimate if estimate > 0.0 else -estimate
    try:
        scale, unit = LAST_PLACES[math.floor(math.log10(size))]
    except (KeyError, ValueError, OverflowError):
        if not 1e-290 < size < 1e290:
            return None
        scale, unit = last_place(math.floor(math.log10(size)))
    scaled = size * scale
    digits = scaled + NO_FRACTION - NO_FRACTION
    # Scaling errs by under 0.25E-15. Below a power of ten, the places are finer.
    error = (doubt * scale + 0.25 * scaled) * 1e-15
    room = (0.5 if scaled > 1e11 + 1.0 else 0.05) - error
    if scaled - digits < room and digits - scaled < room:
        unit = unit if getcontext() is TRAPPING else Saturating(unit)
        return unit * math.floor(digits if estimate > 0.0 else -digits)
    return None


def last_place(exponent: int) -> tuple[float, Decimal]:
    """What brings a number's twelfth digit before the point, and what that is worth."""
    LAST_PLACES[exponent] = float(f"1E{11 - exponent}"), Decimal(f"1E{exponent - 11}")
    return LAST_PLACES[exponent]


def fail() -> NoReturn:
    """Ends the solve with SOLUTION NOT FOUND."""
    raise MathError


def whole_number(x: Number, least: Number = 0, most: Number = LARGEST) -> int:
    if not least <= x <= most or x != int(x):
        fail()
    return int(x)
