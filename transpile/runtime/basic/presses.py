"""The keys that wait to be taken, and those that are down."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from transpile.runtime.basic.keyboard import FOCUS_LOST, RELEASED, REPEATED, KeyEvent

# Where a terminal never says that a key has been let go, a press counts for this long.
HOLD_SECONDS = 0.1
# Nobody taps a key this fast; and only what is pasted comes faster still.
TAPPING_SECONDS, PASTING_SECONDS = 0.07, 0.005
SLOWEST_REPEAT_SECONDS = 1.0


class Press(NamedTuple):
    key: str
    time: float
    gap: float = 0.0
    """Since the last press, if that was of this key and may have been held since."""
    is_repeat: bool = False


class Presses:
    """One thread adds, and another takes."""

    def __init__(self) -> None:
        self.waiting: deque[Press] = deque()
        self.last = Press("", 0)
        self.sees_releases = False
        self.down: dict[str, str] = {}
        """What each key that is down gave, if the terminal tells of releases."""

    def add(self, event: KeyEvent, now: float) -> None:
        if event.action in (RELEASED, FOCUS_LOST):
            gone = {event.name} if event.action == RELEASED else set(self.down)
            self.down = {name: self.down[name] for name in self.down.keys() - gone}
        elif self.sees_releases and event.name:
            self.down = self.down | {event.name: event.key}
            self.waiting.append(Press(event.key, now, 0, event.action == REPEATED))
        else:
            gap = now - self.last.time
            is_same = event.key == self.last.key
            gap *= is_same and PASTING_SECONDS < gap < SLOWEST_REPEAT_SECONDS
            is_steady = abs(gap - self.last.gap) < gap / 8
            is_repeat = 0 < gap < TAPPING_SECONDS or is_steady
            self.last = Press(event.key, now, gap, is_repeat)
            self.waiting.append(self.last)

    def next_press(self, now: float, typing: bool = False) -> Press | None:
        """Repeats of a key that has since been let go must not run on.

        The first slow ones look like taps. Only in a line of text are they kept.
        """
        while self.waiting:
            press = self.waiting[0]
            is_stale = now - press.time > 2 * HOLD_SECONDS
            if self.sees_releases and press.is_repeat:
                is_stale |= not self.is_down(press.key)
            if not is_stale or not (press.is_repeat or (press.gap and not typing)):
                return press
            self.waiting.popleft()
        return None

    def is_down(self, key: str) -> bool:
        return key in self.down.values()

    def hold_seconds(self) -> float:
        """Long enough to reach the next repeat."""
        if self.sees_releases:
            return 0
        return max(HOLD_SECONDS, 1.25 * self.last.gap * self.last.is_repeat)

    def take_down(self) -> str:
        """The keys that are down. Once seen so, their presses no longer wait."""
        down = "".join(self.down.values())
        while self.waiting and self.waiting[0].key in down:
            self.waiting.popleft()
        return down
