"""The values of expressions that need no variable, in the machine's own arithmetic."""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Callable

from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Number, whole
from transpile.runtime.basic.reports import Report

# Too short to overflow as they are read.
DIGITS = re.compile(r"(?=.{1,16}$)(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?1?[0-9])?")
UNARY: dict[str, Callable[[Maths, Number], Number]] = {
    "-": lambda _, x: -x,
    "ABS": lambda _, x: abs(x),
    "INT": lambda maths, x: maths.floor(x),
    "SGN": lambda maths, x: maths.sgn(x),
    "NOT": lambda maths, x: maths.num(not x),
}
BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


@functools.lru_cache(maxsize=4096)
def numeral_value(numeral: s.Numeral, maths: Maths) -> Number:
    if numeral.stored:
        return maths.from_bytes(numeral.stored)
    return maths.literal(numeral.text)


def quoted_numeral(node: s.Expression) -> s.Numeral | None:
    """The number in `VAL "100"`, which listings write to save memory."""
    match node:
        case s.Function("VAL", (s.Text(text),)) if DIGITS.fullmatch(text):
            return s.Numeral(text)
    return None


def constant(node: s.Expression, maths: Maths) -> Number | None:
    """The value, if it is always the same and gives no report."""
    try:
        return _value(node, maths)
    except Report:
        return None


def constant_whole(node: s.Expression, maths: Maths) -> int | None:
    """The same, rounded as for a line number or an address."""
    try:
        return None if (value := _value(node, maths)) is None else whole(value)
    except Report:
        return None


def _value(node: s.Expression, maths: Maths) -> Number | None:
    match node:
        case s.Numeral():
            return numeral_value(node, maths)
        case s.Function("PI"):
            return maths.pi
        case s.Function("VAL") if numeral := quoted_numeral(node):
            return numeral_value(numeral, maths)
        case s.Function("CODE", (s.Text(text),)):
            return maths.num(maths.code(text))
        case s.Function(name, (argument,)) if name in UNARY:
            x = _value(argument, maths)
            return None if x is None else UNARY[name](maths, x)
        case s.Operation(sign, left, right) if sign in BINARY:
            b = _value(right, maths)
            if b is not None and (a := _value(left, maths)) is not None:
                result: Number = BINARY[sign](a, b)
                return result
    return None
