"""Passes a value directly, where the listing had to put it in a variable first.

y = 5                               title(y=5)
title(y)
n = count()                         first = count()
first = n
"""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of
from transpile.analysis.liveness import live_at_exit, liveness
from transpile.ir.builder import apply
from transpile.ir.nodes import Assign, Call, Function, Local
from transpile.ir.ops import Form, Op
from transpile.ir.spelling import width
from transpile.ir.summary import summary
from transpile.ir.walk import (
    Node,
    called_by,
    changed,
    set_nodes,
    with_operands,
)

BY_NAME = "by name"
"""The name of an operation that only has its operand passed as a keyword."""
WIDEST_ARGUMENT = 44


def pass_directly(function: Function) -> None:
    blocks = blocks_of(function)
    live = liveness(blocks)
    for block in blocks:
        wanted = live_at_exit(block, live)
        done: list[tuple[Node, set[Local]]] = [(block.exit, set(wanted))]
        for node in reversed(block.statements):
            following, later = done[-1]
            if merged := _merged(node, following, later):
                done[-1] = merged, later
            else:
                done.append((node, set(wanted)))
            wanted.difference_update(summary(node).assigns)
            wanted.update(summary(node).reads)
        set_nodes(block, [node for node, _ in reversed(done)])


def _merged(first: Node, second: Node, later: set[Local]) -> Node | None:
    """`later` is what is wanted after both."""
    match first:
        case Assign((Local() as local,), (value,)):
            reads, assigns, _ = summary(second)
        case _:
            return None
    if reads.count(local) != 1 or (local in later and local not in assigns):
        return None
    call = called_by(second)
    if isinstance(call, Call) and local in call.args:
        if summary(first).effects.writes or width(value) > WIDEST_ARGUMENT:
            return None
        named = apply(Op(Form.FUNCTION, BY_NAME, value.type), value)
        args = tuple(named if arg == local else arg for arg in call.args)
        return with_operands(second, [changed(call, args=args)])
    if (
        isinstance(value, Call)
        and isinstance(second, Assign)
        and second.values == (local,)
    ):
        return changed(first, targets=second.targets)
    return None
