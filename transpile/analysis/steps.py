"""The step graph: how control moves through a listing, before there is any IR.

A step is one instruction or statement of a listing, in whatever form the machine has
it: a line number will do. A machine says which edges leave a step, and no more.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from transpile.analysis.graphs import reachable

Step = TypeVar("Step", bound=Hashable)


class EdgeKind(Enum):
    NEXT = auto()  # to the following step, by a jump, or after a test that holds
    FALSE = auto()  # after a test that fails
    CALL = auto()  # into a routine
    AFTER_CALL = auto()  # from a call onward, once the routine `via` has returned
    RESTART = auto()  # to a step where all pending returns are forgotten
    ERROR = auto()  # from a routine's first step to where an error in it is handled
    LOOP_ENTER = auto()  # from the head of a counted loop, `via`, into its body
    LOOP_SKIP = auto()  # from that head past the loop, which has no turn to make
    LOOP_BACK = auto()  # from the foot of a loop into the body of the head `via`
    LOOP_EXIT = auto()  # from the foot onward


class Edge(NamedTuple, Generic[Step]):
    source: Step
    kind: EdgeKind
    target: Step
    via: Step | None = None

    @property
    def is_local(self) -> bool:
        """Whether it leaves the pending returns as they were."""
        return self.kind is not EdgeKind.CALL and self.kind is not EdgeKind.RESTART


class StepGraph(Generic[Step]):
    """The steps that the entries reach, and the edges between them.

    `edges(step)` is asked once for each step. An `AFTER_CALL` edge is left out if its
    routine `via` can never return; one with no `via` is always kept. `is_return` tells
    the steps that return from a routine, and `key` sorts steps as the listing does.
    """

    def __init__(
        self,
        entries: Iterable[Step],
        edges: Callable[[Step], Iterable[Edge[Step]]],
        is_return: Callable[[Step], bool] = lambda step: False,
        key: Callable[[Step], Any] = lambda step: step,
    ) -> None:
        self.entries = list(entries)
        self.is_return = is_return
        possible: dict[Step, list[Edge[Step]]] = {}

        def explore(step: Step) -> list[Step]:
            possible[step] = list(edges(step))
            return [edge.target for edge in possible[step]]

        def connect(step: Step) -> Iterator[Step]:
            self.out[step] = [e for e in possible[step] if _is_open(e, self.returning)]
            for edge in self.out[step]:
                self.into[edge.target].append(edge)
                yield edge.target

        reachable(self.entries, explore)
        self.returning = _returning(possible, is_return)
        """The steps from which local edges lead to a return."""
        self.out: dict[Step, list[Edge[Step]]] = {}
        self.into: dict[Step, list[Edge[Step]]] = defaultdict(list)
        reachable(self.entries, connect)
        self.returning.intersection_update(self.out)
        self.steps = sorted(self.out, key=key)

    def __contains__(self, step: Step) -> bool:
        return step in self.out

    def edge(self, step: Step, kind: EdgeKind) -> Edge[Step] | None:
        return next((edge for edge in self.out[step] if edge.kind is kind), None)

    def targets(self, kind: EdgeKind) -> list[Step]:
        """The steps that an edge of this kind leads to."""
        return [at for at in self.steps if any(e.kind is kind for e in self.into[at])]

    def successors(self, step: Step) -> list[Step]:
        """By local edges, so over a call and not into it."""
        return [edge.target for edge in self.out[step] if edge.is_local]

    def predecessors(self, step: Step) -> list[Step]:
        """By local edges."""
        return [edge.source for edge in self.into[step] if edge.is_local]

    def callees(self, step: Step) -> list[Step]:
        return [edge.target for edge in self.out[step] if edge.kind is EdgeKind.CALL]

    def onward(self, step: Step) -> list[Step]:
        """By edges of every kind."""
        return [edge.target for edge in self.out[step]]

    def ahead(self, steps: Iterable[Step]) -> set[Step]:
        """These steps, and all that local edges lead to from them."""
        return reachable(steps, self.successors)

    def behind(self, steps: Iterable[Step]) -> set[Step]:
        """These steps, and all from which local edges lead to them."""
        return reachable(steps, self.predecessors)


def _is_open(edge: Edge[Step], returning: set[Step]) -> bool:
    return edge.kind is not EdgeKind.AFTER_CALL or (
        edge.via is None or edge.via in returning
    )


def _returning(
    edges: dict[Step, list[Edge[Step]]], is_return: Callable[[Step], bool]
) -> set[Step]:
    # The way over a call waits for two steps: its target and its routine.
    waiting: dict[Step, list[Edge[Step]]] = defaultdict(list)
    for edge in (edge for each in edges.values() for edge in each if edge.is_local):
        waiting[edge.target].append(edge)
        if edge.kind is EdgeKind.AFTER_CALL and edge.via is not None:
            waiting[edge.via].append(edge)
    found: set[Step] = set()

    def sources(step: Step) -> list[Step]:
        found.add(step)
        ready = (edge for edge in waiting[step] if edge.target in found)
        return [edge.source for edge in ready if _is_open(edge, found)]

    return reachable(filter(is_return, edges), sources)
