"""The root finder, for unknowns that cannot be isolated."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from transpile.runtime.solver.arithmetic import (
    LARGEST,
    MATH_ERRORS,
    TWELVE,
    Number,
    Saturating,
    fail,
    needs_rerun,
    rounded,
)
from transpile.runtime.solver.memory import Variables
from transpile.runtime.solver.roots import RootTest
from transpile.runtime.solver.summation import PASS_BUDGET, PassBudget

MOST_ESTIMATES = 3000
# The passes of long Σs at one estimate, unless the guesses need a tenth of that.
LEAST_ALLOWANCE = 2e4
# Further out than this many times the guess, a difference of 0 is only rounding.
FAR = 10**9


def find_root(
    v: Variables,
    unknown: str,
    difference: Callable[[Any], Decimal],
    **steps: bool,
) -> Decimal:
    """The value of the unknown that makes the two sides of the equation equal.

    The keywords tell `RootTest` of the steps that the equation takes.
    """

    def difference_at(estimate: Decimal) -> Decimal:
        setattr(v, unknown, estimate)
        is_guess = estimate in (guess, v.other_estimate)
        budget = PassBudget() if is_guess else PassBudget(max(allowances))
        PASS_BUDGET.set(budget)
        value = difference(v)
        if is_guess:
            allowances.append(10 * budget.spent)
        return value

    guess, allowances = getattr(v, unknown), [LEAST_ALLOWANCE]
    try:
        return RootSearch(difference_at, **steps).root(guess, v.other_estimate)
    finally:
        PASS_BUDGET.set(None)
        setattr(v, unknown, guess)


def crosses(a: Decimal, b: Decimal) -> bool:
    """Whether zero lies between two values, or is one of them."""
    return min(a, b) <= 0 <= max(a, b)


def halfway(a: Decimal, b: Decimal) -> Decimal:
    """Halves an interval; or the range of its exponents, if that is wide."""
    low, high = (a, b) if abs(a) < abs(b) else (b, a)
    if low and (low < 0) != (high < 0):
        return Saturating(0)
    least = low.adjusted() if low else max(min(high.adjusted(), 0) * 2 - 3, -499)
    if low and high.adjusted() - least > 3 or not low and high.adjusted() < -3:
        exponent = (least + high.adjusted()) // 2
        return Saturating(TWELVE.scaleb(1 if high > 0 else -1, exponent))
    return a + (b / 2 - a / 2)


class RootSearch:
    """Looks for a change of sign, and narrows it down to twelve digits."""

    def __init__(self, function: Callable[[Decimal], Decimal], **steps: bool) -> None:
        self.function = function
        self.test = RootTest(self.at, **steps)
        self.values: dict[Decimal, Decimal] = {}
        self.tried: list[Decimal] = []
        self.latest: Decimal | None = None

    def root(self, guess: Number, other: Number | None = None) -> Decimal:
        second: Decimal = Saturating(guess)
        first = second + (second or Saturating(1)) / 1000
        if other is not None and other != guess:
            first = Saturating(other)
        roots = (x for x in self.attempts(first, second) if x is not None)
        if (found := next(roots, None)) is None:
            fail()
        if found != self.latest:  # what L stores must belong to the result
            self.function(rounded(found))
        return rounded(found)

    def at(self, x: Decimal) -> Decimal | None:
        """The function's value, or None outside its domain."""
        index = bisect.bisect_left(self.tried, x)
        if self.tried[index : index + 1] != [x]:
            if len(self.tried) == MOST_ESTIMATES:
                fail()
            self.tried.insert(index, x)
            self.latest = x
            try:
                self.values[x] = Saturating(self.function(rounded(x)))
            except MATH_ERRORS as error:
                if needs_rerun(error):
                    raise
                return None
        return self.values.get(x)

    def attempts(self, a: Decimal, b: Decimal) -> Iterator[Decimal | None]:
        """What each way of looking finds, the nearest to the guesses first."""
        yield from (x for x in (b, a) if self.at(x) == 0)
        yield self.descend(a, b) if len(self.values) == 2 else self.between(a, b)
        yield from self.dips()
        yield from self.scan(b, max(abs(a), abs(b), Saturating(1)))
        yield from self.scan(Saturating(0), Saturating(1))
        yield from self.crossings()
        yield from self.dips()
        if len(self.values) < len(self.tried):
            yield from self.islands(a, b)

    def descend(self, a: Decimal, b: Decimal) -> Decimal | None:
        """Follows secants downhill, for as long as that helps."""
        for _ in range(200):
            b, a = sorted((a, b), key=lambda x: abs(self.values[x]))
            at_a, at_b = self.values[a], self.values[b]
            if crosses(at_a, at_b):
                return self.narrow(a, b)
            if at_a == at_b:
                break
            estimate = b + (b - a) * min(at_b / (at_a - at_b), Saturating(100))
            for _ in range(8):
                value = self.at(estimate)
                if value is not None and value / at_b < 1:
                    break
                estimate = b + (estimate - b) / 4
            else:
                break
            a = estimate
        for beside in b - b / FAR, b + b / FAR:  # in case it has stopped in a dip
            self.at(beside)
        return None

    def scan(self, centre: Decimal, scale: Decimal) -> Iterator[Decimal | None]:
        """Looks ever further to both sides."""
        distance, ends = scale / 128, [centre, centre]
        while distance < LARGEST:
            far = distance > scale * FAR
            distance *= FAR**2 if far else 2
            for side, x in enumerate((centre + distance, centre - distance)):
                if self.at(x) != 0 or not far:
                    yield self.between(ends[side], x)
                    ends[side] = x

    def crossings(self) -> Iterator[Decimal | None]:
        """Looks into each change of sign, also where a gap in the domain is in it."""
        for a, b in itertools.pairwise(sorted(self.values)):
            if self.values[a] and self.values[b]:
                yield self.between(a, b)

    def islands(self, a: Decimal, b: Decimal) -> Iterator[Decimal | None]:
        """Combs for a narrow domain, between the guesses and among round numbers."""
        teeth = [a + (b - a) * k / 100 for k in range(100)]
        for scale, k in itertools.product(("1", ".01"), range(1, 100)):
            teeth += Saturating(scale) * k, Saturating(scale) * -k
        yield from (x for x in teeth if self.at(x) == 0)
        yield from self.crossings()
        for left, right in itertools.pairwise(self.tried.copy()):
            if (left in self.values) != (right in self.values):
                yield self.between(left, right)

    def dips(self) -> Iterator[Decimal | None]:
        """Looks wherever the function has come nearer to zero, and then turned away."""
        points = sorted(self.values)
        for dip in zip(points, points[1:], points[2:], strict=False):
            left, middle, right = (self.values[x] for x in dip)
            if middle and left / middle > 1 and right / middle >= 1:
                yield self.bottom(*dip)

    def between(self, a: Decimal, b: Decimal) -> Decimal | None:
        """A root between two points; if one is outside the domain, up to its edge."""
        if self.at(a) is None:
            a, b = b, a
        while (at_a := self.at(a)) is not None:
            if (at_b := self.at(b)) is not None:
                return self.narrow(a, b) if crosses(at_a, at_b) else None
            middle = halfway(a, b)
            if middle in (a, b):
                break
            value = self.at(middle)
            if value is not None and not crosses(at_a, value):
                a = middle
            else:
                b = middle
        return None

    def bottom(self, left: Decimal, low: Decimal, right: Decimal) -> Decimal | None:
        """A root in a dip towards zero, whose lowest known point is in the middle."""
        while True:
            if abs(left - low) > abs(right - low):
                left, right = right, left
            probe = low + (right - low) * 2 / 5
            if probe in (low, right):  # it touches zero, as nearly as twelve digits can
                rise = max(self.values[x] / self.values[low] for x in (left, right))
                ends = sorted((left, right))
                return low if rise >= 2 and self.test.passes(low, *ends) else None
            if (value := self.at(probe)) is None:
                return None
            if crosses(value, self.values[low]):
                return self.narrow(low, probe)
            if value / self.values[low] < 1:
                left, low = low, probe
            elif value == self.values[low] == self.values[left]:
                return None
            else:
                right = probe

    def narrow(self, a: Decimal, b: Decimal) -> Decimal | None:
        """The root inside a change of sign, or None if it is a jump, pole or gap."""
        at_a, at_b = self.values[a], self.values[b]
        weight, widths, is_flat = at_a, [], False
        while at_a and at_b:
            widths.append(abs(b - a))
            estimate = b + (a - b) / (1 - weight / at_b)
            slow = is_flat or len(widths) > 3 and widths[-1] > widths[-4] / 2
            if slow or not min(a, b) < estimate < max(a, b):
                estimate = halfway(a, b)
                if not min(a, b) < estimate < max(a, b):
                    break
            if self.at(estimate) is None:  # FACT and its kin take only whole numbers
                whole = Saturating(int(a / 2 + b / 2))
                estimate = whole if min(a, b) < whole < max(a, b) else estimate
            if (value := self.at(estimate)) is None:
                found = self.between(a, estimate)
                return self.between(b, estimate) if found is None else found
            is_flat = value in (at_a, at_b)  # on a step, a secant tells nothing
            if (value < 0) == (at_b < 0):
                # Anderson and Björck's rule: an end that stays counts for less.
                progress = 1 - value / at_b
                weight = weight * progress if progress > 0 else weight / 2
            else:
                a, at_a, weight = b, at_b, at_b
            b, at_b = estimate, value
        best = b if abs(at_b) <= abs(at_a) else a
        is_root = not self.values[best] or self.test.passes(best, *sorted((a, b)))
        return best if is_root else None
