"""The machine that a program runs on: its loops, DATA, tape and ways to end."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from transpile.runtime.basic.spectrum.arithmetic import is_negative
from transpile.runtime.basic.spectrum.arrays import (
    Array,
    Grid,
    StringArray,
    array_of,
    string_array_of,
)
from transpile.runtime.basic.spectrum.console import Console
from transpile.runtime.basic.spectrum.evaluator import Evaluator, Functions
from transpile.runtime.basic.spectrum.items import NEWLINE
from transpile.runtime.basic.spectrum.memory import (
    FREE_BYTES,
    PIXELS,
    PROGRAM,
    RAMTOP,
    SCR_CT,
    get_word,
    room_below,
    set_ramtop,
)
from transpile.runtime.basic.spectrum.numbers import (
    Number,
    Numeric,
    from_bytes,
    num,
    whole,
)
from transpile.runtime.basic.spectrum.reports import Report, Unsupported
from transpile.runtime.basic.spectrum.screen import UPPER
from transpile.runtime.positions import Locator, Position

Allotted = TypeVar("Allotted", bound=Grid)
DEEPEST_GO_SUB = FREE_BYTES // 3
FILE_TITLES = {
    "program": "Program",
    "numbers": "Number array",
    "strings": "Character array",
    "code": "Bytes",
}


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


class Spectrum(Evaluator):
    def __init__(
        self, console: Console, locator: Locator, tape: Sequence[tuple[Any, ...]] = ()
    ) -> None:
        super().__init__(console, locator)
        self.loops: dict[str, Loop] = {}
        self.go_subs = 0
        self.data: Mapping[int, Sequence[Any]] = {}
        self.unread: Iterator[Any] = iter(())
        self.tape = deque(enumerate(tape))

    def use(
        self,
        data: Mapping[int, Sequence[Any]] | None = None,
        functions: Functions | None = None,
        size: int = 0,
    ) -> None:
        """Takes a program's DATA by line, its DEF FNs and its length in bytes."""
        self.data, self.definitions = data or {}, functions or {}
        self.program_size = size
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

    def clear(self, ramtop: Numeric = 0) -> None:
        top = whole(ramtop) or get_word(self.memory, RAMTOP)
        self._forget_variables()
        self.cls()
        if top <= PROGRAM + self.program_size + 50:
            raise Report("M")
        set_ramtop(self.memory, top)
        self.go_subs = 0

    def _forget_variables(self) -> None:
        vars(self.variables).clear()
        self.loops.clear()

    def allot(self, array: Allotted) -> Allotted:
        """A new array, if there is room for it beside the others, below RAMTOP."""
        others = [a for a in vars(self.variables).values() if isinstance(a, Grid)]
        used = array.bytes_used() + sum(other.bytes_used() for other in others)
        if used > room_below(get_word(self.memory, RAMTOP), self.program_size):
            raise Report("4")
        return array

    def push(self) -> None:
        """Counts a GO SUB."""
        self.go_subs += 1
        if self.go_subs > DEEPEST_GO_SUB:
            raise Report("4")

    def pop(self) -> None:
        """Counts a RETURN."""
        if not self.go_subs:
            raise Report("7")
        self.go_subs -= 1

    def count(
        self,
        name: str,
        start: Numeric,
        limit: Numeric,
        step: Numeric = 1,
        next_at: Position | None = None,
    ) -> Iterator[Number]:
        """The turns of a FOR loop, whose body may change the variable."""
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
        last = num(limit).value
        reach = int(last // 1 if step > 0 else -(-last // 1))
        turns = max(0, (reach - start) // step + 1)
        yield from range(start, start + turns * step, step)
        vars(self.variables)[name] = start + turns * step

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
        first = whole(line)
        lines = (items for number, items in self.data.items() if number >= first)
        self.unread = (item for items in lines for item in items)

    def read_number(self) -> Number:
        return num(self._read(string=False))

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

    def load_program(self, name: str) -> int:
        """Gives the program's place on the tape."""
        index, _ = self._find_file("program", name)
        self._forget_variables()
        return index

    def load_code(
        self, name: str, start: Numeric | None = None, length: Numeric | None = None
    ) -> None:
        most = 0 if length is None else whole(length)
        wanted = 0 if start is None else whole(start)
        _, (saved_at, data) = self._find_file("code", name)
        if 0 < most < len(data):
            raise Report("R")
        for address, byte in enumerate(data, wanted or saved_at):
            self.check_address("LOAD", address & 0xFFFF)
            if PIXELS <= address <= 0xFFFF:
                self.memory[address] = byte

    def load_numbers(self, name: str) -> Array[Number]:
        _, (sizes, data) = self._find_file("numbers", name)
        starts = range(0, len(data), 5)
        return array_of(sizes, (from_bytes(data[n : n + 5]) for n in starts))

    def load_strings(self, name: str) -> StringArray:
        _, (sizes, text) = self._find_file("strings", name)
        return string_array_of(sizes, text)

    def _find_file(self, kind: str, name: str) -> tuple[int, list[Any]]:
        """Plays the tape on, and names each file that passes, as the ROM does."""
        while self.tape:
            index, (found, title, *contents) = self.tape.popleft()
            self.output.select(UPPER)
            self.memory[SCR_CT] = 3
            self.output.put(f"{NEWLINE}{FILE_TITLES[found]}: {title:10}")
            if found == kind and (not name or f"{name:10.10}" == f"{title:10}"):
                self.output.put(NEWLINE)
                return index, contents
        raise Unsupported("LOAD of a file that is not on the rest of the tape")
