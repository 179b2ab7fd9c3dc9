"""The call analysis: a listing's routines, their returns, recursion and depth.

A routine is a subroutine of the listing, known by the step that calls lead to.
Routines may share steps, and may jump into each other.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Generic

from transpile.analysis.graphs import components
from transpile.analysis.steps import EdgeKind, Step, StepGraph


class Calls(Generic[Step]):
    def __init__(self, graph: StepGraph[Step]) -> None:
        self.graph = graph
        self.routines = graph.targets(EdgeKind.CALL)
        self.inside = graph.ahead(self.routines)
        """The steps that can run with a return pending."""
        self._bodies: dict[Step, set[Step]] = {}

    def body(self, routine: Step) -> set[Step]:
        """Its own steps, without those of the routines that it calls."""
        if routine not in self._bodies:
            self._bodies[routine] = self.graph.ahead([routine])
        return self._bodies[routine]

    def returns_of(self, routine: Step) -> set[Step]:
        return set(filter(self.graph.is_return, self.body(routine)))

    @cached_property
    def return_points(self) -> dict[Step, list[Step]]:
        """For each return, the steps at which a caller may go on."""
        points: dict[Step, list[Step]] = defaultdict(list)
        for step in self.graph.steps:
            if after := self.graph.edge(step, EdgeKind.AFTER_CALL):
                for routine in self.graph.callees(step):
                    for end in self.returns_of(routine):
                        points[end].append(after.target)
        return points

    def is_recursive(self, call: Step, routine: Step) -> bool:
        """Whether the routine can come to this call of it again before it returns."""
        return self._component[call] == self._component[routine]

    @cached_property
    def recursive(self) -> set[Step]:
        """The routines that can be called while a call of them is pending."""
        return {
            routine
            for step in self.graph.steps
            for routine in self.graph.callees(step)
            if self.is_recursive(step, routine)
        }

    def depth(self, limit: int) -> int:
        """The most returns that can be pending at once, counted up to the limit."""
        steps = set(self.graph.steps)
        for depth in range(limit):
            called = {routine for at in steps for routine in self.graph.callees(at)}
            if not called:
                return depth
            steps = self.graph.ahead(called)
        return limit

    @cached_property
    def _component(self) -> dict[Step, int]:
        def deeper(step: Step) -> list[Step]:
            return self.graph.successors(step) + self.graph.callees(step)

        parts = components(self.graph.steps, deeper)
        return {step: number for number, part in enumerate(parts) for step in part}
