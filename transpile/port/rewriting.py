"""Changing every expression of a program, or of its structured code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from transpile.analysis.graphs import all_blocks
from transpile.ir.nodes import (
    Assign,
    Block,
    Do,
    Expr,
    Halt,
    Iterate,
    Local,
    Program,
    Return,
    Transfer,
    Variable,
)
from transpile.ir.walk import (
    Node,
    changed,
    nodes_of,
    operands,
    rewrite,
    rewrite_node,
    set_nodes,
    subexpressions,
)
from transpile.structure.tree import Code, If, Item, Loop, Match, parts, sequence
from transpile.structure.tree import with_parts as with_inner_code

Change = Callable[[Expr], Expr]


def targets_of(node: Node | Item) -> tuple[Variable, ...]:
    if isinstance(node, Assign):
        return node.targets
    return (node.target,) if isinstance(node, Iterate | Loop) and node.target else ()


def mentions(blocks: Iterable[Block]) -> Iterator[Expr]:
    """Every expression and every target."""
    for node in (node for block in blocks for node in nodes_of(block)):
        yield from subexpressions([*operands(node), *targets_of(node)])


def rewritten(node: Node, change: Change) -> Node:
    """With its targets changed too."""
    node = rewrite_node(node, change)
    if isinstance(node, Assign):
        return changed(node, targets=tuple(map(change, node.targets)))
    if isinstance(node, Iterate):
        return changed(node, target=change(node.target))
    return node


def rewrite_program(program: Program, change: Change) -> None:
    """From the leaves up: operands, targets, parameters and definitions."""
    for block in all_blocks(program):
        set_nodes(block, [rewritten(node, change) for node in nodes_of(block)])
    for function in program.functions:
        function.parameters = tuple(cast(Local, change(p)) for p in function.parameters)
    program.definitions = [
        replace(each, value=rewrite(each.value, change)) for each in program.definitions
    ]


def in_text_order(code: Code) -> Iterator[Item]:
    for item in code:
        yield item
        for part in parts(item):
            yield from in_text_order(part)


def evaluated_by(item: Item) -> Sequence[Expr]:
    match item:
        case Assign() | Do() | Return() | Halt() | Transfer():
            return operands(item)
        case If(tested) | Match(tested):
            return (tested,)
        case Loop(over=over) if over:
            return (over,)
    return ()


def rewrite_code(code: Code, change: Change) -> Code:
    def rewrite_item(item: Item) -> Item:
        match item:
            case Assign() | Do() | Return() | Halt() | Transfer():
                return rewrite_node(item, change)
            case If(condition):
                item = replace(item, condition=rewrite(condition, change))
            case Match(subject):
                item = replace(item, subject=rewrite(subject, change))
            case Loop(over=over) if over:
                item = replace(item, over=rewrite(over, change))
        return with_inner_code(item, lambda part: rewrite_code(part, change))

    return sequence(map(rewrite_item, code))
