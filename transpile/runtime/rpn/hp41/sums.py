"""Statistics, in the six registers from ΣREG: Σx, Σx², Σy, Σy², Σxy and n."""

from __future__ import annotations

from decimal import Decimal

from transpile.runtime.rpn.binary import to_decimal
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.calculator import Index, Mainframe
from transpile.runtime.rpn.hp41.firmware import (
    WIDE,
    WIDE_ONE,
    wide_add,
    wide_sqrt,
    wide_subtract,
)
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import OUT_OF_RANGE
from transpile.runtime.rpn.hp41.number import ZERO, Number, boxed, from_decimal, ind


def place_sums(m: Mainframe, first: Index) -> None:
    m.sums = m.block(ind(first), 6).start


def place_of_sums(m: Mainframe) -> Number:
    return boxed(m.sums)


def clear_sums(m: Mainframe) -> None:
    m.registers[m.block(m.sums, 6)] = [ZERO] * 6


def add_point(m: Mainframe, y: Number | float, x: Number | float) -> Number:
    """Gives the new n."""
    return _accumulate(m, y, x, 1)


def remove_point(m: Mainframe, y: Number | float, x: Number | float) -> Number:
    return _accumulate(m, y, x, -1)


def _accumulate(
    m: Mainframe, y: Number | float, x: Number | float, direction: int
) -> Number:
    sums = _sums(m)
    a, b = to_decimal(x.real), to_decimal(y.real)
    times = WIDE.multiply
    terms = a, times(a, a), b, times(b, b), times(a, b), WIDE_ONE
    m.registers[m.block(m.sums, 6)] = [
        from_decimal(wide_add(total, times(term, direction)), clamp=True)
        for total, term in zip(sums, terms, strict=True)
    ]
    return m.registers[m.sums + 5]


def mean(m: Mainframe) -> tuple[Number, Number]:
    """Of x, and of y."""
    x, _, y, _, _, count = _sums(m)
    require(count != 0)
    return from_decimal(WIDE.divide(x, count)), from_decimal(WIDE.divide(y, count))


def sdev(m: Mainframe) -> tuple[Number, Number]:
    """Of x, and of y."""
    x, x_squares, y, y_squares, _, count = _sums(m)
    require(count not in (0, 1))
    return _deviation(x, x_squares, count), _deviation(y, y_squares, count)


def _deviation(total: Decimal, squares: Decimal, count: Decimal) -> Number:
    spread = wide_subtract(WIDE.multiply(count, squares), WIDE.multiply(total, total))
    variance = WIDE.divide(WIDE.divide(spread, count), wide_subtract(count, WIDE_ONE))
    if variance < 0:
        raise MachineError(OUT_OF_RANGE)
    return from_decimal(wide_sqrt(variance))


def _sums(m: Mainframe) -> list[Decimal]:
    return [to_decimal(total.real) for total in m.registers[m.block(m.sums, 6)]]
