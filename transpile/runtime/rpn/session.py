"""A person at the keyboard: a script that collects frames, or a console."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from transpile.runtime.console import (
    Console,
    LineHook,
    Reports,
    Terminal,
    UnknownKey,
    next_action,
)
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.calculator import Calculator
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.panel import IN_PAUSE, Panel

KeyReader = Callable[[str], Sequence[Instruction]]
"""Gives all the keys of a line, or raises UnknownKey."""


class Session(Panel):
    def __init__(self, m: Calculator[Any], read_keys: KeyReader) -> None:
        self.m, self.read_keys = m, read_keys
        self.keys: deque[Instruction] = deque()
        """The rest of the line. An error drops it: it counted on another result."""
        m.panel = self

    def next_line(self) -> Sequence[Instruction]:
        """Reports on the last line, and waits for another. EOFError ends the play."""
        raise NotImplementedError

    def fail(self, error: MachineError) -> None:
        raise NotImplementedError

    def keyed_in_pause(self) -> Sequence[Instruction]:
        if self.keys and self.keys[0].name == IN_PAUSE:
            return self.read_keys(str(self.keys.popleft().operand))
        return ()

    def press(self, key: Instruction) -> bool:
        return self.m.press(key)

    def serve(self) -> NoReturn:
        while True:
            self.wait()
            self.run_program()

    def run_program(self) -> None:
        try:
            self.m.run_program()
        except MachineError as error:
            self.keys.clear()
            self.fail(error)

    def wait(self) -> None:
        while True:
            if self.m.is_off:  # It takes no key but ON, with which each line begins.
                self.keys.clear()
            while not self.keys:
                line = self.next_line()
                self.keys.extend([*self.m.wake(), *line])
            try:
                if self.press(self.keys.popleft()):
                    return
            except MachineError as error:
                self.keys.clear()
                self.fail(error)


class Script(Session):
    """Makes a frame of each line, from what was shown and the error, if any."""

    def __init__(
        self,
        m: Calculator[Any],
        read_keys: KeyReader,
        inputs: Iterable[str],
        frame: Callable[[list[str], MachineError | None], Frame],
        go_on: bool,
    ) -> None:
        super().__init__(m, read_keys)
        self.lines, self.frame, self.go_on = iter(inputs), frame, go_on
        self.frames: list[Frame] = []
        self.views: list[str] = []
        self.answered = True

    def next_line(self) -> Sequence[Instruction]:
        if not self.answered:
            self.frames.append(self.frame(self.views, None))
        self.answered, self.views = False, []
        line = next(self.lines, None)
        if line is None:
            raise EOFError
        return self.read_keys(line)

    def fail(self, error: MachineError) -> None:
        self.frames.append(self.frame(self.views, error))
        self.answered = True
        if not self.go_on:
            raise EOFError

    def view(self, text: str, display: str) -> None:
        self.views.append(text)

    def pause(self, text: str | None, display: str) -> None:
        if text is not None:
            self.views.append(text)


class Player(Session):
    def __init__(
        self,
        m: Calculator[Any],
        read_keys: KeyReader,
        console: Console,
        reports: Reports,
        ask_key: Callable[[Console], str],
    ) -> None:
        super().__init__(m, read_keys)
        self.console, self.reports, self.ask_key = console, reports, ask_key
        self.save: Callable[[], None] = lambda: None
        self.on_line: LineHook | None = None
        self.answered = True
        self.last_view: str | None = None

    def next_line(self) -> Sequence[Instruction]:
        self.save()
        if not self.answered and self.m.display_text() != self.last_view:
            self.console.show(self.m.display_text())
        self.answered, self.last_view = False, None
        while True:
            try:
                line = next_action(self.console, self.reports, self.on_line)
                return self.read_keys(line)
            except UnknownKey as problem:
                self.console.tell(str(problem))

    def run_program(self) -> None:
        try:
            super().run_program()
        except KeyboardInterrupt as interrupt:
            if not self.m.running:
                raise
            self.m.halt()
            self.keys.clear()
            stopped = f"the program stopped at {self.m.place_of(self.m.pointer)}"
            self.console.tell(f"Break: {str(interrupt) or stopped}")

    def fail(self, error: MachineError) -> None:
        self.answered = True
        self.console.show(self.m.display_text())
        if error.place:
            self.console.tell(f"{error.message}: the program stopped at {error.place}")

    def view(self, text: str, display: str) -> None:
        self.last_view = display
        self.console.show(display)

    def pause(self, text: str | None, display: str) -> None:
        if text is not None:
            self.console.pause(display)
        elif isinstance(self.console, Terminal):
            time.sleep(1)

    def keyed_in_pause(self) -> Sequence[Instruction]:
        keys = super().keyed_in_pause()
        if keys or not (
            isinstance(self.console, Terminal) and self.console.has_input()
        ):
            return keys
        try:
            return self.read_keys(self.console.read())
        except UnknownKey as problem:
            self.console.tell(str(problem))
            return ()

    def beep(self) -> None:
        if isinstance(self.console, Terminal):
            print(end="\a", flush=True)

    def key(self, seconds: float) -> str:
        self.last_view = None
        return self.ask_key(self.console)
