"""The values of expressions that need no variable, in the machine's own arithmetic."""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Callable

from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.spectrum.functions import PI, floor, sgn
from transpile.runtime.basic.spectrum.numbers import (
    Number,
    from_bytes,
    literal,
    num,
    whole,
)
from transpile.runtime.basic.spectrum.reports import Report

DIGITS = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
UNARY: dict[str, Callable[[Number], Number]] = {
    "-": operator.neg,
    "ABS": abs,
    "INT": floor,
    "SGN": sgn,
    "NOT": lambda x: num(not x),
}
BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


@functools.lru_cache(maxsize=4096)
def numeral_value(numeral: s.Numeral) -> Number:
    return from_bytes(numeral.stored) if numeral.stored else literal(numeral.text)


def quoted_numeral(node: s.Expression) -> s.Numeral | None:
    """The number in `VAL "100"`, which listings write to save memory."""
    match node:
        case s.Function("VAL", (s.Text(text),)) if DIGITS.fullmatch(text):
            return s.Numeral(text) if constant(s.Numeral(text)) is not None else None
    return None


def constant(node: s.Expression) -> Number | None:
    """The value, if it is always the same and gives no report."""
    try:
        return _value(node)
    except Report:
        return None


def constant_whole(node: s.Expression) -> int | None:
    """The same, rounded as for a line number or an address."""
    try:
        return None if (value := _value(node)) is None else whole(value)
    except Report:
        return None


def _value(node: s.Expression) -> Number | None:
    match node:
        case s.Numeral():
            return numeral_value(node)
        case s.Function("PI"):
            return PI
        case s.Function("VAL") if numeral := quoted_numeral(node):
            return numeral_value(numeral)
        case s.Function("CODE", (s.Text(text),)):
            return num(ord(text[0]) if text else 0)
        case s.Function(name, (argument,)) if name in UNARY:
            return None if (x := _value(argument)) is None else UNARY[name](x)
        case s.Operation(sign, left, right) if sign in BINARY:
            if (b := _value(right)) is not None and (a := _value(left)) is not None:
                result: Number = BINARY[sign](a, b)
                return result
    return None
