"""A calculator's stack, and the stepper that carries out its instructions plainly."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from transpile.runtime.interrupts import Interrupts
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import Control, Effect, Instruction, Operation
from transpile.runtime.rpn.numbers import PythonNumber

N = TypeVar("N", bound=PythonNumber)


class Plans(dict[str, tuple[Any, ...]]):
    """Each declaration in the form that is quickest to follow, made on first use."""

    def __init__(self, operations: Mapping[str, Operation]) -> None:
        self.operations = operations

    def __missing__(self, name: str) -> tuple[Any, ...]:
        each = self.operations[name]
        effect = None if each.effect is Effect.NONE else each.effect
        # A function that is called by its name may be a test.
        answers = each.control in (Control.TEST, Control.CALL)
        fetch = _fetcher(each.takes.split())
        self[name] = (
            fetch,
            each.run,
            each.stores,
            effect,
            each.lift,
            answers,
            each.negated,
        )
        return self[name]


def _fetcher(words: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    def argument(m: Stepper[Any], word: str) -> object:
        if word.isidentifier():
            return getattr(m, word)
        return m.rcl(int(word)) if word.isdigit() else word.strip("'")

    if len(words) > 1 and all(map(str.isidentifier, words)):
        return operator.attrgetter(*words)
    if len(words) == 1 and words[0].isidentifier():
        return lambda m: (getattr(m, words[0]),)
    return lambda m: tuple([argument(m, word) for word in words]) if words else ()


class Stepper(Generic[N]):
    """What an `Operation` takes are attributes of this."""

    zero: N
    pi: N
    literal_zero = 0
    register = property(lambda self: self.rcl(self.operand))

    def __init__(
        self, operations: Mapping[str, Operation], steps: Sequence[Instruction]
    ) -> None:
        self.operations, self.plans, self.steps = operations, Plans(operations), steps
        self.m = self
        self.operand: object = ""
        self.x = self.y = self.z = self.t = self.lastx = self.zero
        self.lift = True
        self.pointer = 1
        """The step that runs next, from 1."""
        self.returns: tuple[int, ...] = ()
        self.message: str | None = None
        """What the display shows in place of X, until the next key."""
        self.running = False
        self.errors_met = 0
        self.is_watched = False
        """Whether `watch` is to see each step before it runs."""
        self.interrupts = Interrupts()
        self.on_step: Callable[[int, str], object] | None = None
        """Is given each step's number and name before it runs. It may raise."""

    def run_steps(self) -> None:
        interrupts = self.interrupts
        interrupts.can_wait = True
        try:
            while self.running:
                if interrupts.is_due:
                    interrupts.take()
                self.single_step()
        finally:
            interrupts.can_wait = interrupts.is_due = False

    def single_step(self) -> None:
        """An error leaves the pointer on its step."""
        number = self.pointer
        instruction = self.steps[number - 1]
        if self.on_step:
            self.on_step(number, instruction.name)
        self.pointer += 1
        try:
            if self.is_watched:
                self.watch(instruction)
            if self.execute(instruction) is False:
                self.skip_step()
        except MachineError as error:
            self.errors_met += 1
            if not self.ignore_error(error):
                self.pointer, self.running = number, False
                error.place = self.place_of(number)
                raise

    def execute(self, instruction: Instruction) -> bool | None:
        """Gives the answer, if the instruction is a test."""
        name, operand, indirect = instruction
        fetch, run, stores, effect, lift, answers, negated = self.plans[name]
        self.operand = self.rcl(operand) if indirect else operand
        results = fetch(self)
        if run:
            results = run(*results)
            if type(results) is not tuple:
                results = (results,)
        if stores:
            self.sto(self.operand, results[0])
            results = results[1:]
        if effect:
            self.move_stack(effect, results)
        if lift is not None:
            self.lift = lift
        return results[0] != negated if answers and results[0] is not None else None

    def move_stack(self, effect: Effect, results: tuple[Any, ...] = ()) -> None:
        """A search that finds nothing gives None, and moves nothing."""
        if results and results[0] is None:
            return
        if not self.lift and effect is Effect.PUSH:
            effect = Effect.QUIET
        values = (self.x, self.y, self.z, self.t, self.lastx) + results
        self.x, self.y, self.z, self.t, self.lastx = effect.pick(values)

    def watch(self, instruction: Instruction) -> None:
        """For the effects that a step has only in an unusual state."""

    def halt(self) -> None:
        self.running = False

    def skip_step(self) -> None:
        self.pointer += 1

    def ignore_error(self, error: MachineError) -> bool:
        """Whether the machine has been told to go on in spite of it."""
        return False

    def place_of(self, number: int) -> str:
        return f"step {number:02}"

    def rcl(self, register: Any) -> N:
        raise NotImplementedError

    def sto(self, register: Any, value: N) -> None:
        raise NotImplementedError
