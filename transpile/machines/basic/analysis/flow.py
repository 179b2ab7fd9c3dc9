"""The flow graph of a listing, one step a statement."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from transpile.machines.basic.analysis.steps import End, Junction, Step, Unit
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.constants import constant, constant_whole
from transpile.runtime.basic.spectrum.numbers import num
from transpile.runtime.basic.spectrum.reports import Report

JUMPS = frozenset({"GO TO", "GO SUB", "RUN", "CONTINUE"})
NEEDS_MICRODRIVE = frozenset({"CAT", "ERASE", "FORMAT", "MOVE"})
LAST_WORDS = {"RETURN", "STOP"} | NEEDS_MICRODRIVE | s.UNSUPPORTED
# From here on, a line number gives report N or B.
LOST_LINE = 32768
# A computed jump to more lines than this goes through a junction.
MOST_DIRECT = 12
VARYING = frozenset({"RND", "INKEY$", "PEEK", "IN", "USR", "VAL", "VAL$"})


class Way(Enum):
    ON = auto()  # to the next statement, by GO TO, or after a true IF
    FALSE = auto()
    ENTER = auto()  # from FOR into its body
    SKIP = auto()  # from FOR to behind its NEXT
    ROUND = auto()  # from NEXT back to the body of the FOR that is `via`
    DONE = auto()  # from NEXT on
    CALL = auto()  # from GO SUB into the subroutine
    BACK = auto()  # from GO SUB on, once the subroutine `via` has returned
    RESTART = auto()  # by RUN


class Edge(NamedTuple):
    source: Step
    way: Way
    target: Step
    via: Step | None = None

    @property
    def level(self) -> bool:
        """Whether it leaves the GO SUB stack as it was."""
        return self.way not in (Way.CALL, Way.RESTART)


Choices = Mapping[Step, Sequence[Step]]
"""For a computed jump, the steps it can go to; for a NEXT, the FORs it can resume."""


class Flow:
    """The steps that can be reached, given the choices, and the edges between them."""

    def __init__(self, units: Sequence[Unit], choices: Choices) -> None:
        self.units = units
        self.start = units[0].start
        self.choices = choices
        self._possible: dict[Step, list[Edge]] = {}
        flood([self.start], self._explore)
        self.returning = self._returning()
        """The steps from which a RETURN can be reached at the same level."""
        self.out: dict[Step, list[Edge]] = {}
        self.into: dict[Step, list[Edge]] = defaultdict(list)
        reached = flood([self.start], self._connect)
        self.steps = sorted(reached, key=lambda step: step.place)

    def edge(self, step: Step, way: Way) -> Edge | None:
        return next((edge for edge in self.out[step] if edge.way is way), None)

    def targets(self, way: Way) -> list[Step]:
        return [step for step in self.steps if self.is_target(step, way)]

    def is_target(self, step: Step, way: Way) -> bool:
        return any(edge.way is way for edge in self.into[step])

    def ahead(self, steps: Iterable[Step]) -> set[Step]:
        """These steps and all that can follow them at the same level."""
        return flood(steps, lambda at: (e.target for e in self.out[at] if e.level))

    def behind(self, steps: Iterable[Step]) -> set[Step]:
        return flood(steps, lambda at: (e.source for e in self.into[at] if e.level))

    def _explore(self, step: Step) -> Iterator[Step]:
        self._possible[step] = list(self._edges(step))
        return (edge.target for edge in self._possible[step])

    def _connect(self, step: Step) -> Iterator[Step]:
        self.out[step] = [
            edge
            for edge in self._possible[step]
            if edge.way is not Way.BACK or edge.via in self.returning
        ]
        for edge in self.out[step]:
            self.into[edge.target].append(edge)
            yield edge.target

    def _returning(self) -> set[Step]:
        waiting: dict[Step | None, list[Edge]] = defaultdict(list)
        for edges in self._possible.values():
            for edge in filter(lambda edge: edge.level, edges):
                waiting[edge.target].append(edge)
                waiting[edge.via if edge.way is Way.BACK else None].append(edge)
        known: set[Step] = set()

        def sources(step: Step) -> Iterator[Step]:
            known.add(step)
            for source, way, target, via in waiting[step]:
                if way is not Way.BACK or (target in known and via in known):
                    yield source

        return flood((at for at in self._possible if at.keyword == "RETURN"), sources)

    def _edges(self, step: Step) -> Iterator[Edge]:
        match step.action:
            case s.If():
                yield Edge(step, Way.ON, step.following)
                yield Edge(step, Way.FALSE, _when_false(step))
            case s.For() as loop:
                yield from _loop_edges(step, loop)
            case s.Next():
                yield Edge(step, Way.DONE, step.following)
                for start in self.choices.get(step, ()):
                    yield Edge(step, Way.ROUND, start.resume, start)
            case s.Command(keyword) if keyword in JUMPS:
                yield from self._jump_edges(step)
            case s.TapeCommand("LOAD", kind=""):
                later = (unit for unit in self.units if unit.rank > step.unit.rank)
                yield from (Edge(step, Way.ON, unit.loaded_by(step)) for unit in later)
            case Junction(lines):
                yield from (Edge(step, Way.ON, line) for line in lines)
            case End():
                pass
            case _ if step.keyword not in LAST_WORDS:
                yield Edge(step, Way.ON, step.following)

    def _jump_edges(self, step: Step) -> Iterator[Edge]:
        fixed = fixed_target(step)
        targets = [fixed] if fixed else self.choices.get(step, ())
        if len(targets) > MOST_DIRECT and step.keyword != "RUN":
            lines = tuple(each for each in targets if each is not step.ending)
            targets = [step.unit.junction(lines), *targets[len(lines) :]]
        for target in targets:
            if target is step.ending and step.keyword != "RUN":
                yield Edge(step, Way.ON, target)
            elif step.keyword == "GO SUB":
                yield Edge(step, Way.CALL, target)
                yield Edge(step, Way.BACK, step.following, target)
            else:
                yield Edge(
                    step, Way.RESTART if step.keyword == "RUN" else Way.ON, target
                )


def flood(seeds: Iterable[Step], spread: Callable[[Step], Iterable[Step]]) -> set[Step]:
    """The seeds and all that they spread to. Each step spreads once."""
    pending = list(dict.fromkeys(seeds))
    reached = set(pending)
    while pending:
        for step in spread(pending.pop()):
            if step not in reached:
                reached.add(step)
                pending.append(step)
    return reached


def line_expression(step: Step) -> s.Expression:
    """That of a jump. CONTINUE goes to line 0, as no report has come before it."""
    assert isinstance(step.action, s.Command)
    return step.action.arguments[0] if step.action.arguments else s.Numeral("0")


def fixed_target(jump: Step) -> Step | None:
    number = constant_whole(line_expression(jump))
    return None if number is None or number >= LOST_LINE else jump.line_at(number)


def step_of(loop: s.For) -> s.Expression:
    return loop.step or s.Numeral("1")


def always_enters(loop: s.For) -> bool | None:
    """Whether the loop makes a first turn, if constants decide that."""
    start, limit, step = map(constant, (loop.start, loop.limit, step_of(loop)))
    if start is None or limit is None or step is None:
        return None
    try:
        return not (start < limit if step < num(0) else start > limit)
    except Report:
        return None


def _loop_edges(step: Step, loop: s.For) -> Iterator[Edge]:
    enters = always_enters(loop)
    if enters is not False:
        yield Edge(step, Way.ENTER, step.following, step)
    if enters is not True and (closing := step.unit.first_next(step, loop.name)):
        yield Edge(step, Way.SKIP, closing.following, step)


def _when_false(step: Step) -> Step:
    """The next line, or a later one if the next lines open with the same test.

    Listings repeat a test to guard a loop that spans lines. Unless that is seen, the
    loop's NEXT would seem to be reached without its FOR.
    """
    target = step.unit.next_line(step)
    if target.action == step.action and _repeatable(step):
        while target.action == step.action:
            target = step.unit.next_line(target)
    return target


def _repeatable(step: Step) -> bool:
    return not any(
        isinstance(node, s.FnCall)
        or (isinstance(node, s.Function) and node.name in VARYING)
        for node in step.nodes
    )
