"""The solver's keys and its one line of display, for play and for replay."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from transpile.runtime.console import (
    Console,
    LineHook,
    UnknownKey,
    UnusableSeed,
    help_text,
    next_action,
    play_session,
    tabulate,
    unknown_key,
)
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.solver.display import show_number
from transpile.runtime.solver.entry import KeyedValue
from transpile.runtime.solver.memory import entered, sizec, sizes, stored_number
from transpile.runtime.solver.solver import Solution, SolutionNotFound, Solver
from transpile.runtime.state import continuous_memory, stored_as

KEYS = """\
NAME=12.5      store a number; two in a row are the estimates for a search
12.5 NAME      the same; a value may be arithmetic, like 1/3
NAME           solve for the variable
RCL NAME       recall it
STO NAME       store the number last shown
FIX 4, ALL     set the display
DEG, RAD, GRAD set the angle mode
SUM OBS 3 4.5  fill the list OBS
CFLO P -9 4x3  fill the cash-flow list P: -9, and then 4 three times
variables      show the menu's variables"""
STARTS_VALUE = re.compile(r"\s*[-−–+.(0-9]")


class Keyboard:
    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.places: int | None = 2
        self.label = ""
        self.number = Decimal(0)

    def press(self, line: str) -> Frame:
        """Carries out one action. A mistyped one only raises ValueError."""
        frame: Frame = {"menu": list(self.solver.menu)}
        try:
            self._act(line.upper())
            frame["display"] = self.label + show_number(self.number, self.places)
            frame["value"] = canonical(self.number)
        except SolutionNotFound as error:
            frame["display"] = frame["error"] = str(error)
        names = self.solver.attributes
        return frame | {"variables": {n: canonical(self.solver[n]) for n in names}}

    def _act(self, line: str) -> None:
        match line.replace("=", " = ").split():
            case [name, "=", *value] if value:
                self._store(name, value)
            case [*value, "STO", name] if value and STARTS_VALUE.match(line):
                self._store(name, value)
            case [*value, name] if value and STARTS_VALUE.match(line):
                self._store(name, value)
            case ["STO", name]:
                self.solver[self._in_menu(name)] = self.number
            case ["RCL", name]:
                self._in_menu(name)
            case ["SUM" | "CFLO" as kind, name, *items] if items and name != "=":
                return self._fill_list(kind, name, items)
            case [name] if name in self.solver.menu:
                self.solver(name)
            case _:
                return self._set_mode(" ".join(line.split()))
        self.label, self.number = f"{name}=", self.solver[name]
        return None

    def _store(self, name: str, value: list[str]) -> None:
        name = self._in_menu(name)
        self.solver[name] = KeyedValue(" ".join(value)).value()

    def _fill_list(self, kind: str, name: str, items: list[str]) -> None:
        variables = self.solver.variables
        if kind == "SUM":
            variables.sum_lists[name] = list(map(entered, items))
            self.label, self.number = f"SIZES({name})=", sizes(variables, name)
        else:
            groups = (re.sub("[×*]", "X", item).partition("X") for item in items)
            variables.flow_lists[name] = [
                (entered(amount), entered(times if sign else 1))
                for amount, sign, times in groups
            ]
            self.label, self.number = f"SIZEC({name})=", sizec(variables, name)

    def _set_mode(self, line: str) -> None:
        if line in ("DEG", "RAD", "GRAD"):
            self.solver.variables.angle_mode = line
        elif line == "ALL":
            self.places = None
        elif re.fullmatch("FIX ?(0?[0-9]|1[01])", line):
            self.places = int(line[3:])
        elif line.startswith("FIX "):
            raise UnknownKey("FIX takes a whole number from 0 to 11")
        elif STARTS_VALUE.match(line):
            raise UnknownKey("a number needs a variable to go in, as in 12.5 NAME")
        else:
            raise unknown_key(line, [*self.solver.menu, "ALL", "help"])

    def _in_menu(self, name: str) -> str:
        if name not in self.solver.menu:
            raise unknown_key(name, self.solver.menu, "menu variable")
        return name

    def menu_values(self) -> str:
        values = {n: show_number(self.solver[n], self.places) for n in self.solver.menu}
        return tabulate(values)

    def dump_state(self) -> dict[str, Any]:
        display = "ALL" if self.places is None else f"FIX {self.places}"
        shown = {"display": display, "last_shown": str(self.number)}
        return self.solver.dump_state() | shown

    def restore_state(self, memory: dict[str, Any]) -> None:
        display = stored_as(str, memory.get("display"), "the display mode")
        if not display.startswith(("FIX ", "ALL")):
            raise ValueError("the display mode is FIX or ALL")
        self._set_mode(display)
        self.number = stored_number(memory.get("last_shown"), "the number last shown")
        self.solver.restore_state(memory)


@dataclass
class Driver:
    names: str
    menu: Mapping[str, Solution]
    notes: str = ""
    draws_randoms: bool = False
    on_line: LineHook | None = None

    def replay(self, inputs: Iterable[str], **setup: Any) -> list[Frame]:
        """A frame for each input. RAN# repeats from run to run."""
        solver = Solver(self.names, self.menu, **{"seed": "0.5"} | setup)
        return list(map(Keyboard(solver).press, inputs))

    def play(self, arguments: Sequence[str], console: Console | None = None) -> int:
        return play_session(arguments, "HP solver", self._session, console)

    def _session(self, console: Console, seed: str | None, state: str | None) -> None:
        keyboard = Keyboard(self._seeded(seed))
        variables = keyboard.solver.variables
        seeded = variables.random_state
        with continuous_memory(state, "hp17b", keyboard) as save:
            if seed:
                variables.random_state = seeded
            self._converse(keyboard, console, save)

    def _converse(
        self, keyboard: Keyboard, console: Console, save: Callable[[], None]
    ) -> None:
        keys = f"The menu: {' '.join(self.menu)}\n\n{KEYS}"
        reports = {
            "help": lambda: help_text(keys, self.notes),
            "variables": keyboard.menu_values,
            "registers": keyboard.menu_values,
        }
        own = {*self.menu, *map(str.lower, self.menu)}
        while True:
            line = next_action(console, reports, self.on_line, own)
            try:
                console.show(keyboard.press(line)["display"])
            except ValueError as mistake:
                console.tell(str(mistake))
            except KeyboardInterrupt:
                console.show("INTERRUPTED")
            save()

    def _seeded(self, seed: str | None) -> Solver:
        """A seed is a number for RAN#, or a time at which the clock stands still.

        A whole number chooses both.
        """
        try:
            if seed and seed.isdecimal():
                minutes, seconds = divmod(int(seed) % 3600, 60)
                clock = f"1990-06-15T12:{minutes:02}:{seconds:02}"
                fraction = f"{int(seed) % (10**12 - 1) + 1}E-12"
                return Solver(self.names, self.menu, clock=clock, seed=fraction)
            if seed and ":" in seed:
                return Solver(self.names, self.menu, clock=seed)
            if seed is None or self.draws_randoms:
                return Solver(self.names, self.menu, seed=seed)
        except ValueError as problem:
            raise UnusableSeed(str(problem)) from None
        raise UnusableSeed("there is no RAN#; a whole number would stop the clock")
