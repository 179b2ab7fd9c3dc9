"""Which variables a subroutine for Python gives back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto

from transpile.analysis.graphs import reachable
from transpile.analysis.steps import Edge, EdgeKind
from transpile.machines.basic.analysis.definitions import used_by
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.loops import name_of
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import variable_of

LOOP_ENDS = EdgeKind.LOOP_EXIT, EdgeKind.LOOP_SKIP


class Fate(Enum):
    """What has become of a variable, on one way through the subroutine."""

    UNSET = auto()
    SET = auto()
    LOOKED_AT = auto()  # set, and then only tested or shown
    COUNTING = auto()  # its loop has not run out
    USED = auto()  # other values were made of it


def results_of(entry: Step, flow: Flow) -> set[str]:
    """What it sets and does not use up. Failing that, the counter that a search leaves.

    What follows the listing's own calls has no say.
    """
    walk = Walk(entry.following, flow)
    names = {name for step in walk.steps for name in _set_by(step)}
    fates = {name: walk.fates(name) for name in names}
    results = {
        name
        for name, ends in fates.items()
        if Fate.SET in ends or (Fate.LOOKED_AT in ends and Fate.UNSET not in ends)
    }
    unused = {Fate.COUNTING, Fate.LOOKED_AT}
    return results or {name for name, ends in fates.items() if ends & unused}


class Walk:
    """Through a subroutine, and into those that it calls."""

    def __init__(self, start: Step, flow: Flow) -> None:
        self.start, self.flow = start, flow
        self.steps = reachable([start], flow.onward)
        self.returns = set(filter(flow.is_return, flow.ahead([start])))
        self.after_return: dict[Step, list[Step]] = defaultdict(list)
        for edge in (edge for step in self.steps for edge in flow.out[step]):
            if edge.kind is EdgeKind.AFTER_CALL and edge.via:
                for step in filter(flow.is_return, flow.ahead([edge.via])):
                    self.after_return[step].append(edge.target)

    def fates(self, name: str) -> set[Fate]:
        """At the subroutine's RETURNs."""

        def onward(visit: tuple[Step, Fate]) -> Iterator[tuple[Step, Fate]]:
            step, fate = visit
            yield from ((target, fate) for target in self.after_return[step])
            for edge in self.flow.out[step]:
                if edge.kind is not EdgeKind.AFTER_CALL:
                    yield edge.target, _after(edge, name, fate)

        visits = reachable([(self.start, Fate.UNSET)], onward)
        return {fate for step, fate in visits if step in self.returns}


def _after(edge: Edge[Step], name: str, fate: Fate) -> Fate:
    step = edge.source
    if name in _set_by(step):
        if isinstance(step.action, s.For | s.Next):
            return Fate.USED if edge.kind in LOOP_ENDS else Fate.COUNTING
        return Fate.SET
    if fate is not Fate.UNSET and name in map(_array_of, step.targets):
        return Fate.SET
    if fate in (Fate.SET, Fate.LOOKED_AT) and name in used_by(step):
        only_looks = isinstance(step.action, s.If | s.Print)
        return Fate.LOOKED_AT if only_looks else Fate.USED
    return fate


def _set_by(step: Step) -> list[str]:
    match step.action:
        case s.For() | s.Next():
            return [name_of(step)]
        case s.Dim(name):
            return [name if name.endswith("$") else f"{name}()"]
    return [variable_of(t) for t in step.targets if not isinstance(t, s.Element)]


def _array_of(target: s.Target) -> str | None:
    return f"{target.name}()" if isinstance(target, s.Element) else None
