"""Builds a function's loops and conditionals from its layout, from the end backward.

Each block's code is written with jumps in it, as guard clauses. A jump goes away when
the code of its target is put in its place, or after it, or when its loop is closed.
"""

from __future__ import annotations

import itertools

from transpile.analysis.liveness import liveness
from transpile.ir.conditions import negated
from transpile.ir.names import Namespace
from transpile.ir.nodes import Block, Branch, Function, Iterate, Jump, Return, Switch
from transpile.ir.walk import successors
from transpile.structure.iterators import LoopItems
from transpile.structure.joining import join
from transpile.structure.layout import Layout
from transpile.structure.looping import LoopCloser
from transpile.structure.outline import END
from transpile.structure.pieces import DEEPEST, MOST_FLAGS, Pieces, fits
from transpile.structure.tree import (
    EMPTY,
    Code,
    Loop,
    Match,
    Structured,
    choose,
    goto,
    replace_gotos,
    sequence,
)

# Python refuses 21 nested loops, so nesting that cannot be cut down stops short of it.
DEEPEST_POSSIBLE = 16


class Nester:
    def __init__(self, function: Function, names: Namespace) -> None:
        self.function = function
        self.layout = layout = Layout(function)
        live = {**liveness(layout.order)}
        self.items = LoopItems(layout, live)
        self.pieces = Pieces(function, layout, live, names)

    def run(self) -> list[Structured]:
        """The function, and those made of its parts."""
        codes = self.pieces.codes
        for block in reversed(self.layout.order):
            codes[block] = self.code_for(block)
        code = replace_gotos(
            codes[self.function.entry], [END], lambda _: Code(Return())
        )
        return [Structured(self.function, code), *self.pieces.outliner.functions]

    def code_for(self, block: Block) -> Code:
        """That of the block and of all that is placed under it."""
        layout, pieces = self.layout, self.pieces
        plan, outer = layout.loops.get(block), layout.context[block]
        after = plan.after if plan else set()
        inner = [child for child in layout.children[block] if child not in after]
        private = {child for child in inner if len(layout.sources[child]) == 1}
        if plan and plan.done:
            (start,) = {*successors(block)} - {plan.done}
            code = pieces.codes[start] if start in private else goto(start)
        else:
            start, ending = block, self.fitted_exit(block, private)
            code = sequence(self.items.statements(block), ending)
        for child in inner:
            code = join(pieces, start, code, child, block if plan else outer)
        if plan:
            code = LoopCloser(pieces, block).close(start, self.loop(block, code))
        for child in layout.ranked(after):
            code = join(pieces, block, code, child, outer)
        if code.depth > DEEPEST_POSSIBLE:
            return pieces.give_up(layout.children[block])
        return code

    def fitted_exit(self, block: Block, private: set[Block]) -> Code:
        """Makes functions of its branches, smallest first, until the exit fits."""
        codes, code = self.pieces.codes, self.exit(block, private)
        crowded = len(code.flags) > MOST_FLAGS
        for child in sorted(self.layout.ranked(private), key=lambda b: codes[b].size):
            to_blame = codes[child].flags if crowded else codes[child].depth >= DEEPEST
            if to_blame and not fits(code):
                self.pieces.make_call(child)
                code = self.exit(block, private)
        return code

    def exit(self, block: Block, private: set[Block]) -> Code:
        """With the code of the private successors, to which nothing else leads."""
        codes, exit = self.pieces.codes, block.exit
        jumps = exit.jumps if isinstance(exit, Branch) else itertools.repeat(())
        sides = [
            codes[target] if target in private else goto(target, places)
            for target, places in zip(successors(block), jumps, strict=False)
        ]
        match exit:
            case Jump(target):
                return sides[0] if target in private else goto(target, exit.places)
            case Branch(condition, then, otherwise) if otherwise.order < then.order:
                return choose(negated(condition), sides[1], sides[0], exit.places)
            case Branch(condition):
                return choose(condition, sides[0], sides[1], exit.places)
            case Switch(value, cases):
                constants = [*(values for values, _ in cases), ()]
                arms = tuple(zip(constants, sides, strict=True))
                return Code(Match(value, arms, places=exit.places))
            case Return(()):
                return goto(END, exit.places)
        assert not isinstance(exit, Iterate)
        return Code(exit)

    def loop(self, head: Block, body: Code) -> Loop:
        exit, done = head.exit, self.layout.loops[head].done
        if isinstance(exit, Iterate):
            items = self.items.of(head)
            return Loop(exit.target, items, body, EMPTY, places=exit.places)
        if done and isinstance(exit, Branch):
            test = exit.condition if done is exit.otherwise else negated(exit.condition)
            return Loop(None, test, body, EMPTY, places=exit.places)
        return Loop(None, None, body, EMPTY)
