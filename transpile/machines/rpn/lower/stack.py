"""The four-level stack as IR, for both RPN machines.

Levels are locals, and lift is a mode. Lowering shuffles them as plainly as the
machine does; the passes then resolve the lift and fold the levels into formulas.
"""

from __future__ import annotations

from collections.abc import Callable

from transpile.ir.builder import Builder
from transpile.ir.nodes import Ambient, Cell, Const, Expr, Local, Switch
from transpile.ir.ops import MODE, Type

LEVELS = ("x", "y", "z", "t", "lastx")
GROUP = "stack"

LIFT = Local("lift", MODE)
"""True, False, or None while it is still as the keyboard left it."""


class Stack:
    def __init__(self, builder: Builder, machine: Ambient, type: Type) -> None:
        self.builder = builder
        self.levels = tuple(Local(level, type) for level in LEVELS)
        self.cells = tuple(Cell(machine, level, type, GROUP) for level in LEVELS)
        self.x, self.y, self.z, self.t, self.lastx = self.levels

    def load(self) -> None:
        """Takes the levels from the machine: at an entry, and after a wait."""
        for level, cell in zip(self.levels, self.cells, strict=True):
            self.builder.assign(level, cell)

    def keywords(self) -> dict[str, Expr]:
        """The levels as arguments of a stop, whose `Op` should have `keeps_omitted`."""
        return dict(zip(LEVELS, self.levels, strict=True))

    def set_lift(self, lift: bool | None) -> None:
        self.builder.assign(LIFT, Const(lift))

    def push(self, value: Expr, as_keyed: Callable[[], None] | None = None) -> None:
        """Puts a new value in X. `as_keyed` writes the lifting for an unknown lift."""
        builder = self.builder
        lifting, keyed, lifted = (builder.new_block() for _ in range(3))
        builder.end(Switch(LIFT, (((True,), lifting), ((False,), lifted)), keyed))
        builder.start(keyed)
        if as_keyed:
            as_keyed()
        builder.jump(lifted)
        builder.start(lifting)
        self.raise_levels()
        builder.jump(lifted)
        builder.start(lifted)
        builder.assign(self.x, value)
        self.set_lift(True)

    def raise_levels(self) -> None:
        self._move((self.y, self.z, self.t), (self.x, self.y, self.z))

    def enter(self) -> None:
        self.raise_levels()
        self.set_lift(False)

    def replace_x(self, value: Expr) -> None:
        """A function of X: its argument goes to LASTx."""
        result = self.builder.keep(value, "x")
        self._move((self.x, self.lastx), (result, self.x))

    def combine(self, value: Expr) -> None:
        """A function of X and Y: the stack drops, and T stays."""
        self.replace_x(value)
        self._move((self.y, self.z), (self.z, self.t))

    def swap(self) -> None:
        self._move((self.x, self.y), (self.y, self.x))

    def roll_down(self) -> None:
        self._move(self.levels[:4], (self.y, self.z, self.t, self.x))

    def roll_up(self) -> None:
        self._move(self.levels[:4], (self.t, self.x, self.y, self.z))

    def _move(self, targets: tuple[Local, ...], values: tuple[Local, ...]) -> None:
        self.builder.assign_all(targets, values)
        self.set_lift(True)
