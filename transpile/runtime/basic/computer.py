"""What a program runs on: its loops, GO SUBs, DATA and ways to end."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, NoReturn, TypeVar

from transpile.runtime.basic.arithmetic import is_negative
from transpile.runtime.basic.arrays import Grid
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.evaluator import Evaluator, Functions
from transpile.runtime.basic.jumps import line_at
from transpile.runtime.basic.numbers import (
    Number,
    Numeric,
    whole,
)
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.strings import FREE_BYTES
from transpile.runtime.basic.variables import attribute_for, name_of_attribute
from transpile.runtime.positions import Locator, Position

Allotted = TypeVar("Allotted", bound=Grid | str)
GO_SUB_MARGIN = 17
# About where the machine's memory runs out.
DEEPEST_FN = 2000
# A generator starts sooner than a `range`, but takes longer over each turn.
FEW_TURNS = 16


class Loop(NamedTuple):
    """What FOR stores in its variable besides the value."""

    limit: Number
    step: Number
    resume_at: int = 0
    plain: bool = False

    def is_over(self, value: Number) -> bool:
        falling = is_negative(self.step.value)
        return value < self.limit if falling else value > self.limit


class Restart(Exception):
    """RUN, on its way out of every subroutine."""

    def __init__(self, start: Callable[..., object] | None) -> None:
        self.start = start


class Computer(Evaluator):
    """A dialect's subclass adds its screen, its memory map and its own statements."""

    # Python is slower with every attribute of an object whose dictionary has thirty.
    __slots__ = ("go_subs", "poked_err_sp", "safe_depth", "safe_length", "unread")

    deepest_go_sub: ClassVar[int] = FREE_BYTES // 3
    counter_bytes: ClassVar[int] = 19
    """The size of a FOR variable."""
    runs_a_port: ClassVar[bool] = False
    beyond_ports: ClassVar[Mapping[int, str]] = {}
    """What the addresses tell of, whose meaning a port cannot keep."""

    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        self.loops: dict[str, Loop] = {}
        self.go_subs = self.recursive_calls = self.program_size = 0
        self.poked_err_sp: int | None = None
        """What a POKE has made of ERR SP, until GO SUB or RETURN sets it anew."""
        self.counters: Container[str] = ()
        self.enlarged: set[str] = set()
        self.safe_length = self.safe_depth = 0
        """Below these, a string and a GO SUB need no count of the free bytes."""
        self.data: Mapping[int, Sequence[Any]] = {}
        self.restore()
        self.while_code_runs: Callable[[], object] = lambda: None
        """Called now and then, so that a trace can end a run of machine code."""

    def install(self, size: int, counters: str) -> None:
        """Takes the program's length in bytes, and the letters that always count as
        FOR variables.
        """
        self.program_size, self.counters = size, frozenset(counters)

    def use(
        self,
        data: Mapping[int, Sequence[Any]] | None = None,
        functions: Functions | None = None,
    ) -> None:
        """Takes a program's DATA by line, and its DEF FNs."""
        self.data, self.definitions = data or {}, functions or {}
        self.arguments.clear()
        self.restore()

    def end(self) -> NoReturn:
        raise Report("0")

    def stop(self) -> NoReturn:
        raise Report("9")

    def run(self, start: Callable[..., object] | None = None) -> NoReturn:
        self.restore()
        self.clear()
        raise Restart(start)

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def free_bytes(self) -> int:
        """How many more the variables may take."""

    @abstractmethod
    def announce(self, outcome: Report | Unsupported, where: Position | None) -> str:
        """Readies the screen for a report, and gives its text."""

    def outcome_of(self, error: BaseException) -> Report | Unsupported:
        """What the machine makes of it. A fault of the runtime's own is raised."""
        if isinstance(error, Report | Unsupported):
            return error
        if isinstance(error, AttributeError) and error.obj is self.variables:
            return Report("2")
        if isinstance(error, KeyboardInterrupt) and self.console.can_break:
            return Report("L")
        raise error

    def position_of(self, error: BaseException) -> Position | None:
        position = error.position if isinstance(error, Report) else None
        # BREAK can come where no statement is left, as in `10 GO TO 10`.
        unplaced = None if isinstance(error, KeyboardInterrupt) else (0, 1)
        return position or self.locator.of_error(error) or unplaced

    def begin_command(self) -> None:
        """What the machine's editor does before it runs a command."""

    def abandon_statement(self) -> None:
        """Forgets what a statement that ended in a report was in the middle of."""
        self.begun = False
        self.val_depth = self.recursive_calls = 0

    def forget_variables(self) -> None:
        vars(self.variables).clear()
        self.loops.clear()
        self.enlarged.clear()

    def enlarge(self, name: str) -> None:
        """FOR makes its variable larger, which a program that measures memory sees."""
        self.enlarged.add(name)

    def variable_bytes(self) -> int:
        total, v = 0, self.variables
        for attribute, value in vars(v).items():
            if type(value) is str:
                total += 3 + len(value)
            elif type(value) in (int, Number, bool):
                name = (
                    attribute
                    if len(attribute) == 1
                    else name_of_attribute(v, attribute)
                )
                total += self._number_bytes(name)
            else:
                total += value.bytes_used()
        return total

    def _number_bytes(self, name: str) -> int:
        is_large = name in self.counters or name in self.enlarged
        return self.counter_bytes if is_large else 5 + len(name)

    def need(self, count: int) -> None:
        """Report 4, unless so many bytes are free."""
        spare = self.free_bytes() - count
        if spare < 0:
            raise Report("4")
        # Neither all strings at this length nor so many GO SUBs can use that up.
        self.safe_length = spare // 40
        self.safe_depth = min(self.go_subs + spare // 12, self.deepest_go_sub)

    def admit(self, name: str) -> None:
        """Report 4, if the number is new and there is no room for it."""
        if attribute_for(self.variables, name) not in vars(self.variables):
            # Meanwhile the value waits on the calculator, and a FOR's limit and step.
            size = self._number_bytes(name)
            self.need(size + 5 * (3 if size == self.counter_bytes else 1))

    def allot(self, value: Allotted) -> Allotted:
        """A new array, or the copy of a string, if there is room for it."""
        self.need(3 + len(value) if isinstance(value, str) else value.bytes_used())
        return value

    def fit(self, text: str) -> str:
        """A joined string, if there is room to build it and then to copy it."""
        if len(text) >= self.safe_length:
            self.need(3 + 2 * len(text))
        return text

    def go_sub(
        self, line: Numeric, routines: Mapping[int, Callable[[Any, Any], object]]
    ) -> None:
        """Calls the first of the routines whose line is not below this one."""
        routine = routines.get(line_at(line, [*routines]))
        if routine is None:
            self.end()
        routine(self, self.variables)

    def push(self) -> None:
        """Counts a GO SUB."""
        self.go_subs += 1
        self.poked_err_sp = None
        if self.go_subs > self.safe_depth:
            self.need(GO_SUB_MARGIN if self.go_subs <= self.deepest_go_sub else 65536)

    def pop(self) -> None:
        """Counts a RETURN."""
        if not self.go_subs:
            raise Report("7")
        self.go_subs -= 1
        self.poked_err_sp = None

    def recurse(self) -> None:
        """Counts a call of an FN that calls itself. It has no way to stop."""
        self.recursive_calls += 1
        if self.recursive_calls > DEEPEST_FN:
            raise Report("4")

    def count(
        self,
        name: str,
        start: Numeric,
        limit: Numeric,
        step: Numeric = 1,
        next_at: Position | None = None,
    ) -> Iterator[Number]:
        """The turns of a FOR loop, whose body may change the variable."""
        num = self.maths.num
        values, last, stride = vars(self.variables), num(limit), num(step)
        value = values[name] = num(start)
        falling = is_negative(stride.value)
        over = value < last if falling else value > last
        try:
            while not over:
                yield value
                value = values[name] = stride + values[name]
                over = value < last if falling else value > last
        except Report as overflow:
            overflow.position = next_at
            raise

    def range(
        self, name: str, start: int, limit: Numeric, step: int = 1
    ) -> Iterator[int]:
        """The turns of a FOR loop over small whole numbers."""
        if type(limit) is not int:
            last = self.maths.num(limit).value
            limit = int(last // 1 if step > 0 else -(-last // 1))
        if step == 1 and limit - start < FEW_TURNS:
            return self._count_up(name, start, limit)
        turns = range(start, limit + (1 if step > 0 else -1), step)
        beyond = start + len(turns) * step
        return itertools.chain(turns, self._count_up(name, beyond, beyond - 1))

    def _count_up(self, name: str, value: int, limit: int) -> Iterator[int]:
        """Leaves the variable at the first value that gets no turn."""
        while value <= limit:
            yield value
            value += 1
        setattr(self.variables, name, value)

    def loop(
        self,
        name: str,
        start: Numeric,
        limit: Numeric,
        step: Numeric = 1,
        resume: int = 0,
        whole: bool = False,
    ) -> bool:
        """A FOR whose NEXT may be anywhere. Tells whether the body is to run."""
        num = self.maths.num
        loop = self.loops[name] = Loop(num(limit), num(step), resume, whole)
        return self._turn(name, loop, num(start))

    def next(self, name: str) -> bool:
        """Tells whether the loop goes round again."""
        values, loop = vars(self.variables), self.loops.get(name)
        if loop is None:
            is_number = isinstance(values.get(name), Number | int)
            raise Report("1" if is_number else "2")
        return self._turn(name, loop, loop.step + values[name])

    def _turn(self, name: str, loop: Loop, value: Number) -> bool:
        vars(self.variables)[name] = value.value if loop.plain else value
        return not loop.is_over(value)

    def resume(self, name: str) -> int:
        """Which FOR the variable comes from."""
        return self.loops[name].resume_at

    def restore(self, line: Numeric = 0) -> None:
        first = self.restored_to = whole(line)
        lines = (items for number, items in self.data.items() if number >= first)
        self.unread: Iterator[Any] = (item for items in lines for item in items)

    def read_number(self) -> Number:
        return self.maths.num(self._read(string=False))

    def read_whole(self) -> int:
        return int(self._read(string=False))

    def read_string(self) -> str:
        return str(self._read(string=True))

    def _read(self, string: bool) -> Any:
        item = next(self.unread, None)
        if item is None:
            raise Report("E")
        value = item(self, self.variables) if callable(item) else item
        if isinstance(value, str) != string:
            raise Report("C")
        return value
