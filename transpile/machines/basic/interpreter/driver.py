"""Starting the BASIC interpreter: for a script, or for a person and a debugger."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from transpile.machines.basic.dialect import Need
from transpile.machines.basic.interpreter.command_line import CommandLine
from transpile.machines.basic.interpreter.devices import array_attribute
from transpile.machines.basic.interpreter.statements import CurrentPlace, Interpreter
from transpile.machines.basic.loading import (
    counters_of,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.debugger import Debugger, tell
from transpile.machines.protocol import Trace
from transpile.runtime.basic.arrays import Array
from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.console import Console, Script
from transpile.runtime.basic.game import Game
from transpile.runtime.basic.play import Turn, play_game
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.terminal import Terminal
from transpile.runtime.basic.variables import (
    Variables,
    attribute_of,
    values_by_name,
    variables_in_frame,
)
from transpile.runtime.console import tabulate
from transpile.runtime.interrupts import Interrupts
from transpile.runtime.text import printable
from transpile.source import Place

TRACE_KEPT = 200
WIDEST_VALUE = 200
NOT_DIGITS = re.compile(r"'|\.0\b")


class Held(BaseException):
    """The debugger holds the run. No Exception, so that no program can trap it."""


def interpret(
    listing: s.BasicListing,
    inputs: Iterable[str],
    *,
    trace: Trace | None = None,
    seed: int = 0,
    frames: int | None = None,
) -> list[Frame]:
    return game_of(listing, trace).replay(inputs, seed, frames)


def play(
    listing: s.BasicListing,
    arguments: Sequence[str],
    *,
    debugger: Debugger | None = None,
) -> int:
    return DebuggingDriver(listing, debugger or Debugger(listing)).play(arguments)


def call_subroutine(
    listing: s.BasicListing,
    line: int,
    values: Mapping[str, str | float | Array[float]],
    steps: int,
    trace: Trace,
) -> dict[str, Any] | None:
    """The variables after a GO SUB, by name; None if it fails or is too long."""
    driver, maths = Driver(listing, None), listing.dialect.numbers
    zx = driver.game.switch_on(Script(driver.game.new_board(), ()))
    interpreter = Interpreter(zx, listing, driver.current, trace)
    for name, value in values.items():
        if isinstance(value, Array):
            array = maths.array_of(value.sizes, value.cells)
            interpreter.values[array_attribute(name.removesuffix("()"))] = array
        else:
            held = value if isinstance(value, str) else maths.num(value)
            interpreter.values[attribute_of(name)] = held
    go_sub = s.Command("GO SUB", (s.Numeral(str(line)),))
    interpreter.take_command(s.Line(0, (go_sub,), listing.places[:1]))
    with suppress(Report, Unsupported, EOFError):
        for _ in range(steps):
            interpreter.step()
            if not interpreter.returns:
                return values_by_name(zx.variables)
    return None


def game_of(listing: s.BasicListing, trace: Trace | None) -> Game:
    return Driver(listing, trace).game


class Driver:
    interpreter: Interpreter
    is_held = False
    before_statement: Callable[[Place], None] | None = None

    def __init__(self, listing: s.BasicListing, trace: Trace | None) -> None:
        self.listing, self.trace = listing, trace
        self.current = CurrentPlace()
        self.game = Game(
            listing.dialect.computer,
            self._run,
            self.current,
            size=len(listing.program.stored),
            counters=counters_of(listing),
            fittings=listing.dialect.memory.fittings(listing, set(Need)),
        )

    def _run(self, zx: Computer, v: Variables) -> None:
        self.interpreter = Interpreter(zx, self.listing, self.current, self.trace)
        self.interpreter.before_statement = self.before_statement
        self.interpreter.start()
        self.interpreter.run(zx, v)


class DebuggingDriver(Driver):
    """Runs a listing, and then whatever is typed at the command line."""

    def __init__(self, listing: s.BasicListing, debugger: Debugger) -> None:
        super().__init__(listing, None)
        self.debugger, self.before_statement = debugger, self._check
        looks = {"variables": self._variables}
        self.commands = CommandLine(listing.dialect, debugger, looks)
        self.kept_back: deque[str] = deque(maxlen=TRACE_KEPT)
        self.interrupts = Interrupts()

    def play(self, arguments: Sequence[str]) -> int:
        board, first = self.game.new_board(), partial(self._turn, None)
        return play_game(board, first, self.current, arguments, self._next_turn)

    def _check(self, place: Place) -> None:
        self.interrupts.can_wait = True
        if self.interrupts.is_due:
            self.interrupts.take()
        if self.debugger.holds_at(place):
            raise Held(self.debugger.notice(place))

    def _turn(self, command: s.Line | None, console: Console) -> BaseException | None:
        # A trace would write over the live screen.
        if isinstance(console, Terminal):
            self.debugger.tell = self.kept_back.append
        try:
            with self.interrupts.listening(console):
                return self._obey(command) if command else self.game.run_at(console)
        except Held as held:
            console.show_report(printable(str(held)))
            return held

    def _obey(self, command: s.Line) -> BaseException | None:
        # The editor clears a ZX81's screen, but the debugger must change nothing.
        if not self.is_held:
            self.interpreter.zx.begin_command()
        self.interpreter.take_command(command)
        return self.game.run_to_report(self.interpreter.zx, self.interpreter.run)

    def _next_turn(self, outcome: BaseException) -> Turn | None:
        self.debugger.tell = tell
        has_obeyed = isinstance(outcome, Report) and outcome.code == "0"
        self.is_held = isinstance(outcome, Held) or (self.is_held and has_obeyed)
        if self.kept_back and isinstance(outcome, Held):
            self.kept_back.append(str(outcome))
        while self.kept_back:
            tell(self.kept_back.popleft())
        self.interpreter.note_report(outcome)
        command = self.commands.next_command()
        return partial(self._turn, command) if command else None

    def _variables(self) -> str:
        held = variables_in_frame(self.interpreter.zx.variables)
        # A frame has each number as Python writes a float, in quotes.
        rows = {n: NOT_DIGITS.sub("", str(v)) for n, v in held["numbers"].items()}
        rows |= {name: repr(value) for name, value in held["strings"].items()}
        cut = {
            name: text if len(text) <= WIDEST_VALUE else f"{text[:WIDEST_VALUE]}..."
            for name, text in rows.items()
        }
        return tabulate(cut) or "no variables"
