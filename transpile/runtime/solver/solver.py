"""An equation in the solver, as a library: store variables, and solve for one."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from decimal import Decimal, getcontext, setcontext
from typing import Any

from transpile.runtime.console import unknown_key
from transpile.runtime.solver.arithmetic import (
    EXACT,
    MATH_ERRORS,
    TRAPPING,
    TWELVE,
    Saturating,
    needs_rerun,
)
from transpile.runtime.solver.memory import (
    Entry,
    Variables,
    dump_settings,
    entered,
    restore_settings,
    stored_number,
)
from transpile.runtime.state import stored_as

# It takes the `Variables`, which a program may declare more exactly.
Solution = Callable[[Any], Decimal]


class MachineError(ArithmeticError):
    """What the machine shows in place of a result."""


class SolutionNotFound(MachineError):
    """The solve met a math error, or the search found no root."""


class Solver:
    """`solver["PV"] = 1000` stores, `solver["PV"]` recalls, `solver("PMT")` solves.

    A variable goes by the equation's name for it or by the program's, in either case.
    """

    def __init__(self, names: str, menu: Mapping[str, Solution], **setup: Any) -> None:
        """`names` lists the variables, each as NAME or as NAME:attribute."""
        pairs = (word.partition(":") for word in names.split())
        # Python finds an attribute quickly only if its name is interned.
        self.attributes = {
            name: sys.intern(short or name.lower()) for name, _, short in pairs
        }
        self.menu = menu
        self.variables = Variables(**setup)
        self._stored: str | None = None
        self._of_other_equations: dict[str, str] = {}
        vars(self.variables).update(dict.fromkeys(self.attributes.values(), 0))
        self._convert(Saturating)

    def __getitem__(self, name: str) -> Decimal:
        value = getattr(self.variables, self.attributes[self.full_name(name)])
        is_whole = value.adjusted() < 12 and value == int(value)
        return Decimal(int(value)) if is_whole or not value else EXACT.normalize(value)

    def __setitem__(self, name: str, value: Entry) -> None:
        """Two values stored in the unknown just before a solve are its estimates."""
        name, number = self.full_name(name), Saturating(entered(value))
        self.variables.other_estimate = self[name] if name == self._stored else None
        self._stored = name
        setattr(self.variables, self.attributes[name], number)

    def __call__(self, unknown: str) -> Decimal:
        name = self.full_name(unknown)
        if name not in self.menu:
            raise unknown_key(unknown, self.menu, "menu variable")
        if name != self._stored:
            self.variables.other_estimate = None
        self._stored = None
        callers = getcontext()
        try:
            result = self._run(self.menu[name])
            setattr(self.variables, self.attributes[name], result)
        except MATH_ERRORS as error:
            raise SolutionNotFound("SOLUTION NOT FOUND") from error
        finally:
            setcontext(callers)
            self._convert(Saturating)
        return self[name]

    def full_name(self, name: str) -> str:
        if name.upper() in self.attributes:
            return name.upper()
        for full, attribute in self.attributes.items():
            if attribute == name.lower():
                return full
        raise unknown_key(name, self.menu, "variable")

    def dump_state(self) -> dict[str, Any]:
        """As on the machine, all equations share their variables by name."""
        values = self._of_other_equations | {n: str(self[n]) for n in self.attributes}
        return {"variables": values, **dump_settings(self.variables)}

    def restore_state(self, memory: dict[str, Any]) -> None:
        restore_settings(self.variables, memory)
        values = stored_as(dict, memory.get("variables"), "'variables'")
        for name, text in values.items():
            value = stored_number(text, f"the variable {name}")
            if name.upper() in self.attributes:
                self[name] = value
            else:
                self._of_other_equations[name] = text
        self._stored = None

    def _run(self, solution: Solution) -> Decimal:
        """Runs fast; and past the limits of plain Decimal, again from the start."""
        before = dict(vars(self.variables))
        try:
            setcontext(TRAPPING)
            self._convert(Decimal)
            return solution(self.variables)
        except ArithmeticError as error:
            if not needs_rerun(error):
                raise
            setcontext(TWELVE)
            vars(self.variables).update(before)
            return solution(self.variables)

    def _convert(self, kind: type[Decimal]) -> None:
        values = vars(self.variables)
        for attribute in self.attributes.values():
            values[attribute] = kind(values[attribute])
