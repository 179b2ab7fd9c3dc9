"""The values that the counter of a Σ takes, and the limits on their number."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal

from transpile.runtime.solver.arithmetic import WIDE, Number, fail

# Months of the machine's time. The limit lets counters be proved small.
MOST_PASSES = 10**9
SHORT_SUM = 1000


@dataclass
class PassBudget:
    """Keeps a search from trying estimates that would make a Σ run for hours."""

    allowed: float = math.inf
    spent: float = 0


PASS_BUDGET: ContextVar[PassBudget | None] = ContextVar("budget", default=None)


def admit_sum(first: Number, last: Number, step: Number) -> None:
    """Fails if the step is 0, or if the Σ is too long for the search in progress."""
    if not step:
        fail()
    if budget := PASS_BUDGET.get():
        passes = float(WIDE.divide(WIDE.subtract(last, first), step))
        budget.spent += passes if passes > SHORT_SUM else 0
        if budget.spent > budget.allowed:
            fail()


def steps(first: Decimal, last: Number, step: Number) -> Iterator[Decimal]:
    """The values of a Σ counter, each rounded as the machine rounds it."""
    admit_sum(first, last, step)
    counter, upwards = first, step > 0
    while counter <= last if upwards else counter >= last:
        yield counter
        before, counter = counter, counter + step
        if counter == before:  # the machine would never finish
            fail()


def span(first: int, last: Number, step: int = 1) -> Iterable[int]:
    """The values of a Σ counter that starts and moves in whole numbers."""
    stop = math.floor(last) + 1 if step > 0 else math.ceil(last) - 1
    if step and abs(stop - first) <= SHORT_SUM:
        return range(first, stop, step)
    admit_sum(first, last, step)
    counts = range(first, stop, step)
    if not counts[MOST_PASSES:]:
        return counts
    return itertools.chain(counts[:MOST_PASSES], iter(fail, None))
