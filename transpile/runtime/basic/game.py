"""The driver: runs a program to its report, for a script or for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.computer import Computer, Restart
from transpile.runtime.basic.console import Console, Script
from transpile.runtime.basic.evaluator import Functions
from transpile.runtime.basic.play import play_game
from transpile.runtime.basic.recursion import room_to_recurse
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.variables import Variables
from transpile.runtime.positions import Locator


class Game(NamedTuple):
    """A program, with what `Computer.use` takes and the files after it on tape."""

    computer: type[Computer]
    start: Callable[[Any, Variables], object]
    locator: Locator
    data: Mapping[int, Sequence[Any]] | None = None
    functions: Functions | None = None
    tape: Sequence[tuple[Any, ...]] = ()
    size: int = 0

    def replay(
        self, inputs: Iterable[str], seed: int = 0, frames: int | None = None
    ) -> list[Frame]:
        script = Script(self.computer.board_type(), inputs, seed, frames)
        self.run_at(script)
        return script.recorded

    def play(self, arguments: Sequence[str]) -> int:
        return play_game(
            self.computer.board_type(), self.run_at, self.locator, arguments
        )

    def run_at(self, console: Console) -> BaseException | None:
        """Runs until the report, which it gives, or until the console's input ends."""
        zx = self.computer(console, self.locator, self.tape)
        zx.use(self.data, self.functions, self.size)
        try:
            with room_to_recurse(), suppress(EOFError):
                self._run_and_rerun(zx)
        except (Report, Unsupported, AttributeError, KeyboardInterrupt) as error:
            outcome = zx.outcome_of(error)
            console.show_report(zx.announce(outcome, zx.position_of(error)))
            return outcome
        return None

    def _run_and_rerun(self, zx: Computer) -> None:
        start = self.start
        while True:
            try:
                start(zx, zx.variables)
                raise AssertionError("a program ends in a report")
            except Restart as restart:
                start = restart.start or self.start
