"""From an instruction's declaration to an operation of the IR."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr
from transpile.ir.ops import ANY, BOOL, Effects, Form, Op, Type, touching
from transpile.runtime.rpn.instructions import Operation

NUMBER: Type = "Number"
BOX = Op(Form.FUNCTION, "num", NUMBER, boxes=True)
RANGE = Op(Form.FUNCTION, "range", ANY)
# These read only a number's integer part.
CUTTING = ("int_part", "ind")
ARITHMETIC: dict[Callable[..., Any], str] = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.mod: "%",
}
COMPARISONS: dict[Callable[..., Any], str] = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}


def literal(value: float) -> Apply:
    """Round numbers keep an exponent only where it saves a row of zeros."""
    if value == int(value) and abs(value) < 1e10:
        value = int(value)
    digits, _, exponent = f"{value:.9e}".partition("e")
    short = f"{digits.rstrip('0').rstrip('.')}e{int(exponent)}"
    is_shorter = value and len(short) + 3 < len(repr(value)) or "e" in repr(value)
    return apply(
        BOX, Const(float(value), spelling=short) if is_shorter else Const(value)
    )


def range_call(counts: range) -> Apply:
    """With no argument that Python does not need."""
    if counts.step != 1:
        return apply(RANGE, Const(counts.start), Const(counts.stop), Const(counts.step))
    start = [Const(counts.start)] if counts.start else []
    return apply(RANGE, *start, Const(counts.stop))


def _negated_literal(negation: Apply) -> Apply:
    match negation.args:
        case [Apply(op, [Const(int() | float() as value)])] if op.boxes and value:
            return literal(-value)
    return negation


def op_of(run: Callable[..., Any], effects: Effects, noun: str = "", **more: Any) -> Op:
    """A function or method of the runtime, as its annotations describe it."""
    if run in ARITHMETIC or run in COMPARISONS:
        symbol = ARITHMETIC.get(run) or COMPARISONS[run]
        result = NUMBER if run in ARITHMETIC else BOOL
        return Op(Form.INFIX, symbol, result, effects, noun, takes_plain=True)
    if run is operator.neg:
        return Op(Form.PREFIX, "-", NUMBER, effects, noun, shortened=_negated_literal)
    types: dict[str, Type] = dict(getattr(run, "__annotations__", {}))
    result = types.pop("return", NUMBER).replace("Kind", NUMBER)  # either machine's
    numbers = [type for type in types.values() if NUMBER in type]
    plain = bool(numbers) and all("float" in type for type in numbers)
    form = Form.METHOD if "." in run.__qualname__ else Form.FUNCTION
    return Op(form, run.__name__, result, effects, noun, takes_plain=plain, **more)


def applied(
    operation: Operation, arguments: Sequence[Expr], fails: bool, **keywords: Expr
) -> Apply:
    run, (reads, writes, _) = operation.run, operation.access
    assert run
    if run.__name__ == "reciprocal":
        run, arguments = operator.truediv, [literal(1), *arguments]
    op = op_of(run, touching(reads, writes, fails=fails), operation.noun)
    return apply(op, *arguments, **keywords)
