"""Ending runs that go on too long. Steps are counted, so every computer agrees."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from transpile.fuzz.case import Case
from transpile.fuzz.tangles import Event
from transpile.machines.registry import MACHINES
from transpile.runtime.frames import Frame
from transpile.source import Place


class Endless(BaseException):
    """No Exception, so that nothing in a program or its runtime can catch it."""


def traced(case: Case, most_steps: int) -> tuple[list[Frame], list[Event]]:
    """The interpreter's frames, and how it came by them."""
    events: list[Event] = []

    def trace(place: Place, name: str) -> None:
        if len(events) >= most_steps:
            raise Endless
        events.append((place, name))

    def inputs() -> Iterator[str]:
        for line in case.inputs:
            events.append(None)
            yield line

    interpreter = MACHINES[case.listing.language].interpreter()
    frames = interpreter.interpret(case.listing, inputs(), trace=trace, **case.setup)
    return list(frames), events


@contextlib.contextmanager
def metered(counts: Callable[[CodeType], bool], most_lines: int) -> Iterator[None]:
    """Raises Endless once so many lines have run in the functions that count."""
    left = most_lines

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise Endless
        return on_line

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        return on_line if counts(frame.f_code) else None

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)
