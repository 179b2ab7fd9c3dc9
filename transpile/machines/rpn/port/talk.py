"""Says each thing in one call.

calc.append(x)                      show(calc.alpha, x)
show(calc.alpha)

ask("X=", x, default=x)             wait("X=", x)
"""

from __future__ import annotations

from transpile.analysis.graphs import all_blocks
from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Assign, Cell, Const, Do, Expr, Program
from transpile.ir.ops import STR, Op
from transpile.ir.summary import effects_of
from transpile.ir.walk import (
    Node,
    changed,
    inheriting,
    nodes_of,
    operands,
    set_nodes,
    with_operands,
)
from transpile.machines.rpn.port.stops import ASK, ASK_FOR, HOLD, PAUSE, SHOW, WAIT
from transpile.machines.rpn.port.variables import CALC

TALK = {op.name for op in (ASK, ASK_FOR, WAIT, HOLD, SHOW, PAUSE)}
ALPHA = Cell(CALC, "alpha", STR, "alpha")


def wait_for_unused_answers(program: Program) -> None:
    """Another caller of the routine may have wanted them."""
    for block in all_blocks(program):
        for number, node in enumerate(block.statements):
            match node:
                case Do(Apply(op, args, keywords)) if op in (ASK, ASK_FOR):
                    split = len(args) - len(keywords)
                    named = zip(keywords, args[split:], strict=True)
                    behind = {key: value for key, value in named if key == "behind"}
                    wait = apply(WAIT, *args[op == ASK_FOR : split], **behind)
                    block.statements[number] = changed(node, value=wait)


def join_texts(program: Program) -> None:
    for block in all_blocks(program):
        nodes: list[Node] = []
        for node in nodes_of(block):
            while nodes and (joined := _joined(nodes[-1], node)):
                node = inheriting(joined, nodes.pop().places)
            nodes.append(node)
        set_nodes(block, nodes)


def _joined(before: Node, node: Node) -> Node | None:
    match _text_set_by(before), operands(node):
        case [*parts], [Apply(op, args) as call] if op.name in TALK and ALPHA in args:
            rank = args.index(ALPHA)
            others = [effects_of(arg) for arg in (*parts, *args) if arg != ALPHA]
            if all(not each.writes and "alpha" not in each.reads for each in others):
                args = *args[:rank], *parts, *args[rank + 1 :]
                return with_operands(node, [changed(call, args=args)])
    return None


def _text_set_by(node: Node) -> list[Expr] | None:
    match node:
        case Assign((target,), (Const(str()) as text,)) if target == ALPHA:
            return [text]
        case Do(Apply(Op(name="append"), (_, *parts))):
            return [ALPHA, *parts]
        case Do(Apply(Op(name="write"), (_, *parts))):
            return parts if parts[1:] or parts[0].type == STR else [Const(""), *parts]
    return None
