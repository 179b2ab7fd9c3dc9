"""From steps to blocks, and from the blocks to a program."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from transpile.ir.builder import apply, table
from transpile.ir.nodes import (
    Block,
    Const,
    Definition,
    Expr,
    Function,
    Global,
    Halt,
    Plain,
    Statement,
)
from transpile.ir.ops import LIST, STR, TUPLE, Form, Op
from transpile.listing import Listing
from transpile.machines.rpn.lower.flow import Flow
from transpile.machines.rpn.lower.instructions import Instructions
from transpile.runtime.rpn.instructions import Control, Instruction
from transpile.source import Place

ENTRIES = "ENTRIES"
NOTES = Op(Form.FUNCTION, "notes_in", STR)
LIBRARY = '''\
def new_machine(**setup: Any) -> {caller}:
    """A calculator to call from Python: `new_machine().run(start, *values)`."""
    machine: {caller} = driver().new_machine(**setup)
    return machine
'''


class Lowering:
    """A step gets a block for each `variant` in which it is reached.

    A machine says what its variants mean, and how it jumps, stops and starts.
    """

    top: int

    def __init__(
        self, listing: Listing, flow: Flow, instructions: Instructions
    ) -> None:
        self.listing, self.flow, self.instructions = listing, flow, instructions
        self.builder, self.stack = instructions.builder, instructions.stack
        self.line, self.variant = 1, False
        """Of the block that is being written."""
        self._blocks: dict[tuple[int, bool], Block] = {}
        self._unwritten: list[tuple[int, bool]] = []

    def block_name(self, line: int) -> str:
        return f"step_{line:02}"

    def block(self, line: int, variant: bool = False) -> Block:
        if (line, variant) not in self._blocks:
            self._blocks[line, variant] = Block(self.block_name(line), line - 1)
            self._unwritten.append((line, variant))
        return self._blocks[line, variant]

    def to(self, line: int) -> Block:
        """Where to jump from the current step to another."""
        return self.block(line)

    def places(self, first: int, last: int) -> tuple[Place, ...]:
        return self.listing.places[first - 1 : last]

    def write_blocks(self) -> None:
        while self._unwritten:
            self.line, self.variant = key = self._unwritten.pop()
            self.builder.start(self._blocks[key])
            self.builder.place = next(iter(self.places(self.line, self.line)), None)
            self.write_step(self.line)

    def write_step(self, line: int) -> None:
        instruction = self.flow.at(line)
        if self.flow.control(line) is Control.FAIL:
            self.builder.end(Halt(self.instructions.value(instruction)))
        else:
            self.go_on(line, self.instructions.lower(instruction))

    def go_on(self, line: int, condition: Expr | None = None) -> None:
        """To the step after this one, or past it unless the condition holds."""
        if condition is None:
            self.builder.jump(self.to(line + 1))
        else:
            self.builder.branch(
                condition, self.to(line + 1), self.to(self.flow.skip(line))
            )

    def add(self, statement: Statement, first: int, last: int) -> None:
        """One statement for a run of steps."""
        self.builder.block.statements.append(
            replace(statement, places=self.places(first, last))
        )

    def resuming(self, line: int) -> dict[str, Expr]:
        return {} if line == self.top else {"resume": Const(line)}

    def stop(self, resume: int) -> None:
        """Ends the run."""

        def write(lift: bool | None) -> None:
            more = ({} if lift else {"lift": Const(lift)}) | self.resuming(resume)
            self.builder.end(Halt(self.stack.handed_to("stop", **more)))

        self.stack.by_lift(write)


def entry_table(entries: Mapping[int, Function]) -> Definition:
    names: dict[Plain, Expr] = {n: Global(entries[n].name) for n in sorted(entries)}
    return Definition(ENTRIES, table(names))


def driver_call(
    name: str, steps: list[Instruction], *more: Expr, **keywords: Expr
) -> Expr:
    """The module keeps its steps there, below the divider, for the stepper."""
    written = apply(LIST, *map(_written, steps))
    notes = apply(NOTES, Global("__doc__"))
    op = Op(Form.FUNCTION, name, name)
    return apply(op, written, Global(ENTRIES), notes, *more, **keywords)


def _written(step: Instruction) -> Expr:
    if step == Instruction(step.name):
        return Const(step.name)
    return apply(TUPLE, *map(Const, step[: 2 + step.indirect]))
