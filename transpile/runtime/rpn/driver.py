"""A program with its calculator: it can be replayed, played, or called from Python."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Generic

from transpile.runtime.console import (
    Console,
    LineHook,
    Reports,
    help_text,
    play_session,
)
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.calculator import Routine
from transpile.runtime.rpn.calls import C, Caller
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.session import Player, Script
from transpile.runtime.state import continuous_memory

Written = str | tuple[Any, ...]
"""An instruction as a module keeps it: its name, or its fields."""


class Driver(Generic[C]):
    """With no entries it is the reference interpreter: every run is the stepper's."""

    language: str
    title: str
    error_keys: tuple[str, ...]
    """Those of a frame that ends a replay."""
    switches: Mapping[str, str] | None = None
    """What play can turn on in the setup, each with its help."""

    def __init__(
        self, steps: Iterable[Written], entries: Mapping[int, Routine], notes: str
    ) -> None:
        self.steps = [
            Instruction(step) if isinstance(step, str) else Instruction(*step)
            for step in steps
        ]
        self.entries, self.notes = entries, notes
        self.on_step: Callable[[int, str], object] | None = None
        self.on_line: LineHook | None = None
        self.stepper_runs = 0
        """How many runs of the last replay touched the stepper."""

    # What each machine adds

    def switch_on(self, **setup: Any) -> C:
        raise NotImplementedError

    def read_keys(self, line: str) -> Sequence[Instruction]:
        raise NotImplementedError

    def frame(self, m: C, views: list[str], error: MachineError | None) -> Frame:
        raise NotImplementedError

    def key_help(self) -> str:
        raise NotImplementedError

    def reports(self, m: C) -> Reports:
        """The answers to `stack`, `registers` and their kin."""
        raise NotImplementedError

    def sow(self, m: C, seed: str) -> None:
        """Makes the program's luck repeat, or raises UnusableSeed."""
        raise NotImplementedError

    def ask_key(self, console: Console) -> str:
        """For an instruction that reads the keyboard."""
        return ""

    # The interface

    def new_machine(self, **setup: Any) -> Caller[C]:
        return Caller(self.switch_on(**setup))

    def replay(
        self, inputs: Iterable[str], go_on: bool = False, **setup: Any
    ) -> list[Frame]:
        """A frame for each line, and unless `go_on` none after the first error."""
        m = self.switch_on(**setup)
        m.on_step = self.on_step
        script = Script(m, self.read_keys, inputs, partial(self.frame, m), go_on)
        with contextlib.suppress(EOFError):
            script.serve()
        frames, self.stepper_runs = script.frames, m.stepper_runs
        if frames and frames[-1]["error"] and not go_on:
            frames[-1] = {k: v for k, v in frames[-1].items() if k in self.error_keys}
        return frames

    def play(self, arguments: Sequence[str], console: Console | None = None) -> int:
        return play_session(
            arguments,
            self.title,
            self._play,
            console,
            switches=self.switches,
        )

    def player(self, m: C, console: Console) -> Player:
        help_ = {"help": lambda: help_text(self.key_help(), self.notes)}
        reports = {**help_, **self.reports(m)}
        return Player(m, self.read_keys, console, reports, self.ask_key)

    def _play(
        self, console: Console, seed: str | None, state: str | None, **setup: bool
    ) -> None:
        m = self.switch_on(**setup)
        m.on_step = self.on_step
        player = self.player(m, console)
        player.on_line = self.on_line
        with continuous_memory(state, self.language, m) as player.save:
            if seed is not None:
                self.sow(m, seed)
            with m.interrupts.listening(console):
                player.serve()
