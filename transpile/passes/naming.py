"""Gives locals their final names, after what they hold where that is known.

x.4 = m.r1                  old_r1 = m.r1
x.7 = x.4 / m.r2            quotient = old_r1 / m.r2
"""

from __future__ import annotations

import itertools
from collections import defaultdict

from transpile.analysis.graphs import blocks_of
from transpile.analysis.interference import interference
from transpile.ir.names import identifier, reserved_names
from transpile.ir.nodes import (
    Apply,
    Assign,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Program,
)
from transpile.ir.summary import summary
from transpile.ir.walk import nodes_of, rename, set_nodes

UNUSED = "_"


def name_locals(program: Program) -> None:
    reserved = reserved_names(program)
    for function in program.functions:
        _name_locals(function, reserved)


def _name_locals(function: Function, reserved: frozenset[str]) -> None:
    blocks = blocks_of(function)
    sources: dict[Local, list[Expr | None]] = {p: [None] for p in function.parameters}
    read = set(function.parameters)
    for block in sorted(blocks, key=lambda block: block.order):
        for node in nodes_of(block):
            read.update(summary(node).reads)
            single = isinstance(node, Assign) and len(node.targets) == 1
            value = node.values[0] if isinstance(node, Assign) and single else None
            for local in summary(node).assigns:
                sources.setdefault(local, []).append(value)
    if not sources:
        return
    clashes = interference(function, blocks)
    holders: dict[str, list[Local]] = defaultdict(list)
    names: dict[Local, Local] = {}
    for local, values in sources.items():
        if local not in read:
            names[local] = Local(UNUSED, local.type)
            continue
        stem = _stem(local, values)
        gap = "_" if stem[-1].isdigit() else ""
        choices = itertools.chain(
            [stem], (f"{stem}{gap}{n}" for n in itertools.count(2))
        )
        for name in choices:
            held = holders[name]
            same_type = not held or held[0].type == local.type
            if name not in reserved and same_type and clashes[local].isdisjoint(held):
                held.append(local)
                names[local] = Local(name, local.type)
                break
    function.parameters = tuple(names[local] for local in function.parameters)
    for block in blocks:
        set_nodes(block, [rename(node, names) for node in nodes_of(block)])


def _stem(local: Local, values: list[Expr | None]) -> str:
    # A longer name was chosen by the lowering, which knows best.
    if len(local.name) > 1 and local.name != "value":
        return local.name
    stems = {_describe(value) for value in values}
    stem = stems.pop()
    return stem if stem and not stems else local.name


def _describe(value: Expr | None) -> str:
    match value:
        case Apply(op):
            return op.noun
        case Cell(key=str(name)) | Cell(key=Global(name)):
            return f"old_{identifier(name)}"
        case Cell(owner, Const(int(number))):
            return f"old_{owner.name}{number}"
    return ""
