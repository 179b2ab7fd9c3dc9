"""Reads a register by its name wherever a local is known to equal it.

    a = x * 2                   m.total = x * 2
    m.total = a                 if m.total < 0: ...
    if a < 0: ...

Later passes clear away the local.
"""

from __future__ import annotations

from collections.abc import Mapping

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import blocks_of, predecessors
from transpile.ir.nodes import (
    Assign,
    Block,
    Cell,
    Function,
    Iterate,
    Local,
    Logic,
    Select,
)
from transpile.ir.ops import overlap
from transpile.ir.summary import effects_of, summary
from transpile.ir.walk import (
    Node,
    changed,
    children,
    nodes_of,
    operands,
    set_nodes,
    substitute,
    successors,
)

Mirrors = dict[Local, tuple[Cell, ...]]
"""The cells that hold each local's value, the longest-standing first."""


def prefer_cells(function: Function) -> None:
    blocks = blocks_of(function)
    sources = predecessors(blocks)

    def arriving(block: Block, leaving: Mapping[Block, Mirrors]) -> Mirrors:
        if block is function.entry:
            return {}
        common, *others = (leaving[s] for s in sources[block] if s in leaving)
        for other in others:
            common = {
                local: shared
                for local, cells in common.items()
                if (shared := tuple(c for c in cells if c in other.get(local, ())))
            }
        return common

    def departing(block: Block, leaving: Mapping[Block, Mirrors]) -> Mirrors:
        mirrors = arriving(block, leaving)
        for node in nodes_of(block):
            mirrors = _after(node, mirrors)
        return mirrors

    leaving = solve(blocks, successors, departing)
    for block in blocks:
        mirrors, nodes = arriving(block, leaving), []
        for node in nodes_of(block):
            nodes.append(_reading_cells(node, mirrors))
            mirrors = _after(node, mirrors)
        set_nodes(block, nodes)


def _surviving(mirrors: Mirrors, writes: frozenset[str]) -> Mirrors:
    if not writes:
        return mirrors
    return {
        local: left
        for local, cells in mirrors.items()
        if (left := tuple(c for c in cells if not overlap(writes, [c.location])))
    }


def _after(node: Node, mirrors: Mirrors) -> Mirrors:
    _, assigns, effects = summary(node)
    mirrors = _surviving(mirrors, effects.writes)
    if not assigns and not isinstance(node, Assign):
        return mirrors
    after = {local: cells for local, cells in mirrors.items() if local not in assigns}
    if not isinstance(node, Assign) or len(node.targets) != len(node.values):
        return after
    for target, value in zip(node.targets, node.values, strict=True):
        if target.type != value.type:
            continue
        match target, value:
            case Local() as local, Local() as original if original in mirrors:
                after[local] = mirrors[original]
            case Local() as local, Cell() as cell if not effects.writes:
                after[local] = (_safe(cell),)
            case Cell() as cell, Local() as local if local not in assigns:
                after[local] = (*after.get(local, ()), _safe(cell))
    return after


def _safe(cell: Cell) -> Cell:
    """A cell that has just been read or written is known to exist."""
    return changed(cell, fails=False)


def _reading_cells(node: Node, mirrors: Mirrors) -> Node:
    reads, _, effects = summary(node)
    if isinstance(node, Iterate) or mirrors.keys().isdisjoint(reads):
        return node
    if effects.writes:
        # An outermost operation writes only when all its operands have been read.
        roots = operands(node)
        outermost = len(roots) == 1 and not isinstance(roots[0], (Logic, Select))
        for part in children(roots[0]) if outermost else roots:
            mirrors = _surviving(mirrors, effects_of(part).writes)
    return substitute(node, {local: cells[0] for local, cells in mirrors.items()})
