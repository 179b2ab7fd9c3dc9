"""A program as a library: a machine that Python calls, and that keeps its state."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from math import isfinite
from typing import Any

from transpile.runtime.basic.arrays import Array, Grid
from transpile.runtime.basic.board import Board
from transpile.runtime.basic.computer import Restart
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.game import ENDINGS, Game
from transpile.runtime.basic.numbers import Number
from transpile.runtime.basic.recursion import PYTHON_FRAMES, add_to_limit
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.variables import (
    flattened,
    name_of_attribute,
    nested,
)
from transpile.runtime.positions import position_text


class MachineError(Exception):
    """The program has stopped short. The machine can go on."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(f"{message}, {place}" if place else message)
        self.message, self.place = message, place


class Caller(Console):
    """Answers from a queue that the caller fills."""

    def __init__(self, board: Board, seed: int, frames: int | None) -> None:
        super().__init__(board, seed, frames)
        self.inputs: deque[object] = deque()

    def answer(self, wait: str) -> str:
        if not self.inputs:
            raise EOFError(f"the program waits for a {wait}, and `inputs` is empty")
        return self.typable(str(self.inputs.popleft()))

    def show_report(self, text: str) -> None:
        """It is raised instead."""


class Values(Mapping[str, Any]):
    """The variables at one moment, by their names in BASIC or in the module."""

    __slots__ = ("_held", "_names")

    def __init__(self, held: dict[str, Any], names: Mapping[str, str]) -> None:
        self._held, self._names = held, names

    def __getitem__(self, name: str) -> Any:
        names = self._names
        attribute = names[name] if name in names else names.get(name.lower(), name)
        value = self._held[attribute]
        if type(value) is Number:
            return value.__float__()  # quicker than float()
        if isinstance(value, Array):
            return nested([*map(float, value.cells)], value.sizes)
        if isinstance(value, Grid):
            return nested(value.contents(), value.sizes)
        return value if isinstance(value, str) else float(value)

    def __iter__(self) -> Iterator[str]:
        return (name for name, held in self._names.items() if held in self._held)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class Session:
    def __init__(self, game: Game, seed: int = 0, frames: int | None = None) -> None:
        self._game, self._entries = game, game.entries or {}
        self._console = Caller(game.new_board(), seed, frames)
        self._zx = game.switch_on(self._console)
        self._boxes, self._recurses = self._zx.maths.boxes, game.recurses
        self._held = vars(self._zx.variables)
        self._names = names = game.names or {}
        self._arrays = [held for name, held in names.items() if name[-1] in "$)"]
        self._scalars = {
            key: held
            for name, held in names.items()
            for key in (name.upper(), name, held)
            if name[-1] not in "$)"
        }
        self.inputs = self._console.inputs
        """What INPUT, INKEY$ and a wait for a key are given next."""

    def __repr__(self) -> str:
        return f"<{self._console.board.name} with variables {[*self.variables]}>"

    @property
    def screen(self) -> str:
        return self._console.board.upper_text()

    @property
    def variables(self) -> Values:
        v = self._zx.variables
        held = {
            attribute: value.__copy__() if isinstance(value, Grid) else value
            for attribute, value in self._held.items()
        }
        return Values(held, {name_of_attribute(v, each): each for each in held})

    def run(self, *inputs: object) -> Values:
        """RUN, with these answers, to the end of the program or a STOP."""
        self.inputs.extend(inputs)
        self._zx.go_subs = 0
        try:
            self._enter(lambda zx, v: zx.run())
        except MachineError as ending:
            if not ending.message.startswith(("0 ", "9 ")):
                raise
        return self.variables

    def gosub(self, line: int, /, **values: object) -> Values:
        """Sets the variables, runs from the line to its RETURN, and gives them all."""
        try:
            routine = self._entries[line]
        except KeyError:
            raise ValueError(
                f"to call line {line}, build with --entry {line}"
            ) from None
        held, scalars = self._held, self._scalars
        for name, value in values.items():
            if name not in scalars:
                self._assign(name, value)
            elif type(value) is int and value <= 65535 and value >= -65535:
                held[scalars[name]] = self._boxes[value]
            else:
                held[scalars[name]] = self._number(value)
        self._zx.go_subs = 1
        self._enter(routine)
        now = {**held}
        for attribute in self._arrays:
            if isinstance(now.get(attribute), Grid):
                now[attribute] = now[attribute].__copy__()
        return Values(now, self._names)

    def _enter(self, routine: Callable[[Any, Any], object]) -> None:
        zx, deep = self._zx, self._recurses
        zx.begin_command()
        if deep:
            add_to_limit(PYTHON_FRAMES)
        try:
            try:
                routine(zx, zx.variables)
            except Restart as restart:
                self._game.run_from(zx, restart.start or self._game.start)
        except (EOFError, *ENDINGS) as error:
            outcome = error if isinstance(error, EOFError) else zx.outcome_of(error)
            position = zx.position_of(error)
            zx.abandon_statement()
            place = position_text(position) if position else ""
            raise MachineError(str(outcome), place) from None
        finally:
            if deep:
                add_to_limit(-PYTHON_FRAMES)

    def _assign(self, key: str, value: object) -> None:
        """To a string or an array."""
        names = self._names.items()
        name = next((n for n, held in names if key.lower() == n or key == held), None)
        if name is None:
            raise TypeError(f"the program has no variable {key!r}")
        attribute = self._names[name]
        if name.endswith("()"):
            sizes, cells = flattened(value)
            numbers = map(self._number, cells)
            self._held[attribute] = self._zx.maths.array_of(sizes, numbers)
        elif isinstance(value, str):
            if isinstance(self._held.get(attribute), Grid):
                self._held[attribute].let(self._codes(value))
            else:
                self._held[attribute] = self._codes(value)
        else:
            raise TypeError(f"{name} takes a str, not {value!r}")

    def _codes(self, text: str) -> str:
        return self._console.board.as_typed(self._console.typable(text))

    def _number(self, value: Any) -> Number:
        """Rounded to the nearest that the machine has, and not read from digits."""
        plain = float(value)
        if not isfinite(plain):
            raise ValueError(f"{value!r} is not a number that the machine can hold")
        if plain.is_integer() and -65535 <= plain <= 65535:
            return self._boxes[int(plain)]
        try:
            return self._zx.maths.exact(plain)
        except Report as overflow:
            raise MachineError(str(overflow)) from None

    # Naming these keeps them in a module, whose own code never calls them.
    interface = gosub, run, screen, variables
