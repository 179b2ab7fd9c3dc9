"""The person's side: a script that collects frames, or a console."""

from __future__ import annotations

import contextlib
import datetime
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from transpile.runtime.console import (
    Console,
    Terminal,
    UnknownKey,
    help_text,
    next_action,
    play_session,
    tabulate,
)
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.hp41.calculator import LEVELS, Calculator
from transpile.runtime.rpn.hp41.display import to_text, value_display
from transpile.runtime.rpn.hp41.extended import KEY_NAMES, key_code
from transpile.runtime.rpn.hp41.instructions import Instruction
from transpile.runtime.rpn.hp41.keys import read_actions
from transpile.runtime.rpn.hp41.layout import Layout
from transpile.runtime.rpn.hp41.number import (
    RUNNING_FLAGS,
    ZERO,
    AlphaData,
    Number,
    to_decimal,
)
from transpile.runtime.rpn.hp41.panel import Panel

FRAME_FLAGS = (*range(30), *range(36, 44), 48)
KEYS = """Type actions with blanks between them, then press Enter:
  12.5  -3E4        a number           "BOB"            text for ALPHA
  R/S               run or go on       XEQ "NAME"       run a program
  XEQ A             a top-row key      GTO "NAME"  RTN  move the pointer
  ENTER  SIN  STO 01  FIX 2  SF 01     any instruction, as listings spell it
stack, registers and flags show them."""


class Session(Panel, Protocol):
    def next_line(self, m: Calculator) -> list[Instruction]:
        """Reports on the last line, and waits for another."""

    def fail(self, message: str, note: str) -> None: ...


class Script:
    def __init__(self, inputs: Iterable[str]) -> None:
        self.lines = iter(inputs)
        self.frames: list[Frame] = []
        self.views: list[str] = []
        self.started = False

    def next_line(self, m: Calculator) -> list[Instruction]:
        if self.started:
            self.frames.append(frame_of(m, self.views))
        self.started, self.views = True, []
        line = next(self.lines, None)
        if line is None:
            raise EOFError
        return read_actions(line)

    def fail(self, message: str, note: str) -> None:
        self.frames.append({"error": message, "views": self.views})
        raise EOFError

    def view(self, text: str, display: str) -> None:
        self.views.append(text)

    def pause(self, text: str | None, display: str) -> None:
        if text is not None:
            self.views.append(text)

    def beep(self) -> None:
        """Frames have no sound."""

    def key(self) -> str:
        return ""


def frame_of(m: Calculator, views: list[str]) -> Frame:
    return {
        "display": m.display(),
        **{level: _frame_value(m.rcl(name)) for name, level in LEVELS.items()},
        "alpha": m.alpha,
        "registers": {name: _frame_value(value) for name, value in _in_use(m).items()},
        "flags": [number for number in FRAME_FLAGS if m.flags[number]],
        "views": views,
        "error": None,
    }


def _in_use(m: Calculator) -> dict[str, Number]:
    return {f"{n:02}": value for n, value in enumerate(m.registers) if value != ZERO}


def _frame_value(value: Number) -> str | dict[str, str]:
    if not isinstance(value, AlphaData):
        return canonical(to_decimal(value.real))
    if value.is_text:
        return {"alpha": to_text(value.text)}
    return {"raw": value.data.hex()}


class Player:
    def __init__(self, console: Console, notes: str, starts: Mapping[str, str]) -> None:
        self.console, self.starts = console, starts
        listed = f"This listing has: {'  '.join(starts.values())}\n\n" if starts else ""
        self.notes = listed + notes
        self.answered = True
        self.last_view: str | None = None

    def next_line(self, m: Calculator) -> list[Instruction]:
        if not self.answered and m.display() != self.last_view:
            self.console.show(m.display())
        self.answered, self.last_view = False, None
        while True:
            try:
                line = next_action(self.console, self._reports(m))
                return read_actions(line, self.starts)
            except UnknownKey as problem:
                self.console.tell(str(problem))

    def _reports(self, m: Calculator) -> dict[str, Callable[[], str]]:
        def table(values: dict[str, Number], **more: str) -> str:
            shown = {name: value_display(v, m.flags) for name, v in values.items()}
            return tabulate(shown | more)

        stack = {name: m.rcl(name) for name in "TZYXL"}
        return {
            "help": lambda: help_text(KEYS, self.notes),
            "stack": lambda: table(stack, ALPHA=m.alpha),
            "registers": lambda: table(_in_use(m)) or "All registers hold 0.",
            "flags": lambda: " ".join(f"{n:02}" for n in FRAME_FLAGS if m.flags[n]),
        }

    def fail(self, message: str, note: str) -> None:
        self.answered = True
        self.console.show(message)
        if note:
            self.console.tell(note)

    def view(self, text: str, display: str) -> None:
        self.last_view = display
        self.console.show(display)

    def pause(self, text: str | None, display: str) -> None:
        if text is not None:
            self.console.pause(display)
        elif isinstance(self.console, Terminal):
            time.sleep(1)

    def beep(self) -> None:
        if isinstance(self.console, Terminal):
            print(end="\a", flush=True)

    def key(self) -> str:
        self.last_view = None
        self.console.tell("Name a key, or press Enter for none.")
        while (key := self.console.read().strip().upper()) and not key_code(key):
            self.console.tell(f"A key is one character, or {', '.join(KEY_NAMES)}.")
        return key


class Game:
    """A program that can be replayed or played. Subclasses say how it runs."""

    notes: str
    layout: Layout

    def switch_on(self, session: Session, size: int) -> Calculator:
        raise NotImplementedError

    def run(self, m: Any, session: Session) -> None:
        """Takes actions and runs the program, until an EOFError."""
        raise NotImplementedError

    def replay(
        self, inputs: Iterable[str], size: int = 100, clock: str = "1900-01-01T00:00:00"
    ) -> list[Frame]:
        script = Script(inputs)
        with contextlib.suppress(EOFError):
            self._serve(script, size, datetime.datetime.fromisoformat(clock))
        return script.frames

    def play(self, arguments: Sequence[str], console: Console | None = None) -> int:
        def session(console: Console, seed: str | None) -> None:
            moment = None if seed is None else _moment_of(seed)
            self._serve(Player(console, self.notes, self.layout.starts()), 100, moment)

        return play_session(arguments, "HP-41", session, console)

    def _serve(
        self, session: Session, size: int, moment: datetime.datetime | None
    ) -> None:
        m = self.switch_on(session, size)
        m.clock.fixed = moment
        token = RUNNING_FLAGS.set(m.flags)
        try:
            self.run(m, session)
        finally:
            RUNNING_FLAGS.reset(token)


def _moment_of(seed: str) -> datetime.datetime:
    """Programs draw their luck from the clock, so a seed is a time to stop it at."""
    hundredths = zlib.crc32(seed.encode(errors="replace"))
    return datetime.datetime(2000, 1, 1) + datetime.timedelta(seconds=hundredths / 100)
