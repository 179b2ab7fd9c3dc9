"""Differential testing, for a pytest suite: two strategies and one assertion."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from transpile.fuzz.case import Case, draw_program
from transpile.fuzz.judge import REFUSED, Judge, firmware_of
from transpile.fuzz.limits import MOST_STEPS
from transpile.fuzz.playing import Stage
from transpile.fuzz.shrink import investigate
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["Case", "assert_agrees", "programs", "sessions"]


def programs(*languages: str) -> SearchStrategy[Case]:
    """Random programs with inputs, in these languages or else in all."""
    if unknown := set(languages) - MACHINES.keys():
        known = ", ".join(MACHINES)
        raise ValueError(f"unknown language {unknown.pop()!r}: choose from {known}")
    choices = languages or list(MACHINES)
    return _randoms().map(lambda random: draw_program(random.choice(choices), random))


def sessions(listing: Listing, options: Options | None = None) -> SearchStrategy[Case]:
    """The listing, with inputs that fit what it asks for."""
    return _randoms().map(Stage(listing, options or Options()).draw_session)


def _randoms() -> SearchStrategy[Random]:
    # Imported here so that the command goes without it.
    from hypothesis import strategies

    # Hypothesis has only a seed to shrink: `assert_agrees` shrinks the text itself.
    return strategies.integers(0, 2**32).map(Random)


def assert_agrees(
    case: Case,
    *,
    firmware: bool = False,
    roms: Iterable[str | PathLike[str]] = (),
    standalone: bool = False,
    steps: int = MOST_STEPS,
) -> None:
    """Fails, showing a shrunk case, unless the module gives the interpreter's frames.

    A case that does not end within the steps is rejected, as by hypothesis's `assume`.
    """
    from hypothesis import currently_in_test_context, reject

    __tracebackhide__ = True
    images = tuple(Path(rom).read_bytes() for rom in roms)
    if firmware or images:
        firmware_of(case.listing.language, images)
    judge = _judge(images if firmware or images else None, steps, standalone)
    verdict = judge.try_case(case)
    if verdict.difference:
        raise AssertionError(f"the runs differ\n{investigate(case, verdict, judge)}")
    if verdict.passed_over == REFUSED:
        judge.raise_any_refusal(case.listing, case.options)
    if verdict.passed_over and currently_in_test_context():
        reject()
    if verdict.passed_over:
        raise AssertionError(f"the listing did not end within {steps:,} steps")


@functools.lru_cache(maxsize=1)
def _judge(roms: tuple[bytes, ...] | None, steps: int, standalone: bool) -> Judge:
    """Kept, so that the sessions of one listing share its module."""
    return Judge(roms=roms, most_steps=steps, standalone=standalone)
