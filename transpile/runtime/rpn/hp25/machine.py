"""The HP-25's state, and what each key does to it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from transpile.runtime.rpn.hp25.angles import (
    arccosine,
    arcsine,
    arctangent,
    cosine,
    polar,
    rectangular,
    sine,
    tangent,
    to_hms,
    to_hours,
)
from transpile.runtime.rpn.hp25.arithmetic import ONE, plus, times
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS, Entry
from transpile.runtime.rpn.hp25.keys import Key
from transpile.runtime.rpn.hp25.logarithms import exp, exp10, ln, log10, power
from transpile.runtime.rpn.hp25.number import (
    PI,
    ZERO,
    Fault,
    Number,
    deviation,
    frac,
    int_part,
    literal,
    percent,
    sqrt,
    square,
)

REGISTERS = tuple(f"r{number}" for number in range(8))
FUNCTIONS: Mapping[str, Callable[[Number], Number]] = {
    "INT": int_part,
    "FRAC": frac,
    "ABS": abs,
    "x^2": square,
    "1/x": lambda x: 1 / x,
    "LN": ln,
    "LOG": log10,
    "e^x": exp,
    "10^x": exp10,
    "->H": to_hours,
    "->H.MS": to_hms,
}
TRIGONOMETRY = {
    "SIN": sine,
    "COS": cosine,
    "TAN": tangent,
    "ASIN": arcsine,
    "ACOS": arccosine,
    "ATAN": arctangent,
}
ARITHMETIC: Mapping[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "y^x": power,
}
RELATIONS = {"<": operator.lt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
TESTS = frozenset(f"x{relation}{other}" for relation in RELATIONS for other in "0y")


class Machine:
    """An HP-25 that has just been switched on. Subclasses supply its program."""

    def __init__(self, register_names: Sequence[str] = REGISTERS) -> None:
        self.x = self.y = self.z = self.t = self.lastx = ZERO
        self.lift = False
        self.minus_zero = False
        self.open_number: Entry | None = None
        self.display_mode = "FIX", 2
        self.angle_mode = "DEG"
        self.pointer = 0
        self.on_pause: Callable[[str], None] = lambda display: None
        self.register_names = register_names
        """The attributes that hold R0 to R7."""
        self.clear_registers()

    def run_program(self) -> None:
        """Runs from the pointer to a stop."""
        raise NotImplementedError

    def recovery_note(self) -> str:
        """Tells the person where the last error or break left the program."""
        raise NotImplementedError

    def press(self, key: Key) -> None:
        """A key pressed by the person, for whom a result out of range is no error."""
        if key.name == "R/S":
            self.run_program()
            return
        try:
            self.carry_out(key)
        except Fault as fault:
            if fault.name in ("Error", "OF"):
                raise

    def carry_out(self, key: Key) -> None:
        """What an operation does, keyed or in a program. A fault leaves its result."""
        name = key.name
        if name in NUMBER_KEYS or name == "CHS":
            self._enter(name)
            return
        x, y, minus_zero = self.x, self.y, self.minus_zero
        self.end_entry()
        if name in TESTS:
            other = y if name[-1] == "y" else ZERO
            if minus_zero and name in ("x<0", "x>=0"):
                x = literal(-1)  # these two look at the sign alone
            self.pointer += not RELATIONS[name[1:-1]](x, other)
        elif name in ARITHMETIC:
            self.y, self.z = self.z, self.t
            self._apply(lambda: ARITHMETIC[name](y, x))
        elif name in FUNCTIONS:
            self._apply(lambda: FUNCTIONS[name](x))
        elif name in TRIGONOMETRY:
            self._apply(lambda: TRIGONOMETRY[name](x, self.angle_mode))
        elif name == "SQRT":
            self._apply(lambda: sqrt(x, minus_zero))
        elif name == "%":
            self._apply(lambda: percent(y, x))
        elif name in ("->R", "->P"):
            convert = rectangular if name == "->R" else polar
            self.x, self.y = convert(x, y, self.angle_mode)
            self.lastx, self.lift = x, True
        else:
            self._use_registers(key)
            self._move_stack(name)
            self._set_mode(key)

    def end_entry(self) -> None:
        self.open_number, self.minus_zero = None, False

    def display_text(self) -> str:
        if self.open_number:
            return str(self.open_number)
        return "-" * self.minus_zero + displayed(self.x.value, *self.display_mode)

    def read_register(self, number: int) -> Number:
        value: Number = getattr(self, self.register_names[number])
        return value

    def write_register(self, number: int, value: Number) -> None:
        setattr(self, self.register_names[number], value)

    def clear_registers(self) -> None:
        for name in self.register_names:
            setattr(self, name, ZERO)

    def sigma_plus(self, x: Number, y: Number) -> None:
        self._tally(x.value, y.value, ONE)

    def sigma_minus(self, x: Number, y: Number) -> None:
        self._tally(x.value, y.value, ONE.copy_negate())

    def _tally(self, x: Decimal, y: Decimal, sign: Decimal) -> None:
        for number, term in (
            (6, times(x, x)),
            (7, x),
            (5, times(x, y)),
            (4, y),
            (3, ONE),
        ):
            total = plus(self.read_register(number).value, times(sign, term))
            self._update(number, Number, total)

    def _update(
        self, number: int, operation: Callable[..., Number], *operands: object
    ) -> None:
        """Register arithmetic, whose overflow is an error of its own."""
        try:
            self.write_register(number, operation(*operands))
        except Fault as fault:
            if fault.name == "Error":
                self.x, self.lift = ZERO, False
                raise
            self.write_register(number, fault.result)
            raise Fault("OF") from None

    def _enter(self, name: str) -> None:
        if not (self.open_number and self.open_number.takes(name)):
            if name == "CHS":
                self.x, self.minus_zero = -self.x, self.x == 0 and not self.minus_zero
                return
            self._push(lambda: ZERO)
            self.open_number = Entry()
        number = self.open_number
        number.add_key(name)
        self.end_entry()
        self._put(lambda: Number(number.keyed()))
        if number.keyed() and self.x == 0:
            raise Fault("underflow")
        self.open_number, self.minus_zero = number, number.minus_zero

    def _use_registers(self, key: Key) -> None:
        read = self.read_register
        match key.name:
            case "RCL":
                self._push(lambda: read(key.operand))
            case "STO":
                self.lift = True
                self.write_register(key.operand, self.x)
            case "STO +" | "STO -" | "STO *" | "STO /":
                self.lift = True
                operation = ARITHMETIC[key.name[-1]]
                self._update(key.operand, operation, read(key.operand), self.x)
            case "Σ+" | "Σ-":
                self.lastx, self.lift = self.x, True
                if key.name == "Σ+":
                    self.sigma_plus(self.x, self.y)
                else:
                    self.x = -self.x  # as an overflow leaves it
                    self.sigma_minus(self.lastx, self.y)
                self.x, self.lift = read(3), False
            case "mean":
                self._push(lambda: read(7) / read(3))
            case "s":
                self._push(lambda: deviation(read(3), read(7), read(6)))
            case "REG":
                self.clear_registers()

    def _move_stack(self, name: str) -> None:
        match name:
            case "ENTER":
                self.y, self.z, self.t, self.lift = self.x, self.y, self.z, False
            case "x<>y":
                self.x, self.y, self.lift = self.y, self.x, True
            case "Rv":
                self._roll_down()
            case "CLx":
                self.x, self.lift = ZERO, False
            case "STK":
                self.x = self.y = self.z = self.t = ZERO
                self.lift = False
            case "LASTx":
                self._push(lambda: self.lastx)
            case "PI":
                self._push(lambda: PI)

    def _set_mode(self, key: Key) -> None:
        match key.name:
            case "FIX" | "SCI" | "ENG":
                self.display_mode = key.name, key.operand
            case "DEG" | "RAD" | "GRD":
                self.angle_mode = key.name
            case "GTO" | "PRGM":
                self.pointer = key.operand

    def _roll_down(self) -> None:
        self.x, self.y, self.z, self.t = self.y, self.z, self.t, self.x
        self.lift = True

    def _apply(self, result: Callable[[], Number]) -> None:
        self.lastx = self.x
        self._put(result)

    def _push(self, result: Callable[[], Number]) -> None:
        if self.lift:
            self.y, self.z, self.t = self.x, self.y, self.z
        self._put(result)

    def _put(self, result: Callable[[], Number]) -> None:
        try:
            self.x, self.lift = result(), True
        except Fault as fault:
            self.x, self.lift = fault.result, fault.name != "Error"
            raise
