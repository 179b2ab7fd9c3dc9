"""The functions of a lowered listing, and the ways between them.

A block's variant says whether it lies in a plain routine: see `Routines`. A line that
both kinds of function reach is lowered as plain, and the other kind calls it.
"""

from __future__ import annotations

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Block, Call, Const, Expr, Function, Global, Return
from transpile.ir.ops import DICT, NONE
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.registers import HP41Instructions
from transpile.machines.rpn.hp41.lower.routines import Routines
from transpile.machines.rpn.lower.ops import NUMBER
from transpile.machines.rpn.lower.program import Lowering
from transpile.machines.rpn.lower.stack import LEVELS, Stack


class Routes(Lowering):
    top = 1
    flow: HP41Flow
    instructions: HP41Instructions

    def __init__(
        self, listing: Focal, flow: HP41Flow, instructions: HP41Instructions
    ) -> None:
        super().__init__(listing, flow, instructions)
        self.routines, self.names = Routines(flow), instructions.names
        self._functions: dict[tuple[int, bool], Function] = {}
        self._doors: dict[int, Block] = {}

    def block_name(self, line: int) -> str:
        return self.names.routine(line)

    def functions(self) -> list[Function]:
        in_order = sorted(self._functions, key=lambda key: (key[0], not key[1]))
        return [self._functions[key] for key in in_order]

    def uncounted_levels(self) -> Expr:
        """A table for `m.xeq`, by function."""
        pairs: list[Expr] = []
        for (head, plain), function in sorted(self._functions.items()):
            if levels := not plain and self.routines.uncounted_levels(head):
                pairs += Global(function.name), Const(levels)
        return apply(DICT, *pairs)

    def function(self, line: int, *, plain: bool = False) -> Function:
        head = self.flow.programs.head(line)
        if (head, plain) not in self._functions:
            wraps = not plain and self.routines.ends_in_plain_call(line)
            name = self.names.namespace.claim("run_" * wraps + self.block_name(head))
            self._functions[head, plain] = (
                Function(
                    name, self._opening(head, plain), LEVELS, (NUMBER,) * len(LEVELS)
                )
                if plain
                else Function(name, self._door(head), results=(NONE,))
            )
        return self._functions[head, plain]

    def to(self, line: int) -> Block:
        head = self.flow.programs.head(line)
        if (
            self.variant
            or head <= self.line < line
            or not self.routines.expects_stack_in_machine(self.line, head)
        ):
            return self.block(line, self.variant)
        builder, current = self.builder, self.builder.block
        builder.start(way := builder.new_block())
        self.stack.store()
        builder.jump(self._door(head))
        builder.start(current)
        return way

    def call_plain(self, line: int) -> None:
        call = Call(self.function(line, plain=True).name, LEVELS)
        self.builder.assign_all(LEVELS, (call,))

    def call(self, routine: int, resume: int) -> None:
        if routine in self.routines.plain:
            self.call_plain(routine)
            return
        function = self.function(routine)
        if routine in self.routines.counted:
            self.hand_over("xeq", Global(function.name), resume=Const(resume))
        else:
            self.stack.store()
            self.builder.do(function.call(()))
            self.stack.load()

    def hand_over(self, method: str, *arguments: Expr, **more: Expr) -> None:
        self.builder.do(self.stack.handed_to(method, *arguments, **more))
        self.stack.load()

    def leave(self, line: int) -> None:
        """By the RTN or END on this line."""
        if self.variant:
            self.builder.end(Return(LEVELS))
        else:
            resume = self.resuming(self.flow.programs.after(line))
            self.builder.end(Return((self.stack.handed_to("rtn", **resume),)))

    def _door(self, head: int) -> Block:
        """The way to a line for a stack that lies in the machine."""
        if head not in self._doors:
            self._doors[head] = self._opening(head, plain=False)
        return self._doors[head]

    def _opening(self, head: int, plain: bool) -> Block:
        builder = Builder()
        builder.start(
            start := Block(self.block_name(head), head - 1),
            self.listing.places[head - 1],
        )
        stack = Stack(builder, self.stack.machine)
        if plain:
            stack.set_lift(True)
        else:
            stack.load()
        builder.jump(self.block(head, plain))
        return start
