"""FOR and NEXT: as a Python `for`, as a plain test, or kept in the variable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from transpile.analysis.steps import EdgeKind
from transpile.ir.builder import Builder
from transpile.ir.nodes import Block, Cell, Const, Expr, Halt, Switch
from transpile.ir.ops import BOOL, INT, Effects
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.flow import always_enters, loop_junction
from transpile.machines.basic.analysis.loops import (
    BlockLoop,
    bounds_of,
    constant_bounds,
    may_lack_next,
    name_of,
)
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.loading import measures_variables
from transpile.machines.basic.lower import operators
from transpile.machines.basic.lower.assignments import admit
from transpile.machines.basic.lower.expressions import Expressions
from transpile.machines.basic.lower.operations import (
    ZX,
    Value,
    constants,
    method,
    report,
)
from transpile.machines.basic.lower.storage import Storage
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.jumps import statement_code

PAST_LINE_NUMBERS = 20000


class LoopLowering:
    """A FOR must be lowered before its NEXTs."""

    def __init__(
        self, storage: Storage, builder: Builder, block: Callable[[Step], Block]
    ) -> None:
        self.storage, self.builder, self.block = storage, builder, block
        self.loops = storage.values.loops
        self.flow = self.loops.flow
        self._is_measured = measures_variables(self.flow.units[0].listing)
        self._heads: dict[Step, Block] = {}
        self._on_line = Counter((name_of(at), at.line) for at in self.loops.nexts)

    def start(self, step: Step, loop: s.For, expressions: Expressions) -> None:
        admit(loop.name, expressions)
        nodes = [loop.start, loop.limit, *filter(None, [loop.step])]
        operands = expressions.operands(nodes)
        cell = self.storage.scalar_set_by(step, loop.name)
        self._enlarge(loop.name)
        if step in self.loops.blocks:
            self._block_loop(step, self.loops.blocks[step], cell, operands)
            return
        enters: Expr
        if self.loops.needs_record(step) or not constant_bounds(step):
            enters = self._record(step, cell, operands)
        else:
            self.builder.assign(cell, operands[0].stored_as(cell.type))
            enters = self._goes_on(Value(cell, operands[0].range), step, expressions)
        self._enter(step, loop, enters)

    def _enlarge(self, name: str) -> None:
        if self._is_measured:
            self.builder.do(method(ZX, "enlarge", Const(name)))

    def restore(self, step: Step, saved: s.SavedLoop, expressions: Expressions) -> None:
        nodes = [s.Numeral("", saved.value), *bounds_of(step)]
        operands = expressions.operands(nodes)
        cell = self.storage.scalar_set_by(step, saved.name)
        self._enlarge(saved.name)
        if self.loops.needs_record(step):
            self.builder.do(self._record(step, cell, operands))
        else:
            self.builder.assign(cell, operands[0].stored_as(cell.type))

    def next(self, step: Step, expressions: Expressions) -> None:
        name, state = name_of(step), self.loops.states[step]
        if state.loops and state.loops[0] in self._heads:
            self.builder.jump(self._heads[state.loops[0]])
            return
        cell = self.storage.scalar_set_by(step, name)
        again: Expr
        if self.loops.is_plain_test(step):
            start = state.loops[0]
            stride = expressions.value(bounds_of(start)[1])
            value = operators.operation(
                "+", expressions.value(s.Variable(name)), stride
            )
            self.builder.assign(cell, value.stored_as(cell.type))
            again = self._goes_on(Value(cell, value.range), start, expressions)
        else:
            again = method(
                ZX, "next", Const(str(cell.key)), result=BOOL, effects=_turning(cell)
            )
        done = self.block(step.following)
        if junction := loop_junction(step, self.flow.choices):
            self.builder.branch(again, self.block(junction), done)
        elif state.resumable:
            self.builder.branch(again, self._resume(step, name, state.resumable), done)
        else:
            self.builder.keep(again)
            self.builder.jump(done)

    def junction(self, step: Step, name: str) -> None:
        self.builder.jump(self._resume(step, name, self.flow.choices[step]))

    def _enter(self, step: Step, loop: s.For, enters: Expr) -> None:
        skip = self.flow.edge(step, EdgeKind.LOOP_SKIP)
        if may_lack_next(step):
            past = self.builder.new_block()
            past.exit = Halt(
                report(self.storage.dialect.loops.report_without_next),
                places=(step.place,),
            )
        else:
            past = self.block(skip.target if skip else step.following)
        known = always_enters(step, loop)
        if known is None:
            self.builder.branch(enters, self.block(step.following), past)
        else:
            self.builder.keep(enters)
            self.builder.jump(self.block(step.following) if known else past)

    def _block_loop(
        self, step: Step, loop: BlockLoop, cell: Cell, operands: list[Value]
    ) -> None:
        closing, done = self.loops.nexts[step][0], self.block(loop.done)
        if cell.type == INT:
            items = _machine_loop("range", cell, operands)
        elif _next_may_overflow(loop, operands):
            position = constants(*closing.place.position)
            items = _machine_loop("count", cell, operands, next_at=position)
        else:
            items = _machine_loop("count", cell, operands)
        body = self.block(step.following)
        self._heads[step] = self.builder.loop_over(cell, items, body, done)

    def _record(self, step: Step, cell: Cell, operands: list[Value]) -> Expr:
        keywords: dict[str, Expr] = {}
        states = (self.loops.states[closing] for closing in self.loops.nexts[step])
        if step in self.loops.saved or any(len(at.resumable) > 1 for at in states):
            keywords["resume"] = Const(self._tag(step))
        if cell.type == INT:
            keywords["whole"] = Const(True)
        return _machine_loop("loop", cell, operands, **keywords)

    def _goes_on(self, value: Value, start: Step, expressions: Expressions) -> Expr:
        limit = expressions.value(bounds_of(start)[0])
        bounds = constant_bounds(start)
        falling = bounds is not None and bounds[1] < 0
        return operators.operation(">=" if falling else "<=", value, limit).expr

    def _resume(self, step: Step, name: str, starts: Sequence[Step]) -> Block:
        bodies = {self._tag(at): self.block(at.resume(step.unit)) for at in starts}
        *others, (_, last) = bodies.items()
        if not others:
            return last
        cases = tuple(((tag,), body) for tag, body in others)
        which = method(ZX, "resume", Const(self.storage.attribute(name)), result=INT)
        choice = self.builder.new_block()
        places = (self.builder.place,) if self.builder.place else ()
        choice.exit = Switch(which, cases, last, places=places)
        return choice

    def _tag(self, start: Step) -> int:
        """The FOR's line, if that tells it from the others and no tape needs more."""
        if self.loops.meets_tape:
            loop = start.action
            saved = isinstance(loop, s.SavedLoop) and (loop.line, loop.statement - 1)
            return statement_code(*saved or start.place.position)
        if self._on_line[name_of(start), start.line] == 1:
            return start.line
        return (
            PAST_LINE_NUMBERS + start.place.index * 2 + isinstance(start.action, s.For)
        )


def _machine_loop(
    kind: str, cell: Cell, operands: list[Value], /, **keywords: Expr
) -> Expr:
    arguments = [value.expr for value in operands]
    if cell.type == INT:
        arguments[::2] = [value.stored_as(INT) for value in operands[::2]]
    return method(
        ZX,
        kind,
        Const(str(cell.key)),
        *arguments,
        result=BOOL if kind == "loop" else "Iterator",
        effects=_turning(cell),
        keywords=keywords,
    )


def _next_may_overflow(loop: BlockLoop, operands: list[Value]) -> bool:
    """The FOR has made the first test, so only a huge step or jump can do it."""
    suspects = operands[1:] if loop.assigned else operands[2:]
    return any(x.range.magnitude > ranges.LARGEST * ranges.ABSORBED for x in suspects)


def _turning(variable: Cell) -> Effects:
    location = frozenset([variable.location, "machine.loops"])
    return Effects(location, location, fails=True)
