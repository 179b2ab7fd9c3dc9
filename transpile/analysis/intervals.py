"""The interval domain: bounds that surely hold a number.

The arithmetic here is exact, and bounds that are `int` stay `int`. A machine adds its
own rounding and overflow on top. `None` stands for the empty interval: no value ever
gets there.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float
    whole: bool = False
    """It holds only whole numbers."""

    @classmethod
    def exactly(cls, value: float) -> Interval:
        return cls(value, value, value % 1 == 0)

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def magnitude(self) -> float:
        """The greatest absolute value."""
        return max(-self.low, self.high)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high and not (self.whole and value % 1)

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def hull(self, other: Interval | None) -> Interval:
        """The join: the least interval that holds both."""
        if other is None:
            return self
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Interval(low, high, self.whole and other.whole)

    def clipped(
        self, low: float = -math.inf, high: float = math.inf
    ) -> Interval | None:
        """The meet: the part that lies between these bounds."""
        low, high = max(self.low, low), min(self.high, high)
        if self.whole:
            low = math.ceil(low) if math.isfinite(low) else low
            high = math.floor(high) if math.isfinite(high) else high
        return Interval(low, high, self.whole) if low <= high else None

    def widened(self, before: Interval, thresholds: Sequence[float] = ()) -> Interval:
        """With each end that has moved since `before` pushed out to a threshold.

        Thresholds are magnitudes, in rising order. Beyond the last lies infinity.
        """

        def pushed(end: float) -> float:
            return next((each for each in thresholds if each >= end), math.inf)

        low = -pushed(-self.low) if self.low < before.low else self.low
        high = pushed(self.high) if self.high > before.high else self.high
        return Interval(low, high, self.whole)

    def negated(self) -> Interval:
        return Interval(-self.high, -self.low, self.whole)

    def absolute(self) -> Interval:
        return Interval(max(self.low, -self.high, 0), self.magnitude, self.whole)


def hull(parts: Iterable[Interval | None]) -> Interval | None:
    total = None
    for part in parts:
        total = part.hull(total) if part else total
    return total


def image(operation: Callable[..., float], *arguments: Interval) -> Interval:
    """The results of an operation whose extremes lie at the ends of its arguments.

    It must take whole numbers to whole numbers, as +, -, *, min and max do.
    """
    corners = itertools.product(*(argument.ends for argument in arguments))
    results = [operation(*corner) for corner in corners]
    return Interval(min(results), max(results), all(each.whole for each in arguments))
