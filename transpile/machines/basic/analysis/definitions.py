"""Which assignments each use of a variable can see, and whether it surely exists.

Assignments that share a use form a web. All of a web must store the same Python type,
but different webs of one name need not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from transpile.analysis.reaching import (
    ALL_FACTS,
    NO_FACTS,
    Change,
    FactSet,
    Reaching,
    Universe,
)
from transpile.analysis.steps import Edge, EdgeKind
from transpile.machines.basic.analysis.conditions import tested_by
from transpile.machines.basic.analysis.flow import erases_variables, is_unforeseen
from transpile.machines.basic.analysis.loops import Loops, name_of
from transpile.machines.basic.analysis.steps import (
    Entry,
    Reloaded,
    Step,
    Unit,
    variable_names,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import is_whole_variable, variable_of, walk

ANYWHERE = ALL_FACTS
"""The facts for the body of an FN or a DATA item, which any statement may evaluate."""


@dataclass(eq=False)
class Definition:
    """An assignment, or a test that tells more about the value than was known."""

    name: str
    """That of a scalar or string, or with "()" after it for what DIM makes."""
    edge: Edge[Step]


@dataclass(frozen=True)
class Missing:
    """The variable may not exist."""

    name: str


class Definitions:
    """Reaching definitions. The facts at a step are `Definition`s and `Missing`s."""

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self.flow = flow = loops.flow
        self.all = [
            definition
            for step in flow.steps
            for edge in flow.ordinary(step)
            for definition in _definitions(edge, flow.units)
        ]
        names = dict.fromkeys(definition.name for definition in self.all)
        self._facts = Universe[Definition | Missing]([*self.all, *map(Missing, names)])
        self._missing = {name: self._facts.set_of([Missing(name)]) for name in names}
        self._initial = self._facts.set_of(map(Missing, names))
        self._any = self._initial | self._facts.set_of(self.all)
        self._of_name: dict[str, FactSet] = defaultdict(FactSet)
        self._made: dict[Step, dict[str, Definition]] = defaultdict(dict)
        self._on_edge: dict[Edge[Step], list[Definition]] = defaultdict(list)
        for definition in self.all:
            self._of_name[definition.name] |= self._facts.set_of([definition])
            self._made[definition.edge.source].setdefault(definition.name, definition)
            self._on_edge[definition.edge].append(definition)
        self._before = Reaching(flow, self._change, self._initial).before

    def facts_at(self, step: Step) -> FactSet:
        """READ and INPUT may use what they have just assigned."""
        if not isinstance(step.action, s.Read | s.Input):
            return self._before[step]
        return self._before[step] | self._made_at(step)

    def made_by(self, step: Step, name: str) -> Definition | None:
        return self._made[step].get(name)

    def is_defined(self, name: str) -> bool:
        """Anywhere at all."""
        return name in self._missing

    def exists(self, name: str, facts: FactSet) -> bool:
        return self.is_defined(name) and not facts & self._missing[name]

    def count(self, name: str, facts: FactSet) -> int:
        return self._facts.size(facts & self._of_name[name])

    def seen(self, name: str, facts: FactSet) -> list[Definition]:
        """The definitions of the variable among the facts."""
        members = self._facts.members(facts & self._of_name[name])
        return cast(list[Definition], members)

    def any_seen(self, name: str, facts: FactSet) -> Definition | None:
        found = facts & self._of_name[name]
        return cast(Definition, self._facts.last(found)) if found else None

    def webs(self) -> list[list[Definition]]:
        """By union-find, with each web's members kept at its root."""
        parent = {definition: definition for definition in self.all}
        members = {each: self._facts.set_of([each]) for each in self.all}

        def root(facts: FactSet) -> Definition:
            found = cast(Definition, self._facts.last(facts))
            while parent[found] is not found:
                parent[found] = parent[parent[found]]
                found = parent[found]
            return found

        for shared in filter(None, self._shared()):
            first = root(shared)
            while shared := shared & ~members[first]:
                other = root(shared)
                parent[other] = first
                members[first] |= members.pop(other)
        return [self.seen(first.name, web) for first, web in members.items()]

    def _made_at(self, step: Step) -> FactSet:
        return self._facts.set_of(self._made[step].values())

    def _shared(self) -> Iterator[FactSet]:
        """Sets of definitions that must be in one web."""
        for step in self.flow.steps:
            for name in _read_by(step):
                yield self.facts_at(step) & self._of_name[name]
        for definition in self.all:
            step, name = definition.edge.source, definition.name
            together = self._facts.set_of([definition, self._made[step][name]])
            if isinstance(step.action, s.If | s.Next):
                together |= self._before[step] & self._of_name[name]
            yield together
        for closing, state in self.loops.states.items():
            steps, name = (closing, *state.loops), name_of(closing)
            yield self._facts.set_of(
                self._made[at][name] for at in steps if self._made[at]
            )
        for unit in self.flow.units:
            for name in _read_from_anywhere(unit.steps):
                yield self._of_name[name]

    def _change(self, edge: Edge[Step]) -> Change:
        if is_unforeseen(edge):
            return Change(NO_FACTS, self._any)
        if erases_variables(edge):
            return Change(ALL_FACTS, self._initial)
        made, killed = self._on_edge.get(edge, []), NO_FACTS
        # A statement that has used a variable without report 2 shows that it exists.
        for name in used_by(edge.source):
            killed |= self._missing.get(name, NO_FACTS)
        for definition in made:
            killed |= self._of_name[definition.name] | self._missing[definition.name]
        return Change(killed, self._facts.set_of(made))


def _definitions(edge: Edge[Step], units: Sequence[Unit]) -> Iterator[Definition]:
    match edge.source.action:
        case s.If(condition):
            tested = tested_by(condition, edge.kind is not EdgeKind.FALSE)
            yield from (Definition(name, edge) for name in sorted(tested))
        case s.For() | s.Next() | s.SavedLoop():
            yield Definition(name_of(edge.source), edge)
        case Entry() | Reloaded():
            yield from (Definition(name, edge) for name in variable_names(units))
        case s.SavedScalar(name):
            yield Definition(name, edge)
        case s.Dim(name) | s.SavedArray(name) | s.TapeCommand("LOAD", array=name) if (
            name
        ):
            yield Definition(f"{name}()", edge)
            if name.endswith("$"):
                yield Definition(name, edge)
        case _:
            whole = (t for t in edge.source.targets if is_whole_variable(t))
            for name in dict.fromkeys(variable_of(target) for target in whole):
                yield Definition(name, edge)


def used_by(step: Step) -> set[str]:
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
