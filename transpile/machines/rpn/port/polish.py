"""A last look at a calculator's port, for what a person would not write.

old = a                                 a, b = b, a
a = b
b = old

x = 10 if hit else 1                    score += 10 if hit else 1
score += x
"""

from __future__ import annotations

from collections import Counter

from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import expressions_in
from transpile.ir.conditions import negated
from transpile.ir.nodes import (
    Apply,
    Assign,
    Cell,
    Const,
    Expr,
    Global,
    Local,
    Program,
    Return,
    Select,
)
from transpile.ir.ops import Form, Op
from transpile.ir.summary import effects_of
from transpile.ir.walk import (
    Node,
    changed,
    inheriting,
    nodes_of,
    operands,
    set_nodes,
    subexpressions,
    substitute,
)
from transpile.machines.rpn.lower.ops import NUMBER, literal
from transpile.machines.rpn.port.stops import ASK_FOR, KEYED
from transpile.machines.rpn.port.talk import TALK
from transpile.passes.naming import UNUSED
from transpile.port.rewriting import evaluated_by, in_text_order, rewrite_code
from transpile.structure.tree import Code, Item, sequence, with_parts


def join_exchanges(program: Program) -> None:
    """Before naming, while each local holds one value."""
    for function in program.functions:
        blocks = blocks_of(function)
        reads = Counter(expressions_in(blocks))
        for block in blocks:
            nodes: list[Node] = []
            for node in nodes_of(block):
                nodes.append(node)
                match nodes[-3:]:
                    case [
                        Assign((Local() as old,), (Cell() as one,)) as first,
                        Assign((same,), (Cell() as other,)) as second,
                        Assign((last,), (kept,)),
                    ] if (same, last, kept, reads[old]) == (one, other, old, 1):
                        places = first.places + second.places + node.places
                        nodes[-3:] = [Assign((one, other), (other, one), places=places)]
            set_nodes(block, nodes)


def polished(code: Code) -> Code:
    values = (value for item in in_text_order(code) for value in evaluated_by(item))
    reads = Counter(each for each in subexpressions(values) if isinstance(each, Local))

    def joined(code: Code) -> Code:
        items: list[Item] = []
        for item in (new for old in code for new in _checkable(old, reads)):
            both = items and _as_one(items[-1], item, reads)
            items[len(items) - bool(both) :] = [both or with_parts(item, joined)]
        return sequence(items)

    return joined(rewrite_code(code, _plainer))


def _checkable(item: Item, reads: Counter[Local]) -> list[Item]:
    """Without what ruff or mypy would object to."""
    match item:
        case Assign(targets, values) if len(targets) == len(values):
            pairs = zip(targets, values, strict=True)
            moves = [(to, v) for to, v in pairs if to != v or not isinstance(to, Local)]
            if not moves:
                return []
            targets, values = zip(*moves, strict=True)
            return [changed(item, targets=targets, values=values)]
        # `ask_for` gives a list, and a function a tuple.
        case Return((Apply(op, (Const(int(count)), *_)) as question,)) if op == ASK_FOR:
            levels = KEYED[count - 1 :: -1]
            return [Assign(levels, (question,), places=item.places), Return(levels)]
    return [_without_unread(item, reads)]


def _without_unread(item: Item, reads: Counter[Local]) -> Item:
    """A test with no arms is gone by now, and may have been a result's only use."""
    if not isinstance(item, Assign) or len(item.targets) == len(item.values):
        return item
    targets = (
        Local(UNUSED, each.type)
        if isinstance(each, Local) and not reads[each]
        else each
        for each in item.targets
    )
    return changed(item, targets=(*targets,))


def _as_one(first: Item, second: Item, reads: Counter[Local]) -> Item | None:
    match first, second:
        case Assign((Local() as a,), (Local() as b,)), Assign(targets, values) if (
            targets,
            values,
        ) == ((b,), (a,)):
            return first
        case Assign((Local(named=False) as local,), (Select() as choice,)), (
            Assign() | Return() as use
        ) if (
            reads[local] == 1
            and local in subexpressions(operands(use))
            and effects_of(choice).removable
            and not any(effects_of(value).writes for value in operands(use))
        ):
            return inheriting(substitute(use, {local: choice}), first.places)
    return None


def _plainer(expr: Expr) -> Expr:
    match expr:
        case Select(condition, Const(bool(then)), Const(bool(other))) if then != other:
            return condition if then else negated(condition)
        case Apply(Op(Form.PREFIX, "-"), (Apply(Op(Form.PREFIX, "-"), (value,)),)):
            return value
        case Apply(op, args) if op.name in (*TALK, "write", "append"):
            return changed(expr, args=_with_whole_texts(args))
    return Global("ZERO", NUMBER) if expr == literal(0) else expr


def _with_whole_texts(args: tuple[Expr, ...]) -> tuple[Expr, ...]:
    parts: list[Expr] = []
    for arg in args:
        match parts[-1:], arg:
            case [Const(str(before))], Const(str(after)):
                parts[-1] = Const(before + after)
            case _:
                parts.append(arg)
    return tuple(parts)
