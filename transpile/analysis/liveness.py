"""Which locals are still wanted, at each block of the IR."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from transpile.analysis.dataflow import solve_backward
from transpile.ir.nodes import Block, Iterate, Local
from transpile.ir.summary import summary
from transpile.ir.walk import nodes_of, successors

Live = Mapping[Block, frozenset[Local]]


def live_at_exit(block: Block, live: Live) -> set[Local]:
    """What is wanted just before the block's exit, by the exit or after it."""
    exit = block.exit
    wanted: set[Local] = set()
    if isinstance(exit, Iterate):
        # The target is assigned only on the way into the body.
        wanted.update(live.get(exit.body, ()))
        wanted.difference_update(summary(exit).assigns)
        wanted.update(live.get(exit.done, ()))
    else:
        for target in successors(block):
            wanted.update(live.get(target, ()))
    wanted.update(summary(exit).reads)
    return wanted


def liveness(blocks: Sequence[Block]) -> Live:
    """The locals that each block needs on entry."""

    def at_entry(block: Block, live: Live) -> frozenset[Local]:
        wanted = live_at_exit(block, live)
        for statement in reversed(block.statements):
            reads, assigns, _ = summary(statement)
            wanted.difference_update(assigns)
            wanted.update(reads)
        return frozenset(wanted)

    return solve_backward(blocks, at_entry)


def assigned_locals(blocks: Iterable[Block]) -> list[Local]:
    nodes = (node for block in blocks for node in nodes_of(block))
    return [local for node in nodes for local in summary(node).assigns]
