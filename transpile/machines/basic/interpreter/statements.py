"""The reference interpreter: walks a BASIC program statement by statement."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

from transpile.machines.basic.deletion import deletable_lines
from transpile.machines.basic.dialect import StatementJump
from transpile.machines.basic.interpreter.devices import (
    array_attribute,
    carry_out_command,
    carry_out_input,
    carry_out_print,
    carry_out_tape,
    saved_value,
)
from transpile.machines.basic.interpreter.expressions import StackEvaluator
from transpile.machines.basic.loading import (
    is_about_program,
    line_after_merge,
    loadable,
    merged,
    tape_method,
)
from transpile.machines.basic.strings import is_joined
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.fn_calls import (
    heading,
    hiding_variables,
    is_fit_for_val,
)
from transpile.machines.basic.syntax.walk import statements_of
from transpile.machines.protocol import Trace
from transpile.runtime.basic.arithmetic import is_negative
from transpile.runtime.basic.arrays import checked_sizes, dim_string
from transpile.runtime.basic.computer import Computer, Loop
from transpile.runtime.basic.jumps import (
    SAVED_GAME,
    STATEMENTS_A_LINE,
    line_number,
    statement_code,
)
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


class CurrentPlace:
    """The statement that is running, as a Locator."""

    place: Place | None = None

    def current(self) -> Position | None:
        return self.place.position if self.place else None

    def is_program(self, frame: FrameType) -> bool:
        return frame.f_code is Interpreter.run.__code__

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
        self.zx, self.listing, self.dialect = zx, listing, listing.dialect
        self.maths = listing.dialect.numbers
        self.current, self.trace = current, trace
        self.evaluator = StackEvaluator(zx, listing.dialect, self._note)
        self.values = vars(zx.variables)
        self.before_statement: Callable[[Place], None] | None = None
        self.returns: list[int] = []
        """Indexes. Minus its `statement_code` stands for a GO SUB that is gone."""
        self.next = 0
        """The index of the statement to run next."""
        self.continuation = 0
        """That of the statement at which CONTINUE goes on."""
        self.running = 0
        self.detour: tuple[int, int] | None = None
        """After a MERGE, the end of its line and where that leads, until a jump."""
        zx.while_code_runs = partial(self._note, "USR")
        self._enter(listing.program)

    def start(self) -> None:
        if self.program.auto_start is not None:
            self._assign_saved(self.program)
            self._start_at(self.program.auto_start)

    def run(self, zx: Computer, v: Variables) -> None:
        while True:
            self.step()

    def note_report(self, outcome: BaseException) -> None:
        """CONTINUE repeats a statement that failed, and goes on after a STOP."""
        code = outcome.code if isinstance(outcome, Report) else ""
        if code != "0" and self.running < self.length:
            self.continuation = self.running + (code == "9")

    def take_command(self, line: s.Line) -> None:
        """It goes behind the program, and behind a statement that ends the run."""
        typed = [*zip(line.places, line.statements, strict=True)]
        self.statements[self.length :] = [typed[0], *typed]
        self.next = self.length + 1

    def _enter(self, program: s.BasicProgram) -> None:
        self.program = program
        self.poked_jumps = self.dialect.memory.poked_jumps(program, self.maths)
        self.statements = list(statements_of(program))
        self.length = len(self.statements)
        self.positions = [place.position for place, _ in self.statements]
        self.search_keys = program.search_keys
        starts = (n for n, position in enumerate(self.positions) if position[1] == 1)
        self.line_starts = [*starts, len(self.statements)]
        self.deletes = bool(deletable_lines(program, self.dialect))
        self.loops: dict[str, ForLoop] = {}
        self._restore(0)
        backward = (statement for _, statement in reversed(self.statements))
        definitions = {d.name: d for d in backward if isinstance(d, s.DefFn)}
        self.evaluator.definitions = definitions
        self.evaluator.hiding = hiding_variables(program)
        functions = {
            heading(each): (
                partial(self._evaluate, each)
                if is_fit_for_val(each, definitions)
                else None
            )
            for each in definitions.values()
        }
        self.zx.use(functions=functions)

    def _evaluate(self, function: s.DefFn, *_arguments: object) -> Any:
        """The evaluator finds the arguments where VAL has stored them."""
        return self.evaluator.body(function)

    def _assign_saved(self, program: s.BasicProgram) -> None:
        for saved in reversed(program.variables):
            is_array = isinstance(saved, s.SavedArray)
            attribute = array_attribute if is_array else attribute_of
            self.values[attribute(saved.name)] = saved_value(saved, self.maths)
            if isinstance(saved, s.SavedLoop):
                body = bisect_left(self.positions, (saved.line, saved.statement))
                limit, step = map(self.maths.from_bytes, (saved.limit, saved.step))
                self.zx.enlarge(saved.name)
                self.loops[saved.name] = ForLoop(limit, step, body)

    def _start_at(self, line: int | None) -> None:
        if line is None:
            self.zx.end()
        self._go_to(line)

    def _note(self, name: str) -> None:
        if self.trace and self.current.place and self.running < self.length:
            self.trace(self.current.place, name)

    def step(self) -> None:
        if self.detour and self.next == self.detour[0]:
            self.next, self.detour = self.detour[1], None
        if self.deletes:
            self._pass_deleted_lines()
        if self.next in (self.length, len(self.statements)):
            self.zx.end()
        try:
            self._step()
        except Report as error:
            if "ON ERR RESET" not in self.dialect.commands:
                raise
            self._trap(error)

    def _pass_deleted_lines(self) -> None:
        has_line = self.evaluator.device("has_line")
        while self.next < self.length and not has_line(self.positions[self.next][0]):
            self.next += 1

    def _trap(self, error: Report) -> None:
        self.evaluator.device("trap")(error)
        self._go_to(self.evaluator.device("handler")())

    def _continue_after_error(self) -> None:
        where = self.evaluator.device("on_err_continue")()
        if where == "unarmed":
            return
        position = tuple(map(int, where.split(":")))
        self.next = 0 if position == (0, 0) else bisect_left(self.positions, position)
        # The ROM cannot find its way to a statement after THEN.
        if position[1] > 1 and isinstance(self.statements[self.next - 1][1], s.If):
            self._resume(self.next)
            raise Report("C")

    def _step(self) -> None:
        self.running = self.next
        self.current.place, statement = self.statements[self.next]
        if self.before_statement and self.running < self.length:
            self.before_statement(self.current.place)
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
                joined = s.is_string(target) and is_joined(value)
                store(evaluator.with_room(target, evaluator.value(value), joined))
            case s.If(condition):
                if not evaluator.value(condition):
                    rank = bisect_left(self.line_starts, self.next)
                    self.next = self.line_starts[min(rank, len(self.line_starts) - 1)]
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
            case s.Command() if jump := self._poked_jump():
                self._jump_as_poked(jump)
            case s.Command():
                self._command(statement)
            case s.TapeCommand():
                self._use_tape(statement)

    def _poked_jump(self) -> StatementJump | None:
        if self.poked_jumps and self.running < self.length:
            return self.poked_jumps.get(self.positions[self.running])
        return None

    def _jump_as_poked(self, jump: StatementJump) -> None:
        if code := self.evaluator.device(jump.method)(
            *self.evaluator.numbers(jump.operands)
        ):
            self.next = self.positions.index(divmod(code, STATEMENTS_A_LINE))

    def _go_to(self, line: int) -> None:
        self.next, self.detour = self._start_of(line), None

    def _start_of(self, line: int) -> int:
        return self.line_starts[bisect_left(self.search_keys, line)]

    def _resume(self, index: int) -> None:
        """Goes on inside a line. A report 0 then names the statement before."""
        if index < 0:
            position = self._position_before(index)
            code = "C" if position in self.positions else "N"  # C behind a THEN
            raise Report(code, position if position[0] in self.search_keys else None)
        self.next, self.detour = index, None
        if index and not self.dialect.resumes_at_next_line:
            self.current.place = self.statements[index - 1][0]
        if self.deletes and 0 < index <= self.length:
            self.evaluator.device("needs_line")(self.positions[index - 1][0])

    def _for(self, statement: s.For) -> None:
        operands = statement.start, statement.limit, statement.step or s.Numeral("1")
        self.evaluator.admit(statement.name)
        self.zx.enlarge(statement.name)
        start, limit, step = self.evaluator.numbers(operands)
        self.values[statement.name] = start
        loop = self.loops[statement.name] = ForLoop(limit, step, self.next)
        if not loop.has_ended(start):
            return
        rules = self.dialect.loops
        last = self.length if self.next <= self.length else len(self.statements)
        for index in range(self.next, last):
            rank = self.statements[index][0].position[1]
            hidden = rules.next_must_start_line and rank > 1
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
        attribute, is_string = array_attribute(statement.name), "$" in statement.name
        forget(self.zx.variables, attribute)
        operands = map(self.evaluator.value, statement.sizes)
        sizes = checked_sizes(operands, 1 if is_string else 5)
        array = dim_string(*sizes) if is_string else self.maths.dim(*sizes)
        self.values[attribute] = self.zx.allot(array)

    def _restore(self, line: int) -> None:
        self.restored_to, self.data = line, self._data_from(line)

    def _data_from(self, line: int) -> Iterator[tuple[int, s.Expression]]:
        for place, statement in self.statements[self._start_of(line) : self.length]:
            for item in statement.items if isinstance(statement, s.Data) else ():
                if not self.deletes or self.evaluator.device("has_line")(
                    place.position[0]
                ):
                    yield place.position[0], item

    def _read(self, target: s.Target) -> None:
        store = self.evaluator.store_for(target)
        item = next(self.data, None)
        if item is None:
            raise Report("E")
        value = self.evaluator.value(item[1])
        if isinstance(value, str) != s.is_string(target):
            raise Report("C")
        store(self.evaluator.with_room(target, value))

    def _command(self, command: s.Command) -> None:
        def operand() -> Any:
            return self.evaluator.value(*command.arguments) if command.arguments else 0

        match command.keyword:
            case "CONTINUE":
                self.next = self.continuation
            case "ON ERR CONTINUE":
                self._continue_after_error()
            case "GO TO":
                self._go_to(line_number(operand()))
            case "GO SUB":
                line = line_number(operand())
                self.returns.append(self.next)
                self.zx.push()
                self._go_to(line)
            case "RETURN":
                self.zx.pop()
                self._resume(self.returns.pop())
            case "RESTORE":
                self._restore(whole(operand()))
            case "CLEAR":
                self._clear(*map(self.evaluator.value, command.arguments))
            case "RUN":
                line = whole(operand(), 61439)
                self._restore(0)
                self._clear()
                self._go_to(line_number(line))
            case "STOP" if self.dialect.offers_cont:
                self.evaluator.device("stop_until_cont")()
            case "STOP":
                self.zx.stop()
            case _:
                carry_out_command(self.evaluator, command)

    def _clear(self, *ramtop: Number) -> None:
        self.loops.clear()
        if self.dialect.clear_restores_data:
            self._restore(0)
        self.zx.clear(*ramtop)
        del self.returns[self.zx.go_subs :]

    def _use_tape(self, command: s.TapeCommand) -> None:
        if command.keyword == "SAVE":
            self.zx.loops = {
                name: Loop(limit, step, statement_code(*self._position_before(body)))
                for name, (limit, step, body) in self.loops.items()
            }
        if not is_about_program(command, "LOAD", "MERGE"):
            return carry_out_tape(self.evaluator, command)
        files, name = (
            loadable(self.listing, self.program, command),
            self.evaluator.value(command.name),
        )
        self.zx.loops = {}
        key = self.evaluator.device(tape_method(command))(name, files)
        file, calls = files[key], [*map(self._position_before, self.returns)]
        if command.keyword == "LOAD":
            self._enter(file or self.program)
        elif file:
            self._merge(file)
        if file:
            self.returns[:] = map(self._index_behind, calls)
            self._assign_saved(file)
        else:
            self._take_reloaded()
        if command.keyword == "LOAD":
            self._start_at(file.auto_start if file else key - SAVED_GAME)
        return None

    def _index_behind(self, position: Position) -> int:
        """The ROM keeps only the position of a FOR or GO SUB, whatever is put there."""
        if position in self.positions:
            index = self.positions.index(position)
            if not isinstance(self.statements[index][1], s.If):
                return index + 1
        # One that was typed as a command ends the run.
        return -statement_code(*position) or self.length

    def _position_before(self, index: int) -> Position:
        if index < 0:
            return divmod(-index, STATEMENTS_A_LINE)
        return self.positions[index - 1] if 0 < index <= self.length else (0, 0)

    def _take_reloaded(self) -> None:
        """The machine has set the variables, under the names that modules use."""
        for attribute in [each for each in self.values if each.endswith("_")]:
            self.values[attribute[:-1]] = self.values.pop(attribute)
        for name, loop in self.zx.loops.items():
            body = bisect_right(
                self.positions, divmod(loop.resume_at, STATEMENTS_A_LINE)
            )
            self.loops[name] = ForLoop(loop.limit, loop.step, body)

    def _merge(self, file: s.BasicProgram) -> None:
        """The program, its loops and READ go on from where they are."""
        place, first = self.statements[self.running][0], self.restored_to
        unread, beyond = list(self.data), line_after_merge(self.program, file, place)
        loops = {
            n: (loop, self._position_before(loop.body))
            for n, loop in self.loops.items()
        }
        done = [line for line, _ in self._data_from(first)]
        del done[len(done) - len(unread) :]
        self._enter(merged(self.program, file))
        places = [each for each, _ in self.statements]
        self.next = places.index(place) + 1
        end = self.line_starts[bisect_left(self.line_starts, self.next)]
        self.detour = end, places.index(beyond) if beyond else self.length
        for name, (loop, position) in loops.items():
            self.loops[name] = loop._replace(body=self._index_behind(position))
        self._restore(done[-1] if done else first)
        for _ in range(done.count(done[-1]) if done else 0):
            next(self.data, None)
