"""Which FOR each NEXT can meet, and which loops are blocks.

The machine has no loop stack. FOR leaves its limit, step and position in the variable,
and any NEXT of that name picks them up, however it was reached.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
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
from transpile.machines.basic.analysis.flow import (
    Choices,
    Flow,
    always_enters,
    erases_variables,
    fixed_target,
    follow_returns,
    is_unforeseen,
    loop_junction,
    step_of,
)
from transpile.machines.basic.analysis.steps import INERT, Reloaded, Step, Unit
from transpile.machines.basic.analysis.traps import Traps
from transpile.machines.basic.loading import is_about_program
from transpile.machines.basic.syntax import nodes as s


class Status(Enum):
    """What may be true of a control variable."""

    NO_LOOP = auto()  # No FOR has set it up.
    ENDED = auto()  # Its loop has ended, or was skipped.
    ASSIGNED = auto()  # The program has assigned to it since the last FOR or NEXT.
    HOLDS = auto()  # It holds the limit, step and position of the FOR `start`.
    RUNNING = auto()  # And that loop has not ended.


class Fact(NamedTuple):
    name: str
    status: Status
    start: Step | None = None


@dataclass(frozen=True)
class LoopState:
    """What a NEXT may find in its variable."""

    loops: tuple[Step, ...]
    resumable: tuple[Step, ...]
    """Those of the loops that it may send round again."""
    no_loop: bool
    ended: bool
    assigned: bool


@dataclass(frozen=True)
class BlockLoop:
    """A loop that a Python `for` can run."""

    done: Step
    assigned: bool
    """Its body assigns to the variable."""


class Loops:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._starts = [
            step for step in flow.steps if isinstance(step.action, s.For | s.SavedLoop)
        ]
        closings = [step for step in flow.steps if isinstance(step.action, s.Next)]
        names = dict.fromkeys(map(name_of, self._starts + closings))
        flags = Status.NO_LOOP, Status.ENDED, Status.ASSIGNED
        facts = [Fact(name, status) for name in names for status in flags]
        for status in Status.HOLDS, Status.RUNNING:
            facts += [Fact(name_of(start), status, start) for start in self._starts]
        self._facts = Universe(facts)
        self._groups: dict[tuple[str, Status], FactSet] = defaultdict(FactSet)
        for fact in facts:
            self._groups[fact.name, fact.status] |= self._facts.set_of([fact])
        self._initial = self._facts.set_of(Fact(name, Status.NO_LOOP) for name in names)
        self._any = self._facts.set_of(facts)
        self._reaching = Reaching(flow, self._change, self._initial)
        self._starts_in = cache(self._list_starts)
        self.states = {closing: self._state(closing) for closing in closings}
        saves = (at for at in flow.steps if is_about_program(at.action, "SAVE"))
        running = [
            self._reaching.before[at] & self._all(name, Status.RUNNING)
            for at in saves
            for name in names
        ]
        self.saved = {start for each in running for start in self._starts_in(each)}
        """The loops that SAVE may have to put on the tape, half way through."""
        self.meets_tape = bool(self.saved) or any(
            isinstance(at.action, Reloaded) for at in flow.steps
        )
        self.nexts: dict[Step, list[Step]] = {start: [] for start in self._starts}
        for step, state in self.states.items():
            for start in state.loops:
                self.nexts[start].append(step)

    @cached_property
    def blocks(self) -> dict[Step, BlockLoop]:
        return {at: block for at in self._starts if (block := self._as_block(at))}

    def is_plain_test(self, closing: Step) -> bool:
        """Whether this NEXT's limit, step and position are known at compile time."""
        state = self.states[closing]
        if state.no_loop or len(state.resumable) > 1:
            return False
        bounds = {constant_bounds(start) for start in state.loops}
        return len(bounds) == 1 and None not in bounds

    def needs_record(self, start: Step) -> bool:
        """Whether some NEXT must find this loop in its variable at run time."""
        return start in self.saved or not all(
            map(self.is_plain_test, self.nexts[start])
        )

    def _all(self, name: str, *statuses: Status) -> FactSet:
        """The facts of these kinds about the variable."""
        facts = NO_FACTS
        for status in statuses:
            facts |= self._groups[name, status]
        return facts

    def _change(self, edge: Edge[Step]) -> Change:
        step = edge.source
        if is_unforeseen(edge):
            return Change(NO_FACTS, self._any)
        if erases_variables(edge):
            return Change(ALL_FACTS, self._initial)
        if edge.kind is EdgeKind.LOOP_EXIT:
            name = name_of(step)
            over = self._all(name, Status.RUNNING, Status.NO_LOOP, Status.ASSIGNED)
            return Change(over, self._all(name, Status.ENDED))
        if start := step if isinstance(step.action, s.SavedLoop) else edge.via:
            name = name_of(start)
            if edge.kind is EdgeKind.LOOP_SKIP:
                progress = Fact(name, Status.ENDED)
            else:
                progress = Fact(name, Status.RUNNING, start)
            now = self._facts.set_of([Fact(name, Status.HOLDS, start), progress])
            return Change(self._all(name, *Status), now)
        assigned = NO_FACTS
        for target in step.targets:
            if isinstance(target, s.Variable):
                assigned |= self._all(target.name, Status.ASSIGNED)
        return Change(NO_FACTS, assigned) if assigned else UNCHANGED

    def _state(self, closing: Step) -> LoopState:
        name, facts = name_of(closing), self._reaching.before[closing]
        found = {status: facts & self._all(name, status) for status in Status}
        # An assignment can bring a loop that has ended back within its limit.
        resumable = Status.HOLDS if found[Status.ASSIGNED] else Status.RUNNING
        return LoopState(
            loops=self._starts_in(found[Status.HOLDS]),
            resumable=self._starts_in(found[resumable]),
            no_loop=bool(found[Status.NO_LOOP]),
            ended=bool(found[Status.ENDED]),
            assigned=bool(found[Status.ASSIGNED]),
        )

    def _list_starts(self, facts: FactSet) -> tuple[Step, ...]:
        return tuple(fact.start for fact in self._facts.members(facts) if fact.start)

    def _as_block(self, start: Step) -> BlockLoop | None:
        nexts = self.nexts[start]
        if start in self.saved or not (
            nexts and self.flow.edge(start, EdgeKind.LOOP_ENTER)
        ):
            return None
        if any(closing.unit is not start.unit for closing in nexts):
            return None
        states = (self.states[closing] for closing in nexts)
        if any(at.loops != (start,) or at.no_loop or at.ended for at in states):
            return None
        ends = [closing.following for closing in nexts]
        if skip := self.flow.edge(start, EdgeKind.LOOP_SKIP):
            ends.append(skip.target)
        elif may_lack_next(start):
            return None
        body = self._body(start)
        if len(set(map(_landing, ends))) > 1 or not self._is_private(start, body):
            return None
        assigned = any(self.states[closing].assigned for closing in nexts)
        return BlockLoop(ends[0], assigned)

    def _body(self, start: Step) -> set[Step]:
        def sources(step: Step) -> list[Step]:
            edges = self.flow.into[step]
            return [e.source for e in edges if e.is_local and not _opens(e, start)]

        return reachable(self.nexts[start], sources)

    def _is_private(self, start: Step, body: set[Step]) -> bool:
        """Whether the loop runs within one call, and no call from it touches it."""
        own = self._all(name_of(start), Status.HOLDS, Status.ENDED)
        for edge in (edge for step in body for edge in self.flow.into[step]):
            if not edge.is_local:
                return False
            net = self._reaching.summaries.get(edge.via) if edge.via else None
            if edge.kind is EdgeKind.AFTER_CALL and net and net.generated & own:
                return False
        return True


