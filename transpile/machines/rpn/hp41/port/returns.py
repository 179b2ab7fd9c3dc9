"""Where a listing can call more than six deep, so that the machine loses a return.

Most such ways are mirages, since an IND seems to reach more labels than it ever does.
So calls are only counted if the listing gets that deep without one. Otherwise the port
just watches for a call that does lead back to itself.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping

from transpile.analysis.calls import Calls
from transpile.analysis.graphs import reachable
from transpile.analysis.steps import Edge, EdgeKind, StepGraph
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.runtime.rpn.hp41.programs import RETURN_LEVELS
from transpile.runtime.rpn.instructions import Control

Call = tuple[int, int]
"""Its line, and its routine's."""


class Returns:
    def __init__(
        self,
        flow: HP41Flow,
        choices: Mapping[int, Collection[int]],
        is_last: Callable[[int], bool],
    ) -> None:
        """`is_last` tells a call after which its routine does nothing more."""
        self._flow, self._choices = flow, choices
        self.counted: set[int] = set()
        """The routines whose calls are counted, to stop where a return is lost."""
        self.watched: set[int] = set()
        """The calls that stop the port as they return, if they were entered anew."""
        graph = self._graph(())
        losing = _losing(graph)
        # To lose a return that would only lead to another ends the run all the same.
        matters = not all(is_last(line) for line, _ in losing)
        self.jumps = {
            (line, flow.programs.head(to))
            for line, to in _recursive(graph)
            if to not in graph.returning or (is_last(line) and not matters)
        }
        """The calls that are loops."""
        if not matters:
            return
        if _losing(self._graph([line for line in choices if len(choices[line]) > 1])):
            inside = reachable((to for _, to in losing), graph.onward)
            deep = {*losing, *(call for call in _calls(graph) if call[0] in inside)}
            self.counted = {
                flow.programs.head(to) for _, to in deep if to in graph.returning
            }
            return
        lines = {line for line, to in _recursive(graph) if to in graph.returning}
        self.watched = lines.intersection(choices)
        rest = _recursive(self._graph(self.watched))
        self.watched |= lines.intersection(line for line, _ in rest)

    def _graph(self, left_out: Collection[int]) -> StepGraph[int]:
        """Without the ways that these lines choose."""
        flow = self._flow

        def edges(line: int) -> Iterator[Edge[int]]:
            control = flow.control(line)
            if control not in (Control.CALL, Control.JUMP):
                yield from flow.graph.out[line]
                return
            targets = (
                self._choices[line] if line in self._choices else flow.targets(line)
            )
            for target in () if line in left_out else targets:
                if control is Control.JUMP:
                    yield Edge(line, EdgeKind.NEXT, target)
                else:
                    yield Edge(line, EdgeKind.CALL, target)
                    yield Edge(line, EdgeKind.AFTER_CALL, line + 1, target)
            if flow.survives(line) or (control is Control.CALL and line in left_out):
                yield Edge(line, EdgeKind.NEXT, line + 1)

        return StepGraph(sorted(flow.reached), edges, flow.is_return)


def _calls(graph: StepGraph[int]) -> list[Call]:
    return [(line, to) for line in graph.steps for to in graph.callees(line)]


def _recursive(graph: StepGraph[int]) -> list[Call]:
    routines = Calls(graph)
    return [call for call in _calls(graph) if routines.is_recursive(*call)]


def _losing(graph: StepGraph[int]) -> list[Call]:
    """The calls under which six more can be pending, and that can then return."""
    losing = returning = [call for call in _calls(graph) if call[1] in graph.returning]
    for _ in range(RETURN_LEVELS):
        deep = graph.behind(line for line, _ in losing) & graph.returning
        losing = [(line, to) for line, to in returning if to in deep]
    return losing
