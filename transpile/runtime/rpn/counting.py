"""Loops that end in ISG or DSE, for ports on the HP-41's numbers and on floats."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, TypeVar

# Of a loop of LBL, DSE and GTO, which takes the machine about a tenth of a second.
SECONDS_A_TURN = 0.1

Counter = TypeVar("Counter")


@functools.lru_cache(maxsize=4096)
def counter_fields(counter: float) -> tuple[int, int, int]:
    """The count, the limit and the step of ccc.lllss, read from its ten digits."""
    count, decimals = divmod(int(Decimal(f"{abs(counter):.9e}").scaleb(5)), 100_000)
    limit, step = divmod(decimals, 100)
    return count if counter > 0 else -count, limit, step or 1


def isg_range(counter: Any) -> range:
    """The counts of a loop that ends in ISG. The first is never tested."""
    count, limit, step = counter_fields(counter.real)
    return range(count, max(count, limit) + 1, step)


def dse_range(counter: Any) -> range:
    """The counts of a loop that ends in DSE. The first is never tested."""
    count, limit, step = counter_fields(counter.real)
    return range(count, min(count - 1, limit), -step)


def counting(
    step: Callable[[Counter], tuple[Counter, bool]], counter: Counter
) -> Iterator[Counter]:
    """The counter's values with their decimals, in a loop that ends in this step."""
    more = True
    while more:
        yield counter
        counter, more = step(counter)


def duration(turns: range) -> float:
    """In seconds, of a loop that does nothing but count."""
    return SECONDS_A_TURN * len(turns)
