"""Telling a root from a jump or a pole, where the two sides never quite meet."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal

from transpile.runtime.solver.arithmetic import Saturating

CENT = Saturating("0.01")
# The least distance at which a root near 0 is told from a jump.
NEAR_ZERO = Saturating("1E-9")
# Unevenly spaced, so that they cannot all fall on like parts of a staircase.
NOISE_PROBES = "0.29", "0.71", "1.13", "1.67", "2.39", "2.83", "3.53", "4.19"


@dataclass
class RootTest:
    """Judges the best of neighbouring twelve-digit numbers by the gap left there.

    The gap must be no more than rounding explains: that of the unknown's last digit,
    that of the arithmetic, or the equation's own rounding to cents.
    """

    at: Callable[[Decimal], Decimal | None]
    """The left side less the right, or None outside the domain."""
    stairs: bool = False
    """The equation has steps of its own, as IP makes, which could pass for noise."""
    cents: bool = False
    """It rounds to cents or finer."""

    def passes(self, x: Decimal, low: Decimal, high: Decimal) -> bool:
        """Of x, which is one of `low` and `high`, or the only number between them."""
        gap, jump = self._greatest([x]), self._greatest([low, high])
        if self.cents and gap <= CENT and self._grows_away(x, jump, abs(x) / 10):
            return True
        reach = max(abs(x) / 1000, NEAR_ZERO)
        if not self._grows_away(x, jump, reach):
            return False
        ends = (low, -1), (high, 1)
        size = 1000 * max(abs(self._rise(x, way * reach)) for way in (1, -1))
        if gap <= min(CENT, size / 10**7):
            return True
        if any(
            gap <= abs(self._rise(end, way * 2 * (high - low))) for end, way in ends
        ):
            return True
        if self.stairs or self.cents and gap > size / 10**6:
            return False
        return all(gap <= 2 * self._noise(end, way * reach, jump) for end, way in ends)

    def _greatest(self, points: Iterable[Decimal]) -> Decimal:
        return max(abs(self.at(point) or Saturating(0)) for point in points)

    def _grows_away(self, x: Decimal, jump: Decimal, reach: Decimal) -> bool:
        """Whether the sides part much further within reach. From a pole they close."""
        beside = (x + reach / part for part in (1, -1, 30, -30, 1000, -1000))
        return any(self._greatest([point]) >= 4 * jump for point in beside)

    def _rise(self, start: Decimal, distance: Decimal) -> Decimal:
        here, there = self.at(start), self.at(start + distance)
        return Saturating(0) if here is None or there is None else there - here

    def _noise(self, start: Decimal, reach: Decimal, jump: Decimal) -> Decimal:
        """How far the values stray from a line. Rounding recurs; a jump does not."""
        if not (trend := self._rise(start, reach)):
            return Saturating(0)
        share = min(jump / abs(trend), Saturating("0.2"))
        shares = (share * Saturating(probe) for probe in NOISE_PROBES)
        strays: list[Decimal] = [
            abs(self._rise(start, reach * each) - trend * each) for each in shares
        ]
        return max(strays)
