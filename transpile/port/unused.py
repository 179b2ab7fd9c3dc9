"""Drops the stores that only a frame could see.

for v.i in range(1, 4): ...         for v.i in range(1, 4): ...
v.i = 4
"""

from __future__ import annotations

from collections.abc import Sequence

from transpile.ir.nodes import Apply, Assign, Block, Do, Expr, Program, Statement
from transpile.ir.summary import effects_of, own_effects
from transpile.ir.walk import Node, nodes_of, set_nodes
from transpile.passes.dead import drop_dead_values
from transpile.passes.jumps import straighten_jumps
from transpile.port.usage import Usage, Variables
from transpile.source import Place


def drop_unused_stores(program: Program, variables: Variables) -> set[Place]:
    """Gives the places at which the machine may meet an error that the port does not.

    Each block must belong to one function.
    """
    forgone: set[Place] = set()
    while True:
        usage = Usage(program, variables)
        swept = [
            _sweep(usage, name, block, forgone)
            for name, blocks in usage.blocks.items()
            for block in blocks
        ]
        if not any(swept):
            return forgone
        for function in program.functions:
            drop_dead_values(function)
        straighten_jumps(program)


def _sweep(usage: Usage, name: str, block: Block, forgone: set[Place]) -> bool:
    kept: list[Node] = []
    for node, wanted in usage.backward(name, block):
        if isinstance(node, Do) or (
            isinstance(node, Assign) and usage.is_unused(node, wanted)
        ):
            kept += reversed(_remains(node, usage.variables.keeps_errors, forgone))
        else:
            kept.append(node)
    kept.reverse()
    is_changed = list(map(id, kept)) != list(map(id, nodes_of(block)))
    set_nodes(block, kept)
    return is_changed


def _remains(
    node: Statement, keeps_errors: bool, forgone: set[Place]
) -> Sequence[Statement]:
    def needed(value: Expr) -> list[Expr]:
        effects = effects_of(value)
        if not effects.writes and not (effects.fails and keeps_errors):
            forgone.update(node.places[-1:] if effects.fails else ())
            return []
        own = own_effects(value)
        if not isinstance(value, Apply) or own.writes or (own.fails and keeps_errors):
            return [value]
        forgone.update(node.places[-1:] if own.fails else ())
        return [part for operand in value.args for part in needed(operand)]

    values = node.values if isinstance(node, Assign) else (node.value,)
    parts = [part for value in values for part in needed(value)]
    if isinstance(node, Do) and parts == [node.value]:
        return [node]
    return [Do(part, places=node.places) for part in parts]
