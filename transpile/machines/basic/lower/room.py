"""Whether a program can run out of memory, so that its module must count."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from transpile.analysis.graphs import reachable
from transpile.analysis.intervals import Interval
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.strings import is_joined, is_opaque
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import variable_of, walk

ANY_STRING = "$"
LONGEST_NUMBER, SHORT_STRING = 14, 256
# For a FOR variable, or the head of an array.
LARGEST_SMALL_VARIABLE = 19


class Room:
    """A string that is typed in, or that grows bit by bit, is taken to be short.

    The one that grows is counted as it does so. All else is counted only if, at its
    largest, it might not fit.
    """

    def __init__(self, flow: Flow, sizes: Callable[[Step], Sequence[Interval]]) -> None:
        self._flow = flow
        self._lets: dict[str, list[s.Expression]] = defaultdict(list)
        self._arrays: dict[str, float] = defaultdict(float)
        self._widths: dict[str, float] = defaultdict(float)
        self._lengths: dict[str, float] = {}
        self._names: set[str] = set()
        data = [item for unit in flow.units for _, item in unit.data]
        texts = (len(item.value) for item in data if isinstance(item, s.Text))
        self._longest_datum = max(texts, default=0)
        self._computed_data = [
            item for item in data if s.is_string(item) and not isinstance(item, s.Text)
        ]
        for step in flow.steps:
            self._note(step)
        dims = [at for at in flow.steps if isinstance(at.action, s.Dim | s.SavedArray)]
        self._dimmed = {_name_of(step) for step in dims} | {*self._arrays}
        for step in dims:
            most = [math.ceil(min(abs(n.high), 65536)) for n in sizes(step)]
            self._note_array(step, most)
        self.is_tight = self._may_run_out()

    def may_grow(self, name: str, value: s.Expression) -> bool:
        """Whether the string is joined to something that it may itself have fed."""
        return is_joined(value) and bool(self._feeding(value) & {name, ANY_STRING})

    def _feeding(self, value: s.Expression) -> set[str]:
        def sources(name: str) -> Iterator[str]:
            for each in self._lets.get(name, ()):
                yield from _strings_in(each)

        return reachable(_strings_in(value), sources)

    def _note_array(self, step: Step, most: Sequence[float]) -> None:
        if isinstance(step.action, s.Dim):
            most = [*map(min, most, map(self._bound, step.action.sizes))]
        name = _name_of(step)
        size = math.prod(most) * (1 if "$" in name else 5)
        self._arrays[name] = max(self._arrays[name], size)
        self._widths[name] = max(self._widths[name], most[-1])

    def _bound(self, size: s.Expression) -> float:
        """That of `LEN w$`, if none of the strings that make w$ feeds itself."""
        match size:
            case s.Function("LEN", (text,)):
                names = self._feeding(text)
                lets = ((n, value) for n in names for value in self._lets.get(n, ()))
                circles = any(name in self._feeding(value) for name, value in lets)
                if not circles and names.isdisjoint({ANY_STRING, *self._dimmed}):
                    return self._length(text)
        return math.inf

    def _note(self, step: Step) -> None:
        self._names.update(map(variable_of, step.targets))
        match step.action:
            case s.TapeCommand("LOAD", array=name) if name:
                self._arrays[name] = math.inf
            case s.Let(s.StringVariable(name, ()), value):
                self._lets[name].append(value)
            case s.SavedScalar(name, str(text)):
                self._lets[name].append(s.Text(text))
            case s.For(name) | s.SavedScalar(name) | s.SavedLoop(name):
                self._names.add(name)
            case s.Read() | s.Input():
                is_read = isinstance(step.action, s.Read)
                most = self._longest_datum if is_read else 0
                for name in map(variable_of, filter(s.is_string, step.targets)):
                    self._widths[name] = max(self._widths[name], most or SHORT_STRING)
                    self._lets[name] += self._computed_data if is_read else ()

    def _may_run_out(self) -> bool:
        flow = self._flow
        memory = flow.units[0].dialect.memory
        tops = [
            step.constant_whole(step.action.arguments[0]) or 0
            for step in flow.steps
            if isinstance(step.action, s.Command) and step.keyword == "CLEAR"
            if step.action.arguments
        ]
        top = min([memory.ramtop(flow.units[0].listing), *tops])
        strings = (name for name in sorted(self._names | {*self._lets}) if "$" in name)
        lengths = [self._length_of_variable(name) for name in strings]
        needed = sum(self._arrays.values()) + sum(lengths) + 2 * max(lengths, default=0)
        needed += LARGEST_SMALL_VARIABLE * len(self._names | {*self._arrays})
        ends = (unit.program.address + len(unit.program.stored) for unit in flow.units)
        return needed > top - max(ends) - memory.reserved

    def _length_of_variable(self, name: str) -> float:
        if name not in self._lengths:
            self._lengths[name] = SHORT_STRING  # for a string that feeds itself
            values = self._lets.get(name, [])
            lengths = [self._widths[name], *map(self._length, values)]
            doubles = any(self._doubles(name, value) for value in values)
            self._lengths[name] = math.inf if doubles else max(lengths)
        return self._lengths[name]

    def _doubles(self, name: str, value: s.Expression) -> bool:
        return sum(node == s.StringVariable(name) for node in _joined(value)) > 1

    def _length(self, node: s.Expression) -> float:
        match node:
            case s.Text(codes):
                return len(codes)
            case s.Operation("+"):
                return sum(map(self._length, _joined(node)))
            case s.Operation(_, operand) | s.Slice(operand):
                return self._length(operand)
            case s.StringVariable(name):
                return self._length_of_variable(name)
            case s.Function("STR$"):
                return LONGEST_NUMBER
        return SHORT_STRING if is_opaque(node) else 1


def _name_of(step: Step) -> str:
    assert isinstance(step.action, s.Dim | s.SavedArray)
    return step.action.name


def _joined(node: s.Expression) -> Iterator[s.Expression]:
    while isinstance(node, s.Operation) and node.operator == "+":
        yield node.right
        node = node.left
    yield node


def _strings_in(value: s.Expression) -> set[str]:
    names = {node.name for node in walk(value) if isinstance(node, s.StringVariable)}
    return names | {ANY_STRING for node in walk(value) if is_opaque(node)}
