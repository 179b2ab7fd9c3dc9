"""ON ERR: which handlers an error can go to, and where ON ERR CONTINUE goes on.

An error leaves the GO SUB stack as it is, so its handler runs as part of the routine
that failed. The graph has one edge for that, from the routine's first step.
"""

from __future__ import annotations

from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from transpile.analysis.graphs import reachable
from transpile.analysis.reaching import (
    ALL_FACTS,
    NO_FACTS,
    UNCHANGED,
    Change,
    FactSet,
    Reaching,
    Universe,
)
from transpile.analysis.steps import Edge, EdgeKind
from transpile.machines.basic.analysis.flow import Flow, fixed_target
from transpile.machines.basic.analysis.steps import INERT, Entry, Merged, Step
from transpile.machines.basic.syntax import nodes as s

LINE_BITS = 0x3FFF
ARMING_BYTE = 23735


class State(Enum):
    UNARMED = auto()
    NO_ERROR_YET = auto()


class Armed(NamedTuple):
    line: int | None
    """That of the handler. None is any."""


class Caught(NamedTuple):
    """The last error went to this handler."""

    handler: Step


class Traps:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        armings = (step for step in flow.steps if step.keyword == "ON ERR GO TO")
        self._armings = list(dict.fromkeys(map(arming, armings)))
        self._caught = [*map(Caught, flow.targets(EdgeKind.ERROR))]
        self._facts = Universe[object]([*State, *self._armings, *self._caught])
        initial = self._facts.set_of(State)
        self._before = Reaching(flow, self._change, initial).before
        self._failing: dict[Step, list[Step]] = defaultdict(list)
        """The statements whose errors may go to each handler."""
        self._handlers = {step: self._handlers_of(step) for step in flow.steps}
        for step in filter(_may_fail, flow.steps):
            for handler in self._handlers[step]:
                self._failing[handler].append(step)

    def by_routine(self) -> dict[Step, list[Step]]:
        """The handlers, by the first step of the code that they guard."""
        flow = self.flow
        kinds = EdgeKind.CALL, EdgeKind.RESTART, EdgeKind.ERROR
        starts = [flow.start, *(step for kind in kinds for step in flow.targets(kind))]
        starts += [
            at for at in flow.steps if isinstance(at.action, s.BasicProgram | Merged)
        ]
        found, called = {}, set(flow.targets(EdgeKind.CALL))
        for start in starts:
            guarded = sorted(reachable([start], self._within), key=lambda at: at.place)
            # The GO SUB that is one too many fails in the routine that it calls.
            risks = [start] if start in called else []
            risks += filter(_may_fail, guarded)
            found[start] = [each for step in risks for each in self._handlers[step]]
        return found

    def continuations(self) -> dict[Step, list[Step]]:
        return {
            step: [
                *self.failed_before(step),
                *[step.following] * self.may_be(State.UNARMED, step),
                *step.unit.line_starts[: self.may_be(State.NO_ERROR_YET, step)],
            ]
            for step in self.flow.steps
            if step.keyword == "ON ERR CONTINUE"
        }

    def failed_before(self, step: Step) -> list[Step]:
        """The statements that may have been the last to fail."""
        caught = (each for each in self._caught if self.may_be(each, step))
        failed = {at for each in caught for at in self._failing[each.handler]}
        return [at for at in step.unit.steps if at in failed]

    def may_be(self, fact: State | Armed | Caught, step: Step) -> bool:
        return self._facts.holds(self._before[step], fact)

    def _within(self, step: Step) -> list[Step]:
        edges = (edge for edge in self.flow.ordinary(step) if edge.is_local)
        return [edge.target for edge in edges if edge.target.unit is step.unit]

    def _handlers_of(self, step: Step) -> list[Step]:
        lines = [each.line for each in self._armings if self.may_be(each, step)]
        if None in lines:
            return step.unit.line_starts
        return [_handler(step, line) for line in lines if line is not None]

    def _change(self, edge: Edge[Step]) -> Change:
        step, set_of = edge.source, self._facts.set_of
        if edge.kind is EdgeKind.ERROR:
            armed = (
                each
                for each in self._armings
                if each.line is None or _handler(step, each.line) is edge.target
            )
            return Change(ALL_FACTS, set_of([Caught(edge.target), *armed]))
        armings: FactSet = set_of([State.UNARMED, *self._armings])
        match step.action:
            case Entry():
                return Change(NO_FACTS, armings | set_of(self._caught))
            case s.Command("ON ERR GO TO"):
                return Change(armings, set_of([arming(step)]))
            case s.Command("ON ERR RESET"):
                return Change(armings, set_of([State.UNARMED]))
            case s.Command("POKE", (address, _)):
                if step.constant_whole(address) in (None, ARMING_BYTE):
                    return Change(NO_FACTS, set_of([State.UNARMED]))
        return UNCHANGED


def arming(step: Step) -> Armed:
    assert isinstance(step.action, s.Command)
    line = step.constant_whole(step.action.arguments[0])
    return Armed(None if line is None else line & LINE_BITS)


def _handler(step: Step, line: int) -> Step:
    """If there is no such line the run ends, so any step will do."""
    return step.unit.line_at(line) or step.unit.steps[-1].ending


def _may_fail(step: Step) -> bool:
    match step.action:
        case s.Command("ON ERR RESET"):
            return False
        case s.Command("ON ERR GO TO"):
            return arming(step).line is None
        case s.Command("GO TO"):
            return not fixed_target(step)
    return isinstance(step.action, s.Statement) and not isinstance(step.action, INERT)
