"""A loop's counter as a plain int, where the lowering could not prove it small.

Whole numbers are exact up to 2**32, which no loop lives to count to.

    for i in steps(num(1), n):          for i in span(1, n):
        a[i + 1] = i / 2                    a[i + 1] = num(i) / 2
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Block, Cell, Const, Expr
from transpile.ir.ops import INT, OPPOSITES, PURE, Form, Op
from transpile.ir.walk import changed, rewrite_block, with_children
from transpile.machines.basic.lower.operations import BOX, NUMBER, Value

COUNTED = replace(BOX, noun="count")
"""The box around a counter, or around what is made of it."""
LARGEST_FACTOR = 256
# These hand their operand on as it is.
NEED_NUMBERS = "abs", "bind", "steps"


def with_plain_counter(counter: Cell, body: Iterable[Block]) -> Cell:
    """Rewrites the blocks to read an int, and gives its cell."""
    plain = replace(counter, type=INT, fails=False)

    def change(expr: Expr) -> Expr:
        if expr == counter:
            return apply(COUNTED, plain)
        return _simplified(expr) if isinstance(expr, Apply) else expr

    for block in body:
        rewrite_block(block, change)
    return plain


def _bare(expr: Expr) -> Expr:
    return expr.args[0] if isinstance(expr, Apply) and expr.op == COUNTED else expr


def _simplified(call: Apply) -> Expr:
    op, bare = call.op, [_bare(arg) for arg in call.args]
    if all(one is other for one, other in zip(bare, call.args, strict=True)):
        return call
    if op.form is Form.INFIX:
        return _operation(call, *bare)
    if op.name in ("int", "floor"):
        return bare[0] if op.result == INT else call.args[0]
    if op.form is Form.PREFIX and op.name == "-":
        return apply(COUNTED, apply(replace(op, result=INT), *bare))
    return call if op.name in NEED_NUMBERS else with_children(call, bare)


def _operation(call: Apply, left: Expr, right: Expr) -> Expr:
    op = call.op
    if isinstance(left, Apply) and left.op == BOX and Value(left.args[0]).native:
        left = left.args[0]
    if Value(left).native and Value(right).native:
        if op.name in OPPOSITES:
            return apply(replace(op, effects=PURE), left, right)
        if op.name in "+-" or (op.name == "*" and any(map(_is_small, (left, right)))):
            return apply(COUNTED, apply(Op(Form.INFIX, op.name, INT), left, right))
    # As the lowering has it: Python would turn `5 == x` round.
    plain_will_do = right.type == NUMBER and op.name not in ("==", "!=")
    return changed(call, args=(left if plain_will_do else call.args[0], right))


def _is_small(factor: Expr) -> bool:
    match factor:
        case Const(int(value)):
            return abs(value) <= LARGEST_FACTOR
    return False
