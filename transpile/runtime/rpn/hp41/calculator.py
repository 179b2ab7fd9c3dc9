"""The machine's state, and the instructions that are closest to it."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from transpile.runtime.rpn.calculator import Calculator, Routine
from transpile.runtime.rpn.errors import MachineError, Unsupported, unsupported
from transpile.runtime.rpn.hp41.angles import (
    RADIANS,
    arc_cosine,
    arc_sine,
    arc_tangent,
    polar,
    rectangular,
    sine,
    tangent_of,
)
from transpile.runtime.rpn.hp41.display import (
    OWN_BYTES,
    display_at_rest,
    printed_value,
    rounded_as_shown,
    scrolled,
    text_display,
    to_bytes,
    to_text,
    value_display,
    value_text,
)
from transpile.runtime.rpn.hp41.entry import first_number
from transpile.runtime.rpn.hp41.files import FileMemory
from transpile.runtime.rpn.hp41.functions import PI, require
from transpile.runtime.rpn.hp41.messages import NONEXISTENT
from transpile.runtime.rpn.hp41.number import (
    COUNTED_UP,
    SMALL,
    ZERO,
    AlphaData,
    Number,
    alpha_data,
    dse,
    ind,
    isg,
)
from transpile.runtime.rpn.hp41.printer import Mode, Printer
from transpile.runtime.rpn.hp41.programs import RETURN_LEVELS, ProgramMemory, label_in
from transpile.runtime.rpn.hp41.status import (
    FLAGS_REGISTER,
    SCRATCH,
    TRANSIENT,
    CheckedRegisters,
    flags_in,
    flags_value,
    read_scratch,
    recalls_bytes,
    write_scratch,
)
from transpile.runtime.rpn.instructions import Instruction, Operation

Index = int | Number
"""A number given in the instruction, or a register's contents after IND."""

LEVELS = {"X": "x", "Y": "y", "Z": "z", "T": "t", "L": "lastx"}
# What a running program shows when it has no message.
GOOSE = "→"


