"""The reference interpreter: walks a BASIC program statement by statement."""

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
from transpile.machines.basic.interpreter.expressions import StackEvaluator
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.fn_calls import heading, is_fit_for_val
from transpile.machines.basic.syntax.walk import statements_of
from transpile.machines.protocol import Trace
from transpile.runtime.basic.arithmetic import is_negative
from transpile.runtime.basic.arrays import checked_sizes, dim_string
from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.game import Game
from transpile.runtime.basic.jumps import line_number
from transpile.runtime.basic.numbers import Number, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.variables import (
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
    listing: s.BasicListing,
    inputs: Iterable[str],
    *,
    trace: Trace | None = None,
    seed: int = 0,
    frames: int | None = None,
) -> list[Frame]:
    return game_of(listing, trace).replay(inputs, seed, frames)


def play(listing: s.BasicListing, arguments: Sequence[str]) -> int:
    return game_of(listing, None).play(arguments)


def game_of(listing: s.BasicListing, trace: Trace | None) -> Game:
    current = CurrentPlace()

    def run(zx: Computer, v: Variables) -> None:
        interpreter = Interpreter(zx, listing, current, trace)
        while True:
            interpreter.step()

    return Game(listing.dialect.computer, run, current, tape=tape_of(listing))


class CurrentPlace:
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
        zx: Computer,
        listing: s.BasicListing,
        current: CurrentPlace,
        trace: Trace | None,
    ) -> None:
        self.zx, self.tape, self.dialect = zx, listing.tape, listing.dialect
        self.maths = listing.dialect.numbers
        self.current, self.trace = current, trace
        self.evaluator = StackEvaluator(zx, listing.dialect, self._note)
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
        self.search_keys = program.search_keys
        starts = (n for n, position in enumerate(self.positions) if position[1] == 1)
        self.line_starts = [*starts, len(self.statements)]
        self.loops: dict[str, ForLoop] = {}
        self.data = self._data_from(0)
        backward = (statement for _, statement in reversed(self.statements))
        definitions = {d.name: d for d in backward if isinstance(d, s.DefFn)}
        self.evaluator.definitions = definitions
        functions = {
            heading(each): (
                partial(self._evaluate, each)
                if is_fit_for_val(each, definitions)
                else None
            )
            for each in definitions.values()
        }
        size = self.dialect.memory.program_size(program)
        self.zx.use(functions=functions, size=size)

    def _evaluate(self, function: s.DefFn, *_arguments: object) -> Any:
        """The evaluator finds the arguments where VAL has stored them."""
        return self.evaluator.body(function)

    def _start_saved(self, program: s.BasicProgram) -> None:
        for saved in reversed(program.variables):
            is_array = isinstance(saved, s.SavedArray)
            attribute = _array_attribute if is_array else attribute_of
            self.values[attribute(saved.name)] = saved_value(saved, self.maths)
            if isinstance(saved, s.SavedLoop):
                body = bisect_left(self.positions, (saved.line, saved.statement))
                limit, step = map(self.maths.from_bytes, (saved.limit, saved.step))
                self.loops[saved.name] = ForLoop(limit, step, body)
        if program.auto_start is None:
            self.zx.end()
        self._go_to(program.auto_start)

    def _note(self, name: str) -> None:
        if self.trace and self.current.place:
            self.trace(self.current.place, name)

    def step(self) -> None:
        if self.next >= len(self.statements):
            self.zx.end()
        self.current.place, statement = self.statements[self.next]
        self.next += 1
        self.evaluator.stack.clear()
        keyword = KEYWORD_OF.get(type(statement)) or vars(statement)["keyword"]
        if keyword in s.UNSUPPORTED:
            unsupported(keyword)
        if keyword == s.NONSENSE:
            raise Report("C")
        self._note(keyword)
        self._carry_out(statement)

    def _carry_out(self, statement: s.Statement) -> None:
        evaluator = self.evaluator
        match statement:
            case s.Let(target, value):
                store = evaluator.store_for(target)
                store(evaluator.value(value))
            case s.If(condition):
                if not evaluator.value(condition):
                    rank = bisect_left(self.line_starts, self.next)
                    self.next = self.line_starts[rank]
            case s.Next(name):
                self._next(name)
            case s.For():
                self._for(statement)
            case s.Print():
                carry_out_print(evaluator, statement)
            case s.Input():
                carry_out_input(evaluator, statement)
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
        self.next = self._start_of(line)

    def _start_of(self, line: int) -> int:
        return self.line_starts[bisect_left(self.search_keys, line)]

    def _resume(self, index: int) -> None:
        """Goes on inside a line. A report 0 then names the statement before."""
        self.next = index
        if index:
            self.current.place = self.statements[index - 1][0]

    def _for(self, statement: s.For) -> None:
        operands = statement.start, statement.limit, statement.step or s.Numeral("1")
        start, limit, step = self.evaluator.numbers(operands)
        self.values[statement.name] = start
        loop = self.loops[statement.name] = ForLoop(limit, step, self.next)
        if not loop.has_ended(start):
            return
        rules = self.dialect.loops
        for index in range(self.next, len(self.statements)):
            hidden = rules.next_must_start_line and self.positions[index][1] > 1
            if self.statements[index][1] == s.Next(statement.name) and not hidden:
                self._resume(index + 1)
                return
        raise Report(rules.report_without_next)

    def _next(self, name: str) -> None:
        value = self.maths.num(find_number(self.zx.variables, name))
        if name not in self.loops:
            raise Report("1")
        loop = self.loops[name]
        self.values[name] = value = value + loop.step
        if not loop.has_ended(value):
            self._resume(loop.body)

    def _dim(self, statement: s.Dim) -> None:
        attribute, is_string = _array_attribute(statement.name), "$" in statement.name
        forget(self.zx.variables, attribute)
        operands = map(self.evaluator.value, statement.sizes)
        sizes = checked_sizes(operands, 1 if is_string else 5)
        array = dim_string(*sizes) if is_string else self.maths.dim(*sizes)
        self.values[attribute] = self.zx.allot(array)

    def _data_from(self, line: int) -> Iterator[s.Expression]:
        for _, statement in self.statements[self._start_of(line) :]:
            if isinstance(statement, s.Data):
                yield from statement.items

    def _read(self, target: s.Target) -> None:
        store = self.evaluator.store_for(target)
        item = next(self.data, None)
        if item is None:
            raise Report("E")
        value = self.evaluator.value(item)
        if isinstance(value, str) != s.is_string(target):
            raise Report("C")
        store(value)

    def _command(self, command: s.Command) -> None:
        def operand() -> Any:
            return self.evaluator.value(*command.arguments) if command.arguments else 0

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
                self._clear(*map(self.evaluator.value, command.arguments))
            case "RUN":
                line = whole(operand(), 61439)
                self.data = self._data_from(0)
                self._clear()
                self._go_to(line_number(line))
            case "STOP":
                self.zx.stop()
            case _:
                carry_out_command(self.evaluator, command)

    def _clear(self, *ramtop: Number) -> None:
        self.zx.clear(*ramtop)
        self.loops.clear()
        del self.returns[self.zx.go_subs :]

    def _load(self, command: s.TapeCommand) -> None:
        name, device = self.evaluator.value(command.name), self.evaluator.device
        if command.kind == "DATA":
            load = device("load_strings" if "$" in command.array else "load_numbers")
            self.values[_array_attribute(command.array)] = load(name)
        elif command.kind == "SCREEN$":
            device("load_code")(name, *s.SCREEN_BYTES)
        elif command.kind == "CODE":
            device("load_code")(name, *self.evaluator.numbers(command.arguments))
        else:
            program = self.tape[device("load_program")(name)]
            assert isinstance(program, s.BasicProgram)
            self._enter(program)
            self._start_saved(program)


def _array_attribute(name: str) -> str:
    return attribute_of(name) if name.endswith("$") else f"{name}_a"
