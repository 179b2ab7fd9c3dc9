"""How ports count, on the HP-41's numbers and on floats: loops, and pending returns."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, ParamSpec, TypeVar

# Of a loop of LBL, DSE and GTO, which takes the machine about a tenth of a second.
SECONDS_A_TURN = 0.1

PENDING: deque[None] = deque(maxlen=6)
CALLS_BEGUN: dict[int, int] = {}

Counter = TypeVar("Counter")
Given = ParamSpec("Given")
Outcome = TypeVar("Outcome")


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


def six_returns(routine: Callable[Given, Outcome]) -> Callable[Given, Outcome]:
    """The HP-41 keeps six returns, and ends the run at a RTN whose own it has lost.

    The port stops there with an error. Without this decorator it goes on.
    """

    @functools.wraps(routine)
    def call(*values: Given.args, **named: Given.kwargs) -> Outcome:
        PENDING.append(None)
        outcome = routine(*values, **named)
        if not PENDING:
            raise RecursionError(
                f"the HP-41 keeps six returns, and has lost {routine.__name__}'s: "
                "delete @six_returns for the port to go on"
            )
        PENDING.pop()
        return outcome

    return call


def begin_call(step: int) -> tuple[int, int]:
    """Of an XEQ that may lead back to itself, though it is hardly meant to."""
    CALLS_BEGUN[step] = CALLS_BEGUN.get(step, 0) + 1
    return step, CALLS_BEGUN[step]


def end_call(call: tuple[int, int]) -> None:
    """The HP-41 keeps six returns, so it may have lost this one if the XEQ did."""
    step, count = call
    if CALLS_BEGUN[step] != count:
        raise RecursionError(
            f"the XEQ at step {step} has led back to itself, and the HP-41 may have "
            "lost its return: delete end_call for the port to go on"
        )
