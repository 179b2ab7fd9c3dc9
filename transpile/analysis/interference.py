"""Which locals cannot share a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from transpile.analysis.liveness import live_at_exit, liveness
from transpile.ir.nodes import Assign, Block, Function, Iterate, Local
from transpile.ir.summary import summary
from transpile.ir.walk import Node


def local_copies(node: Node) -> dict[Local, Local]:
    if not isinstance(node, Assign) or len(node.targets) != len(node.values):
        return {}
    return {
        target: value
        for target, value in zip(node.targets, node.values, strict=True)
        if isinstance(target, Local) and isinstance(value, Local)
    }


def interference(function: Function, blocks: list[Block]) -> dict[Local, set[Local]]:
    """For each local, those that hold another value while it is assigned or wanted."""
    live = liveness(blocks)
    clashes: dict[Local, set[Local]] = defaultdict(set)

    def separate(local: Local, others: Iterable[Local]) -> None:
        # Operations on whole sets reuse the hashes, which are slow to work out.
        own = {local}
        rest = set(others) - own
        clashes[local] |= rest
        for other in rest:
            clashes[other].update(own)

    for parameter in function.parameters:
        separate(parameter, function.parameters)
    for block in blocks:
        if isinstance(block.exit, Iterate):
            for item in summary(block.exit).assigns:
                separate(item, live[block.exit.body])
        wanted = live_at_exit(block, live)
        for statement in reversed(block.statements):
            reads, assigns, _ = summary(statement)
            copies = local_copies(statement)
            for local in assigns:
                separate(local, {*assigns, *(wanted - {copies.get(local)})})
            wanted.difference_update(assigns)
            wanted.update(reads)
    return clashes
