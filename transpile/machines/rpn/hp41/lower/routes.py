"""The functions and blocks of a lowered listing, and the ways between them.

There are two kinds of function. One that the keyboard or `m.xeq` starts finds the
stack in the machine, and ends in `m.rtn`. A plain routine takes the levels as
arguments and returns them. A line that both kinds reach is lowered as the second, and
the first calls it.
"""

from __future__ import annotations

from collections.abc import Iterator

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Block, Call, Expr, Function, Global, Return
from transpile.ir.ops import ANYTHING, NONE, Form, Op, Type
from transpile.machines.rpn.hp41.lower.flow import RETURNS, Flow
from transpile.machines.rpn.hp41.lower.naming import Names
from transpile.machines.rpn.hp41.lower.ops import NEXT, NUMBER, M
from transpile.machines.rpn.lower.stack import Stack


class Routes:
    def __init__(self, flow: Flow, names: Names) -> None:
        self.flow, self.names, self.places = flow, names, flow.listing.places
        self.builder = Builder()
        self.stack = Stack(self.builder, M, NUMBER)
        self.line, self.plain = 1, False
        """The line that is being written, and for which kind of function."""
        self._plain_lines = {
            line for start in flow.plain_routines for line in flow.body(start)
        }
        # At these lines the stack is in the machine, where it goes or may come from.
        self._parked = flow.waiting_loops() | flow.entwined_starts()
        self._functions: dict[tuple[int, bool], Function] = {}
        self._blocks: dict[tuple[int, bool], Block] = {}
        self._pending: list[tuple[int, bool]] = []

    def lines(self) -> Iterator[int]:
        """Starts the block of each line that is led to, for the caller to fill."""
        while self._pending:
            self.line, self.plain = key = self._pending.pop()
            self.builder.start(self._blocks[key], self.places[self.line - 1])
            if not self.plain and self._is_called(self.line):
                self.call(self.line)
                self.builder.place = self.places[self.flow.returns_of(self.line)[0] - 1]
                self.leave("rtn")
                continue
            if not self.plain and self._is_parked(self.line):
                self.stack.load()
                self.stack.set_lift(True)
            yield self.line

    def functions(self) -> list[Function]:
        in_order = sorted(self._functions, key=lambda key: (key[0], not key[1]))
        return [self._functions[key] for key in in_order]

    def entry(self, line: int) -> Global:
        return Global(self._function(line, plain=False), "Routine")

    def call(self, line: int) -> None:
        levels = self.stack.levels
        self.builder.assign_all(
            levels, (Call(self._function(line, plain=True), levels),)
        )

    def to(self, line: int) -> Block:
        """Where to jump from the current line to another."""
        head = self.flow.layout.head(line)
        among_labels = head <= self.line < line
        if self.plain or among_labels:
            return self._block(line, self.plain)
        hands_on = self._is_another_function(head)
        if not hands_on and not self._is_parked(head):
            return self._block(line, self.plain)
        builder, current = self.builder, self.builder.block
        builder.start(way := builder.new_block())
        if hands_on:
            self.leave("gto", self.entry(head))
        else:
            builder.assign_all(self.stack.cells, self.stack.levels)
            builder.jump(self._block(head, self.plain))
        builder.start(current)
        return way

    def with_stack(self, method: str, result: Type, *args: Expr, **more: Expr) -> Expr:
        """A call of the machine, which is given the stack and may change anything."""
        op = Op(Form.METHOD, method, result, ANYTHING, keeps_omitted=True)
        return apply(op, M, *args, **more, **self.stack.keywords())

    def hand_over(self, method: str, *arguments: Expr, **more: Expr) -> None:
        self.builder.do(self.with_stack(method, NONE, *arguments, **more))
        self.stack.load()

    def leave(self, method: str, *arguments: Expr) -> None:
        self.builder.end(Return((self.with_stack(method, NEXT, *arguments),)))

    def go_on(
        self, line: int, condition: Expr | None = None, lift: bool = True
    ) -> None:
        """To the line after this one, or past it unless the condition holds."""
        self.stack.set_lift(lift)
        if condition is None:
            self.builder.jump(self.to(line + 1))
        else:
            skip = self.flow.skip(line)
            self.builder.branch(condition, self.to(line + 1), self.to(skip))

    def _block(self, line: int, plain: bool) -> Block:
        if (line, plain) not in self._blocks:
            self._blocks[line, plain] = Block(self.names.routine(line), line - 1)
            self._pending.append((line, plain))
        return self._blocks[line, plain]

    def _function(self, line: int, *, plain: bool) -> str:
        head = self.flow.layout.head(line)
        if (head, plain) not in self._functions:
            self._functions[head, plain] = self._new_function(head, line, plain)
        return self._functions[head, plain].name

    def _new_function(self, head: int, line: int, plain: bool) -> Function:
        wraps = not plain and self._is_called(line)
        name = self.names.namespace.claim("run_" * wraps + self.names.routine(head))
        if not plain and self._is_parked(head):
            return Function(name, self._block(head, plain), results=(NEXT,))
        builder = Builder()
        builder.start(start := Block(name, head - 1), self.places[head - 1])
        stack = Stack(builder, M, NUMBER)
        if not plain:
            stack.load()
        stack.set_lift(True)
        builder.jump(self._block(head, plain))
        if plain:
            return Function(name, start, stack.levels, (NUMBER,) * len(stack.levels))
        return Function(name, start, results=(NEXT,))

    def _does_work(self, line: int) -> bool:
        return self.flow.at(self.flow.past_labels(line)).name not in RETURNS

    def _is_called(self, line: int) -> bool:
        """Whether the line starts the rest of a plain routine."""
        line = self.flow.past_labels(line)
        in_routine = line in self._plain_lines and self.flow.returns_of(line)
        return bool(in_routine and self._does_work(line))

    def _is_another_function(self, head: int) -> bool:
        """Whether to hand on to it. A function that leads back here is a loop."""
        flow = self.flow
        if head not in flow.starts or self._is_called(head):
            return False
        return flow.loop_of(self.line) != flow.loop_of(head) and self._does_work(head)

    def _is_parked(self, line: int) -> bool:
        return line in self._parked and not self._is_called(line)
