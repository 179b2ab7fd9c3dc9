"""What a port of an HP-41 program imports."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

from transpile.runtime.rpn.errors import MachineError, Unsupported, unsupported
from transpile.runtime.rpn.hp41.display import text_display, value_display
from transpile.runtime.rpn.hp41.driver import HP41Driver
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.hp41.keys import read_actions
from transpile.runtime.rpn.hp41.messages import NONEXISTENT
from transpile.runtime.rpn.hp41.modules import MODULE_FUNCTIONS
from transpile.runtime.rpn.hp41.number import RUNNING_FLAGS, Number, ind
from transpile.runtime.rpn.hp41.programs import Label, ProgramMemory
from transpile.runtime.rpn.hp41.translated import HP41
from transpile.runtime.rpn.instructions import Instruction
from transpile.runtime.rpn.porting import Keypad, Keys, Result

ALL_REGISTERS = 319


class NumberedRegisters(list[Number]):
    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(self._checked(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(self._checked(index), value)

    def _checked(self, index: Any) -> Any:
        if isinstance(index, int) and index >= len(self):
            raise MachineError(NONEXISTENT)
        return index


r: list[Number] = NumberedRegisters()


class HP41Keypad(Keypad[Number]):
    m: HP41

    def switch_on(self, **setup: Any) -> None:
        printer = setup.pop("printer", False)
        super().switch_on(**setup)
        r[:] = self.m.registers
        self.m.registers = r
        if printer:
            self.m.plug_in_printer()
        RUNNING_FLAGS.set(self.m.flags)

    def display(self, parts: Sequence[str | Number | float]) -> str:
        """A text replaces ALPHA. After AON, that is shown in place of a number."""
        m = self.m
        if parts[1:] or isinstance(parts[0], str):
            m.write(*parts)
        elif not m.flags[48]:
            return value_display(m.as_number(parts[0]), m.flags)
        return text_display(m.alpha)

    def show(self, *parts: str | Number | float) -> None:
        """A number, or a text and what follows it. Flag 21 makes it wait for R/S."""
        m = self.m
        if parts[1:] or isinstance(parts[0], str):
            m.write(*parts)
            m.show_alpha()
        else:
            m.show_value(m.as_number(parts[0]))
        m.journal.clear()
        if not m.running:
            self.person.hold(m.message, self._last_number(parts))
            self.close_entry()


class PortDriver(HP41Driver):
    def read_keys(self, line: str) -> list[Instruction]:
        return read_actions(line, {key: f"XEQ {key}" for key in KEY_LABELS.values()})


KEYPAD = HP41Keypad(PortDriver(["END"], {}, "", ProgramMemory({}, [1], ALL_REGISTERS)))
calc = KEYPAD.m
ask, ask_for, wait, pause = KEYPAD.ask, KEYPAD.ask_for, KEYPAD.wait, KEYPAD.pause
hold, show = KEYPAD.hold, KEYPAD.show
sleep, takes_numbers = KEYPAD.sleep, KEYPAD.takes_numbers


def tried(function: Callable[..., Result], *arguments: object) -> Result | None:
    """None if it fails while flag 25 is set, which clears the flag."""
    try:
        return function(*arguments)
    except MachineError as error:
        if not KEYPAD.m.ignore_error(error):
            raise
        return None


def missing_label(label: Label, unported: Sequence[Label] = ()) -> NoReturn:
    """The listing has the `unported` ones, but the port has no case for them here."""
    if label in unported:
        raise unsupported(f"in a port, going to label {label} from this step")
    if label in MODULE_FUNCTIONS:
        raise unsupported(f"in a port, running {label} by its name")
    raise MachineError(NONEXISTENT)


def missing_program(label: Label, x: Number, unported: Sequence[Label] = ()) -> Number:
    """Stands for a program that the listing calls by its name, and does not hold."""
    missing_label(label, unported)


class Game(Keys):
    keypad = KEYPAD

    def start_in(self, key: Instruction) -> tuple[int | str | None, bool] | None:
        if key.name == "RTN":
            return None, False
        if key.name not in ("XEQ", "GTO"):
            return None
        calc.flags[48], label = False, key.operand
        name = KEY_LABELS.get(label, label) if isinstance(label, int) else label
        return f"IND {label}" if key.indirect else name, key.name == "XEQ"

    def refusal(self, key: Instruction) -> str:
        if key.name == "ΣREG":
            return "A port keeps its sums where the listing has them."
        return super().refusal(key)

    def flags_of(self, key: Instruction) -> Collection[int | str]:
        if key.name == "X<>F":
            return range(8)
        if key.name not in ("SF", "CF", "FS?", "FC?", "FS?C", "FC?C"):
            return []
        return [ind(calc.rcl(key.operand)) if key.indirect else key.operand]

    def cause_of(self, error: MachineError) -> str:
        if isinstance(error, Unsupported) or not calc.flags[25]:
            return super().cause_of(error)
        return "Flag 25 is set, but the port does not hide this error. A module does."

    def spelled(self, start: int | str) -> str:
        if isinstance(start, int):
            return f"XEQ {start:02}"
        return f"XEQ {start}" if start in KEY_LABELS.values() else f'XEQ "{start}"'

    def plug_in(self, **switches: bool) -> None:
        if switches.get("printer"):
            calc.plug_in_printer()
