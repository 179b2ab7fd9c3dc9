"""Ending runs that go on too long. Where steps are counted, every computer agrees."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FrameType
from typing import Any

from transpile.fuzz.case import Case
from transpile.fuzz.tangles import Event
from transpile.listing import Listing
from transpile.machines.registry import MACHINES
from transpile.runtime.frames import Frame
from transpile.source import Place

MOST_STEPS = 100_000


class Endless(BaseException):
    """No Exception, so that nothing in a program or its runtime can catch it."""


class Recorder:
    """Runs the interpreter, and keeps what it does."""

    def __init__(self, most_steps: int) -> None:
        self.most_steps = most_steps
        self.events: list[Event] = []

    def run(
        self, listing: Listing, inputs: Iterable[str], setup: Mapping[str, Any]
    ) -> list[Frame]:
        interpret = MACHINES[listing.language].interpreter().interpret
        return list(interpret(listing, self._noted(inputs), trace=self._trace, **setup))

    def _trace(self, place: Place, name: str) -> None:
        if len(self.events) >= self.most_steps:
            raise Endless
        self.events.append((place, name))

    def _noted(self, inputs: Iterable[str]) -> Iterator[str]:
        for line in inputs:
            self.events.append(None)
            yield line


def traced(case: Case, most_steps: int) -> tuple[list[Frame], list[Event]]:
    """The interpreter's frames, and how it came by them."""
    recorder = Recorder(most_steps)
    return recorder.run(case.listing, case.inputs, case.setup), recorder.events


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


def can_time() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and hasattr(signal, "setitimer")


@contextlib.contextmanager
def timed(seconds: float) -> Iterator[None]:
    """Raises Endless after so much processor time, even in a regular expression."""
    if not can_time():
        yield
        return

    def give_up(*_: object) -> None:
        raise Endless

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
