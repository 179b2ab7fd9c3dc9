"""ON ERR: the code that a handler guards becomes a function, called inside a `try`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from transpile.analysis.graphs import reachable
from transpile.analysis.steps import EdgeKind
from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Block, Expr, Global, Halt, Jump, Plain, Return, Switch
from transpile.ir.ops import ANYTHING, BOOL, INT, STR, Form, Op, touching
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.analysis.traps import State, Traps
from transpile.machines.basic.lower.operations import ZX, method, report, unsupported
from transpile.machines.basic.syntax import nodes as s

FAILS_IN = Op(Form.METHOD, "fails", BOOL, ANYTHING, catches=("ERRORS", "trap"))


class TrapLowering:
    def __init__(
        self,
        flow: Flow,
        block: Callable[[Step], Block],
        function: Callable[[Step], str],
    ) -> None:
        """`function` makes one that starts at a step, and guards nothing."""
        self.flow, self.block, self._function = flow, block, function
        handlers = flow.targets(EdgeKind.ERROR)
        self.in_every_routine = not flow.returning.isdisjoint(handlers)
        """Unless a handler can RETURN, the outermost `try` serves subroutines too."""
        self._guards: dict[Step, Block] = {}
        self._choices: dict[tuple[Step, ...], Block] = {}
        self._unfinished: list[tuple[Step, tuple[Step, ...]]] = []

    def guarded(self, start: Step, called: bool = False) -> Block:
        """Where a routine or a handler starts."""
        handlers = () if called and not self.in_every_routine else self._handlers(start)
        if not handlers:
            return self.block(start)
        if start not in self._guards:
            self._guards[start] = Block(self.block(start).name, start.place.index)
            self._unfinished.append((start, handlers))
        return self._guards[start]

    def finish(self) -> None:
        """Fills in the blocks that `guarded` has handed out."""
        while self._unfinished:
            start, handlers = self._unfinished.pop()
            builder = Builder()
            builder.start(self._guards[start])
            fails = apply(FAILS_IN, ZX, Global(self._function(start)))
            if start in self.flow.returning and self._returns_unharmed(start):
                returned = Block("returned", start.place.index, [], Return())
                builder.branch(fails, self._choice(handlers), returned)
            else:
                builder.do(fails)
                builder.jump(self._choice(handlers))

    def handling(self, start: Step) -> Block | None:
        """Where an error goes on that is trapped as this subroutine is called."""
        handlers = self._handlers(start) if self.in_every_routine else ()
        return self._choice(handlers) if handlers else None

    def _returns_unharmed(self, start: Step) -> bool:
        def onward(step: Step) -> list[Step]:
            return [edge.target for edge in self.flow.ordinary(step) if edge.is_local]

        return any(map(self.flow.is_return, reachable([start], onward)))

    def _handlers(self, start: Step) -> tuple[Step, ...]:
        def onward(step: Step) -> list[Step]:
            edges = (
                e for e in self.flow.ordinary(step) if e.kind is not EdgeKind.RESTART
            )
            return [edge.target for edge in edges if edge.target.unit is step.unit]

        if not self.flow.handlers:
            return ()
        found = set(self.flow.handlers.get(start, ()))
        if not self.in_every_routine:
            for step in reachable([start], onward):
                for routine in self.flow.callees(step):
                    found.update(self.flow.handlers.get(routine, ()))
        return tuple(sorted(found, key=lambda step: (step.place, step.after is None)))

    def _choice(self, handlers: tuple[Step, ...]) -> Block:
        if handlers not in self._choices:
            first = handlers[0]
            block = self._choices[handlers] = Block("on_err", first.place.index)
            cases = {step.line: step for step in reversed(handlers)}
            *others, (_, last) = (
                ((line,), self.guarded(step)) for line, step in sorted(cases.items())
            )
            line = method(ZX, "handler", result=INT, effects=touching("machine"))
            block.exit = Switch(line, tuple(others), last) if others else Jump(last)
        return self._choices[handlers]

    @cached_property
    def _traps(self) -> Traps:
        return Traps(self.flow)

    def continue_(self, step: Step, builder: Builder) -> None:
        """Goes back to the statement that failed."""
        cases: list[tuple[tuple[Plain, ...], Block]] = []
        if self._traps.may_be(State.UNARMED, step):
            cases.append((("unarmed",), self.block(step.following)))
        if self._traps.may_be(State.NO_ERROR_YET, step):
            cases.append((("0:0",), self.block(step.unit.line_starts[0])))
        guards = {at.after: at for at in step.unit.steps if isinstance(at.action, s.If)}
        for failed in self._traps.failed_before(step):
            line, rank = failed.place.position
            # The ROM cannot find its way to a statement after THEN.
            test = guards.get(failed) if rank > 1 else None
            block = _stopping(test, report("C")) if test else self.block(failed)
            cases.append(((f"{line}:{rank}",), block))
        where = method(ZX, "on_err_continue", result=STR)
        lost = _stopping(step, unsupported("ON ERR CONTINUE to this statement"))
        builder.end(Switch(where, tuple(cases), lost))


def _stopping(step: Step, call: Expr) -> Block:
    return Block("stop", step.place.index, [], Halt(call, places=(step.place,)))
