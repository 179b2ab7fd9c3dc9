"""Resolves modes, such as stack lift, by giving each value its own copy of a block.

    b0: lift = False            b0: x = num(2)
        goto b2                 b1: t, z, y = z, y, x
    b1: lift = True                 x = num(2)
        goto b2
    b2: if lift: t, z, y = z, y, x
        x = num(2)

A mode is soon set again, so the copies soon rejoin.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from transpile.analysis.dataflow import solve_backward
from transpile.analysis.graphs import all_blocks
from transpile.ir.nodes import Apply, Assign, Block, Const, Expr, Local, Program, Select
from transpile.ir.ops import MODE, NOT, Form
from transpile.ir.summary import summary
from transpile.ir.walk import (
    Node,
    changed,
    compact,
    nodes_of,
    retargeted,
    rewrite_node,
    successors,
)
from transpile.passes.jumps import decided

Modes = dict[Local, Expr]


def resolve_modes(program: Program) -> None:
    wanted = solve_backward(all_blocks(program), _modes_read)
    copies: dict[tuple[Block, frozenset[tuple[Local, Expr]]], Block] = {}
    pending: list[tuple[Block, Modes]] = []

    def copy_for(block: Block, modes: Modes) -> Block:
        known = {mode: modes[mode] for mode in wanted[block]}
        key = block, frozenset(known.items())
        if key not in copies:
            copies[key] = Block(block.name, block.order, block.statements, block.exit)
            pending.append((copies[key], known))
        return copies[key]

    def specialise(block: Block, modes: Modes) -> None:
        compact(block, lambda node: _without_modes(node, modes))
        block.exit = retargeted(decided(block.exit), lambda to: copy_for(to, modes))

    for function in program.functions:
        function.entry = copy_for(function.entry, {})
    while pending:
        specialise(*pending.pop())


def _modes_read(
    block: Block, wanted: Mapping[Block, frozenset[Local]]
) -> frozenset[Local]:
    modes = {mode for target in successors(block) for mode in wanted.get(target, ())}
    for node in reversed(nodes_of(block)):
        reads, assigns, _ = summary(node)
        if modes:
            modes.difference_update(assigns)
        modes.update([local for local in reads if local.type == MODE])
    return frozenset(modes)


def _without_modes(node: Node, modes: Modes) -> Sequence[Node]:
    reads, assigns, _ = summary(node)
    if any(local.type == MODE for local in reads):
        node = rewrite_node(node, lambda expr: _folded(expr, modes))
    if not isinstance(node, Assign) or all(local.type != MODE for local in assigns):
        return [node]
    rest = []
    for target, value in zip(node.targets, node.values, strict=True):
        if isinstance(target, Local) and target.type == MODE:
            modes[target] = value
        else:
            rest.append((target, value))
    if not rest:
        return []
    targets, values = zip(*rest, strict=True)
    return [changed(node, targets=targets, values=values)]


def _folded(expr: Expr, modes: Modes) -> Expr:
    match expr:
        case Local():
            return modes.get(expr, expr)
        case Select(Const(value), then, otherwise):
            return then if value else otherwise
        case Apply(op, (Const(value),)) if op == NOT:
            return Const(not value)
        case Apply(op, (Const(left), Const(right))) if op.form is Form.INFIX:
            if op.name in ("==", "is", "!=", "is not"):
                return Const((left == right) == (op.name in ("==", "is")))
    return expr
