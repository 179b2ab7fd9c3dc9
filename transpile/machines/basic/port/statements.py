"""Statements as a programmer writes them, where only an error tells the difference.

The ROM checks each part of a statement before it looks at the next, and evaluates both
sides of AND and OR. A module follows it; a port has Python's order.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import replace

from transpile.analysis.graphs import all_blocks
from transpile.ir.builder import apply
from transpile.ir.conditions import combined
from transpile.ir.nodes import Apply, Cell, Const, Do, Expr, Program, Select
from transpile.ir.ops import NONE, STR, Effects, Form, Op, overlap
from transpile.ir.summary import effects_of
from transpile.ir.walk import (
    Node,
    changed,
    nodes_of,
    operands,
    rewrite_node,
    set_nodes,
)
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.lower.operations import ITEM, SEED, ZX, Value, function
from transpile.source import Place

# What counts the machine's calls and bytes, or notes a place for its report.
BOOKKEEPING = "admit", "recurse", "returns_from", "end_at_return"
OPEN_CALLS = "push", "pop", "enter_fn", "leave_fn"
ROOM_CHECKS = "allot", "fit"
OPENERS = {
    **dict.fromkeys(("write", "print"), "write"),
    **dict.fromkeys(
        ("prompt", "input", "input_number", "input_string", "input_line"), "prompt"
    ),
}


def machine_call(expr: Expr, *names: str) -> Apply | None:
    match expr:
        case Apply(Op(Form.METHOD, name), (owner, *_)) if name in names and owner == ZX:
            return expr
    return None


def drop_bookkeeping(program: Program, traps_errors: bool) -> None:
    """A port has Python's memory and stack, but ON ERR sees a GO SUB too many."""
    needless = BOOKKEEPING if traps_errors else BOOKKEEPING + OPEN_CALLS

    def change(expr: Expr) -> Expr:
        is_check = isinstance(expr, Apply) and expr.op.name in ROOM_CHECKS
        return expr.args[-1] if is_check and isinstance(expr, Apply) else expr

    def is_bookkeeping(node: Node) -> bool:
        return isinstance(node, Do) and bool(machine_call(node.value, *needless))

    for block in all_blocks(program):
        kept = (node for node in nodes_of(block) if not is_bookkeeping(node))
        set_nodes(block, [rewrite_node(node, change) for node in kept])


def loosen_statements(program: Program, dialect: Dialect) -> set[Place]:
    """Gives the places at which the port may meet an error otherwise, or not at all."""
    loosener, places = Loosener(dialect), set[Place]()
    for block in all_blocks(program):
        nodes: list[Node] = []
        for old in nodes_of(block):
            new = rewrite_node(old, loosener.change)
            if nodes and (joined := loosener.joined(nodes[-1], new)):
                nodes.pop()
                new = joined
            if new != old or _forgets(old):
                places.update(old.places[-1:])
            nodes += [new] * (not _forgets(old))
        set_nodes(block, nodes)
    return places


def _forgets(node: Node) -> bool:
    match node:
        case Do(Apply(Op(Form.FUNCTION, "forget"))):
            return True
    return False


def _total(values: Iterable[Expr]) -> Effects:
    return effects_of(Apply(Op(Form.TUPLE, "", NONE), tuple(values)))


def _may_swap(one: Effects, other: Effects) -> bool:
    return replace(one, fails=False).commutes_with(replace(other, fails=False))


class Loosener:
    def __init__(self, dialect: Dialect) -> None:
        # CONT runs a statement again, with the seed as it was when the screen filled.
        self.unseen = frozenset() if dialect.offers_cont else frozenset([SEED])

    def change(self, expr: Expr) -> Expr:
        if isinstance(expr, Select) and isinstance(expr.condition, Const):
            return expr.then if expr.condition.value else expr.otherwise
        if not isinstance(expr, Apply):
            return expr
        name, args = expr.op.name, expr.args
        if name in ("any_of", "all_of") and not _total(args[1:]).writes:
            word = "or" if name == "any_of" else "and"
            return functools.reduce(lambda a, b: combined(word, a, b, ()), args)
        if name in ("when", "and_", "or_") and not _total(args[:1]).writes:
            is_free = _may_swap(*map(effects_of, args))
            return self.change(_choice(name, *args)) if is_free else expr
        if name == "checked" and not _total(args[1:]).writes:
            return args[0]
        if name == "let":
            return _assignment(expr)
        match args:
            case Apply(opener, earlier), *items if OPENERS.get(name) == opener.name:
                if self._can_go_first(_total(items)):
                    return changed(expr, args=(*earlier, *items))
            case Apply(Op(name="pen"), (owner, *colours)), *place if name != "pen":
                is_plain = all(operand.type != ITEM for operand in place)
                if (
                    is_plain
                    and self._can_go_first(_total(place))
                    and not _total(colours).writes
                ):
                    return changed(expr, args=(owner, *place, *colours))
        return expr

    def joined(self, first: Node, second: Node) -> Node | None:
        """One call for the parts of a PRINT or INPUT, if these are two of them."""
        if not isinstance(first, Do) or first.places[-1:] != second.places[-1:]:
            return None
        if not machine_call(first.value, "write", "prompt") or not operands(second):
            return None
        whole = part = operands(second)[0]
        match whole:
            case Apply(Op(Form.SET_ITEM), (part, *_)):
                pass
            case Apply(Op(Form.METHOD, "let"), (Cell(), part)):
                pass
        if not (call := machine_call(part, *OPENERS)):
            return None
        both = self.change(changed(call, args=(first.value, *call.args[1:])))
        if not machine_call(both, *OPENERS):
            return None
        return rewrite_node(second, lambda expr: both if expr is call else expr)

    def _can_go_first(self, items: Effects) -> bool:
        return not overlap(
            items.reads - {SEED} | items.writes - self.unseen, ["machine"]
        )


def _assignment(let: Apply) -> Expr:
    match let.args:
        case Apply(Op(Form.METHOD, "at"), (array, *place)), value if place:
            if _may_swap(effects_of(value), _total(place)):
                effects = replace(let.op.effects, fails=True)
                return apply(Op(Form.SET_ITEM, "", NONE, effects), value, array, *place)
        case Apply(Op(Form.FUNCTION, "target") as op, (text, piece)), value:
            if text.type == STR:
                return function("spliced", STR, text, piece, value, effects=op.effects)
    return let


def _choice(name: str, a: Expr, b: Expr) -> Expr:
    if name == "when":
        return Select(b, a, Const(""))
    kept, fixed = Value(a).boxed, Value(Const(int(name == "or_"))).boxed
    return Select(b, fixed, kept) if name == "or_" else Select(b, kept, fixed)
