"""What a ported BASIC program runs on, beside the machine's screen and numbers."""

from __future__ import annotations

import functools
import inspect
import linecache
import math
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import CodeType, FrameType
from typing import Any, ClassVar, TypeVar

from transpile.runtime.basic.arrays import Array, Subscript, checked_sizes, target
from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.expressions import Term
from transpile.runtime.basic.game import Game
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report, Unsupported, unsupported
from transpile.runtime.basic.session import MachineError
from transpile.runtime.basic.terminal import Terminal
from transpile.runtime.basic.variables import (
    Variables,
    attribute_of,
    find_number,
    flattened,
    nested,
    rename,
)
from transpile.runtime.positions import Position

Counter = TypeVar("Counter", Number, float)
Result = TypeVar("Result")
# The program has ended, stopped, or been broken into.
NO_ERRORS = "0", "9", "D", "H", "L", "NEW"
NOT_NAMEABLE = "In a port, an answer or VAL cannot name"
CITED_BESIDE, CITED_ABOVE = r"\)  # (\d+)(?::.*)?$", r" *# (\d+)$"
END, ERROR = "the end", "an error"


def steps(start: Counter, limit: Numeric, step: Numeric = 1) -> Iterator[Counter]:
    """FOR start TO limit STEP step"""
    value: Any = start
    while value >= limit if step < 0 else value <= limit:
        yield value
        value = value + step


def span(start: int, limit: Numeric, step: int = 1) -> range:
    """FOR over whole numbers, to a limit that may lie between two."""
    last = float(limit)
    return range(start, math.floor(last) + 1 if step > 0 else math.ceil(last) - 1, step)


def sleep(zx: Computer, seconds: Numeric) -> None:
    """Only for a person, who plays at the machine's pace."""
    if isinstance(zx.console, Terminal) and zx.console.paced:
        time.sleep(max(float(seconds), 0))


def spliced(text: str, place: Subscript, new: str) -> str:
    """The text after `LET text(place)=new`, which pads or cuts the new part to fit."""
    return str(target(text, place).let(new))


def sign(x: float) -> int:
    return (x > 0) - (x < 0)


def dim_float(*sizes: Numeric) -> Array[float]:
    shape = checked_sizes(sizes, 5)
    return Array(shape, [0.0] * math.prod(shape), float)


def float_array(array: Array[Number]) -> Array[float]:
    return Array(array.sizes, [*map(float, array.cells)], float)


