"""Which FOR each NEXT can meet, and which loops are blocks.

The machine has no loop stack. FOR leaves its limit, step and position in the variable,
and any NEXT of that name picks them up, however it was reached.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from transpile.machines.basic.analysis.flow import (
    Choices,
    Edge,
    Flow,
    Way,
    always_enters,
    fixed_target,
    flood,
    step_of,
)
from transpile.machines.basic.analysis.reaching import UNCHANGED, Change, Reaching, bits
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.constants import constant

LETTERS = "abcdefghijklmnopqrstuvwxyz"
# Three facts for each letter: it is no FOR variable; its loop has ended; the program
# has assigned to it. Then two for each FOR: the variable holds it; it has not ended.
UNARMED, ENDED, ASSIGNED = (
    {letter: 1 << 26 * kind + n for n, letter in enumerate(LETTERS)}
    for kind in range(3)
)
FIRST_FOR = 3 * 26


@dataclass(frozen=True)
class Meeting:
    """What a NEXT may find in its variable."""

    loops: tuple[Step, ...]
    resumable: tuple[Step, ...]
    """Those of the loops that it may send round again."""
    unarmed: bool
    ended: bool
    assigned: bool


@dataclass(frozen=True)
class BlockLoop:
    """A loop that a Python `for` can run."""

    done: Step
    assigned: bool
    """Its body assigns to the variable."""
    left_early: bool


class Loops:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._starts = [
            step for step in flow.steps if isinstance(step.action, s.For | s.SavedLoop)
        ]
        self._held = {at: 1 << FIRST_FOR + 2 * n for n, at in enumerate(self._starts)}
        self._all_held: dict[str, int] = defaultdict(int)
        for start, held in self._held.items():
            self._all_held[name_of(start)] |= held
        self._reaching = Reaching(flow, self._change, sum(UNARMED.values()))
        self.meetings = {
            step: self._meeting(step)
            for step in flow.steps
            if isinstance(step.action, s.Next)
        }
        self.nexts: dict[Step, list[Step]] = {start: [] for start in self._starts}
        for step, meeting in self.meetings.items():
            for start in meeting.loops:
                self.nexts[start].append(step)

    @cached_property
    def blocks(self) -> dict[Step, BlockLoop]:
        return {at: block for at in self._starts if (block := self._as_block(at))}

    def is_plain_test(self, closing: Step) -> bool:
        """Whether this NEXT's limit, step and position are known at compile time."""
        meeting = self.meetings[closing]
        bounds = {constant_bounds(start) for start in meeting.loops}
        known = len(bounds) == 1 and None not in bounds
        return known and not meeting.unarmed and len(meeting.resumable) <= 1

    def needs_record(self, start: Step) -> bool:
        """Whether some NEXT must find this loop in its variable at run time."""
        return not all(map(self.is_plain_test, self.nexts[start]))

    def _change(self, edge: Edge) -> Change:
        step = edge.source
        start = step if isinstance(step.action, s.SavedLoop) else edge.via
        if edge.way is Way.DONE:
            name = name_of(step)
            running = self._all_held[name] << 1
            return Change(running | UNARMED[name] | ASSIGNED[name], ENDED[name])
        if start and edge.way is not Way.BACK:
            name, held = name_of(start), self._held.get(start, 0)
            state = ENDED[name] if edge.way is Way.SKIP else held << 1
            flags = UNARMED[name] | ENDED[name] | ASSIGNED[name]
            return Change(3 * self._all_held[name] | flags, held | state)
        names = {each.name for each in step.targets if isinstance(each, s.Variable)}
        assigned = sum(ASSIGNED.get(name, 0) for name in names)
        return Change(0, assigned) if assigned else UNCHANGED

    def _meeting(self, closing: Step) -> Meeting:
        name, facts = name_of(closing), self._reaching.at[closing]
        loops = self._loops_in(facts & self._all_held[name])
        running = self._loops_in(facts >> 1 & self._all_held[name])
        unarmed, ended, assigned = (
            bool(facts & flag[name]) for flag in (UNARMED, ENDED, ASSIGNED)
        )
        return Meeting(loops, loops if assigned else running, unarmed, ended, assigned)

    def _loops_in(self, held: int) -> tuple[Step, ...]:
        return tuple(self._starts[n // 2] for n in sorted(bits(held >> FIRST_FOR)))

    def _as_block(self, start: Step) -> BlockLoop | None:
        nexts = self.nexts[start]
        meetings = [self.meetings[closing] for closing in nexts]
        if not nexts or not self.flow.edge(start, Way.ENTER):
            return None
        if any(m.loops != (start,) or m.unarmed or m.ended for m in meetings):
            return None
        ends = [closing.following for closing in nexts]
        if skip := self.flow.edge(start, Way.SKIP):
            ends.append(skip.target)
        elif may_lack_next(start):
            return None
        body = self._body(start)
        if len(set(map(_landing, ends))) > 1 or not self._is_private(start, body):
            return None
        edges = (edge for step in body for edge in self.flow.out[step] if edge.level)
        early = any(e.target not in body and e.way is not Way.DONE for e in edges)
        return BlockLoop(ends[0], any(m.assigned for m in meetings), early)

    def _body(self, start: Step) -> set[Step]:
        def sources(step: Step) -> list[Step]:
            edges = self.flow.into[step]
            return [e.source for e in edges if e.level and not _opens(e, start)]

        return flood(self.nexts[start], sources)

    def _is_private(self, start: Step, body: set[Step]) -> bool:
        """Whether the loop runs within one call, and no call from it touches it."""
        name = name_of(start)
        state = self._all_held[name] | ENDED[name]
        for edge in (edge for step in body for edge in self.flow.into[step]):
            if not edge.level:
                return False
            net = self._reaching.until_return.get(edge.via) if edge.via else None
            if edge.way is Way.BACK and net and net.set & state:
                return False
        return True


def settle_loops(units: Sequence[Unit], jumps: Choices) -> Loops:
    """Adds edges from NEXT back to FOR until no new one turns up."""
    rounds: dict[Step, Sequence[Step]] = {}
    while True:
        loops = Loops(Flow(units, {**jumps, **rounds}))
        more = {
            closing: (*rounds.get(closing, ()), *new)
            for closing, meeting in loops.meetings.items()
            if (
                new := [
                    at for at in meeting.resumable if at not in rounds.get(closing, ())
                ]
            )
        }
        if not more:
            return loops
        rounds |= more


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
    limit, step = map(constant, bounds_of(start))
    return None if limit is None or step is None else (limit.value, step.value)


def may_lack_next(start: Step) -> bool:
    """Whether the FOR can end in report I."""
    assert isinstance(start.action, s.For)
    closing = start.unit.first_next(start, start.action.name)
    return not closing and not always_enters(start.action)


def _opens(edge: Edge, start: Step) -> bool:
    return edge.via is start and edge.way in (Way.ENTER, Way.ROUND)


def _landing(step: Step) -> Step:
    """The first step from here that does anything."""
    passed = set()
    while step not in passed:
        passed.add(step)
        if isinstance(step.action, s.Rem | s.Empty | s.Data | s.DefFn):
            step = step.following
        elif step.keyword == "GO TO":
            step = fixed_target(step) or step
    return step
