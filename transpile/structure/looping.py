"""Closes a loop round its body: jumps become `continue`, `break` and `else`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from transpile.ir.nodes import Block
from transpile.structure.outline import END
from transpile.structure.pieces import DEEPEST, FLAG_COST, MOST_FLAGS, Pieces, fits
from transpile.structure.tree import (
    EMPTY,
    Break,
    Code,
    Continue,
    Loop,
    buried_gotos,
    count_gotos,
    goto,
    replace_gotos,
    sequence,
)


class LoopCloser:
    def __init__(self, pieces: Pieces, head: Block) -> None:
        self.pieces, self.flags, self.layout = pieces, pieces.flags, pieces.layout
        self.head, self.plan = head, pieces.layout.loops[head]

    def close(self, start: Block, loop: Loop) -> Code:
        """The loop's body begins at `start`, and still holds its jumps."""
        body = loop.body
        if body.depth >= DEEPEST:
            body = self.pieces.called(start, body) or body
        body = self.with_short_exits(body)
        body = replace_gotos(body, [self.head], lambda _: Code(Continue()))
        loop = replace(loop, body=body)
        done = goto(self.plan.done) if self.plan.done else EMPTY
        exits = self.layout.ranked(body.gotos - {END})
        if not exits or exits == [self.plan.done]:
            return Code(replace(loop, body=self.breaking(body, ())), done)
        flagged = self.with_flags(loop, done, exits)
        # Leaving nested loops by `return` reads better than by a flag in each.
        relayed = body.flags & self.flags.of(exits)
        if fits(flagged) and not relayed:
            return flagged
        if call := self.pieces.called(self.head, Code(loop, done)):
            return call
        if len(flagged.flags) > MOST_FLAGS:
            return self.pieces.give_up([*exits, *self.layout.children[self.head]])
        return flagged

    def with_short_exits(self, body: Code) -> Code:
        """Takes in the cheap ways out that end the function or lead to the `break`."""
        pieces, easy = self.pieces, {self.plan.follow, END}
        for block in self.layout.ranked(body.gotos - easy - {self.head}):
            if block in pieces.codes and pieces.codes[block].gotos <= easy:
                copies = count_gotos(body, block)
                if min(pieces.repeat_costs(block, copies)) <= 2 * FLAG_COST:
                    body = pieces.repeated_in(body, block, copies)
        return body

    def with_flags(self, loop: Loop, done: Code, exits: list[Block]) -> Code:
        """`done` becomes the `else`. Each way out but one needs a flag."""
        plan, layout = self.plan, self.layout
        follow = plan.follow if plan.follow in exits else exits[-1]
        if plan.done in plan.after - {follow} and len(layout.sources[plan.done]) == 1:
            done = self.pieces.codes[plan.done]
        outer = layout.context[self.head]
        staying = (block for block in done.gotos if not self.pieces.leaps(block, outer))
        awkward = layout.ranked({*exits, *staying} - {follow})
        body = self.breaking(self.flags.uncleared(loop.body, awkward), awkward)
        # A jump that acts on the outer loop can stand anywhere, and must then stay one.
        otherwise = self.flags.running_on(done, follow, awkward, buried_gotos(done))
        closed = Code(replace(loop, body=body, otherwise=otherwise))
        return self.flags.around(closed, awkward, goto(follow))

    def breaking(self, body: Code, flagged: Collection[Block]) -> Code:
        def leaving(block: Block) -> Code:
            raising = self.flags.raising(block) if block in flagged else EMPTY
            return sequence(raising, Code(Break()))

        return replace_gotos(body, body.gotos - {END}, leaving)
