"""The machine's state, and the instructions that are closest to it."""

from __future__ import annotations

from collections.abc import Iterator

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
from transpile.runtime.rpn.hp41.clock import Clock
from transpile.runtime.rpn.hp41.display import (
    rounded_as_shown,
    text_display,
    to_bytes,
    to_text,
    value_display,
    value_text,
)
from transpile.runtime.rpn.hp41.entry import first_number
from transpile.runtime.rpn.hp41.faults import NONEXISTENT, Fault
from transpile.runtime.rpn.hp41.files import FileMemory
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.number import (
    SMALL,
    ZERO,
    AlphaData,
    Number,
    alpha_data,
    dse,
    isg,
)
from transpile.runtime.rpn.hp41.panel import Panel
from transpile.runtime.rpn.hp41.scratch import (
    SCRATCH,
    CheckedRegisters,
    read_scratch,
    write_scratch,
)

Index = int | Number
"""A number given in the instruction, or a register's contents after IND."""

LEVELS = {"X": "x", "Y": "y", "Z": "z", "T": "t", "L": "lastx"}


class Calculator:
    """An HP-41CX just after MEMORY LOST."""

    def __init__(
        self, panel: Panel, size: int, largest_size: int, *, synthetic: bool
    ) -> None:
        self.panel = panel
        self.largest_size = largest_size
        self.x = self.y = self.z = self.t = self.lastx = ZERO
        self.lift = True
        self.registers = CheckedRegisters([ZERO] * size) if synthetic else [ZERO] * size
        self.flags = [number in (26, 28, 29, 37, 40) for number in range(56)]
        self.alpha = ""
        self.message: str | None = None
        self.sums = 11
        self.is_off = False
        self.clock = Clock()
        self.memory = FileMemory()

    def display(self) -> str:
        if self.is_off:
            return ""
        if self.message is not None:
            return self.message
        if self.flags[48]:
            return text_display(self.alpha)
        return value_display(self.x, self.flags)

    def push(self, value: Number) -> None:
        if self.lift:
            self.y, self.z, self.t = self.x, self.y, self.z
        self.x = value

    # Registers

    def rcl(self, register: Index | str) -> Number:
        if not isinstance(register, str):
            return self.registers[register]
        if register in SCRATCH:
            return read_scratch(self.alpha, register)
        value: Number = getattr(self, LEVELS[register])
        return value

    def sto(self, register: Index | str, value: Number) -> None:
        if not isinstance(register, str):
            self.registers[register] = value
        elif register in SCRATCH:
            self.alpha = write_scratch(self.alpha, register, value)
        else:
            setattr(self, LEVELS[register], value)

    def isg(self, register: Index) -> bool:
        """Counts up. True while the loop goes on."""
        self.registers[register], going_on = isg(self.registers[register])
        return going_on

    def dse(self, register: Index) -> bool:
        """Counts down. True while the loop goes on."""
        self.registers[register], going_on = dse(self.registers[register])
        return going_on

    def isg_loop(self, register: int) -> Iterator[None]:
        """A loop that ends in ISG: the body runs once before the first count."""
        yield
        while self.isg(register):
            yield

    def dse_loop(self, register: int) -> Iterator[None]:
        yield
        while self.dse(register):
            yield

    def clear_registers(self) -> None:
        self.registers[:] = [ZERO] * len(self.registers)

    def block(self, first: int, count: int) -> slice:
        if first + count > len(self.registers):
            raise Fault(NONEXISTENT)
        return slice(first, first + count)

    # Flags and modes

    def flag(self, number: Index) -> bool:
        return self.flags[number] or int(number) == 50 and self.message is not None

    def set_flag(self, number: Index) -> None:
        self.flags[_below(30, number)] = True

    def clear_flag(self, number: Index) -> None:
        self.flags[_below(30, number)] = False

    def take_flag(self, number: Index) -> bool:
        """Tests the flag, and clears it."""
        was_set = self.flags[_below(30, number)]
        self.flags[number] = False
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
        self.alpha = ""
        self.append(*parts)

    def append(self, *parts: str | Number | float) -> None:
        for part in parts:
            text = part if isinstance(part, str) else value_text(part, self.flags)
            self.alpha = (self.alpha + text)[-24:].lstrip("\0")

    def clear_alpha(self) -> None:
        self.alpha = ""

    def asto(self) -> Number:
        return alpha_data(to_bytes(self.alpha))

    def ashf(self) -> None:
        self.alpha = self.alpha[6:].lstrip("\0")

    def aleng(self) -> Number:
        return SMALL[len(self.alpha)]

    def atox(self) -> Number:
        first, self.alpha = self.alpha[:1] or "\0", self.alpha[1:].lstrip("\0")
        return SMALL[ord(first) if first < "\x7f" else to_bytes(first)[0]]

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
        self.panel.view(self.message, self.message)

    def show_alpha(self) -> None:
        self.message = text_display(self.alpha)
        self.panel.view(self.alpha, self.message)

    def show_prompt(self) -> None:
        self.message = text_display(self.alpha)

    def clear_display(self) -> None:
        self.message = None

    def pause(self, x: Number) -> None:
        if self.message is not None:
            self.panel.pause(None, self.message)
        elif self.flags[48]:
            self.panel.pause(self.alpha, text_display(self.alpha))
        else:
            display = value_display(x, self.flags)
            self.panel.pause(display, display)

    def tone(self, pitch: Index) -> None:
        """Only an indirect TONE is held to one digit."""
        if isinstance(pitch, Number):
            _one_digit(pitch)
        self.beep()

    def beep(self) -> None:
        if self.flags[26]:
            self.panel.beep()


def _below(limit: int, number: Index) -> int:
    if int(number) >= limit:
        raise Fault(NONEXISTENT)
    return int(number)


def _one_digit(number: Index) -> int:
    require(isinstance(number, int) or _below(1000, number) < 10)
    return int(number)


def _characters(x: Number | float) -> str:
    if isinstance(x, AlphaData):
        return to_text(x.text)
    require(abs(x.real) < 256)
    return to_text(bytes([int(abs(x.real))]))
