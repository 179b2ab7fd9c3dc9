"""The step graph of a BASIC listing: the edges that leave each kind of statement."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from transpile.analysis.steps import Edge, EdgeKind, StepGraph
from transpile.machines.basic.analysis.ranges import LARGEST
from transpile.machines.basic.analysis.steps import (
    End,
    Entry,
    Junction,
    LoopJunction,
    Lost,
    Reloaded,
    Returned,
    Step,
    Unit,
)
from transpile.machines.basic.dialect import StatementJump
from transpile.machines.basic.loading import is_about_program
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.jumps import statement_code

JUMPS = frozenset({"GO TO", "GO SUB", "RUN", "CONTINUE"})
NEEDS_MICRODRIVE = frozenset({"CAT", "ERASE", "FORMAT", "MOVE"})
LAST_WORDS = {"RETURN", "STOP", "NEW", s.NONSENSE} | NEEDS_MICRODRIVE | s.UNSUPPORTED
# From here on, a line number gives report N or B.
LOST_LINE = 32768
# A computed jump or a NEXT with more targets than this goes through a junction.
MOST_DIRECT = 12
VARYING = frozenset({"RND", "INKEY$", "PEEK", "IN", "USR", "VAL", "VAL$"})


Choices = Mapping[Step, Sequence[Step]]
"""For a computed jump, the steps it can go to; for a NEXT, the FORs it can resume.

