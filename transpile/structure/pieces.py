"""The finished code of each block of a function, and ways to use it more than once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from transpile.analysis.liveness import Live
from transpile.ir.names import Namespace
from transpile.ir.nodes import Block, Const, Function, Halt
from transpile.structure.flags import Flags
from transpile.structure.layout import Layout
from transpile.structure.outline import END, Outliner
from transpile.structure.tree import Code, replace_gotos

DEEPEST = 6
MOST_FLAGS = 2
# In lines.
FLAG_COST = 5
LONGEST_COPY = 6
NEVER = float("inf")


def fits(code: Code) -> bool:
    return int(code.depth) <= DEEPEST and len(code.flags) <= MOST_FLAGS


class RepeatCosts(NamedTuple):
    """In lines."""

    as_copy: float
    as_call: float


class Pieces:
    def __init__(
        self, function: Function, layout: Layout, live: Live, names: Namespace
    ) -> None:
        self.layout = layout
        self.outliner = Outliner(function, live, layout.rank, names)
        self.flags = Flags()
        self.codes: dict[Block, Code] = {}
        self.unsolved: set[Block] = set()
        """Blocks that must start functions of their own before this can succeed."""

    def give_up(self, blocks: Iterable[Block]) -> Code:
        """Gives a stand-in, so that one attempt finds all such blocks."""
        self.unsolved.update(blocks)
        return Code(Halt(Const(None)))

    def leaps(self, target: Block, loop: Block | None) -> bool:
        """Whether the jump is left for a `break`, `continue` or `return` to make."""
        return target in (END, loop) or self.layout.context[target] is not loop

    def called(self, start: Block, code: Code) -> Code | None:
        """A call of the code as a function, if it can be one."""
        piece = self.outliner.consider(start, self.flags.direct(code))
        return self.outliner.extract(piece) if piece else None

    def make_call(self, block: Block) -> None:
        code = self.codes[block]
        self.codes[block] = self.called(block, code) or code

    def repeat_costs(self, target: Block, copies: int) -> RepeatCosts:
        code = self.codes[target]
        lines = code.size - (len(code.gotos - {END}) == 1) / 2
        as_copy = NEVER if code.flags or lines > LONGEST_COPY else lines * copies
        if as_copy <= FLAG_COST or len(code.gotos) > 2:
            return RepeatCosts(as_copy, NEVER)
        piece = self.outliner.consider(target, code)
        return RepeatCosts(as_copy, piece.cost + copies / 4 if piece else NEVER)

    def repeated_in(self, code: Code, target: Block, copies: int) -> Code:
        """With the target's code, or a call of it, in place of each jump there."""
        costs = self.repeat_costs(target, copies)
        if costs.as_call < costs.as_copy:
            self.make_call(target)
        return self.nested_in(code, target)

    def nested_in(self, code: Code, target: Block) -> Code:
        self.flags.retire(target, code)
        filled = replace_gotos(code, [target], self.codes.__getitem__)
        if fits(filled) or self.codes[target].depth <= 1:
            return filled
        self.make_call(target)
        return replace_gotos(code, [target], self.codes.__getitem__)
