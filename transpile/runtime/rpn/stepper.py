"""A calculator's stack, and the stepper that carries out its instructions plainly."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.instructions import Control, Effect, Instruction, Operation
from transpile.runtime.rpn.numbers import PythonNumber

N = TypeVar("N", bound=PythonNumber)


class Stepper(Generic[N]):
    zero: N
    pi: N

    def __init__(
        self, operations: Mapping[str, Operation], steps: Sequence[Instruction]
    ) -> None:
        self.operations, self.steps = operations, steps
        self.x = self.y = self.z = self.t = self.lastx = self.zero
        self.lift = True
        self.pointer = 1
        """The step that runs next, from 1."""
        self.returns: tuple[int, ...] = ()
        self.message: str | None = None
        """What the display shows in place of X, until the next key."""
        self.running = False
        self.errors_met = 0
        self.on_step: Callable[[int, str], object] | None = None
        """Is given each step's number and name before it runs. It may raise."""

    def run_steps(self) -> None:
        while self.running:
            self.single_step()

    def single_step(self) -> None:
        """An error leaves the pointer on its step."""
        number = self.pointer
        instruction = self.steps[number - 1]
        if self.on_step:
            self.on_step(number, instruction.name)
        self.pointer += 1
        try:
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
        name, given, indirect = instruction
        operation = self.operations[name]
        operand = self.rcl(given) if indirect else given
        results = [self._argument(word, operand) for word in operation.takes.split()]
        if operation.run:
            result = operation.run(*results)
            results = list(result) if type(result) is tuple else [result]
        if operation.stores:
            self.sto(operand, results.pop(0))
        if operation.effect is not Effect.NONE:
            self.move_stack(operation.effect, *results)
        if operation.lift is not None:
            self.lift = operation.lift
        if operation.control is Control.TEST:
            return bool(results[0]) != operation.negated
        # A function that is called by its name may be a test.
        return results[0] if operation.control is Control.CALL else None

    def _argument(self, word: str, operand: object) -> Any:
        match word:
            case "m":
                return self
            case "operand":
                return operand
            case "register":
                return self.rcl(operand)
            case "literal_zero":
                return 0
        if word.startswith("'"):
            return word.strip("'")
        return self.rcl(int(word)) if word.isdigit() else getattr(self, word)

    def move_stack(self, effect: Effect, *results: N | None) -> None:
        """A search that finds nothing gives None, and moves nothing."""
        if results and results[0] is None:
            return
        if effect is Effect.PUSH and not self.lift:
            effect = Effect.QUIET
        values: Any = self.x, self.y, self.z, self.t, self.lastx, *results
        x, y, z, t, lastx = effect.sources
        self.x, self.y, self.z = values[x], values[y], values[z]
        self.t, self.lastx = values[t], values[lastx]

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
