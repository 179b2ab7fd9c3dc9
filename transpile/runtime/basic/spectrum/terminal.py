"""Play at a terminal: a live screen, live keys and a real clock."""

from __future__ import annotations

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from transpile.runtime.basic.spectrum.editor import Editor
from transpile.runtime.basic.spectrum.items import NEWLINE
from transpile.runtime.basic.spectrum.keyboard import (
    DELETE,
    END_OF_INPUT,
    keys_in,
    live_keys,
)
from transpile.runtime.basic.spectrum.memory import (
    BORDCR,
    LAST_K,
    PIXELS,
    PRINTER_BUFFER,
)
from transpile.runtime.basic.spectrum.picture import picture
from transpile.runtime.basic.spectrum.player import Player
from transpile.runtime.basic.spectrum.reports import Report

FRAME_SECONDS = 0.02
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

    def __init__(self, seed: int | None, paced: bool, large: bool) -> None:
        super().__init__(seed)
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
        lines = picture(self.memory, self.colour, self.large, flashing=False)
        print(*lines, self.last_words, sep="\n")

    def _attend(self, receive: Callable[[float], str]) -> None:
        last, drawn = Press("", 0, False), None
        try:
            while self.attending:
                for key in keys_in(receive(FRAME_SECONDS)):
                    if key == END_OF_INPUT:
                        raise EOFError
                    now = time.monotonic()
                    is_repeat = key == last.key and 0.005 < now - last.time < 0.07
                    self.presses.append(last := Press(key, now, is_repeat))
                memory, flashing = self.memory[:], time.monotonic() % 0.64 > 0.32
                shown = memory[PIXELS:PRINTER_BUFFER], memory[BORDCR], flashing
                if shown != drawn:
                    self._draw(memory, flashing)
                    drawn = shown
        except (EOFError, OSError):
            self.input_ended = True

    def _draw(self, memory: bytearray, flashing: bool) -> None:
        lines = picture(memory, self.colour, self.large, flashing)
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
            time.sleep(FRAME_SECONDS / 2)
        return self.as_typed(self.presses.popleft().key)

    def read_line(self, editor: Editor) -> str:
        line = editor.refused
        self.release_key()
        editor.show(line)
        while (key := self.answer("key")) != NEWLINE:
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
        self.sound(count * FRAME_SECONDS, 0)
        end = time.monotonic() + count * FRAME_SECONDS
        while not self._key_waits():
            if count and time.monotonic() >= end:
                return
            time.sleep(FRAME_SECONDS / 4)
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

    def before_access(self, address: int) -> None:
        frames = int((time.monotonic() - self.counted_to) / FRAME_SECONDS)
        self.counted_to += frames * FRAME_SECONDS
        self.tick(frames)
        if address == LAST_K and self._key_waits():
            self._hold_next_key()

    def clock_was_read(self) -> None:
        """The real clock does not care."""

    def show_report(self, text: str) -> None:
        self.last_words = text
