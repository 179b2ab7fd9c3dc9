"""The person and the clock, turn by turn: time passes only when the program waits."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Protocol

from transpile.runtime.basic.board import ENTER, Board, Frame
from transpile.runtime.basic.variables import Variables


class LineEditor(Protocol):
    """The line that a person types at an INPUT."""

    kind: str
    """What it waits for: a "number" or a "string", as frames say."""
    refused: str
    """An earlier answer that was not an expression."""

    def show(self, typed: str) -> None:
        """Echoes an unfinished line."""

    def refuse(self, typed: str, codes: str) -> None:
        """Marks an answer that is not an expression."""


class Console(ABC):
    """One switched-on machine's memory and variables, and whoever sits at it."""

    can_break = False
    """Ctrl-C is the BREAK key, and ends in a report."""
    is_live = False
    """Keys come as they are pressed, so a look at them never waits."""

    def __init__(self, board: Board, seed: int = 0, frames: int | None = None) -> None:
        self.board = board
        self.variables = Variables()
        self.held = ""
        self.polled: set[Hashable] = set()
        """The INKEY$s that have seen the keyboard as it is."""
        self.sounds: list[tuple[float, float]] | None = None
        """If a list, it gains the seconds and hertz of each BEEP and PAUSE."""
        board.set_up(seed, frames)

    @abstractmethod
    def answer(self, wait: str) -> str:
        """Waits for a "number", "string" or "key". EOFError ends the run."""

    @abstractmethod
    def show_report(self, text: str) -> None: ...

    def read_line(self, editor: LineEditor) -> str:
        line = self._take(editor.kind)
        self.let_key_go()
        return line

    def read_key(self, site: Hashable) -> str:
        """The held key. It changes when one INKEY$ looks at it for the second time."""
        if site in self.polled:
            self.change_key()
        self.polled.add(site)
        return self.held

    def read_keys(self, site: Hashable) -> str:
        """All that are down, for a program that reads ports."""
        return self.read_key(site)

    def change_key(self) -> None:
        if self.held:
            self.release_key()
        else:
            self.hold_key(self._take("key")[:1] or ENTER)

    def hold_key(self, key: str) -> None:
        self.held = key
        self.board.key_was_pressed(key)
        self.polled.clear()

    def release_key(self) -> None:
        self.held = ""
        self.polled.clear()

    def let_key_go(self) -> None:
        if self.held or self.board.idle_release_counts:
            self.release_key()

    def continues(self, report: str) -> bool:
        """Whether the person answers this report with CONT, within the same run."""
        return False

    def wait_frames(self, count: int) -> None:
        """PAUSE"""
        if count:
            self.sound(count / self.board.frames_a_second, 0)
            self.board.tick(count)
        else:
            self.release_key()
            self.change_key()

    def play_note(self, seconds: float, hertz: float) -> None:
        self.sound(seconds, hertz)

    def sound(self, seconds: float, hertz: float) -> None:
        if self.sounds is not None:
            self.sounds.append((seconds, hertz))

    def show_paper(self, text: str) -> None:
        """The printer has printed these lines."""
        return

    def before_clearing(self) -> None:
        self.let_key_go()

    def before_row_is_lost(self) -> None:
        """The top row is about to scroll off, with no question asked."""
        return

    def before_scrolling(self) -> None:
        """The screen says "scroll?"."""
        return

    def before_reading_clock(self) -> None:
        """The program is about to PEEK or POKE, perhaps at the clock."""
        return

    def before_reading_key(self) -> None:
        """The program is about to PEEK or POKE where the last key is kept."""
        return

    def clock_was_read(self) -> None:
        self.board.tick(1)

    def new_seed(self) -> int:
        """RANDOMIZE 0"""
        self.before_reading_clock()
        return self.board.clock()

    def typable(self, text: str) -> str:
        if not self.board.has_keys_for(text):
            raise ValueError(f"the {self.board.name} has no keys for {text!r}")
        return text

    def _take(self, wait: str) -> str:
        text = self.answer(wait)
        self.board.tick(self.board.frames_a_second)
        return self.board.as_typed(text)


class Script(Console):
    """Answers from a list, and records a frame at each wait and at the report."""

    def __init__(
        self,
        board: Board,
        inputs: Iterable[str],
        seed: int = 0,
        frames: int | None = None,
    ) -> None:
        super().__init__(board, seed, frames)
        self.inputs = iter(inputs)
        self.recorded: list[Frame] = []

    def answer(self, wait: str) -> str:
        self._record(wait=wait, prompt=self.board.lower_text())
        text = next(self.inputs, None)
        if text is None:
            raise EOFError
        return self.typable(text)

    def show_report(self, text: str) -> None:
        self._record(report=text)

    def continues(self, report: str) -> bool:
        if next(self.inputs, "").upper() != "CONT":
            return False
        self.show_report(report)
        self.board.tick(self.board.frames_a_second)
        return True

    def _record(self, **keys: str) -> None:
        self.recorded.append(keys | self.board.observe(self.variables))