def settle_loops(units: Sequence[Unit], jumps: Choices) -> Loops:
    """Adds edges from NEXT back to FOR, and those of ON ERR, until none is new."""
    back: dict[Step, Sequence[Step]] = {}
    handlers: dict[Step, Sequence[Step]] = {}
    uses_on_err = any(at.keyword.startswith("ON ERR") for u in units for at in u.steps)
    while True:
        flow = Flow(units, {**jumps, **back}, dict(handlers))
        if follow_returns(flow):
            continue
        if uses_on_err:
            traps = Traps(flow)
            guarded = _extend(handlers, traps.by_routine())
            if _extend(back, traps.continuations()) or guarded:
                continue
        loops = Loops(flow)
        found = {closing: state.resumable for closing, state in loops.states.items()}
        if not _extend(back, found):
            return loops
        shared: dict[Step, list[Step]] = defaultdict(list)
        for closing in found:
            if junction := loop_junction(closing, back):
                shared[junction] += back[closing]
        _extend(back, shared)


def _extend(choices: dict[Step, Sequence[Step]], more: Choices) -> bool:
    """Tells whether any was new."""
    grew = False
    for step, starts in more.items():
        before = choices.get(step, ())
        choices[step] = tuple(dict.fromkeys([*before, *starts]))
        grew |= len(choices[step]) > len(before)
    return grew


def name_of(step: Step) -> str:
    assert isinstance(step.action, s.For | s.Next | s.SavedLoop)
    return step.action.name


def bounds_of(start: Step) -> tuple[s.Expression, s.Expression]:
    """The limit and the step."""
    loop = start.action
    if isinstance(loop, s.SavedLoop):
        return s.Numeral("", loop.limit), s.Numeral("", loop.step)
    assert isinstance(loop, s.For)
    return loop.limit, step_of(loop)


def constant_bounds(start: Step) -> tuple[float, float] | None:
    limit, step = map(start.constant, bounds_of(start))
    return None if limit is None or step is None else (limit.value, step.value)


def may_lack_next(start: Step) -> bool:
    """Whether the FOR can end in report I."""
    assert isinstance(start.action, s.For)
    closing = start.unit.first_next(start, start.action.name)
    return not closing and not always_enters(start, start.action)


def _opens(edge: Edge[Step], start: Step) -> bool:
    return edge.via is start and edge.kind in (EdgeKind.LOOP_ENTER, EdgeKind.LOOP_BACK)


def _landing(step: Step) -> Step:
    """The first step from here that does anything."""
    passed = set()
    while step not in passed:
        passed.add(step)
        if isinstance(step.action, INERT):
            step = step.following
        elif step.keyword == "GO TO":
            step = fixed_target(step) or step
    return step