For ON ERR CONTINUE, they are the steps at which it can go on. The choices
of a loop junction are those of all the NEXTs that lead to it.
"""


class Flow(StepGraph[Step]):
    """The steps that can be reached, given the choices, and the edges between them."""

    def __init__(
        self, units: Sequence[Unit], choices: Choices, handlers: Choices
    ) -> None:
        """`handlers` are where ON ERR may go, by the first step of a routine."""
        self.handlers = handlers
        self.units = units
        self.start = units[0].start
        self.choices = choices
        super().__init__(
            [self.start, *units[0].entries],
            self._all_edges,
            is_return=lambda step: step.keyword == "RETURN",
            key=lambda step: step.place,
        )

    def ordinary(self, step: Step) -> list[Edge[Step]]:
        """Its edges for when nothing goes wrong."""
        return [edge for edge in self.out[step] if edge.kind is not EdgeKind.ERROR]

    def next_in_time(self, step: Step) -> list[Step]:
        """The steps that may run next. A RETURN may go back to any GO SUB."""
        return self._after_calls if self.is_return(step) else self.onward(step)

    @cached_property
    def _after_calls(self) -> list[Step]:
        return self.targets(EdgeKind.AFTER_CALL)

    def _all_edges(self, step: Step) -> Iterator[Edge[Step]]:
        yield from self._edges(step)
        for handler in self.handlers.get(step, ()):
            yield Edge(step, EdgeKind.ERROR, handler)

    def _edges(self, step: Step) -> Iterator[Edge[Step]]:
        match step.action:
            case s.If():
                yield Edge(step, EdgeKind.NEXT, step.following)
                yield Edge(step, EdgeKind.FALSE, _when_false(step))
            case s.For() as loop:
                yield from _loop_edges(step, loop)
            case s.Next():
                yield Edge(step, EdgeKind.LOOP_EXIT, step.following)
                if junction := loop_junction(step, self.choices):
                    yield Edge(step, EdgeKind.NEXT, junction)
                else:
                    yield from self._back_edges(step)
            case LoopJunction():
                yield from self._back_edges(step)
            case s.Command() if jump := step.poked_jump:
                for target in dict.fromkeys(landings_of(step, jump).values()):
                    yield Edge(step, EdgeKind.NEXT, target)
            case s.Command(keyword) if keyword in JUMPS:
                yield from self._jump_edges(step)
            case s.TapeCommand("LOAD" | "MERGE", kind=""):
                for start in step.unit.loadings[step].values():
                    yield Edge(step, EdgeKind.NEXT, start)
            case Junction(lines):
                yield from (Edge(step, EdgeKind.NEXT, line) for line in lines)
            case s.Command("ON ERR CONTINUE"):
                for target in self.choices.get(step, ()):
                    yield Edge(step, EdgeKind.NEXT, target)
            case Entry():
                yield Edge(step, EdgeKind.CALL, step.following)
            case Returned(landings):
                yield from (Edge(step, EdgeKind.NEXT, at) for at in landings.values())
            case End() | Lost():
                pass
            case _ if step.keyword not in LAST_WORDS:
                yield Edge(step, EdgeKind.NEXT, step.following)

    def _back_edges(self, step: Step) -> Iterator[Edge[Step]]:
        for start in self.choices.get(step, ()):
            yield Edge(step, EdgeKind.LOOP_BACK, start.resume(step.unit), start)

    def _jump_edges(self, step: Step) -> Iterator[Edge[Step]]:
        fixed = fixed_target(step)
        targets = [fixed] if fixed else self.choices.get(step, ())
        # Where errors are trapped, a routine has to start at a line of its own.
        is_direct = step.keyword == "GO SUB" and step.unit.has_traps
        if len(targets) > MOST_DIRECT and not step.restarts and not is_direct:
            lines = tuple(each for each in targets if each is not step.ending)
            targets = [step.unit.junction(lines), *targets[len(lines) :]]
        for target in targets:
            if target is step.ending and not step.restarts:
                yield Edge(step, EdgeKind.NEXT, target)
            elif step.keyword == "GO SUB":
                yield Edge(step, EdgeKind.CALL, target)
                yield Edge(step, EdgeKind.AFTER_CALL, step.after_call, target)
            else:
                yield Edge(
                    step,
                    EdgeKind.RESTART if step.restarts else EdgeKind.NEXT,
                    target,
                )


def follow_returns(flow: Flow) -> bool:
    """Lets GO SUBs go on in each program that can RETURN. Tells whether any is new."""
    if len(flow.units) == 1:
        return False
    grew = False
    for unit in flow.units:
        returns = (at for at in flow.steps if at.unit is unit and flow.is_return(at))
        routines = flow.behind(returns)
        for call in flow.steps:
            is_foreign = call.unit is not unit and call.keyword == "GO SUB"
            if is_foreign and not routines.isdisjoint(flow.callees(call)):
                grew |= _add_landing(call, unit)
    return grew


def _add_landing(call: Step, unit: Unit) -> bool:
    first = Step(Returned({call.unit: call.following}), call.place, call.unit)
    returned = call.unit.returns.setdefault(call, first).action
    assert isinstance(returned, Returned)
    if unit in returned.landings:
        return False
    returned.landings[unit] = call.resume(unit)
    if unit.has_traps or call.unit.has_traps:
        lost = Lost(unsupported="RETURN into another program, with ON ERR")
        returned.landings[unit] = Step(lost, call.place, unit)
    return True


def loop_junction(closing: Step, choices: Choices) -> Step | None:
    """The one that this NEXT goes back through, if it needs one."""
    assert isinstance(closing.action, s.Next)
    many = len(choices.get(closing, ())) > MOST_DIRECT
    return closing.unit.loop_junction(closing.action.name) if many else None


def landings_of(step: Step, jump: StatementJump) -> dict[int, Step]:
    """By what the runtime gives. A statement past 127 makes no jump."""
    ranks = [*map(step.constant_whole, jump.operands)] or [None]
    stays = {0: step.following} if ranks[0] is None or ranks[0] > 127 else {}
    steps = {each.place.position: each for each in reversed(step.unit.steps)}
    return {statement_code(*at): steps[at] for at in jump.landings} | stays


def is_unforeseen(edge: Edge[Step]) -> bool:
    """Whether anything that ever holds may hold after it."""
    return edge.kind is EdgeKind.ERROR or isinstance(
        edge.source.action, Entry | Reloaded
    )


def erases_variables(edge: Edge[Step]) -> bool:
    """As RUN, CLEAR and the LOAD of a program do."""
    loads = is_about_program(edge.source.action, "LOAD")
    return loads or edge.source.keyword in ("RUN", "CLEAR")


def line_expression(step: Step) -> s.Expression:
    """That of a jump. CONTINUE goes to line 0, as no report has come before it."""
    assert isinstance(step.action, s.Command)
    return step.action.arguments[0] if step.action.arguments else s.Numeral("0")


def fixed_target(jump: Step) -> Step | None:
    number = jump.constant_whole(line_expression(jump))
    return None if number is None or number >= LOST_LINE else jump.line_at(number)


def step_of(loop: s.For) -> s.Expression:
    return loop.step or s.Numeral("1")


def always_enters(head: Step, loop: s.For) -> bool | None:
    """Whether the loop makes a first turn, if constants decide that."""
    start, limit, step = map(head.constant, (loop.start, loop.limit, step_of(loop)))
    if start is None or limit is None or step is None:
        return None
    if abs(start.value - limit.value) > LARGEST:
        return None  # The machine compares by subtracting, which may overflow.
    return not (start < limit if step < 0 else start > limit)


def _loop_edges(step: Step, loop: s.For) -> Iterator[Edge[Step]]:
    enters = always_enters(step, loop)
    closing = step.unit.first_next(step, loop.name)
    # A FOR that lacks its NEXT sets the variable all the same, and a handler sees that.
    if enters is not False or (step.unit.has_traps and not closing):
        yield Edge(step, EdgeKind.LOOP_ENTER, step.following, step)
    if enters is not True and closing:
        last = step if step.unit.dialect.resumes_at_next_line else closing
        yield Edge(step, EdgeKind.LOOP_SKIP, closing.after or last.ending, step)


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
