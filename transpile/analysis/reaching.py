"""Which facts may hold at each step, where every edge kills some and generates others.

A call applies the summary of its routine, so what holds at one call never seems to
come back at another.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import reverse_postorder
from transpile.analysis.steps import Edge, EdgeKind, Step, StepGraph

Fact = TypeVar("Fact", bound=Hashable)

FactSet: TypeAlias = int
"""A set made by a `Universe`. It takes `|`, `&` and `~`, and is false if empty."""
NO_FACTS: FactSet = 0
ALL_FACTS: FactSet = -1


class Universe(Generic[Fact]):
    """Packs sets of facts as bits, since a long listing has thousands at each step."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._facts = list(dict.fromkeys(facts))
        self._numbers = {fact: number for number, fact in enumerate(self._facts)}

    def set_of(self, facts: Iterable[Fact]) -> FactSet:
        packed = NO_FACTS
        for fact in facts:
            packed |= 1 << self._numbers[fact]
        return packed

    def holds(self, facts: FactSet, fact: Fact) -> bool:
        return bool(facts >> self._numbers[fact] & 1)

    def size(self, facts: FactSet) -> int:
        return facts.bit_count()

    def last(self, facts: FactSet) -> Fact:
        return self._facts[facts.bit_length() - 1]

    def members(self, facts: FactSet) -> list[Fact]:
        """In the order in which the universe was given them."""
        found = []
        while facts:
            number = facts.bit_length() - 1
            found.append(self._facts[number])
            facts ^= 1 << number
        return found[::-1]


class Change(NamedTuple):
    killed: FactSet = NO_FACTS
    generated: FactSet = NO_FACTS

    def applied_to(self, facts: FactSet) -> FactSet:
        return facts & ~self.killed | self.generated if any(self) else facts

    def then(self, later: Change) -> Change:
        if self == UNCHANGED:
            return later
        return Change(self.killed | later.killed, later.applied_to(self.generated))

    def either(self, other: Change) -> Change:
        return Change(self.killed & other.killed, self.generated | other.generated)


UNCHANGED = Change()


class Reaching(Generic[Step]):
    """`initial` holds at the entries. `change` is not asked about a call's summary."""

    def __init__(
        self,
        graph: StepGraph[Step],
        change: Callable[[Edge[Step]], Change],
        initial: FactSet,
    ) -> None:
        self._graph = graph
        self._initial = dict.fromkeys(graph.entries, initial)
        self._changes = {
            edge: change(edge)
            for step in graph.steps
            for edge in graph.out[step]
            if edge.kind is not EdgeKind.AFTER_CALL or edge.via is None
        }
        order = reverse_postorder(graph.entries, graph.onward)
        inside = graph.ahead(graph.targets(EdgeKind.CALL)) & graph.returning
        self.summaries = solve(
            [step for step in reversed(order) if step in inside],
            lambda step: (edge.source for edge in graph.into[step]),
            self._until_return,
        )
        """The net change from a step of a routine to its return."""
        self.before = solve(order, graph.onward, self._before)

    def _along(
        self, edge: Edge[Step], summaries: Mapping[Step, Change | None]
    ) -> Change | None:
        if edge.kind is EdgeKind.AFTER_CALL and edge.via is not None:
            return summaries.get(edge.via)
        return self._changes[edge]

    def _until_return(
        self, step: Step, known: Mapping[Step, Change | None]
    ) -> Change | None:
        total = UNCHANGED if self._graph.is_return(step) else None
        for edge in self._graph.out[step]:
            first, rest = self._along(edge, known), known.get(edge.target)
            if edge.is_local and first and rest:
                path = first.then(rest)
                total = total.either(path) if total else path
        return total

    def _before(self, step: Step, known: Mapping[Step, FactSet]) -> FactSet:
        facts = self._initial.get(step, NO_FACTS)
        for edge in self._graph.into[step]:
            if change := self._along(edge, self.summaries):
                arriving = change.applied_to(known.get(edge.source, NO_FACTS))
                facts = facts | arriving if facts else arriving
        return facts
