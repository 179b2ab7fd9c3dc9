"""Which assignments each use of a variable can see, and whether it surely exists.

Assignments that share a use form a web. All of a web must store the same Python type,
but different webs of one name need not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from transpile.machines.basic.analysis.conditions import tested_by
from transpile.machines.basic.analysis.flow import Edge, Way
from transpile.machines.basic.analysis.loops import Loops, name_of
from transpile.machines.basic.analysis.reaching import Change, Reaching, bits
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import is_whole_variable, variable_of, walk

ANYWHERE = -1
"""The facts for the body of an FN or a DATA item, which any statement may evaluate."""


@dataclass(eq=False)
class Definition:
    """An assignment, or a test that tells more about the value than was known."""

    name: str
    """That of a scalar or string, or with "()" after it for what DIM makes."""
    edge: Edge


class Definitions:
    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self.flow = flow = loops.flow
        self.all = [
            definition
            for step in flow.steps
            for edge in flow.out[step]
            for definition in _definitions(edge)
        ]
        self._of_name: dict[str, int] = defaultdict(int)
        self._made: dict[Step, dict[str, int]] = defaultdict(dict)
        on_edge: dict[Edge, list[int]] = defaultdict(list)
        for index, definition in enumerate(self.all):
            self._of_name[definition.name] |= 1 << index
            self._made[definition.edge.source].setdefault(definition.name, index)
            on_edge[definition.edge].append(index)
        self._missing = {
            name: 1 << index for index, name in enumerate(self._of_name, len(self.all))
        }
        self._at = Reaching(
            flow,
            lambda edge: self._change(edge.source, on_edge.get(edge, [])),
            sum(self._missing.values()),
        ).at

    def facts_at(self, step: Step) -> int:
        """READ and INPUT may use what they have just assigned."""
        if not isinstance(step.action, s.Read | s.Input):
            return self._at[step]
        return self._at[step] | sum(1 << index for index in self._made[step].values())

    def made_by(self, step: Step, name: str) -> Definition | None:
        index = self._made[step].get(name)
        return None if index is None else self.all[index]

    def is_defined(self, name: str) -> bool:
        """Anywhere at all."""
        return name in self._missing

    def exists(self, name: str, facts: int) -> bool:
        return self.is_defined(name) and not facts & self._missing[name]

    def count(self, name: str, facts: int) -> int:
        return (facts & self._of_name.get(name, 0)).bit_count()

    def seen(self, name: str, facts: int) -> Iterator[Definition]:
        return (self.all[index] for index in bits(facts & self._of_name.get(name, 0)))

    def webs(self) -> list[list[Definition]]:
        web_of = list(range(len(self.all)))
        members = {index: 1 << index for index in web_of}

        def root(index: int) -> int:
            while web_of[index] != index:
                web_of[index] = web_of[web_of[index]]
                index = web_of[index]
            return index

        for shared in filter(None, self._shared()):
            first = root(shared.bit_length() - 1)
            while shared := shared & ~members[first]:
                other = root(shared.bit_length() - 1)
                web_of[other] = first
                members[first] |= members.pop(other)
        return [[self.all[index] for index in bits(web)] for web in members.values()]

    def _shared(self) -> Iterator[int]:
        """Sets of definitions that must be in one web."""
        for step in self.flow.steps:
            for name in _read_by(step):
                yield self.facts_at(step) & self._of_name.get(name, 0)
        for index, definition in enumerate(self.all):
            step, name = definition.edge.source, definition.name
            goes_on = isinstance(step.action, s.If | s.Next)
            earlier = self._at[step] & self._of_name[name] if goes_on else 0
            yield 1 << index | 1 << self._made[step][name] | earlier
        for closing, meeting in self.loops.meetings.items():
            steps = (closing, *meeting.loops)
            yield sum(1 << index for at in steps for index in self._made[at].values())
        for unit in self.flow.units:
            for name in _read_from_anywhere(unit.steps):
                yield self._of_name.get(name, 0)

    def _change(self, step: Step, indices: list[int]) -> Change:
        # A statement that has used a variable without report 2 shows that it exists.
        cleared = sum(self._missing.get(name, 0) for name in _used_by(step))
        for name in {self.all[index].name for index in indices}:
            cleared |= self._of_name[name] | self._missing[name]
        return Change(cleared, sum(1 << n for n in indices))


def _definitions(edge: Edge) -> Iterator[Definition]:
    match edge.source.action:
        case s.If(condition):
            tested = tested_by(condition, edge.way is not Way.FALSE)
            yield from (Definition(name, edge) for name in sorted(tested))
        case s.For() | s.Next() | s.SavedLoop():
            yield Definition(name_of(edge.source), edge)
        case s.SavedScalar(name):
            yield Definition(name, edge)
        case s.Dim(name) | s.SavedArray(name) | s.TapeCommand(array=name) if name:
            yield Definition(f"{name}()", edge)
            if name.endswith("$"):
                yield Definition(name, edge)
        case _:
            whole = (t for t in edge.source.targets if is_whole_variable(t))
            for name in dict.fromkeys(variable_of(target) for target in whole):
                yield Definition(name, edge)


def _used_by(step: Step) -> set[str]:
    return {
        f"{node.name}()" if isinstance(node, s.Element) else node.name
        for node in step.nodes
        if isinstance(node, s.Variable | s.StringVariable | s.Element)
    }


def _read_by(step: Step) -> set[str]:
    stored = set(map(id, step.targets))
    return {
        node.name
        for node in step.nodes
        if isinstance(node, s.Variable) and id(node) not in stored
    }


def _read_from_anywhere(steps: list[Step]) -> Iterator[str]:
    for action in (step.action for step in steps):
        if isinstance(action, s.Data | s.DefFn):
            names = {node.name for node in walk(action) if isinstance(node, s.Variable)}
            yield from names.difference(getattr(action, "parameters", ()))
