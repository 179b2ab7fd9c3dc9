"""The driver: runs a program to its report, for a script or for a person."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from transpile.runtime.basic.board import Board, Frame
from transpile.runtime.basic.computer import Computer, Restart
from transpile.runtime.basic.console import Console, Script
from transpile.runtime.basic.evaluator import Functions
from transpile.runtime.basic.play import play_game
from transpile.runtime.basic.recursion import room_to_recurse
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.variables import rename
from transpile.runtime.positions import Locator, Position

ProgramFunction = Callable[[Any, Any], object]
"""Runs the program from some line. It takes the machine and its variables."""
ENDINGS = Report, Unsupported, AttributeError, KeyboardInterrupt
"""What may turn out to be a report."""
CAN_GO_ON = "The program has more after this STOP: `transpile run` can CONTINUE it."


class Game(NamedTuple):
    """A program, with what `Computer.use` and `Computer.install` take."""

    computer: type[Computer]
    start: ProgramFunction
    locator: Locator
    data: Mapping[int, Sequence[Any]] | None = None
    functions: Functions | None = None
    size: int = 0
    counters: str = ""
    fittings: Mapping[str, Any] | None = None
    """The arguments for its board: the bytes, the tape and whatever else it needs."""
    names: Mapping[str, str] | None = None
    """The attribute of each variable, if one is renamed or there are entries."""
    entries: Mapping[int, ProgramFunction] | None = None
    """The subroutines that Python may call, by line."""
    recurses: bool = False
    """Whether calls may go deeper than Python usually lets them."""
    pauses: Container[Position] = ()
    """The STOPs that a person may want to go on from."""

    def replay(
        self, inputs: Iterable[str], seed: int = 0, frames: int | None = None
    ) -> list[Frame]:
        script = Script(self.new_board(), inputs, seed, frames)
        self.run_at(script)
        return script.recorded

    def play(self, arguments: Sequence[str]) -> int:
        return play_game(
            self.new_board(), self.run_at, self.locator, arguments, self._after_report
        )

    def _after_report(self, outcome: BaseException) -> None:
        stopped = isinstance(outcome, Report) and outcome.code == "9"
        if stopped and vars(outcome)["position"] in self.pauses:
            print(CAN_GO_ON, file=sys.stderr)

    def new_board(self) -> Board:
        return self.computer.board_type(**self.fittings or {})

    def switch_on(self, console: Console) -> Computer:
        zx = self.computer(console, self.locator)
        zx.install(self.size, self.counters)
        zx.use(self.data, self.functions)
        rename(zx.variables, self.names or {})
        return zx

    def run_at(self, console: Console) -> BaseException | None:
        """Runs until the report, which it gives, or until the console's input ends."""
        return self.run_to_report(self.switch_on(console), self.start)

    def run_to_report(
        self, zx: Computer, start: ProgramFunction
    ) -> BaseException | None:
        try:
            with room_to_recurse(), suppress(EOFError):
                self.run_from(zx, start)
        except ENDINGS as error:
            outcome, position = zx.outcome_of(error), zx.position_of(error)
            if isinstance(outcome, Report):
                outcome.position = position
            zx.abandon_statement()
            zx.console.show_report(zx.announce(outcome, position))
            return outcome
        return None

    def run_from(self, zx: Computer, start: ProgramFunction) -> None:
        """Goes on, through every RUN, until an exception."""
        while True:
            try:
                start(zx, zx.variables)
                raise AssertionError("a program ends in a report")
            except Restart as restart:
                start = restart.start or self.start
