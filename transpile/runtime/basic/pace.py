"""Slowing a program to the machine's pace from outside, by Python's tracing."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from transpile.runtime.basic.timing import WORK_SECONDS
from transpile.runtime.positions import Locator, Position

STATEMENT_SECONDS = 0.0045
# The ROM searches for each line and variable, so a longer program is slower.
SEARCH_SECONDS_A_BYTE, MOST_BYTES_SEARCHED = 0.000_002, 4000


class Pacer:
    """Charges for each statement. The program's functions have the machine as `zx`."""

    def __init__(self, locator: Locator, sleeps: bool) -> None:
        self.locator, self.sleeps = locator, sleeps
        self.pass_time: Callable[[float], None] = lambda seconds: None
        self.due = time.monotonic()
        self.position: Position | None = None
        self.visited: set[int] = set()
        self.slowness = 1.0

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if seconds := WORK_SECONDS.get(frame.f_code):
            self._spend(seconds)
        return self._on_line if self.locator.is_program(frame) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            position = self.locator.current() or self.position
            # One statement can fill several lines, and a loop can have only one.
            if position != self.position or frame.f_lasti in self.visited:
                self.position = position
                self.visited.clear()
                zx = frame.f_locals["zx"]
                self.slowness, self.pass_time = zx.slowness(), zx.pass_time
                size = min(zx.program_size, MOST_BYTES_SEARCHED)
                self._spend(STATEMENT_SECONDS + size * SEARCH_SECONDS_A_BYTE)
            self.visited.add(frame.f_lasti)
        return self._on_line

    def _spend(self, seconds: float) -> None:
        self.pass_time(seconds)
        if not self.sleeps:
            return
        now = time.monotonic()
        # Time spent waiting for the person is not made up for.
        self.due = max(self.due, now - 0.02) + seconds * self.slowness
        if self.due - now > 0.005:
            time.sleep(self.due - now)


@contextmanager
def machine_pace(locator: Locator, sleeps: bool = True) -> Iterator[None]:
    """Unless it `sleeps`, it only tells the machine how time passes."""
    previous = sys.gettrace()
    sys.settrace(Pacer(locator, sleeps).on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
