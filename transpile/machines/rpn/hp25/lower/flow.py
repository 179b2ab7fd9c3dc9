"""Which steps follow which, and where the keyboard can start the program."""

from __future__ import annotations

from collections.abc import Iterable

from transpile.machines.rpn.hp25.listing import EMPTY_STEP, HP25Listing
from transpile.runtime.rpn.hp25.keys import LAST_STEP
from transpile.runtime.rpn.hp25.machine import TESTS


def last_step(listing: HP25Listing) -> int:
    """After this step, memory holds only GTO 00."""
    used = (n for n, key in enumerate(listing.steps, 1) if key != EMPTY_STEP)
    return max(used, default=0)


def successors(listing: HP25Listing, step: int) -> tuple[int, ...]:
    """Where a run goes on. An R/S goes on too, once the person presses the key."""
    key = listing.step(step)
    if key.name == "GTO":
        return (key.operand,) if key.operand else ()
    return (step + 1, step + 2) if key.name in TESTS else (step + 1,)


def jump_targets(listing: HP25Listing) -> set[int]:
    """The steps that a GTO or a skip leads to."""
    steps = range(1, len(listing.steps) + 1)
    return {to for step in steps for to in successors(listing, step) if to != step + 1}


def entry_steps(listing: HP25Listing, chosen: Iterable[int]) -> list[int]:
    """Step 01, each step after an R/S, each that nothing reaches, and those chosen."""
    for step in (chosen := list(chosen)):
        if not 0 <= step <= LAST_STEP:
            cause = f"cannot enter at step {step}: steps run from 00 to {LAST_STEP}"
            raise listing.source.error(cause)
    steps = range(1, last_step(listing) + 1)
    entries = {*chosen, *(n + 1 for n in steps if listing.step(n).name == "R/S")}
    reached: set[int] = set()
    for step in steps:
        if step not in reached:
            entries.add(step)
            _reach(listing, step, reached)
    return sorted({1} | entries.intersection(steps))


def _reach(listing: HP25Listing, step: int, reached: set[int]) -> None:
    reached.add(step)
    for following in successors(listing, step):
        if following not in reached:
            _reach(listing, following, reached)
