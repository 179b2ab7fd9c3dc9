"""Play at a terminal: a live screen, live keys and a real clock."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager

from transpile.runtime.basic.board import ENTER, Board
from transpile.runtime.basic.console import LineEditor
from transpile.runtime.basic.keyboard import (
    ASK_FOR_RELEASES,
    DELETE,
    END_OF_INPUT,
    HAS_RELEASES,
    INTERRUPTED,
    SEND_NO_RELEASES,
    SEND_RELEASES,
    UNFINISHED_SEQUENCE,
    KeyEvent,
    events_in,
    live_keys,
)
from transpile.runtime.basic.player import PAPER_EDGE, Player
from transpile.runtime.basic.presses import HOLD_SECONDS, Press, Presses
from transpile.runtime.basic.reports import Report

POLL_SECONDS = 0.02
# The alternate screen, with no cursor and no wrapping of long lines; and back.
OWN_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l"
CLEAR_SCREEN = "\x1b[2J"
USUAL_SCREEN = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"


class Terminal(Player):
    """A thread of its own draws the screen and gathers the keys."""

    is_live = True

    def __init__(
        self, board: Board, seed: int | None, paced: bool, large: bool
    ) -> None:
        super().__init__(board, seed)
        self.frame_seconds = 1 / board.frames_a_second
        self.paced, self.large = paced, large
        self.colour = not os.environ.get("NO_COLOR")
        self.presses = Presses()
        self.held_raw = ""
        """The held key, before caps lock and the machine's codes."""
        self.paper: list[str] = []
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
                print(OWN_SCREEN, ASK_FOR_RELEASES, sep="", end="", flush=True)
                thread.start()
                leaving.callback(thread.join)
                leaving.callback(setattr, self, "attending", False)
                yield

    def _leave_last_screen(self) -> None:
        print(SEND_NO_RELEASES * self.presses.sees_releases + USUAL_SCREEN, end="")
        self.presses.sees_releases, self.presses.down = False, {}
        lines = self.board.terminal_lines(self.colour, self.large, flashing=False)
        print(*lines, *self.paper, self.last_words, sep="\n", flush=True)
        self.paper.clear()

    def _attend(self, receive: Callable[[float], str]) -> None:
        received, drawn, size = "", None, None
        try:
            while self.attending:
                more = receive(POLL_SECONDS)
                unfinished = re.search(UNFINISHED_SEQUENCE, received := received + more)
                end = unfinished.start() if unfinished and more else len(received)
                for event in events_in(received[:end], self.board.has_keys_for):
                    self._on_event(event)
                received, flashing = received[end:], time.monotonic() % 0.64 > 0.32
                resized = size != (size := os.get_terminal_size())
                shown = self.board.appearance(), flashing, len(self.paper)
                if shown != drawn or resized:
                    self._draw(flashing, size, CLEAR_SCREEN * resized)
                    drawn = shown
        except (EOFError, OSError):
            self.input_ended = True

    def _on_event(self, event: KeyEvent) -> None:
        if event.key == END_OF_INPUT:
            raise EOFError
        if event.action == INTERRUPTED:
            import _thread

            _thread.interrupt_main()
        elif event.action != HAS_RELEASES:
            self.presses.add(event, time.monotonic())
        elif not self.presses.sees_releases:
            self.presses.sees_releases = True
            print(SEND_RELEASES, end="", flush=True)

    def _draw(self, flashing: bool, size: os.terminal_size, opening: str) -> None:
        lines = self.board.terminal_lines(self.colour, self.large, flashing)
        width, height = len(re.sub(r"\x1b\[[\d;]*m", "", lines[0])), len(lines)
        # A terminal that does not know its size gives 0.
        columns, rows = size.columns or width, size.lines or height
        if columns < width or rows < height:
            lines[0] = f"\x1b[7mToo small: needs {width}x{height}\x1b[0m\x1b[K"
        elif self.paper and columns > width + len(PAPER_EDGE):
            for row, printed in enumerate(self.paper[-height:]):
                lines[row] += f" {printed}"[: columns - width - 1] + "\x1b[K"
        sys.stdout.write(f"{opening}\x1b[H" + "\r\n".join(lines[:rows]))
        sys.stdout.flush()

    def show_paper(self, text: str) -> None:
        self.paper += [PAPER_EDGE + line for line in text.split("\n")]

    def _key_waits(self, typing: bool = False) -> Press | None:
        ended = self.input_ended
        press = self.presses.next_press(time.monotonic(), typing)
        if ended and not press:
            raise EOFError
        return press

    def answer(self, wait: str) -> str:
        """The next key. Lines are put together by `read_line`."""
        while not self._key_waits(typing=wait != "key"):
            time.sleep(POLL_SECONDS / 2)
        return self.board.as_typed(self.presses.waiting.popleft().key)

    def read_line(self, editor: LineEditor) -> str:
        line = editor.refused
        self.release_key()
        editor.show(line)
        while (key := self.answer(editor.kind)) != ENTER:
            line = line[:-1] if key == DELETE else line + key if key >= " " else line
            editor.show(line)
        return line

    def read_keys(self, site: Hashable) -> str:
        return self.read_key(site) + self.presses.take_down()

    def change_key(self) -> None:
        """A held key has been seen by every INKEY$ of a loop before this lets it go."""
        press, presses = self._key_waits(), self.presses
        if press and (not self.held or press.is_repeat):
            self._hold_next_key()
        elif presses.is_down(self.held_raw) and self.held and not press:
            return
        elif self.held and (self._held_for(presses.hold_seconds()) or not self.paced):
            self.release_key()
        elif not self.held and (down := list(presses.down.values())):
            self._hold(down[-1])

    def _held_for(self, seconds: float) -> bool:
        return time.monotonic() - self.held_since >= seconds

    def _hold_next_key(self) -> None:
        self._hold(self.presses.waiting.popleft().key)

    def _hold(self, key: str) -> None:
        self.hold_key(self.board.as_typed(key))
        self.held_raw, self.held_since = key, time.monotonic()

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
        if self._held_for(2 * HOLD_SECONDS) and not self.presses.is_down(self.held_raw):
            self.held = ""

    def continues(self, report: str) -> bool:
        self.presses.waiting.clear()
        return self.answer("key") in ("C", ENTER)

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
