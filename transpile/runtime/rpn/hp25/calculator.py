"""The HP-25's state, its number entry, and what its errors leave behind."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NoReturn

from transpile.runtime.rpn.calculator import (
    KEPT_BY_ALL,
    Calculator,
    Deoptimised,
    Routine,
)
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.angles import (
    arccosine,
    arcsine,
    arctangent,
    cosine,
    polar,
    rectangular,
    sine,
    tangent,
)
from transpile.runtime.rpn.hp25.arithmetic import ONE, plus, times
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS, Entry
from transpile.runtime.rpn.hp25.number import (
    PI,
    ZERO,
    Number,
    num,
)
from transpile.runtime.rpn.instructions import Effect, Instruction, Operation
from transpile.runtime.rpn.numbers import Value, as_decimal
from transpile.runtime.state import stored_as

PROGRAM_STEPS = 49
STARTS = range(PROGRAM_STEPS + 1)
REGISTERS = tuple(f"r{number}" for number in range(8))
EMPTY_MEMORY = Instruction("GTO", 0)
MESSAGES = ("Error", "OF")
"""The errors that show in words. Only these are errors on the keyboard."""


class HP25(Calculator[Number]):
    """Registers are attributes: r0 to r7, or what the listing calls them."""

    top, zero, pi, small = 0, ZERO, PI, Number.small

    if TYPE_CHECKING:

        def __getattr__(self, register: str) -> Number: ...

        def __setattr__(self, register: str, value: object) -> None: ...

    def __init__(
        self,
        operations: Mapping[str, Operation],
        steps: Sequence[Instruction],
        entries: Mapping[int, Routine],
        register_names: Sequence[str],
    ) -> None:
        empty = [EMPTY_MEMORY] * (PROGRAM_STEPS - len(steps))
        super().__init__(operations, [*steps, *empty], entries)
        self.lift = self.minus_zero = False
        self.open_number: Entry | None = None
        self.display_mode = "FIX", 2
        self.angle_mode = "DEG"
        self.register_names = register_names
        self._kept = (*KEPT_BY_ALL, "display_mode", "angle_mode", *register_names)
        self._read_kept = operator.attrgetter(*self._kept)
        self.clear_registers()

    def display_text(self) -> str:
        if self.message or self.open_number:
            return str(self.message or self.open_number)
        return "-" * self.minus_zero + displayed(self.x.decimal(), *self.display_mode)

    def as_number(self, value: Value) -> Number:
        if isinstance(value, Number):
            return value
        if type(value) in (int, float) and -1e100 < value < 1e100:  # type: ignore[operator]
            return num(value)
        return Number.nearest(as_decimal(value))

    # The keyboard

    def press(self, key: Instruction) -> bool:
        self.message = None
        try:
            match key.name:
                case "R/S":
                    return True
                case "SST":
                    self.single_step()
                case "BST":
                    self.pointer, self.open_number = max(self.pointer - 1, 0), None
                case _ if self.execute(key) is False:
                    self.pointer = min(self.pointer + 1, PROGRAM_STEPS + 2)
        except MachineError as error:
            self.pointer += key.name == "SST"
            if error.message in MESSAGES:
                raise
        return False

    def prepare_start(self, start: int | str | None, values: Sequence[Value]) -> None:
        if start is not None and start not in STARTS:
            raise ValueError(f"there is no step {start!r}")
        self.push_values(values)
        self.message, self.pointer = None, self.pointer if start is None else int(start)

    def end_entry(self) -> None:
        self.open_number, self.minus_zero = None, False

    def _enter(self, name: str) -> None:
        if not (self.open_number and self.open_number.takes(name)):
            if name == "CHS":
                self.x, self.minus_zero = -self.x, self.x == 0 and not self.minus_zero
                return
            self.move_stack(Effect.PUSH, (ZERO,))
            self.open_number = Entry()
        number = self.open_number
        number.add_key(name)
        self.end_entry()
        self.lift = True
        try:
            self.x = Number.nearest(number.keyed())
        except MachineError as overflow:
            self.x = overflow.result
            raise
        if number.keyed() and self.x == 0:
            raise MachineError("underflow")
        self.open_number, self.minus_zero = number, number.minus_zero

    # The stepper

    def single_step(self) -> None:
        self.pointer = self.pointer or 1
        if self.pointer <= PROGRAM_STEPS:
            Calculator.single_step(self)
        else:
            self.end_entry()
            self.go_to(0)

    def execute(self, instruction: Instruction) -> bool | None:
        name = instruction.name
        if name in NUMBER_KEYS or name == "CHS":
            self._enter(name)
            return None
        self.open_number = None
        try:
            if self.minus_zero and name in ("x<0", "x>=0"):
                return name == "x<0"  # these two look at the sign alone
            return Calculator.execute(self, instruction)
        except MachineError as error:
            self._settle(instruction, error)
            raise
        finally:
            if self.minus_zero and name != "PAUSE":
                self.minus_zero = False

    def _settle(self, instruction: Instruction, error: MachineError) -> None:
        """A step that fails still does its work on the stack."""
        operation = self.operations[instruction.name]
        error.result = ZERO if error.result is None else error.result
        if operation.stores and error.message == "overflow":
            self.sto(instruction.operand, error.result)
            error.message = "OF"
        if error.message != "OF":
            effect = Effect.QUIET if operation.stores else operation.effect
            self.move_stack(effect, (error.result,))
            self.lift = error.message != "Error"
        elif not operation.stores:
            self.move_stack(operation.effect, (error.result,))
        self.message = error.message if error.message in MESSAGES else None

    def go_to(self, step: int) -> None:
        self.pointer = step
        self.running &= step != 0

    def rewind(self) -> None:
        self.pointer = 0

    # Registers and modes

    def register_count(self) -> int:
        return len(REGISTERS)

    def rcl(self, register: int) -> Number:
        value: Number = getattr(self, self.register_names[register])
        return value

    def sto(self, register: Any, value: Number) -> None:
        setattr(self, self.register_names[register], value)

    def clear_registers(self) -> None:
        for name in self.register_names:
            setattr(self, name, ZERO)

    def sigma_plus(self, y: Number, x: Number) -> Number:
        """Gives the new count."""
        return self._tally(y.decimal(), x.decimal(), ONE)

    def sigma_minus(self, y: Number, x: Number) -> Number:
        return self._tally(y.decimal(), x.decimal(), ONE.copy_negate())

    def _tally(self, y: Decimal, x: Decimal, sign: Decimal) -> Number:
        terms = {6: times(x, x), 7: x, 5: times(x, y), 4: y, 3: ONE}
        for register, term in terms.items():
            total = plus(self.rcl(register).decimal(), times(sign, term))
            try:
                self.sto(register, Number.nearest(total))
            except MachineError as overflow:
                self.sto(register, overflow.result)
                raise MachineError("OF", Number.nearest(times(sign, x))) from None
        return self.rcl(3)

    def fix(self, digits: int) -> None:
        self.display_mode = "FIX", digits

    def sci(self, digits: int) -> None:
        self.display_mode = "SCI", digits

    def eng(self, digits: int) -> None:
        self.display_mode = "ENG", digits

    def deg(self) -> None:
        self.angle_mode = "DEG"

    def rad(self) -> None:
        self.angle_mode = "RAD"

    def grad(self) -> None:
        self.angle_mode = "GRD"

    def sin(self, x: Number) -> Number:
        return sine(x, self.angle_mode)

    def cos(self, x: Number) -> Number:
        return cosine(x, self.angle_mode)

    def tan(self, x: Number) -> Number:
        return tangent(x, self.angle_mode)

    def asin(self, x: Number) -> Number:
        return arcsine(x, self.angle_mode)

    def acos(self, x: Number) -> Number:
        return arccosine(x, self.angle_mode)

    def atan(self, x: Number) -> Number:
        return arctangent(x, self.angle_mode)

    def to_rectangular(self, angle: Number, radius: Number) -> tuple[Number, Number]:
        return rectangular(angle, radius, self.angle_mode)

    def to_polar(self, y: Number, x: Number) -> tuple[Number, Number]:
        return polar(y, x, self.angle_mode)

    def pause(self, x: Number | float, minus_zero: bool = False) -> None:
        if self.running:
            sign = "-" if minus_zero and x == 0 else ""
            display = sign + displayed(num(x).decimal(), *self.display_mode)
            self.outside(self.panel.pause, display, display)

    # The translation

    def translation(self) -> Routine | None:
        step = self.pointer or 1
        if self.minus_zero or not self.entries:
            return None
        if step > PROGRAM_STEPS or self.steps[step - 1] == EMPTY_MEMORY:
            return lambda m: m.stop(lift=None)
        return self.entries.get(step)

    def call_routine(self, routine: Routine) -> None:
        try:
            routine(self)
        finally:
            self.open_number = None

    def snapshot(self) -> Any:
        return self._read_kept(self), self.open_number and self.open_number.duplicate()

    def restore(self, snapshot: Any) -> None:
        kept, self.open_number = snapshot
        self.minus_zero = False
        for name, value in zip(self._kept, kept, strict=True):
            setattr(self, name, value)

    def key_in(self, keys: str) -> None:
        """Steps that go on with the number that the person was keying, if any."""
        for word in keys.split():
            for name in [word] if word.isalpha() else word:
                self._enter(name)
        if self.minus_zero:
            raise Deoptimised

    def enable_lift(self, x: Number | None = None) -> None:
        """If the person left lift off, drops the X that a new number would replace."""
        if not self.lift:
            self.move_stack(Effect.ROLL_DOWN)
        elif x is not None:
            self.x = x

    # Continuous memory

    def pointer_range(self) -> range:
        return range(PROGRAM_STEPS + 3)

    def dump_state(self) -> dict[str, Any]:
        notation, digits = self.display_mode
        modes = {"display": f"{notation} {digits}", "angles": self.angle_mode}
        return super().dump_state() | modes

    def restore_state(self, memory: dict[str, Any]) -> None:
        super().restore_state(memory)
        shown = stored_as(str, memory.get("display"), "the display mode")
        self.angle_mode = stored_as(str, memory.get("angles"), "the angle mode")
        known = [f"{name} {n}" for name in ("FIX", "SCI", "ENG") for n in range(10)]
        if shown not in known or self.angle_mode not in ("DEG", "RAD", "GRD"):
            raise ValueError("a mode is none of the HP-25's")
        self.display_mode = shown[:3], int(shown[4])


def out_of_range(name: str) -> NoReturn:
    """The program's steps key in a number that is too large or too small."""
    raise MachineError(name)
