"""The reference interpreter: walks a Sinclair BASIC program statement by statement."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from transpile.machines.basic.interpreter.devices import (
    carry_out_command,
    carry_out_input,
    carry_out_print,
    saved_value,
    tape_of,
)
from transpile.machines.basic.interpreter.expressions import Calculator
from transpile.machines.basic.spectrum.size import program_size
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.fn_calls import heading, is_fit_for_val
from transpile.machines.basic.syntax.walk import statements_of
from transpile.machines.protocol import Trace
from transpile.runtime.basic.spectrum.arithmetic import is_negative
from transpile.runtime.basic.spectrum.arrays import checked_sizes, dim, dim_string
from transpile.runtime.basic.spectrum.frames import Frame
from transpile.runtime.basic.spectrum.game import Game
from transpile.runtime.basic.spectrum.jumps import line_number
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.numbers import Number, from_bytes, num, whole
from transpile.runtime.basic.spectrum.reports import Report, unsupported
from transpile.runtime.basic.spectrum.variables import (
    Variables,
    attribute_of,
    find_number,
    forget,
)
from transpile.runtime.positions import Position
from transpile.source import Place

KEYWORD_OF = {
    s.Let: "LET",
    s.Input: "INPUT",
    s.If: "IF",
    s.For: "FOR",
    s.Next: "NEXT",
    s.Dim: "DIM",
    s.Read: "READ",
    s.Data: "DATA",
    s.DefFn: "DEF FN",
    s.Rem: "REM",
    s.Empty: ":",
}


def interpret(
    listing: s.SpectrumListing,
    inputs: Iterable[str],
    *,
    trace: Trace | None = None,
    seed: int = 0,
    frames: int = 0,
) -> list[Frame]:
    return game_of(listing, trace).replay(inputs, seed, frames)


def play(listing: s.SpectrumListing, arguments: Sequence[str]) -> int:
    return game_of(listing, None).play(arguments)


def game_of(listing: s.SpectrumListing, trace: Trace | None) -> Game:
    whereabouts = Whereabouts()

    def run(zx: Spectrum, v: Variables) -> None:
        interpreter = Interpreter(zx, listing, whereabouts, trace)
        while True:
            interpreter.step()

    return Game(run, whereabouts, tape=tape_of(listing))


class Whereabouts:
    """The statement that is running, as a Locator."""

    place: Place | None = None

    def current(self) -> Position | None:
        return self.place.position if self.place else None

    def of_error(self, error: BaseException) -> Position | None:
        return self.current()


class ForLoop(NamedTuple):
    limit: Number
    step: Number
    body: int

    def has_ended(self, value: Number) -> bool:
        if is_negative(self.step.value):
            return self.limit > value
        return value > self.limit


class Interpreter:
    def __init__(
        self,
        zx: Spectrum,
        listing: s.SpectrumListing,
        whereabouts: Whereabouts,
        trace: Trace | None,
    ) -> None:
        self.zx, self.tape = zx, listing.tape
        self.whereabouts, self.trace = whereabouts, trace
        self.calculator = Calculator(zx, self._note)
        self.values = vars(zx.variables)
        self.returns: list[int] = []
        self.next = 0
        """The index of the statement to run next."""
        self._enter(listing.program)
        if listing.program.auto_start is not None:
            self._start_saved(listing.program)

    def _enter(self, program: s.BasicProgram) -> None:
        self.statements = list(statements_of(program))
        self.positions = [place.position for place, _ in self.statements]
        self.loops: dict[str, ForLoop] = {}
        self.data = self._data_from(0)
        backward = (statement for _, statement in reversed(self.statements))
        definitions = {d.name: d for d in backward if isinstance(d, s.DefFn)}
        self.calculator.definitions = definitions
        functions = {
            heading(each): partial(self._evaluate, each)
            if is_fit_for_val(each, definitions)
            else None
            for each in definitions.values()
        }
        self.zx.use(functions=functions, size=program_size(program))

    def _evaluate(self, function: s.DefFn, *_arguments: object) -> Any:
        """The calculator finds the arguments where VAL has stored them."""
        return self.calculator.body(function)

    def _start_saved(self, program: s.BasicProgram) -> None:
        for saved in reversed(program.variables):
            is_array = isinstance(saved, s.SavedArray)
            attribute = _array_attribute if is_array else attribute_of
            self.values[attribute(saved.name)] = saved_value(saved)
            if isinstance(saved, s.SavedLoop):
                body = bisect_left(self.positions, (saved.line, saved.statement))
                limit, step = from_bytes(saved.limit), from_bytes(saved.step)
                self.loops[saved.name] = ForLoop(limit, step, body)
        if program.auto_start is None:
            self.zx.end()
        self._go_to(program.auto_start)

    def _note(self, name: str) -> None:
        if self.trace and self.whereabouts.place:
            self.trace(self.whereabouts.place, name)

    def step(self) -> None:
        if self.next >= len(self.statements):
            self.zx.end()
        self.whereabouts.place, statement = self.statements[self.next]
        self.next += 1
        self.calculator.stack.clear()
        keyword = KEYWORD_OF.get(type(statement)) or vars(statement)["keyword"]
        if keyword in s.UNSUPPORTED:
            unsupported(keyword)
        self._note(keyword)
        self._carry_out(statement)

    def _carry_out(self, statement: s.Statement) -> None:
        calculator = self.calculator
        match statement:
            case s.Let(target, value):
                store = calculator.store_for(target)
                store(calculator.value(value))
            case s.If(condition):
                if not calculator.value(condition):
                    self._go_to(self.positions[self.next - 1][0] + 1)
            case s.Next(name):
                self._next(name)
            case s.For():
                self._for(statement)
            case s.Print():
                carry_out_print(calculator, statement)
            case s.Input():
                carry_out_input(calculator, statement)
            case s.Dim():
                self._dim(statement)
            case s.Read(targets):
                for target in targets:
                    self._read(target)
            case s.Command():
                self._command(statement)
            case s.TapeCommand():
                self._load(statement)

    def _go_to(self, line: int) -> None:
        self.next = bisect_left(self.positions, (line,))

    def _resume(self, index: int) -> None:
        """Goes on inside a line. A report 0 then names the statement before."""
        self.next = index
        if index:
            self.whereabouts.place = self.statements[index - 1][0]

    def _for(self, statement: s.For) -> None:
        operands = statement.start, statement.limit, statement.step or s.Numeral("1")
        start, limit, step = self.calculator.numbers(operands)
        self.values[statement.name] = start
        loop = self.loops[statement.name] = ForLoop(limit, step, self.next)
        if not loop.has_ended(start):
            return
        for index in range(self.next, len(self.statements)):
            if self.statements[index][1] == s.Next(statement.name):
                self._resume(index + 1)
                return
        raise Report("I")

    def _next(self, name: str) -> None:
        value = find_number(self.zx.variables, name)
        if name not in self.loops:
            raise Report("1")
        loop = self.loops[name]
        self.values[name] = value = value + loop.step
        if not loop.has_ended(value):
            self._resume(loop.body)

    def _dim(self, statement: s.Dim) -> None:
        attribute, is_string = _array_attribute(statement.name), "$" in statement.name
        forget(self.zx.variables, attribute)
        operands = map(self.calculator.value, statement.sizes)
        sizes = checked_sizes(operands, 1 if is_string else 5)
        array = dim_string(*sizes) if is_string else dim(*sizes)
        self.values[attribute] = self.zx.allot(array)

    def _data_from(self, line: int) -> Iterator[s.Expression]:
        for _, statement in self.statements[bisect_left(self.positions, (line,)) :]:
            if isinstance(statement, s.Data):
                yield from statement.items

    def _read(self, target: s.Target) -> None:
        store = self.calculator.store_for(target)
        item = next(self.data, None)
        if item is None:
            raise Report("E")
        value = self.calculator.value(item)
        if isinstance(value, str) != s.is_string(target):
            raise Report("C")
        store(value)

    def _command(self, command: s.Command) -> None:
        def operand() -> Any:
            return self.calculator.value(*command.arguments) if command.arguments else 0

        match command.keyword:
            case "GO TO" | "CONTINUE":
                self._go_to(line_number(operand()))
            case "GO SUB":
                line = line_number(operand())
                self.zx.push()
                self.returns.append(self.next)
                self._go_to(line)
            case "RETURN":
                self.zx.pop()
                self._resume(self.returns.pop())
            case "RESTORE":
                self.data = self._data_from(whole(operand()))
            case "CLEAR":
                self._clear(operand())
            case "RUN":
                line = whole(operand(), 61439)
                self.data = self._data_from(0)
                self._clear(num(0))
                self._go_to(line_number(line))
            case _:
                carry_out_command(self.calculator, command)

    def _clear(self, ramtop: Number) -> None:
        self.zx.clear(ramtop)
        self.loops.clear()
        self.returns.clear()

    def _load(self, command: s.TapeCommand) -> None:
        name = self.calculator.value(command.name)
        if command.kind == "DATA":
            load = (
                self.zx.load_strings if "$" in command.array else self.zx.load_numbers
            )
            self.values[_array_attribute(command.array)] = load(name)
        elif command.kind == "SCREEN$":
            self.zx.load_code(name, 16384, 6912)
        elif command.kind == "CODE":
            self.zx.load_code(name, *self.calculator.numbers(command.arguments))
        else:
            program = self.tape[self.zx.load_program(name)]
            assert isinstance(program, s.BasicProgram)
            self._enter(program)
            self._start_saved(program)


def _array_attribute(name: str) -> str:
    return attribute_of(name) if name.endswith("$") else f"{name}_a"
