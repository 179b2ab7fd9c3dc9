"""Subroutines: which must be counted on the GO SUB stack.

Every GO SUB is a Python call. The machine's stack shows only where it can run over,
run dry or be cleared, and only there does the program keep count of it.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto

from transpile.analysis.calls import Calls
from transpile.analysis.graphs import reachable
from transpile.analysis.steps import EdgeKind
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.syntax import nodes as s


class Mark(Enum):
    COUNTED = auto()  # an entry whose calls push, or a RETURN that pops
    AFTER_PUSH = auto()  # a step that a counted call, or an empty stack, leads to
    BEFORE_POP = auto()  # a step that leads to a counted RETURN


class Routines(Calls[Step]):
    def __init__(self, flow: Flow) -> None:
        super().__init__(flow)
        # The routines of one computed GO SUB are all counted, or none is.
        self._siblings: dict[Step, list[Step]] = defaultdict(list)
        for step in flow.steps:
            for one, other in itertools.pairwise(flow.callees(step)):
                self._siblings[one].append(other)
                self._siblings[other].append(one)
        self._entries = set(self.routines)
        clears = [step for step in flow.steps if step.keyword == "CLEAR"]
        if flow.start.unit.dialect.run_keeps_go_subs:
            clears = []
        emptied = [flow.start, *flow.targets(EdgeKind.RESTART), *clears]
        seeds = [(Mark.AFTER_PUSH, step) for step in emptied]
        seeds += [(Mark.COUNTED, entry) for entry in self.recursive]
        deepest = flow.start.unit.dialect.computer.deepest_go_sub
        too_deep = len(self.routines) > deepest and self.depth(deepest + 1) > deepest
        if too_deep or any(map(_sees_go_subs, flow.units)):
            seeds += [(Mark.COUNTED, entry) for entry in self.routines]
        marks = reachable(seeds, self._implied)
        self.counted = {step for mark, step in marks if mark is Mark.COUNTED}
        """The entries whose calls push, and the RETURNs that pop."""

    def _implied(self, marked: tuple[Mark, Step]) -> Iterator[tuple[Mark, Step]]:
        """Pushes and pops must pair up, so counting spreads through what is shared."""
        mark, step = marked
        if mark is Mark.COUNTED:
            yield Mark.AFTER_PUSH, step
            yield from ((mark, other) for other in self._siblings[step])
        elif mark is Mark.AFTER_PUSH:
            yield from ((mark, later) for later in self.graph.successors(step))
            if self.graph.is_return(step):
                yield from ((Mark.COUNTED, step), (Mark.BEFORE_POP, step))
        else:
            yield from ((mark, earlier) for earlier in self.graph.predecessors(step))
            if step in self._entries:
                yield Mark.COUNTED, step


def _sees_go_subs(unit: Unit) -> bool:
    numerals = (node for node in unit.nodes if isinstance(node, s.Numeral))
    numbers = (constant_whole(node, unit.dialect.numbers) for node in numerals)
    return not unit.dialect.memory.go_sub_addresses.isdisjoint(numbers)
