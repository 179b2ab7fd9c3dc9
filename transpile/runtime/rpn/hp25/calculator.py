"""The HP-25 as a compiled program sees it, and the driver of such a program."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NoReturn

from transpile.runtime.console import Console, notes_in
from transpile.runtime.frames import Frame
from transpile.runtime.positions import Locator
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
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.keys import Key, read_keys
from transpile.runtime.rpn.hp25.machine import REGISTERS, Machine
from transpile.runtime.rpn.hp25.number import ZERO, Fault, Number, num
from transpile.runtime.rpn.hp25.session import NoEntry, play_keys, replay_keys


class Stopped(Exception):
    """The program has come to an R/S step or to its end."""


class Calculator(Machine):
    """Registers are attributes: r0 to r7, or what the listing calls them."""

    if TYPE_CHECKING:

        def __getattr__(self, register: str) -> Number: ...

        def __setattr__(self, register: str, value: object) -> None: ...

    def __init__(self, driver: Driver) -> None:
        super().__init__([driver.names.get(*own) for own in enumerate(REGISTERS)])
        self._driver = driver

    def stop(
        self,
        *,
        lift: bool = True,
        keep_lift: bool = False,
        resume: int = 0,
        **levels: Number | float,
    ) -> NoReturn:
        """Hands the stack back to the person. Levels left out are as they were."""
        for level, value in levels.items():
            setattr(self, level, num(value))
        if not keep_lift:
            self.lift = lift
        self.pointer = resume
        raise Stopped

    def key_in(self, keys: str) -> None:
        """Steps that go on with the number that the person was keying, if any."""
        for key in read_keys(keys):
            self.carry_out(key)

    def enable_lift(self, x: Number | None = None) -> None:
        """If the person left lift off, drops the X that a new number would replace."""
        if not self.lift:
            self._roll_down()
        elif x is not None:
            self.x = x

    def pause(self, x: Number | float, minus_zero: bool = False) -> None:
        sign = "-" if minus_zero and x == 0 else ""
        self.on_pause(sign + displayed(num(x).value, *self.display_mode))

    def out_of_range(self, name: str, shown: float) -> NoReturn:
        """The program's steps key in a number that is too large or too small."""
        raise Fault(name, num(shown))

    def fix(self, digits: int) -> None:
        self.display_mode = "FIX", digits

    def sci(self, digits: int) -> None:
        self.display_mode = "SCI", digits

    def eng(self, digits: int) -> None:
        self.display_mode = "ENG", digits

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

    def to_rectangular(self, radius: Number, angle: Number) -> tuple[Number, Number]:
        return rectangular(radius, angle, self.angle_mode)

    def to_polar(self, x: Number, y: Number) -> tuple[Number, Number]:
        return polar(x, y, self.angle_mode)

    def press(self, key: Key) -> None:
        super().press(key)
        if key.name == "GTO":
            self._entry()

    def run_program(self) -> None:
        entry = self._entry()
        try:
            if entry:
                entry(self)
            self.pointer = 0
        except Stopped:
            pass
        except Fault as fault:
            self._rewind()
            raise self._settled(fault) from None
        except KeyboardInterrupt:
            self._rewind()
            raise
        finally:
            self.end_entry()

    def recovery_note(self) -> str:
        return "the registers are kept; the stack is cleared and the program rewound"

    def _entry(self) -> Callable[[Calculator], object] | None:
        """The function that starts at the pointer; None where memory holds GTO 00."""
        step = self.pointer or 1
        if step in self._driver.entries:
            return self._driver.entries[step]
        if step > self._driver.steps:
            return None
        raise NoEntry(
            f"this module cannot start at step {step:02}; "
            f"rebuild it with: transpile build --entry {step} LISTING"
        )

    def _rewind(self) -> None:
        """The stack was inside a formula, so all that could be shown is a guess."""
        self.x = self.y = self.z = self.t = self.lastx = ZERO
        self.lift, self.pointer = False, 0

    def _settled(self, fault: Fault) -> Fault:
        """An overflow in `m.r1 += x` is OF if that was a STO + step."""
        locator = self._driver.positions
        if fault.name == "overflow" and locator:
            match locator.of_error(fault):
                case (_, register):
                    self.write_register(register, fault.result)
                    return Fault("OF")
        return fault


class Driver:
    def __init__(
        self,
        entries: Mapping[int, Callable[[Calculator], object]],
        steps: int,
        docstring: str | None,
        names: Mapping[int, str] | None = None,
        positions: Locator | None = None,
    ) -> None:
        self.entries = entries
        self.steps = steps
        self.notes = notes_in(docstring)
        self.names = names or {}
        self.positions = positions
        """They are (step, register) for register arithmetic, else (step,)."""

    def replay(self, inputs: Iterable[str]) -> list[Frame]:
        return replay_keys(Calculator(self), inputs)

    def play(self, arguments: Sequence[str], console: Console | None = None) -> int:
        return play_keys(Calculator(self), self.notes, self.names, arguments, console)
