"""The four-level stack as IR.

Levels are locals, and lift is a mode. Lowering shuffles them as plainly as the
machine does; the passes then resolve the lift and fold the levels into formulas.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Ambient, Apply, Cell, Const, Expr, Local, Switch
from transpile.ir.ops import ANYTHING, MODE, NONE, TUPLE, Form, Op
from transpile.ir.summary import effects_of
from transpile.machines.rpn.lower.ops import NUMBER
from transpile.runtime.rpn.instructions import LEVEL_NAMES, Effect

LEVELS = tuple(Local(level, NUMBER) for level in LEVEL_NAMES)
LIFT = Local("lift", MODE)
"""True, False, or None while it is still as the keyboard left it."""


class Stack:
    def __init__(self, builder: Builder, machine: Ambient) -> None:
        self.builder, self.machine = builder, machine
        self.cells = tuple(Cell(machine, name, NUMBER, "stack") for name in LEVEL_NAMES)

    def load(self, lift: bool | None = True) -> None:
        """Takes the levels from the machine: at an entry, and after a wait."""
        for level, cell in zip(LEVELS, self.cells, strict=True):
            self.builder.assign(level, cell)
        self.set_lift(lift)

    def store(self) -> None:
        self.builder.assign_all(self.cells, LEVELS)

    def handed_to(self, method: str, /, *arguments: Expr, **more: Expr) -> Apply:
        """A call of the machine, which is given the stack and may change anything."""
        op = Op(Form.METHOD, method, NONE, ANYTHING, takes_plain=True)
        op = replace(op, keeps_omitted=True, shortened=self._as_push)
        levels = dict(zip(LEVEL_NAMES, LEVELS, strict=True))
        return apply(op, self.machine, *arguments, **levels, **more)

    def _as_push(self, call: Apply) -> Apply:
        """`push=a` for `x=a, y=m.x, z=m.y, t=m.z`, and `push=(b, a)` for two values."""
        split = len(call.args) - len(call.keywords)
        named = dict(zip(call.keywords, call.args[split:], strict=True))
        if any(effects_of(value).writes for value in named.values()):
            return call
        levels = [
            named.pop(*each) for each in zip(LEVEL_NAMES[:4], self.cells, strict=False)
        ]
        for count in 1, 2, 3:
            if levels[count:] == [*self.cells[: 4 - count]]:
                pushed = (
                    apply(TUPLE, *levels[count - 1 :: -1]) if count > 1 else levels[0]
                )
                return apply(call.op, *call.args[:split], push=pushed, **named)
        return call

    def set_lift(self, lift: bool | None) -> None:
        self.builder.assign(LIFT, Const(lift))

    def by_lift(self, write: Callable[[bool | None], None]) -> None:
        """Ends the block, and writes a new one for each state of stack lift."""
        builder = self.builder
        on, off, keyed = (builder.new_block() for _ in range(3))
        builder.end(Switch(LIFT, (((True,), on), ((False,), off)), keyed))
        for block, lift in (on, True), (off, False), (keyed, None):
            builder.start(block)
            write(lift)

    def move(self, effect: Effect, results: Sequence[Expr]) -> None:
        if effect is not Effect.PUSH:
            self._shuffle(effect, results)
            return
        builder = self.builder
        lifting, replacing, pushed = (builder.new_block() for _ in range(3))
        builder.end(Switch(LIFT, (((False,), replacing),), lifting))
        for block, actual in (lifting, effect), (replacing, Effect.QUIET):
            builder.start(block)
            self._shuffle(actual, results)
            builder.jump(pushed)
        builder.start(pushed)

    def _shuffle(self, effect: Effect, results: Sequence[Expr]) -> None:
        values = [*LEVELS, *results]
        moves = {
            level: values[source]
            for level, source in zip(LEVELS, effect.sources, strict=True)
            if values[source] != level
        }
        if moves:
            self.builder.assign_all(moves, moves.values())