class Mainframe(Calculator[Number]):
    """An HP-41CX just after MEMORY LOST."""

    zero, pi = ZERO, PI

    def __init__(
        self,
        operations: Mapping[str, Operation],
        steps: Sequence[Instruction],
        entries: Mapping[int, Routine],
        programs: ProgramMemory,
        size: int,
    ) -> None:
        super().__init__(operations, steps, entries)
        self.programs = programs
        self.registers = [ZERO] * size
        if any(map(recalls_bytes, steps)):
            self.registers = CheckedRegisters(self.registers)
        self.flags = [number in (26, 28, 29, 37, 40) for number in range(56)]
        self.alpha = ""
        self.sums = 11
        self.is_off = self.shows_24_hours = False
        self.seed: Number | None = None
        self.stopped_clock: datetime.datetime | None = None
        self.memory = FileMemory()
        self.printer: Printer | None = None
        self.paper: list[str] = []
        self.on_paper: Callable[[str], object] = self.paper.append
        # These are replaced and never changed, so that a snapshot need not copy them.
        self.assignments: Mapping[int, str] = {}
        self.transient: Mapping[str, Number] = {}
        """What the program has stored in a, P and Q since the last key."""
        self.hidden_message: str | None = None
        """It is still on the display, but a store into d has cleared flag 50."""
        self.stopwatch = 0
        self.stopwatch_started: datetime.datetime | None = None

    def display_text(self) -> str:
        if self.is_off:
            return ""
        if self.message is not None:
            return self.message
        if self.flags[48]:
            return text_display(self.alpha)
        return display_at_rest(self.x, self.flags)

    def now(self) -> datetime.datetime:
        return self.stopped_clock or self.outside(datetime.datetime.now)

    # Control. The pointer has moved past the instruction.

    def go_to(self, label: Index | str) -> None:
        stored = self.programs.targets.get(self.pointer - 1)
        label = label_in(label) if isinstance(label, Number) else label
        self.pointer = stored or self.programs.find(label, self.pointer)

    def call(self, label: Index | str) -> bool | None:
        """A name that no label has may be a function's."""
        label = label_in(label) if isinstance(label, Number) else label
        back = self.pointer
        if self.programs.is_function(label) and back - 1 not in self.programs.targets:
            if self.on_step:
                self.on_step(back - 1, str(label))
            return self.execute(Instruction(str(label)))
        self.go_to(label)
        self.returns = (*self.returns, back)[-RETURN_LEVELS:]
        return None

    def go_back(self) -> None:
        if self.returns:
            self.pointer, self.returns = self.returns[-1], self.returns[:-1]
        else:
            self.pointer, self.running = self.programs.after(self.pointer - 1), False

    def skip_step(self) -> None:
        self.pointer += self.steps[self.pointer - 1].name != "END"

    def switch_off(self) -> None:
        self.is_off, self.running = True, False

    def ignore_error(self, error: MachineError) -> bool:
        """Spends flag 25 if it is set, and shows the error otherwise."""
        ignored = self.flags[25] and not isinstance(error, Unsupported)
        if ignored:
            self.flags[25] = False
        self.message = None if ignored else error.message
        return ignored

    def place_of(self, number: int) -> str:
        program = self.programs.program(number)
        place = f"step {number - program.start + 1:02}"
        labels = (self.programs.label_at.get(line) for line in program)
        name = next((label for label in labels if isinstance(label, str)), None)
        return f'{place} of "{name}"' if name and len(self.programs.ends) > 1 else place

    # Registers

    def register_count(self) -> int:
        return len(self.registers)

    def largest_size(self) -> int:
        """Two key assignments take a register, unless their labels hold them."""
        names = self.assignments.values()
        held = sum(not self.programs.is_in_memory(name) for name in names)
        return self.programs.largest_size - (held + 1) // 2

    def rcl(self, register: Index | str) -> Number:
        if not isinstance(register, str):
            return self.registers[_below(len(self.registers), register)]
        if register in LEVELS:
            value: Number = getattr(self, LEVELS[register])
            return value
        if register in SCRATCH:
            return read_scratch(self.alpha, register)
        if register == FLAGS_REGISTER:
            return flags_value([*map(self.flag, range(len(self.flags)))])
        # The printer uses Q between any two steps.
        if register not in self.transient or (register == "Q" and self.printer):
            raise unsupported(f"reading what the system leaves in register {register}")
        return self.transient[register]

    def sto(self, register: Any, value: Number) -> None:
        if not isinstance(register, str):
            self.registers[_below(len(self.registers), register)] = value
        elif register in LEVELS:
            setattr(self, LEVELS[register], value)
        elif register == FLAGS_REGISTER:
            self._store_flags(flags_in(value))
        elif register == "a" and len(self.returns) > 1:
            raise unsupported("storing over the returns in register a")
        if register in SCRATCH or register == "P":
            self.alpha = write_scratch(self.alpha, register, value)
        if register in TRANSIENT:
            self.transient = {**self.transient, register: value}

    def _store_flags(self, flags: list[bool]) -> None:
        """Flag 53 asks for service before the next step, which clears it and 54."""
        shown = self.hidden_message if self.message is None else self.message
        if flags[50]:
            self.message, self.hidden_message = GOOSE if shown is None else shown, None
        else:
            self.message, self.hidden_message = None, shown
        flags[54] &= not flags[53]
        flags[50] = flags[53] = False
        self.flags[:] = flags
        if flags[52] or self.hidden_message is not None:
            self.start_watching()

    def start_watching(self) -> None:
        self.is_watched = True

    def watch(self, instruction: Instruction) -> None:
        """In program mode a number is keyed into the program. Each label moves the
        goose, or the message that the system takes for it.
        """
        name, hidden = instruction.name, self.hidden_message
        if name == "NUMBER" and self.flags[52]:
            raise unsupported("a number while d has set flag 52")
        if name in ("CLD", "PSE") or self.message is not None:
            self.hidden_message = None
        elif name == "LBL" and hidden not in (None, GOOSE):
            self.hidden_message = scrolled(str(hidden))

    def isg(self, register: int) -> bool:
        """Counts up. True while the loop goes on."""
        value = self.registers[register].real
        if type(value) is int and value >= 0 and value < 1023:
            self.registers[register] = SMALL[value + 1]
            return False
        self.registers[register], going_on = isg(self.registers[register])
        return going_on

    def dse(self, register: int) -> bool:
        """Counts down. True while the loop goes on."""
        value = self.registers[register].real
        if type(value) is not int or value < 1:
            self.registers[register], going_on = dse(self.registers[register])
            return going_on
        if value < 1024:
            self.registers[register] = SMALL[value - 1]
            return value > 1
        self.registers[register] = number = Number()
        number.real = value - 1
        return True

    def isg_loop(self, register: int) -> Iterator[None]:
        """A loop that ends in ISG: the body runs once before the first count."""
        registers, going_on = self.registers, True
        while going_on:
            yield
            counter = registers[register]
            registers[register], going_on = COUNTED_UP.get(counter.real) or isg(counter)

    def dse_loop(self, register: int) -> Iterator[None]:
        registers = self.registers
        yield
        # A long count down, which is whole as a rule, takes no call.
        while type(value := registers[register].real) is int and value > 1024:
            registers[register] = number = Number()
            number.real = value - 1
            yield
        while self.dse(register):
            yield

    def clear_registers(self) -> None:
        self.registers[:] = [ZERO] * len(self.registers)

    def block(self, first: int, count: int) -> slice:
        if first + count > len(self.registers):
            raise MachineError(NONEXISTENT)
        return slice(first, first + count)

    # Flags and modes

    def flag(self, number: Index) -> bool:
        flag = _below(56, number)
        return self.flags[flag] or flag == 50 and self.message is not None

    def set_flag(self, number: Index) -> None:
        self.flags[_below(30, number)] = True

    def clear_flag(self, number: Index) -> None:
        self.flags[_below(30, number)] = False

    def take_flag(self, number: Index) -> bool:
        """Tests the flag, and clears it."""
        flag = _below(30, number)
        was_set, self.flags[flag] = self.flags[flag], False
        return was_set

    def fix(self, digits: Index) -> None:
        self._set_format(digits, fixed=True)

    def sci(self, digits: Index) -> None:
        self._set_format(digits)

    def eng(self, digits: Index) -> None:
        self._set_format(digits, engineering=True)

    def _set_format(
        self, digits: Index, *, fixed: bool = False, engineering: bool = False
    ) -> None:
        count = _one_digit(digits)
        bits = [bool(count & bit) for bit in (8, 4, 2, 1)]
        self.flags[36:42] = *bits, fixed, engineering

    def deg(self) -> None:
        self.flags[42:44] = False, False

    def rad(self) -> None:
        self.flags[42:44] = False, True

    def grad(self) -> None:
        self.flags[42:44] = True, False

    def alpha_on(self) -> None:
        self.flags[48] = True

    def alpha_off(self) -> None:
        self.flags[48] = False

    # Functions that depend on a mode

    def _right_angle(self) -> float:
        return RADIANS if self.flags[43] else 100 if self.flags[42] else 90

    def sin(self, x: Number | float) -> Number:
        return sine(x.real, self._right_angle())

    def cos(self, x: Number | float) -> Number:
        return sine(x.real, self._right_angle(), shift=1)

    def tan(self, x: Number | float) -> Number:
        return tangent_of(x.real, self._right_angle())

    def asin(self, x: Number | float) -> Number:
        return arc_sine(x.real, self._right_angle())

    def acos(self, x: Number | float) -> Number:
        return arc_cosine(x.real, self._right_angle())

    def atan(self, x: Number | float) -> Number:
        return arc_tangent(x.real, self._right_angle())

    def to_polar(self, y: Number | float, x: Number | float) -> tuple[Number, Number]:
        return polar(y.real, x.real, self._right_angle())

    def to_rectangular(
        self, angle: Number | float, radius: Number | float
    ) -> tuple[Number, Number]:
        return rectangular(angle.real, radius.real, self._right_angle())

    def rnd(self, x: Number | float) -> Number:
        return rounded_as_shown(x.real, self.flags)

    # ALPHA

    def write(self, *parts: str | Number | float) -> None:
        """Replaces ALPHA by text, and by numbers as ARCL spells them."""
        self.alpha = self._joined("", parts)

    def append(self, *parts: str | Number | float) -> None:
        self.alpha = self._joined(self.alpha, parts)

    def _joined(self, text: str, parts: Sequence[str | Number | float]) -> str:
        for part in parts:
            text += part if isinstance(part, str) else value_text(part, self.flags)
        return (text[-24:] if len(text) > 24 else text).lstrip("\0")

    def write_text(self, text: str) -> None:
        """The line `""` does nothing."""
        if text:
            self.write(text)

    def clear_alpha(self) -> None:
        self.alpha = ""

    def asto(self) -> Number:
        return alpha_data(to_bytes(self.alpha))

    def ashf(self) -> None:
        self.alpha = self.alpha[6:].lstrip("\0")

    def aleng(self) -> Number:
        return SMALL[len(self.alpha)]

    def atox(self) -> Number:
        return SMALL[self.take_code()]

    def take_code(self) -> int:
        """Removes ALPHA's first character, and gives its code, or else 0."""
        alpha = self.alpha
        if not alpha:
            return 0
        self.alpha, code = alpha[1:].lstrip("\0"), ord(alpha[0])
        return code if code < 256 else OWN_BYTES[code]

    def xtoa(self, x: Number | float) -> None:
        self.append(_characters(x))

    def posa(self, x: Number | float) -> Number:
        wanted = _characters(x)
        return SMALL[self.alpha.find(wanted) if wanted else -1]

    def arot(self, x: Number | float) -> None:
        require(abs(x.real) < 256)
        count = int(x.real) % (len(self.alpha) or 1)
        self.write(self.alpha[count:] + self.alpha[:count])

    def anum(self) -> Number | None:
        point, separator = ".," if self.flags[28] else ",."
        number = first_number(self.alpha, point, separator * self.flags[29])
        self.flags[22] |= number is not None
        return number

    # Output

    def show_value(self, value: Number) -> None:
        self.message = value_display(value, self.flags)
        if self.prints():
            self.print_line(printed_value(value, self.flags), at_right=True)
        self._view(self.message, self.message)

    def show_alpha(self) -> None:
        self.message = text_display(self.alpha)
        if self.prints():
            self.print_line(self.alpha, at_right=False)
        self._view(self.alpha, self.message)

    def _view(self, text: str, display: str) -> None:
        self.outside(self.panel.view, text, display)
        self.running &= not self.flags[21] or self.flags[55]

    def show_prompt(self) -> None:
        self.message, self.running = text_display(self.alpha), False

    def clear_display(self) -> None:
        self.message = None

    def pause(self, x: Number) -> None:
        if not self.running:
            return
        if self.message is not None:
            self.outside(self.panel.pause, None, self.message)
        elif self.flags[48]:
            self.outside(self.panel.pause, self.alpha, text_display(self.alpha))
        else:
            display = value_display(x, self.flags)
            self.outside(self.panel.pause, display, display)
        if keys := self.outside(self.panel.keyed_in_pause):
            self.take_input(keys)

    def take_input(self, keys: Sequence[Instruction]) -> None:
        """What the person keys in while the program pauses."""
        raise NotImplementedError

    def tone(self, pitch: Index) -> None:
        """Only an indirect TONE is held to one digit."""
        if isinstance(pitch, Number):
            _one_digit(pitch)
        self.beep()

    def beep(self) -> None:
        if self.flags[26]:
            self.outside(self.panel.beep)

    # The printer

    def plug_in_printer(self) -> None:
        self.printer = Printer(lambda line: self.outside(self.on_paper, line))
        self.flags[21] = self.flags[55] = True
        # Its names are found before a module's, which the translation has assumed.
        if (programs := self.programs.behind_printer()) is not self.programs:
            self.programs, self.entries = programs, {}

    def prints(self) -> bool:
        """Flag 21 silences a program, but not the keyboard."""
        return self.flags[55] and (self.flags[21] or not self.running)

    def print_mode(self, takes_columns: bool = False) -> Mode:
        return Mode(self.flags[12], self.flags[13], takes_columns)

    def print_line(self, text: str, at_right: bool) -> None:
        if printer := self.printer:
            printer.flush()
            printer.set_mode(self.print_mode())
            printer.add_text(text)
            printer.end_line(at_right)


def _below(limit: int, number: Index) -> int:
    index = number if type(number) is int else ind(number)
    if index >= limit:
        raise MachineError(NONEXISTENT)
    return index


def _one_digit(number: Index) -> int:
    require(isinstance(number, int) or _below(1000, number) < 10)
    return ind(number)


def _characters(x: Number | float) -> str:
    if isinstance(x, AlphaData):
        return to_text(x.text)
    require(abs(x.real) < 256)
    return to_text(bytes([int(abs(x.real))]))
