"""What the port of an equation runs on. Its functions take the variables by name."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal, getcontext, setcontext
from typing import Any

from transpile.runtime.frames import Frame
from transpile.runtime.solver.arithmetic import MATH_ERRORS, TWELVE, Saturating, fail
from transpile.runtime.solver.keyboard import Driver
from transpile.runtime.solver.memory import Entry, Variables, entered
from transpile.runtime.solver.search import find_root
from transpile.runtime.solver.solver import MachineError

Ported = Callable[..., Decimal]
IN_A_PORT = TWELVE.copy()
SETTINGS = "memory", "angle_mode"
ZERO = Saturating(0)


class Guess(Saturating):
    """The later of two estimates."""

    other: Decimal


def machine_number(value: Entry | tuple[Entry, Entry]) -> Decimal:
    if not isinstance(value, tuple):
        return Saturating(entered(value))
    guess = Guess(entered(value[1]))
    guess.other = entered(value[0])
    return guess


def solution(function: Ported) -> Ported:
    """Takes plain numbers too, and computes with twelve digits.

    The unknown's own value is a guess, and a pair is two guesses.
    """

    @functools.wraps(function)
    def solve(*given: Any, **values: Any) -> Decimal:
        if (callers := getcontext()) is IN_A_PORT:
            return function(*given, **values)
        for state in filter(is_dataclass, [*given, *values.values()]):
            for each in fields(state):
                if not isinstance(value := getattr(state, each.name), Guess):
                    setattr(state, each.name, machine_number(value))
        for name in values.keys() - {*SETTINGS, "state"}:
            values[name] = machine_number(values[name])
        setcontext(IN_A_PORT)
        try:
            return Saturating(function(*given, **values))
        except MATH_ERRORS as error:
            raise MachineError("SOLUTION NOT FOUND") from error
        finally:
            setcontext(callers)

    return solve


def root_of(
    difference: Callable[[Decimal], Decimal], guess: Decimal, **steps: bool
) -> Decimal:
    """The value near the guess at which the difference is zero."""
    v = Variables(seed=0.5)
    v.unknown, v.other_estimate = guess, getattr(guess, "other", None)
    return find_root(v, "unknown", lambda v: difference(v.unknown), **steps)


def root_in(
    state: object, unknown: str, difference: Callable[[], Decimal], **steps: bool
) -> Decimal:
    """As `root_of`, for an unknown that is a field."""

    def difference_at(estimate: Decimal) -> Decimal:
        setattr(state, unknown, estimate)
        return difference()

    guess = getattr(state, unknown)
    try:
        return root_of(difference_at, guess, **steps)
    finally:
        setattr(state, unknown, guess)


def as_displayed(frame: Frame) -> Frame:
    """A module's frame without the variables that the display does not show."""
    return {key: frame[key] for key in ("display", "value", "error") if key in frame}


class Port:
    """The solver's keyboard, over a port's functions."""

    def __init__(
        self,
        names: str,
        menu: Mapping[str, Ported],
        state: type | None = None,
        notes: str = "",
        draws_randoms: bool = False,
    ) -> None:
        """`names` lists the variables, each as NAME or as NAME:attribute."""
        self.state = state
        pairs = (word.partition(":") for word in names.split())
        attributes = {name: short or name.lower() for name, _, short in pairs}
        solutions = {
            name: functools.partial(self.solve, function, attributes[name])
            for name, function in menu.items()
        }
        self.driver = Driver(names, solutions, notes, draws_randoms)

    def play(self, arguments: Sequence[str]) -> int:
        return self.driver.play(arguments)

    def replay(self, inputs: Iterable[str], **setup: Any) -> list[Frame]:
        return list(map(as_displayed, self.driver.replay(inputs, **setup)))

    def solve(self, function: Ported, unknown: str, v: Variables) -> Decimal:
        held = vars(v) | {"memory": v}
        if v.other_estimate is not None:
            held[unknown] = v.other_estimate, held[unknown]
        shared = [each.name for each in fields(self.state)] if self.state else []
        values = {name: held[attribute(name, held)] for name in shared}
        state = held["state"] = self.state(**values) if self.state else None
        names = inspect.signature(function).parameters
        try:
            return function(**{name: held[attribute(name, held)] for name in names})
        except MachineError:
            fail()
        finally:
            vars(v).update({attribute(n, held): getattr(state, n) for n in shared})


def attribute(name: str, held: Container[str]) -> str:
    """A port's name has a further `_` if it would mean something else to Python."""
    return name if name in held else name.removesuffix("_")
