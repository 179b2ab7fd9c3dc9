"""Writing IR, block by block."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Const,
    Do,
    Exit,
    Expr,
    Iterate,
    Jump,
    Local,
    Plain,
    Statement,
    Variable,
)
from transpile.ir.ops import DICT, Form, Op, Type
from transpile.source import Place


def apply(op: Op, /, *args: Expr, **keywords: Expr) -> Apply:
    return Apply(op, (*args, *keywords.values()), tuple(keywords))


def table(items: Mapping[Plain, Expr]) -> Apply:
    pairs = ((Const(key), value) for key, value in items.items())
    return Apply(DICT, tuple(itertools.chain.from_iterable(pairs)))


def iterator_over(item: Type) -> Op:
    return Op(Form.FUNCTION, "iter", f"Iterator[{item}]")


class Builder:
    """Appends to a current block, and stamps the current place on what it appends."""

    def __init__(self, versions: Iterator[int] | None = None) -> None:
        """Builders that draw on the same `versions` make no two locals alike."""
        self.block = Block("start", 0)
        self.place: Place | None = None
        self._versions = versions or itertools.count(1)

    def start(self, block: Block, place: Place | None = None) -> None:
        self.block = block
        self.place = place or self.place

    def new_block(self, name: str = "") -> Block:
        """A block inside the current step or statement."""
        order = self.place.index if self.place else self.block.order
        return Block(name or self.block.name, order)

    def local(self, name: str, type: Type) -> Local:
        """A local that differs from all others. Final names are chosen at the end."""
        return Local(name, type, next(self._versions))

    def add(self, statement: Statement) -> None:
        self.block.statements.append(replace(statement, places=self._places()))

    def assign(self, target: Variable, value: Expr) -> None:
        self.add(Assign((target,), (value,)))

    def assign_all(self, targets: Iterable[Variable], values: Iterable[Expr]) -> None:
        self.add(Assign(tuple(targets), tuple(values)))

    def keep(self, value: Expr, name: str = "value") -> Local:
        """Evaluates now, for use later. The passes fold it back in where they can."""
        local = self.local(name, value.type)
        self.assign(local, value)
        return local

    def do(self, value: Expr) -> None:
        self.add(Do(value))

    def end(self, exit: Exit) -> None:
        self.block.exit = replace(exit, places=self._places())

    def jump(self, target: Block) -> None:
        self.end(Jump(target))

    def branch(self, condition: Expr, then: Block, otherwise: Block) -> None:
        self.end(Branch(condition, then, otherwise))

    def loop_over(
        self, target: Variable, items: Expr, body: Block, done: Block
    ) -> Block:
        """Ends the block with a `for`. Jump to the block returned to go round again."""
        iterator = self.keep(apply(iterator_over(target.type), items), "remaining")
        head, first = self.new_block(), Block(body.name, body.order, [], Jump(body))
        self.jump(head)
        self.start(head)
        self.end(Iterate(target, iterator, first, done))
        return head

    def _places(self) -> tuple[Place, ...]:
        return (self.place,) if self.place else ()
