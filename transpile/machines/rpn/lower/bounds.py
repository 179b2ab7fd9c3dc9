"""What is known of a calculator's number, and what each operation makes of that.

`None` stands for anything: a number of any size, or alpha data.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from transpile.analysis.intervals import Interval, image

LARGEST_WHOLE = 9_999_999_999
CONTROL_UNIT = 100_000  # ISG and DSE read five decimals, and ten digits hold five more
SUMS = {"+": operator.add, "-": operator.sub}
# The whole numbers that some functions give, whatever they are given.
RESULTS = {"sign": (-1, 1), "aleng": (0, 24), "posa": (-1, 23), "atox": (0, 255)}


class Bounds(NamedTuple):
    part: Interval
    """Of the integer part, which has ten digits at most."""
    decimals: int | None = 0
    """The `eeeii` of `bbb.eeeii`, if that is known. Then it is whole or positive."""

    @property
    def is_whole(self) -> bool:
        return self.decimals == 0

    @property
    def span(self) -> Interval:
        """Of the number itself. The ends are whole, so no rounding passes them."""
        low, high, _ = self.part
        if self.decimals is None:
            return Interval(low - (low <= 0), high + (high >= 0))
        return Interval(low, high + 1) if self.decimals else self.part

    @property
    def value(self) -> float | None:
        """If only one is possible."""
        if self.decimals is None or self.part.low != self.part.high:
            return None
        return (self.part.low * CONTROL_UNIT + self.decimals) / CONTROL_UNIT

    def hull(self, other: Bounds) -> Bounds:
        if self == other:
            return self
        decimals = self.decimals if self.decimals == other.decimals else None
        return Bounds(self.part.hull(other.part), decimals)

    def widened(self, before: Bounds, thresholds: Sequence[float]) -> Bounds | None:
        part, decimals = self.hull(before)
        return bounded(part.widened(before.part, thresholds), decimals)


def bounded(part: Interval | None, decimals: int | None = 0) -> Bounds | None:
    if not part or part.magnitude > LARGEST_WHOLE:
        return None
    if decimals and not part.within(0, CONTROL_UNIT - 1):
        return None
    return Bounds(Interval(part.low, part.high, whole=True), decimals)


def of_literal(value: float) -> Bounds | None:
    part = Interval.exactly(int(value))
    if value == int(value):
        return bounded(part)
    units = round(value * CONTROL_UNIT)
    is_control_word = 0 < value < CONTROL_UNIT and units / CONTROL_UNIT == value
    return bounded(part, units % CONTROL_UNIT if is_control_word else None)


def result_of(name: str, *operands: Bounds | None) -> Bounds | None:
    """The operation is named as Python spells it: `+`, `int_part`."""
    match name, operands:
        case _ if name in RESULTS:
            return bounded(Interval(*RESULTS[name]))
        case "frac", _:
            return bounded(Interval.exactly(0), None)
        case "int_part", [Bounds(part)]:
            return Bounds(part)
        case "ind", [Bounds(part)]:
            return Bounds(part.absolute())
        case "abs", [Bounds(part, decimals)]:
            return Bounds(part.absolute(), decimals)
        case "-", [Bounds() as x]:
            return _spanning(x.span.negated())
        case "square", [Bounds() as x]:
            return _spanning(image(operator.mul, *[x.span.absolute()] * 2))
        case "*", [Bounds() as y, Bounds() as x]:
            return _spanning(image(operator.mul, y.span, x.span))
        case "+" | "-", [Bounds() as y, Bounds() as x]:
            return _sum(SUMS[name], y, x)
        case "/", [Bounds() as y, Bounds() as x] if x.part.low > 0:
            low, high, _ = image(operator.floordiv, y.span, x.span)
            return bounded(Interval(low, high + 1), None)
        case "%", [y, Bounds(part, 0)] if part.low > 0:
            if y and y.is_whole:
                return bounded(Interval(0, part.high - 1))
            return bounded(Interval(0, part.high), None)
    return None


def _spanning(span: Interval) -> Bounds | None:
    return bounded(span, 0 if span.whole else None)


def _sum(operation: Callable[..., float], y: Bounds, x: Bounds) -> Bounds | None:
    """A whole term leaves a control word's decimals as they are."""
    decimals = y.decimals if x.is_whole else None
    if y.is_whole and operation is operator.add:
        decimals = x.decimals
    kept = bounded(image(operation, y.part, x.part), decimals) if decimals else None
    return kept or _spanning(image(operation, y.span, x.span))


class Count(NamedTuple):
    """ISG or DSE adds the step, and goes on if `integer part RELATION limit`."""

    step: int
    relation: str
    limit: int

    @classmethod
    def of(cls, name: str, decimals: int) -> Count:
        limit, step = divmod(decimals, 100)
        if name == "isg":
            return cls(step or 1, "<=", limit)
        return cls(-(step or 1), ">", limit)


def counted(name: str, counter: Bounds | None) -> Bounds | None:
    """After `isg` or `dse`."""
    if not counter or counter.decimals is None:
        return None
    step = Interval.exactly(Count.of(name, counter.decimals).step)
    return bounded(image(operator.add, counter.part, step), counter.decimals)


def narrowed(part: Interval, relation: str, other: Interval) -> Interval | None:
    """The whole numbers that can stand in that relation to one of the others."""
    match relation:
        case "<" | "<=":
            return part.clipped(high=other.high - (relation == "<"))
        case ">" | ">=":
            return part.clipped(low=other.low + (relation == ">"))
        case "==":
            return part.clipped(*other.ends)
    if other.low != other.high:
        return part
    low, high = part.ends
    return part.clipped(low + (low == other.low), high - (high == other.low))
