"""Gives one local to values that are copied into each other and never live together.

x.2 = x.1 + 1               x.1 = x.1 + 1
x.1, y.1 = x.2, y.2         y.1 = y.2
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from transpile.analysis.graphs import blocks_of
from transpile.analysis.interference import interference, local_copies
from transpile.ir.nodes import Assign, Block, Cell, Function, Local
from transpile.ir.walk import Node, changed, compact, rename


def coalesce_locals(function: Function) -> None:
    blocks = blocks_of(function)
    # Loops end with their copies, and those are the ones most worth losing.
    copies = list(_copies(blocks))[::-1]
    merged: dict[Local, Local] = {}
    clashes = interference(function, blocks) if copies else {}

    def leader(local: Local) -> Local:
        while local in merged:
            local = merged[local]
        return local

    for target, source in copies:
        kept, lost = leader(target), leader(source)
        if lost in function.parameters:
            kept, lost = lost, kept
        if kept != lost and kept not in map(leader, clashes[lost]):
            merged[lost] = kept
            clashes[kept] |= clashes[lost]
    names = {local: leader(local) for local in merged}
    for block in blocks:
        compact(block, lambda node: _without_self_copies(rename(node, names)))


def _copies(blocks: list[Block]) -> Iterator[tuple[Local, Local]]:
    for block in blocks:
        for node in block.statements:
            for target, value in local_copies(node).items():
                if target.type == value.type:
                    yield target, value


def _without_self_copies(node: Node) -> Sequence[Node]:
    if not isinstance(node, Assign) or len(node.targets) != len(node.values):
        return [node]
    pairs = [
        (target, value)
        for target, value in zip(node.targets, node.values, strict=True)
        if target != value or (isinstance(value, Cell) and value.fails)
    ]
    if len(pairs) == len(node.targets):
        return [node]
    if not pairs:
        return []
    targets, values = zip(*pairs, strict=True)
    return [changed(node, targets=targets, values=values)]
