"""Which facts may hold at each step. A fact is a bit, and edges set and clear bits.

A GO SUB applies the net effect of its subroutine, so what holds at one call never
seems to come back at another.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from transpile.analysis.dataflow import solve
from transpile.machines.basic.analysis.flow import Edge, Flow, Way
from transpile.machines.basic.analysis.steps import Step


class Change(NamedTuple):
    cleared: int = 0
    set: int = 0

    def then(self, later: Change) -> Change:
        if self == UNCHANGED:
            return later
        return Change(self.cleared | later.cleared, later.applied_to(self.set))

    def applied_to(self, facts: int) -> int:
        return facts & ~self.cleared | self.set if any(self) else facts


UNCHANGED = Change()


class Reaching:
    """`initial` holds at the start, and again after RUN, CLEAR and LOAD."""

    def __init__(self, flow: Flow, change: Callable[[Edge], Change], initial: int):
        self._flow = flow
        self._initial = initial
        self._changes = {
            edge: Change(-1, initial) if _erases(edge) else change(edge)
            for step in flow.steps
            for edge in flow.out[step]
        }
        inside = flow.ahead(flow.targets(Way.CALL)) & flow.returning
        order = [step for step in reversed(flow.steps) if step in inside]
        self.until_return = solve(
            order,
            lambda step: (at for at in self._askers(step) if at in inside),
            self._until_return,
        )
        """From a step of a subroutine to its RETURN."""
        self.at = solve(
            flow.steps, lambda step: (edge.target for edge in flow.out[step]), self._at
        )
        """Before each step."""

    def _askers(self, step: Step) -> Iterator[Step]:
        return (edge.source for edge in self._flow.into[step])

    def _along(self, edge: Edge, known: Mapping[Step, Change | None]) -> Change | None:
        return (
            known.get(edge.via)
            if edge.way is Way.BACK and edge.via
            else self._changes[edge]
        )

    def _until_return(
        self, step: Step, known: Mapping[Step, Change | None]
    ) -> Change | None:
        total = UNCHANGED if step.keyword == "RETURN" else None
        for edge in self._flow.out[step]:
            first, rest = self._along(edge, known), known.get(edge.target)
            if edge.level and first and rest:
                path = first.then(rest)
                total = _either(total, path) if total else path
        return total

    def _at(self, step: Step, known: Mapping[Step, int]) -> int:
        facts = self._initial if step is self._flow.start else 0
        for edge in self._flow.into[step]:
            if change := self._along(edge, self.until_return):
                arriving = change.applied_to(known.get(edge.source, 0))
                facts = facts | arriving if facts else arriving
        return facts


def _either(first: Change, second: Change) -> Change:
    return Change(first.cleared & second.cleared, first.set | second.set)


def _erases(edge: Edge) -> bool:
    loads = edge.source.unit is not edge.target.unit
    return loads or edge.way is Way.RESTART or edge.source.keyword == "CLEAR"


def bits(facts: int) -> Iterator[int]:
    while facts:
        highest = facts.bit_length() - 1
        yield highest
        facts ^= 1 << highest