def subroutine(
    num: Callable[[Numeric], Number],
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Lets Python pass plain numbers and lists, and makes a `MachineError` of a report.

    What the subroutine stores in an array is stored in the list.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call(*given: Any, **named: Any) -> Result:
            values = signature.bind(*given, **named).arguments
            lists = {n: rows for n, rows in values.items() if isinstance(rows, list)}
            try:
                for name, value in values.items():
                    if signature.parameters[name].annotation in (Number, "Number"):
                        values[name] = num(value)
                    elif isinstance(value, list | tuple):
                        sizes, cells = flattened(value)
                        values[name] = Array(sizes, [*map(num, cells)], num)
                result = function(**values)
            except Report as report:
                raise MachineError(str(report)) from report
            for name, rows in lists.items():
                pairs = zip(flattened(rows)[1], values[name].cells, strict=True)
                cells = [old if num(old) == new else new for old, new in pairs]
                rows[:] = nested(cells, values[name].sizes)
            return result

        return call

    return decorate


def as_shown(frame: Frame) -> Frame:
    """A module's frame without its variables, and without its report's place."""
    shown = {key: frame[key] for key in frame if key not in ("numbers", "strings")}
    if "report" in shown:
        shown["report"] = END if shown["report"][0] in "09" else ERROR
    return shown


class Unplaced:
    """A port has no table of places. Its own code tells its INKEY$s apart."""

    def __init__(self, module: Mapping[str, Any]) -> None:
        self.module = module
        self.text = linecache.getlines(module.get("__file__", ""))
        """As it was at the start, since it may be edited while it plays."""
        self.error: BaseException | None = None

    def is_program(self, frame: FrameType) -> bool:
        return frame.f_globals is self.module and "zx" in frame.f_code.co_varnames

    def of_error(self, error: BaseException) -> Position | None:
        self.error = error
        return None

    def current(self) -> Position | None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals is not self.module:
            frame = frame.f_back
        return _spot(frame.f_code, frame.f_lasti) if frame else None


@functools.cache
def _spot(code: CodeType, offset: int) -> Position:
    """In the text, since Python may compile the test of a loop twice."""
    return tuple(n or 0 for n in list(code.co_positions())[offset // 2])


class Ported(Computer):
    """Goes before a dialect's computer."""

    locator: Unplaced
    runs_a_port = True
    nameable: ClassVar[list[str]]
    main: ClassVar[CodeType]

    def position_of(self, error: BaseException) -> Position | None:
        return self.locator.of_error(error)

    def line_of(self, place: Position) -> str:
        """For "5/20" on a full screen: the statement's own comment, or nothing."""
        above, own, *_ = *self.locator.text[place[0] - 2 : place[0]], "", ""
        cited = re.search(CITED_BESIDE, own) or re.match(CITED_ABOVE, above)
        return cited[1] if cited else ""

    def outcome_of(self, error: BaseException) -> Report | Unsupported:
        """A NEXT that finds its variable, but no step, has had no FOR."""
        is_unset = isinstance(error, AttributeError) and error.obj is self.variables
        if is_unset and getattr(error, "name", "").endswith("_step"):
            return Report("1")
        return super().outcome_of(error)

    def variable_bytes(self) -> int:
        """They are in Python's memory."""
        return 0

    def peek(self, address: Numeric) -> int:
        return super().peek(self._within_reach(address))  # type: ignore[safe-super]

    def machine_code(self, address: Numeric) -> Number:
        return super().machine_code(self._within_reach(address))

    def _within_reach(self, address: Numeric) -> Numeric:
        if what := self.beyond_ports.get(whole(address)):
            unsupported(f"address {whole(address)} in a port (it tells {what})")
        return address

    def _carry_out(
        self, term: Term, operands: list[Any], scope: Variables | None
    ) -> Any:
        """The port holds any other variable only while it has a use for it."""
        if term.action in ("number", "string", "array") and self.nameable != ["*"]:
            name = term.detail + "()" * (term.action == "array")
            is_argument = scope is not None and attribute_of(name) in vars(scope)
            if name not in self.nameable and not is_argument:
                remedy = f"make it a field of State, and add {name} to `nameable`"
                raise _lacking("2", f"{name}. Type its value, or {remedy}")
            if term.action == "number" and not is_argument:
                return self.maths.num(find_number(self._at_hand(), name))
        if term.action == "find" and not self.definitions:
            raise _lacking("P", f"FN {term.detail}. Type its formula")
        return super()._carry_out(term, operands, scope)

    def _at_hand(self) -> Variables:
        """The fields, and the locals of the main function."""
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code is not self.main:
            frame = frame.f_back
        held = Variables()
        rename(held, self.variables._attributes)
        vars(held).update({**(frame.f_locals if frame else {}), **vars(self.variables)})
        return held


def _lacking(code: str, advice: str) -> Report:
    report = Report(code)
    report.add_note(f"{NOT_NAMEABLE} {advice}.")
    return report


class Port:
    """Plays a port.

    `nameable` has the variables that VAL and an answer to INPUT may name, as in
    "x a$ b()", or is "*". Each is a field, or a number that is a local of `start`.
    `names` says what they are called there, if not as in BASIC.
    """

    def __init__(
        self,
        computer: type[Computer],
        start: Callable[..., object],
        state: type = object,
        names: Mapping[str, str] | None = None,
        nameable: str = "",
        **tables: Any,
    ) -> None:
        self.state = type(state.__name__, (state,), {"_attributes": names or {}})
        self.start, self.locator = start, Unplaced(start.__globals__)
        own = {"nameable": nameable.split(), "main": start.__code__}
        ported = type(computer.__name__, (Ported, computer), own)
        self.game = Game(ported, self._run, self.locator, **tables)
        self.computer: Computer | None = None

    def replay(self, inputs: Iterable[str], **setup: Any) -> list[Frame]:
        """The screen at each wait and at the end."""
        self.locator.error = None
        return list(map(as_shown, self.game.replay(inputs, **setup)))

    @property
    def lacked_a_name(self) -> bool:
        """Whether the latest run ended at a text that names what it may not."""
        notes = getattr(self.locator.error, "__notes__", ())
        return any(note.startswith(NOT_NAMEABLE) for note in notes)

    def play(self, arguments: Sequence[str]) -> int:
        """An error is raised as a `MachineError`, once the screen has been left."""
        self.locator.error = None
        status = self.game.play(arguments)
        if self.computer and (error := self.locator.error):
            outcome = self.computer.outcome_of(error)
            if not (isinstance(outcome, Report) and outcome.code in NO_ERRORS):
                raise MachineError(str(outcome)) from error
        return status

    def _run(self, zx: Computer, variables: object) -> None:
        if zx is not self.computer:
            self.computer, zx.variables = zx, self.state()
            zx.console.variables = zx.variables
        given = {"zx": zx, "state": zx.variables}
        names = inspect.signature(self.start).parameters
        try:
            self.start(*(given[name] for name in names))
        except RecursionError as error:
            raise Report("4") from error
        except UnboundLocalError as error:
            raise Report("2") from error
        except MachineError as error:
            raise error.__cause__ or error from None
        except (ArithmeticError, ValueError) as error:  # of floats, or of `math`
            raise Report("6" if isinstance(error, ArithmeticError) else "A") from error
        zx.end()
