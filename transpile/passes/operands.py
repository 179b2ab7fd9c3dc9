"""Leaves out the boxes and arguments that an operation does not need.

m.r1 * num(10)              m.r1 * 10
m.stop(x=a, y=m.y)          m.stop(x=a)
"""

from __future__ import annotations

from dataclasses import replace

from transpile.analysis.graphs import blocks_of
from transpile.ir.nodes import Apply, Cell, Const, Expr, Function
from transpile.ir.ops import PLAIN_NUMBERS, Form
from transpile.ir.summary import effects_of
from transpile.ir.walk import rewrite_block, with_children

# Python itself turns `2 < x` round in this way, as an int cannot do the comparing.
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}


def trim_operands(function: Function) -> None:
    for block in blocks_of(function):
        rewrite_block(block, lambda expr: _shortened(_trimmed(expr)))


def _shortened(expr: Expr) -> Expr:
    if isinstance(expr, Apply) and expr.op.shortened:
        return expr.op.shortened(expr)
    return expr


def _trimmed(expr: Expr) -> Expr:
    if not isinstance(expr, Apply):
        return expr
    if expr.op.keeps_omitted:
        expr = _without_unchanged(expr)
    if not expr.op.takes_plain or expr.op.form is Form.PREFIX:
        return expr
    if expr.op.form is not Form.INFIX:
        return with_children(expr, [_unboxed(arg) for arg in expr.args])
    left, right = expr.args
    if left.type != right.type:
        return expr
    # One of the two must stay the machine's number, or Python would do the sum.
    if _unboxed(right) is not right:
        return with_children(expr, [left, _unboxed(right)])
    left = _unboxed(left)
    if isinstance(left, Const) and expr.op.name in MIRRORED:
        return Apply(replace(expr.op, name=MIRRORED[expr.op.name]), (right, left))
    return with_children(expr, [left, right])


def _unboxed(expr: Expr) -> Expr:
    if isinstance(expr, Apply) and expr.op.boxes and expr.args[0].type in PLAIN_NUMBERS:
        return expr.args[0]
    return expr


def _without_unchanged(call: Apply) -> Apply:
    if any(effects_of(arg).writes for arg in call.args):
        return call
    split = len(call.args) - len(call.keywords)
    passed = {
        keyword: value
        for keyword, value in zip(call.keywords, call.args[split:], strict=True)
        if not (
            isinstance(value, Cell)
            and (value.owner, value.key) == (call.args[0], keyword)
        )
    }
    return Apply(call.op, (*call.args[:split], *passed.values()), tuple(passed))
