"""Moves a harmless value into the one branch that uses it.

a = m.r0                    if m.r0 == 0 goto b1 else b2
if m.r0 == 0 goto b1 else b2
                            b2: a = m.r0
b2: m.r0 = m.r0 - 1             m.r0 = m.r0 - 1
    lastx = a                   lastx = a
"""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of, predecessors
from transpile.analysis.liveness import liveness
from transpile.ir.nodes import Block, Branch, Function, Iterate, Local, Statement
from transpile.ir.summary import summary
from transpile.ir.walk import successors


def sink_values(function: Function) -> None:
    blocks = blocks_of(function)
    sources = predecessors(blocks)
    live = {block: set(locals_) for block, locals_ in liveness(blocks).items()}
    for block in blocks:
        if isinstance(block.exit, Branch):
            private = [
                branch
                for branch in successors(block)
                if len(sources[branch]) == 1 and not isinstance(branch.exit, Iterate)
            ]
            _sink_from(block, private, live)


def _sink_from(
    block: Block, private: list[Block], live: dict[Block, set[Local]]
) -> None:
    staying: list[Statement] = []
    reads, _, below = summary(block.exit)
    mentioned, assigned = set(reads), set[Local]()
    for statement in reversed(block.statements):
        reads, assigns, effects = summary(statement)
        users = [b for b in successors(block) if not live[b].isdisjoint(assigns)]
        free = mentioned.isdisjoint(assigns) and assigned.isdisjoint(reads)
        harmless = effects.removable and effects.commutes_with(below)
        if free and harmless and len(users) == 1 and users[0] in private:
            users[0].statements.insert(0, statement)
            live[users[0]].update(reads)
        else:
            staying.append(statement)
            mentioned.update(reads, assigns)
            assigned.update(assigns)
            below |= effects
    block.statements = staying[::-1]
