"""The ROM's calculator stack, for the few statements in which its two bugs can show.

STR$ of a fraction and SCREEN$ each leave an item too many. The next operator takes it
for its left operand, and the true one is left over in turn.
"""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from transpile.ir.conditions import combined
from transpile.ir.nodes import Const, Expr, Select
from transpile.ir.ops import STR
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.lower.operations import NUMBER, Value, unsupported
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.stack import NUMBER_AS_STRING, STRING_AS_NUMBER

NO_NUMBER = Value(unsupported(STRING_AS_NUMBER, NUMBER))


class Slot(NamedTuple):
    value: Value
    present: Expr | None = None
    """When the item is there, if not always."""


class CalculatorStack:
    """Its values and conditions must be safe to write any number of times."""

    def __init__(self) -> None:
        self._slots: list[Slot] = []

    def push(self, value: Value, present: Expr | None = None) -> None:
        self._slots.append(Slot(value, present))

    def pop(self, string: bool, stand_in: Value = NO_NUMBER) -> Value:
        """The top item, as the type wanted. `stand_in` is a string as a number."""
        candidates = [self._slots.pop()]
        while candidates[0].present is not None:
            candidates.insert(0, self._slots.pop())
        result = _taken_as(candidates[0].value, string, stand_in)
        for rank, (value, present) in enumerate(candidates[1:], 1):
            assert present is not None
            result = _either(present, _taken_as(value, string, stand_in), result)
            # What lies below stays if this, or anything above it, was taken instead.
            above = [slot.present for slot in candidates[rank:] if slot.present]
            covered = reduce(lambda a, b: combined("or", a, b, ()), above)
            below, there = candidates[rank - 1]
            self.push(below, combined("and", there, covered, ()) if there else covered)
        return result


def _either(condition: Expr, then: Value, otherwise: Value) -> Value:
    known = then.range.hull(otherwise.range)
    if then.native and otherwise.native:
        return Value(Select(condition, then.expr, otherwise.expr), known)
    return Value(Select(condition, then.boxed, otherwise.boxed), known)


def _taken_as(item: Value, string: bool, stand_in: Value) -> Value:
    if (item.expr.type == STR) == string:
        return item
    if string and item.range == ranges.ZERO:
        return Value(Const(""))
    if string:
        return Value(Select(item.expr, unsupported(NUMBER_AS_STRING, STR), Const("")))
    return stand_in


def string_under(connective: s.Operation, right: Value) -> Value:
    """A leftover string as the left side of AND or OR: true, but of unknown value."""
    true = Value(Const(1), ranges.ONE)
    if connective.tested:
        return true
    if connective.operator == "AND":
        return _either(right.expr, NO_NUMBER, true)
    return _either(right.expr, true, NO_NUMBER)
