"""Playing the interpreter's turns on a port, for what each shows and gives."""

from __future__ import annotations

import functools
import inspect
import math
import re
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

from transpile.emit.header import shared_runtime_name
from transpile.machines.rpn.port.turns import Plan, Recorder, Turn
from transpile.machines.rpn.port.variables import Slot
from transpile.port.draft import Run, Shown
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.numbers import PythonNumber
from transpile.runtime.rpn.panel import Panel

NUMERAL = re.compile(r"(-?\d[\d,]*\.?\d*)(?:(?:E| +|(?=-\d\d$))([-+]?\d\d?)(?![\d.]))?")
# Ten digits lose some to every subtraction, which floats keep.
TOLERANCE = 1e-6


class Left(Exception):
    """The session has left a question open."""


def replay(plan: Plan, port: ModuleType, run: Run) -> Shown | None:
    setup = {key: value for key, value in run.setup.items() if key != "go_on"}
    if "size" in inspect.signature(plan.reference.switch_on).parameters:
        setup.setdefault("clock", "1900-01-01")
    recorder = Recorder(plan, run._replace(setup=setup))
    turns = list(recorder.turns())
    if not turns:
        return None
    kind = FloatsUnderTest if plan.on_floats else PortUnderTest
    return kind(plan, port, setup).play(turns)


class PortUnderTest(Panel):
    """Stands in for the person, and notes a frame from each side for each turn."""

    console = None

    def __init__(self, plan: Plan, port: ModuleType, setup: dict[str, Any]) -> None:
        self.plan, self.port, self.lowering = plan, port, plan.lowering
        self.machine = plan.reference.switch_on(**setup)
        self.state = port.State() if hasattr(port, "State") else None
        self.named: dict[str, Any] = {}
        self.views: list[str | None] = []
        self.shown = Shown([], [])
        self.turns: deque[Turn] = deque()
        self.switch_on(setup)

    def switch_on(self, setup: dict[str, Any]) -> None:
        name = shared_runtime_name(f"{self.plan.reference.language}_port")
        self.errors: tuple[type[Exception], ...] = (RecursionError,)
        self.calc: Any = self.machine
        if runtime := sys.modules.get(name):
            runtime.KEYPAD.switch_on(**setup)
            self.calc, self.errors = (
                runtime.KEYPAD.m,
                (runtime.MachineError, RecursionError),
            )
            self.calc.panel = runtime.KEYPAD.person = self
            self.calc.on_paper = lambda line: self.views.append(line)

    def value(self, number: Any) -> Any:
        """The machine's, as the port's."""
        return self.calc.restored(self.machine.dumped(number))

    def set(self, slot: Slot, value: Any) -> None:
        if slot.kind == "register":
            self.calc.sto(slot.number, value)
        elif slot.kind == "flag":
            self.calc.flags[slot.number] = value
        else:
            setattr(self.calc, slot.kind, value)

    def exact(self, number: Any) -> Any:
        return "0" if str(number) == "-0" else str(number)

    def agreed(self, expected: Any, given: Any) -> Any:
        """What to note for the port. The machine's None is anything."""
        return expected if expected is None else given

    def view(self, text: str, display: str) -> None:
        self.views.append(text)

    def pause(self, text: str | None, display: str) -> None:
        self.views.append(text)

    def answer(
        self, shown: str | None, count: int, earlier: Sequence[Any], behind: object = ()
    ) -> Any:
        """Keys in what the session did, or all that is needed if that is too little."""
        turn = self.next_answer(shown)
        keyed = turn.keyed if turn.keyed + len(earlier) >= count else 4
        values = [*earlier, *map(self.value, turn.stack[4 - keyed :])]
        self.calc.running = True
        self.take_changes(turn)
        return values[len(values) - count :]

    def hold(self, shown: str | None, x: object, behind: object = ()) -> None:
        self.answer(shown, 0, ())

    def next_answer(self, shown: str | None) -> Turn:
        turn = self.turns[0]
        self.note({"waits": turn.display if shown is None else shown})
        if not self.turns or self.turns[0].start or not turn.waits:
            raise Left
        return self.turns[0]

    def play(self, turns: list[Turn]) -> Shown:
        self.turns.extend(turns)
        while self.turns and (start := self.turns[0].start):
            with suppress(Left):
                self._call(self.lowering.starts[start].name)
        return self.shown

    def take_changes(self, turn: Turn) -> None:
        for slot, value in turn.changes.items():
            value = self.value(value) if isinstance(value, PythonNumber) else value
            if cell := self.lowering.memory.cells.get(slot):
                self.keep(str(cell.key), value)
            else:
                self.set(slot, value)

    def keep(self, name: str, value: Any) -> None:
        self.named[name] = value
        if hasattr(self.state, name):
            setattr(self.state, name, value)

    def _call(self, name: str) -> None:
        turn, function = self.turns[0], getattr(self.port, name)
        self.take_changes(turn)
        self.calc.running = True
        values, named = [], {}
        for each in inspect.signature(function).parameters.values():
            if each.kind is not each.KEYWORD_ONLY:
                values.append(each.name)
            elif each.name in self.named or each.default is each.empty:
                named[each.name] = self.named.get(each.name, self.zero())
        state = [self.state] * ("state" in values)
        keyed = map(self.value, turn.stack[4 - len(values) + len(state) :])
        try:
            results = function(*state, *keyed, **named)
        except self.errors:
            self.note({"error": True}, name)
        else:
            given = results if isinstance(results, tuple) else [results]
            self.note({"gives": [self.exact(n) for n in given if n is not None]}, name)

    def zero(self) -> Any:
        return self.value(self.machine.zero)

    def note(self, outcome: Frame, name: str = "") -> None:
        turn = self.turns.popleft()
        expected: Frame = {"error": True}
        if turn.waits:
            expected = {"waits": turn.display}
        elif not turn.error:
            is_empty = turn.has_message and outcome.get("gives") == []
            levels = () if is_empty else self.lowering.results.get(name, ())
            expected = {"gives": [self.exact(turn.results[n]) for n in levels]}
        expected["shows"], self.views, outcome["shows"] = turn.views, [], self.views
        self.shown.by_machine.append(expected)
        self.shown.by_port.append(self._merged(expected, outcome))

    def _merged(self, expected: Any, given: Any) -> Any:
        if isinstance(given, dict):
            both = given.keys() & expected.keys()
            return given | {
                key: self._merged(expected[key], given[key]) for key in both
            }
        if isinstance(given, list) and len(given) == len(expected):
            return [*map(self._merged, expected, given)]
        return self.agreed(expected, given)


