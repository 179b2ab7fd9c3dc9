"""Play at a terminal: a live screen, live keys and a real clock."""

from __future__ import annotations

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from transpile.runtime.basic.board import ENTER, Board
from transpile.runtime.basic.console import LineEditor
from transpile.runtime.basic.keyboard import (
    DELETE,
    END_OF_INPUT,
    keys_in,
    live_keys,
)
from transpile.runtime.basic.player import Player
from transpile.runtime.basic.reports import Report

POLL_SECONDS = 0.02
# A terminal never says that a key has been let go, so a press counts for this long.
HOLD_SECONDS = 0.1
# The alternate screen, with no cursor and no wrapping of long lines; and back.
OWN_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[2J"
USUAL_SCREEN = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"


class Press(NamedTuple):
    key: str
    time: float
    is_repeat: bool


class Terminal(Player):
    """A thread of its own draws the screen and gathers the keys."""

    def __init__(
        self, board: Board, seed: int | None, paced: bool, large: bool
    ) -> None:
        super().__init__(board, seed)
        self.frame_seconds = 1 / board.frames_a_second
        self.paced, self.large = paced, large
        self.colour = not os.environ.get("NO_COLOR")
        self.presses: deque[Press] = deque()
        self.counted_to = self.held_since = time.monotonic()
        self.attending = self.input_ended = False
        self.last_words = ""

    @contextmanager
    def session(self) -> Iterator[None]:
        import threading

        with live_keys() as receive:
            thread = threading.Thread(target=self._attend, args=(receive,), daemon=True)
            self.attending = True
            with ExitStack() as leaving:
                leaving.callback(self._leave_last_screen)
                print(OWN_SCREEN, end="", flush=True)
                thread.start()
                leaving.callback(thread.join)
                leaving.callback(setattr, self, "attending", False)
                yield

    def _leave_last_screen(self) -> None:
        print(USUAL_SCREEN, end="", flush=True)
        lines = self.board.terminal_lines(self.colour, self.large, flashing=False)
        print(*lines, self.last_words, sep="\n")

    def _attend(self, receive: Callable[[float], str]) -> None:
        last, drawn = Press("", 0, False), None
        try:
            while self.attending:
                for key in keys_in(receive(POLL_SECONDS), self.board.has_keys_for):
                    if key == END_OF_INPUT:
                        raise EOFError
                    now = time.monotonic()
                    is_repeat = key == last.key and 0.005 < now - last.time < 0.07
                    self.presses.append(last := Press(key, now, is_repeat))
                flashing = time.monotonic() % 0.64 > 0.32
                shown = self.board.appearance(), flashing
                if shown != drawn:
                    self._draw(flashing)
                    drawn = shown
        except (EOFError, OSError):
            self.input_ended = True

    def _draw(self, flashing: bool) -> None:
        lines = self.board.terminal_lines(self.colour, self.large, flashing)
        rows = os.get_terminal_size().lines or len(lines)
        sys.stdout.write("\x1b[H" + "\r\n".join(lines[:rows]))
        sys.stdout.flush()

    def _key_waits(self) -> bool:
        # Repeats of a key that has since been let go must not run on.
        stale = time.monotonic() - 2 * HOLD_SECONDS
        while self.presses and self.presses[0].is_repeat:
            if self.presses[0].time > stale:
                break
            self.presses.popleft()
        if self.input_ended and not self.presses:
            raise EOFError
        return bool(self.presses)

    def answer(self, wait: str) -> str:
        """The next key. Lines are put together by `read_line`."""
        while not self.presses and not self._key_waits():
            time.sleep(POLL_SECONDS / 2)
        return self.board.as_typed(self.presses.popleft().key)

    def read_line(self, editor: LineEditor) -> str:
        line = editor.refused
        self.release_key()
        editor.show(line)
        while (key := self.answer("key")) != ENTER:
            line = line[:-1] if key == DELETE else line + key if key >= " " else line
            editor.show(line)
        return line

    def change_key(self) -> None:
        """A held key has been seen by every INKEY$ of a loop before this lets it go."""
        waiting = self._key_waits()
        if waiting and (not self.held or self.presses[0].is_repeat):
            self._hold_next_key()
        elif self.held and (self._held_for(HOLD_SECONDS) or not self.paced):
            self.release_key()

    def _held_for(self, seconds: float) -> bool:
        return time.monotonic() - self.held_since > seconds

    def _hold_next_key(self) -> None:
        self.hold_key(self.answer("key"))
        self.held_since = time.monotonic()

    def wait_frames(self, count: int) -> None:
        self.sound(count * self.frame_seconds, 0)
        end = time.monotonic() + count * self.frame_seconds
        while not self._key_waits():
            if count and time.monotonic() >= end:
                return
            time.sleep(POLL_SECONDS / 4)
        self._hold_next_key()

    def play_note(self, seconds: float, hertz: float) -> None:
        self.sound(seconds, hertz)
        if self.paced:
            time.sleep(seconds)
            self.counted_to += seconds  # the machine's clock stands still in a BEEP

    def before_clearing(self) -> None:
        if self._held_for(2 * HOLD_SECONDS):
            self.held = ""

    def before_scrolling(self) -> None:
        if self.answer("key") in " nN":
            raise Report("D")

    def before_reading_clock(self) -> None:
        frames = int((time.monotonic() - self.counted_to) / self.frame_seconds)
        self.counted_to += frames * self.frame_seconds
        self.board.tick(frames)

    def before_reading_key(self) -> None:
        if self._key_waits():
            self._hold_next_key()

    def clock_was_read(self) -> None:
        """The real clock does not care."""

    def show_report(self, text: str) -> None:
        self.last_words = text
