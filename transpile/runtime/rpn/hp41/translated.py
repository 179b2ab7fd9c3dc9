"""The whole HP-41: the mainframe, its keyboard, and what a translation calls.

A method that takes `x=`, `y=` and so on puts those levels back first: see `put_back`.
Afterwards the stack is in `m.x` and the rest. `resume` is the line after the stop.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from transpile.runtime.rpn.binary import settled
from transpile.runtime.rpn.calculator import (
    Deoptimised,
    Restarted,
    Routine,
    Stopped,
)
from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.calculator import GOOSE, Mainframe
from transpile.runtime.rpn.hp41.display import to_text
from transpile.runtime.rpn.hp41.files import FileMemory
from transpile.runtime.rpn.hp41.keyboard import keyed_label, press_key
from transpile.runtime.rpn.hp41.number import (
    RUNNING_FLAGS,
    SMALL,
    AlphaData,
    Number,
    boxed,
    from_decimal,
)
from transpile.runtime.rpn.hp41.programs import RETURN_LEVELS, Label, label_in
from transpile.runtime.rpn.hp41.saving import (
    dump_mainframe,
    dumped_value,
    restore_mainframe,
    restored_alpha_data,
)
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.numbers import Value, as_decimal

Registers = list[Number]

# Calls that never return must not pile up towards Python's recursion limit.
DEEPEST_CALL = 60


class HP41(Mainframe):
    small = SMALL
    assumed_size = 0
    """The translation takes so many registers to exist."""
    uncounted_levels: Mapping[Routine, int]
    """How many levels a function's plain Python calls take beyond the counted ones."""
    depth = 0
    is_translated = False
    _copies: tuple[Registers, list[bool]] | None = None

    def as_number(self, value: Value) -> Number:
        if type(value) is int and -10_000_000_000 < value < 10_000_000_000:
            return SMALL[value] if -1024 < value < 1024 else boxed(value)
        if type(value) is float and (quick := settled(value, Number)) is not None:
            return quick
        return value if isinstance(value, Number) else from_decimal(as_decimal(value))

    def as_python(self, value: Number) -> float | str:
        if type(value) is AlphaData:
            return to_text(value.data[1:].lstrip(b"\0"))
        return float(value.real)

    # The keyboard

    def press(self, key: Instruction) -> bool:
        token = RUNNING_FLAGS.set(self.flags)
        try:
            return press_key(self, key)
        except MachineError as error:
            if not self.ignore_error(error):
                raise
            return False
        finally:
            RUNNING_FLAGS.reset(token)

    def take_input(self, keys: Sequence[Instruction]) -> None:
        """Numbers and text go in, and the program runs on. Any other key stops it."""
        if self.is_translated:
            raise Deoptimised
        for key in keys:
            self.lift = True
            if key.name not in ("NUMBER", "TEXT"):
                self.halt()
                return
            press_key(self, key)

    def wake(self) -> list[Instruction]:
        if not self.is_off:
            return []
        runs_on = self.flags[11]
        self.flags[11:27] = [False] * 15 + [True]
        self.flags[21] = self.flags[55] = bool(self.printer)
        self.is_off = self.flags[48] = False
        return [Instruction("STOP")] * runs_on

    def prepare_start(self, start: int | str | None, values: Sequence[Value]) -> None:
        if self.is_off:
            self.wake()
        labels, flags, line = self.programs.labels, self.flags, 0
        if type(start) is str and start in labels:
            line = labels[start][-1]
        elif start is not None:
            line = self.programs.find(keyed_label(self, start), self.pointer)
        if values:
            self.push_values(values)
            flags[22], flags[48] = True, False
        if line:
            self.pointer, self.returns, flags[48] = line, (), False
        self.message, self.lift = None, True

    # Running

    def run_program(self) -> None:
        token = RUNNING_FLAGS.set(self.flags)
        try:
            Mainframe.run_program(self)
        finally:
            RUNNING_FLAGS.reset(token)
        if self._is_upset():
            raise unsupported("stopping with the system's flags set through d")

    def _is_upset(self) -> bool:
        """A store into d can set flags that the system would take for its own."""
        flags = self.flags
        return self.message == GOOSE or flags[46] or flags[47] or flags[52] or flags[54]

    def start_watching(self) -> None:
        if self.is_translated:
            raise Deoptimised
        super().start_watching()

    def translation(self) -> Routine | None:
        if self.returns or len(self.registers) < self.assumed_size:
            return None
        return self.entries.get(self.pointer) or self._entry(self.pointer)

    def _entry(self, line: int) -> Routine | None:
        if self.entries and self.steps[line - 1].name == "END":
            return lambda m, r: m.rtn(resume=m.programs.after(line))
        return self.entries.get(self.programs.head(line))

    def call_routine(self, routine: Routine) -> None:
        self.depth, self.is_translated = 0, True
        try:
            routine(self, self.registers)
        finally:
            self.is_translated = False

    def snapshot(self) -> Any:
        files = self.memory.duplicate() if self.memory.files else None
        printer = self.printer and self.printer.duplicate()
        # Comparing is quicker than copying, and snapshots never change what they share.
        if self._copies != (self.registers, self.flags):
            self._copies = self.registers.copy(), self.flags.copy()
        # Spelled out, as `attrgetter` would be the dearest part of a short call.
        return (
            self.x, self.y, self.z, self.t, self.lastx, self.lift, self.alpha,
            self.pointer, self.returns, self.sums, self.seed, self.assignments,
            self.message, self.transient, self.hidden_message, self.is_off,
            self.shows_24_hours, self.stopwatch, self.stopwatch_started,
            self._copies, files, printer,
        )  # fmt: skip

    def restore(self, snapshot: Any) -> None:
        (
            self.x, self.y, self.z, self.t, self.lastx, self.lift, self.alpha,
            self.pointer, self.returns, self.sums, self.seed, self.assignments,
            self.message, self.transient, self.hidden_message, self.is_off,
            self.shows_24_hours, self.stopwatch, self.stopwatch_started,
            (self.registers[:], self.flags[:]), files, printer,
        ) = snapshot  # fmt: skip
        self.printer = printer and printer.duplicate()
        self.memory = files.duplicate() if files else FileMemory()

    # Stops

    def wait(self, *, resume: int, lift: bool = True, **levels: Any) -> None:
        """Returns if R/S goes on from here, with the same returns pending."""
        if self._is_upset():
            raise Deoptimised
        self.put_back(levels)
        self.pointer, self.lift, self.running = resume, lift, False
        returns = self.returns
        self.panel.wait()
        shrunk = len(self.registers) < self.assumed_size
        if shrunk or self.pointer != resume or self.returns != returns:
            raise Restarted
        self.running, self.journal, self.checkpoint = True, [], self.snapshot()

    def off(self, **stop: Any) -> None:
        self.switch_off()
        self.wait(**stop)

    def prompt(self, *text: str | Number | float, **stop: Any) -> None:
        self.show(*text)
        self.wait(**stop)

    def show(self, *text: str | Number | float) -> None:
        """What PROMPT does before it stops. Any text replaces ALPHA first."""
        self.write(*text or [self.alpha])
        self.show_prompt()

    def aview(self, *text: str | Number | float, **stop: Any) -> None:
        """Flag 21 makes it stop. It is given the stack if the listing sets the flag."""
        self.write(*text or [self.alpha])
        self.show_alpha()
        self._viewed(stop)

    def view(self, value: Number | float, **stop: Any) -> None:
        self.show_value(self.as_number(value))
        self._viewed(stop)

    def _viewed(self, stop: dict[str, Any]) -> None:
        if self.running:
            stop.pop("resume", None)
            self.put_back(stop)
        elif stop:
            self.wait(**stop)
        else:
            raise Deoptimised

    # Calls

    def rtn(self, *, resume: int = 1, **levels: Any) -> None:
        """If nothing has called the routine, the program stops here."""
        self.put_back(levels)
        self.pointer, self.lift = resume, True

    def xeq(self, routine: Routine, *, resume: int, **levels: Any) -> None:
        """A call that takes one of the six levels: it may wait, or outrun them."""
        self.put_back(levels)
        self.returns = (*self.returns, resume)[-RETURN_LEVELS:]
        self._descend(routine)
        if not self.returns:
            raise Stopped
        self.returns = self.returns[:-1]

    def xeq_indirect(
        self, address: Number | float, *, resume: int, **levels: Any
    ) -> None:
        label = label_in(address)
        if not self.programs.is_function(label):
            self.xeq(self._labelled(label, resume), resume=resume, **levels)
            return
        self.put_back(levels)
        self.lift = True
        if self.execute(Instruction(str(label))) is False:
            raise Deoptimised
        self.assume_size()

    def gto_global(self, label: Label, **levels: Any) -> None:
        """What is left of GTO IND when it means no label of this program."""
        if not isinstance(label, str):
            raise Deoptimised
        self.put_back(levels)
        self._descend(self._labelled(label, 1))

    def _labelled(self, label: Label, start: int) -> Routine:
        line = self.programs.search(label, start)
        routine = line and self._entry(line)
        if not routine:
            raise Deoptimised
        return routine

    def _descend(self, routine: Routine) -> None:
        self.depth += 1
        levels = len(self.returns) + self.uncounted_levels.get(routine, 0)
        if self.depth > DEEPEST_CALL or levels > RETURN_LEVELS:
            raise Deoptimised
        routine(self, self.registers)
        self.depth -= 1

    def assume_size(self) -> None:
        if len(self.registers) < self.assumed_size:
            raise Deoptimised

    # Guards, for the steps after SF 25

    def try_to(self, action: Callable[..., object], *arguments: object) -> bool:
        """An action that leaves the stack alone. False if its error is ignored."""
        try:
            action(*arguments)
        except MachineError as error:
            if not self.ignore_error(error):
                raise
            return False
        return True

    def attempt(
        self, name: str, operand: int | str = "", indirect: bool = False, **levels: Any
    ) -> bool:
        """Any other instruction, on the stack in the machine. False if it skips."""
        self.put_back(levels)
        self.lift = True
        try:
            return self.execute(Instruction(name, operand, indirect)) is not False
        except MachineError as error:
            if not self.ignore_error(error):
                raise
            return True

    def finds(self, address: Number, line: int) -> bool:
        """Whether an indirect jump on this line has somewhere to go."""
        call = self.steps[line - 1].name == "XEQ"

        def look_up() -> None:
            label = label_in(address)
            if not (call and self.programs.is_function(label)):
                self.programs.find(label, line)

        return self.try_to(look_up)

    # Continuous memory

    def dump_state(self) -> dict[str, Any]:
        return super().dump_state() | dump_mainframe(self)

    def restore_state(self, memory: dict[str, Any]) -> None:
        restore_mainframe(self, memory)
        try:
            super().restore_state(memory)
        except MachineError as error:
            raise ValueError(error.message) from None
        if len(self.returns) > RETURN_LEVELS:
            raise ValueError("too many returns are pending")

    def dumped(self, value: Number) -> Any:
        return dumped_value(value) if isinstance(value, AlphaData) else str(value)

    def restored(self, value: object) -> Number:
        if isinstance(value, dict):
            return restored_alpha_data(value)
        return super().restored(value)


def no_such_label(label: Label) -> NoReturn:
    """GTO IND has found none of its numeric labels."""
    raise Deoptimised
