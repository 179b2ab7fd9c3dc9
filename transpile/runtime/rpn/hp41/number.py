"""What a register holds: a ten-digit decimal number, or alpha data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from decimal import ROUND_DOWN, Context, Decimal
from math import trunc
from typing import Any

from transpile.runtime.rpn.binary import (
    MOST_KEPT,
    TEN_DIGITS,
    BinaryNumber,
    Literals,
    fractional_part,
    to_decimal,
)
from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.messages import ALPHA_DATA, DATA_ERROR, OUT_OF_RANGE
from transpile.runtime.rpn.numbers import ALL_DIGITS, Value

LARGEST = 9.999999999e99
CUT_TO_TEN = Context(10, ROUND_DOWN, -9999, 9999, traps=[])
# Operators have no calculator at hand, so the running one leaves its flags here.
RUNNING_FLAGS: ContextVar[list[bool] | None] = ContextVar("flags", default=None)


class Number(BinaryNumber):
    __slots__ = ()

    @classmethod
    def nearest(cls, value: Decimal) -> Any:
        return from_decimal(value)

    @classmethod
    def undefined(cls) -> MachineError:
        return MachineError(DATA_ERROR)

    def __mod__(self, other: Number | float) -> Number:
        a, b = self.real, other.real
        if type(a) is int and type(b) is int and b:
            rest = a % b
            return SMALL[rest] if rest >= 0 and rest < 1024 else boxed(rest)
        return self._in_decimal(_modulo, b)

    def __rmod__(self, other: float) -> Number:
        return boxed(other) % self


class AlphaData(Number):
    """Seven bytes that are no number: usually a marker and six characters.

    They may be compared with another register (X=Y?), but not with a plain 0 (X=0?).
    """

    __slots__ = ("data",)

    def __init__(self, data: bytes) -> None:
        self.data = data

    @property
    def is_text(self) -> bool:
        return self.data[0] >> 4 == 1

    @property
    def text(self) -> bytes:
        if not self.is_text:
            raise unsupported("using the bytes of M, N, O or d as data")
        return self.data[1:].lstrip(b"\0")

    @property
    def real(self) -> float:  # type: ignore[override]
        if not self.is_text:
            raise unsupported("arithmetic on the bytes of M, N or O, or of d,")
        raise MachineError(ALPHA_DATA)

    def __hash__(self) -> int:
        return hash(self.data)

    def __eq__(self, other: object) -> bool:
        if type(other) is int and not other:
            return not self.real
        return isinstance(other, AlphaData) and self.data == other.data

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        return self.data[1:].lstrip(b"\0").decode("latin-1")

    def __repr__(self) -> str:
        return f"AlphaData({self.data!r})"


SMALL: list[Number] = Number.small
ZERO = SMALL[0]
boxed = Number.holding
# A number as a listing writes it, rounded to ten digits.
num: Callable[[Value], Number] = Literals(Number).__getitem__


def ind(address: Number | float) -> int:
    """What IND makes of a value: its integer part, without the sign."""
    value = address.real
    if type(value) is int:
        return value if value >= 0 else -value
    return abs(trunc(value))


def alpha_data(text: bytes) -> AlphaData:
    return AlphaData(b"\x10" + text[:6].rjust(6, b"\0"))


def from_decimal(value: Decimal, *, clamp: bool = False) -> Number:
    """Rounds to ten digits, and keeps to the range."""
    result = float(TEN_DIGITS.plus(value))
    if abs(result) > LARGEST:
        flags = RUNNING_FLAGS.get()
        if not (clamp or flags and flags[24]):
            raise MachineError(OUT_OF_RANGE)
        return boxed(LARGEST if result > 0 else -LARGEST)
    if abs(result) < 1e-99:
        return ZERO
    return boxed(result)


def _modulo(y: Decimal, x: Decimal) -> Decimal:
    if not x:
        return y
    rest = ALL_DIGITS.remainder(y, x)
    return ALL_DIGITS.add(rest, x) if rest and (rest < 0) != (x < 0) else rest


def int_part(x: Number | float) -> Number:
    value = x.real
    whole = value if type(value) is int else trunc(value)
    return SMALL[whole] if whole < 1024 and whole > -1024 else boxed(float(whole))


def frac(x: Number | float) -> Number:
    return fractional_part(x.real, Number)


def fields(x: Number | float, *widths: int) -> list[int]:
    """The integer part of |x|, then groups of its decimals, as in bbb.eeeii."""
    size, places = abs(x.real), sum(widths)
    rest = round(size * 10**places)
    if rest > 1e10 or rest / 10**places != size:  # it has more decimals than those
        rest = int(ALL_DIGITS.scaleb(to_decimal(size), places))
    groups = []
    for width in reversed(widths):
        rest, group = divmod(rest, 10**width)
        groups.append(group)
    return [rest, *reversed(groups)]


Count = tuple[Number, bool]
"""A counter's next value, and whether the loop goes on."""


# Loops come round again, so the counts of fractions are kept.
COUNTED_UP: dict[float, Count] = {}
COUNTED_DOWN: dict[float, Count] = {}


def isg(counter: Number) -> tuple[Number, bool]:
    return COUNTED_UP.get(counter.real) or _noted(counter.real, 1, COUNTED_UP)


def dse(counter: Number) -> tuple[Number, bool]:
    return COUNTED_DOWN.get(counter.real) or _noted(counter.real, -1, COUNTED_DOWN)


def _noted(value: float, direction: int, known: dict[float, Count]) -> Count:
    if type(value) is int and -9_999_999_999 < value < 9_999_999_999:
        number = Number()
        number.real = whole = value + direction
        return number, whole <= 0 if direction > 0 else whole > 0
    if len(known) >= MOST_KEPT:
        known.clear()
    count = known[value] = _counted(value, direction)
    return count


def _counted(value: float, direction: int) -> Count:
    whole, limit, step = fields(value, 3, 2)
    whole_before = whole if value > 0 else -whole
    count, decimals = whole_before + direction * (step or 1), 100 * limit + step
    if 0 <= count < 100_000 and (100_000 * whole + decimals) / 1e5 == value:
        stepped = boxed((100_000 * count + decimals) / 1e5)  # no digit is cut
        return stepped, count <= limit if direction > 0 else count > limit
    count = int(TEN_DIGITS.add(whole_before, direction * (step or 1)))
    size = ALL_DIGITS.add(abs(count) - whole, to_decimal(abs(value)))
    stepped = from_decimal(CUT_TO_TEN.plus(size.copy_sign(count)))
    return stepped, count <= limit if direction > 0 else count > limit


# Whole loops are kept too, once they have run to their end.
RUNS_UP: dict[Number, list[Number]] = {}
RUNS_DOWN: dict[Number, list[Number]] = {}
MOST_RUNS, LONGEST_RUN = 128, 1000


def isg_values(first: Number) -> Iterable[Number]:
    """The counter in each round of a loop that ends in ISG. The first is not tested."""
    return RUNS_UP.get(first) or _run(first, isg, RUNS_UP)


def dse_values(first: Number) -> Iterable[Number]:
    return RUNS_DOWN.get(first) or _run(first, dse, RUNS_DOWN)


def _run(
    first: Number, step: Callable[[Number], Count], known: dict[Number, list[Number]]
) -> Iterator[Number]:
    values: list[Number] = []
    counter, more = first, True
    while more:
        yield counter
        if len(values) < LONGEST_RUN:
            values.append(counter)
        counter, more = step(counter)
    if len(known) >= MOST_RUNS:
        known.clear()
    if len(values) < LONGEST_RUN:
        known[first] = values
