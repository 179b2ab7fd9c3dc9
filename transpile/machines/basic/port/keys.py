"""INKEY$ in a port. The machine tells one from another by its place in the listing.

Python's own place will do, unless the statement has been written out twice.
"""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Sequence

from transpile.analysis.graphs import all_blocks
from transpile.ir.nodes import Const, Expr, Program
from transpile.ir.walk import changed, nodes_of, rewrite_node, set_nodes, subexpressions
from transpile.machines.basic.lower.operations import ZX
from transpile.machines.basic.port.statements import machine_call
from transpile.port.rewriting import evaluated_by, in_text_order, rewrite_code
from transpile.source import Place
from transpile.structure.tree import Structured


def label_keys(program: Program) -> None:
    for block in all_blocks(program):
        nodes = [
            rewrite_node(node, functools.partial(_labelled, node.places[-1]))
            if node.places and node.places[-1].position
            else node
            for node in nodes_of(block)
        ]
        set_nodes(block, nodes)


def _labelled(place: Place, expr: Expr) -> Expr:
    if not (call := machine_call(expr, "inkey")):
        return expr
    ranks = (arg.value for arg in call.args if isinstance(arg, Const))
    label = ":".join(map(str, (*place.position, *ranks)))
    return changed(call, args=(ZX, Const(label)))


def unlabel_single_keys(functions: Sequence[Structured]) -> None:
    items = (item for each in functions for item in in_text_order(each.code))
    parts = (part for item in items for part in subexpressions(evaluated_by(item)))
    counts = Counter(part for part in parts if machine_call(part, "inkey"))

    def change(expr: Expr) -> Expr:
        is_single = machine_call(expr, "inkey") and counts[expr] == 1
        return changed(expr, args=(ZX,)) if is_single else expr

    for each in functions if counts else ():
        each.code = rewrite_code(each.code, change)