class FloatsUnderTest(PortUnderTest):
    """Such a port prints and reads lines."""

    def switch_on(self, setup: dict[str, Any]) -> None:
        port = vars(self.port)
        self.errors = ArithmeticError, ValueError, IndexError, RecursionError
        self.calc = port["Settings"]() if "Settings" in port else SimpleNamespace()
        self.registers = [0.0] * self.machine.register_count()
        port.update(calc=self.calc, r=self.registers, print=self._print)
        port.update(ask_for=self._ask_for, pause=self._pause)
        port.update(hold=functools.partial(self._ask_for, 0))
        port.update(sleep=lambda seconds: None)

    def value(self, number: Any) -> Any:
        return float(number)

    def set(self, slot: Slot, value: Any) -> None:
        if slot.kind == "register":
            self.registers[slot.number] = value
        elif slot.kind == "flag":
            flags = vars(self.calc).get("flags", set()) - {slot.number}
            self.calc.flags = flags | {slot.number} if value else flags
        else:
            setattr(self.calc, slot.kind, value)

    def exact(self, number: Any) -> Any:
        return float(number)

    def agreed(self, expected: Any, given: Any) -> Any:
        if isinstance(expected, float):
            is_near = math.isclose(expected, given, rel_tol=TOLERANCE, abs_tol=1e-8)
            return expected if is_near else given
        is_text = isinstance(expected, str) and isinstance(given, str)
        is_same = expected is None or (is_text and _reads_alike(expected, given))
        return expected if is_same else given

    def _print(self, text: str) -> None:
        self.views.append(text)

    def _pause(self, *parts: Any) -> None:
        self.port.show(*parts) if parts else self.views.append(None)

    def _ask_for(
        self,
        count: int,
        *parts: Any,
        earlier: Sequence[float] = (),
        behind: object = (),
    ) -> Any:
        self.port.show(*parts)
        return self.answer(self.views.pop() if parts else None, count, earlier)


def _reads_alike(expected: str, given: str) -> bool:
    """Whether the words are the same, and the numbers as far as both show them."""
    one, other = (list(NUMERAL.finditer(text)) for text in (expected, given))
    words = [NUMERAL.sub("", text).replace(" ", "") for text in (expected, given)]
    if words[0] != words[1] or len(one) != len(other):
        return False
    for pair in zip(one, other, strict=True):
        (a, last_a), (b, last_b) = map(_value, pair)
        if not math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=max(last_a, last_b)):
            return False
    return True


def _value(numeral: re.Match[str]) -> tuple[float, float]:
    """With the size of its last digit."""
    digits, scale = numeral[1].replace(",", ""), 10.0 ** int(numeral[2] or 0)
    return float(digits) * scale, scale / 10 ** len(digits.partition(".")[2])
