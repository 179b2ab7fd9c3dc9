"""The driver: runs a program to its report, for a script or for a person."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from transpile.runtime.basic.spectrum.console import Console, Script
from transpile.runtime.basic.spectrum.evaluator import Functions
from transpile.runtime.basic.spectrum.frames import Frame
from transpile.runtime.basic.spectrum.machine import DEEPEST_GO_SUB, Restart, Spectrum
from transpile.runtime.basic.spectrum.memory import DF_SZ
from transpile.runtime.basic.spectrum.play import play_game
from transpile.runtime.basic.spectrum.reports import Report, Unsupported
from transpile.runtime.basic.spectrum.variables import Variables
from transpile.runtime.positions import Locator

# A GO SUB is a Python call, and may take a few of Python's frames.
PYTHON_FRAMES = 6 * DEEPEST_GO_SUB


class Game(NamedTuple):
    """A program, with what `Spectrum.use` takes and the files after it on tape."""

    start: Callable[[Spectrum, Variables], object]
    locator: Locator
    data: Mapping[int, Sequence[Any]] | None = None
    functions: Functions | None = None
    tape: Sequence[tuple[Any, ...]] = ()
    size: int = 0

    def replay(
        self, inputs: Iterable[str], seed: int = 0, frames: int = 0
    ) -> list[Frame]:
        script = Script(inputs, seed, frames)
        self.run_at(script)
        return script.recorded

    def play(self, arguments: Sequence[str]) -> int:
        return play_game(self.run_at, self.locator, arguments)

    def run_at(self, console: Console) -> BaseException | None:
        """Runs until the report, which it gives, or until the console's input ends."""
        machine = Spectrum(console, self.locator, self.tape)
        machine.use(self.data, self.functions, self.size)
        # Adding and taking away comes out right with games in several threads.
        sys.setrecursionlimit(sys.getrecursionlimit() + PYTHON_FRAMES)
        try:
            with suppress(EOFError):
                self._run_and_rerun(machine)
        except (Report, Unsupported, RecursionError, KeyboardInterrupt) as error:
            return self._report(machine, error)
        except AttributeError as error:
            if error.obj is not machine.variables:
                raise
            return self._report(machine, error)
        finally:
            sys.setrecursionlimit(sys.getrecursionlimit() - PYTHON_FRAMES)
        return None

    def _run_and_rerun(self, machine: Spectrum) -> None:
        start = self.start
        while True:
            try:
                start(machine, machine.variables)
                raise AssertionError("a program ends in a report")
            except Restart as restart:
                start = restart.start or self.start

    def _report(self, machine: Spectrum, error: BaseException) -> BaseException:
        if isinstance(error, KeyboardInterrupt) and not machine.console.can_break:
            raise error
        codes = {AttributeError: "2", RecursionError: "4", KeyboardInterrupt: "L"}
        outcome = Report(codes[type(error)]) if type(error) in codes else error
        position = outcome.position if isinstance(outcome, Report) else None
        position = position or self.locator.of_error(error)
        # BREAK can come where no statement is left, as in `10 GO TO 10`.
        unplaced = "" if isinstance(error, KeyboardInterrupt) else ", 0:1"
        where = f", {position[0]}:{position[1]}" if position else unplaced
        machine.memory[DF_SZ] = max(2, min(machine.memory[DF_SZ], 24))
        machine.output.clear_lower()
        machine.console.show_report(f"{outcome}{where}")
        return outcome
