"""Routines that can be called deeper than the machine keeps returns.

The lowering opens each with a mark, which keeps it whole through the passes, and which
becomes the decorator `@six_returns` at the end.
A call that may lead back to itself by IND is only watched: `begin_call`, `end_call`.
"""

from __future__ import annotations

from collections.abc import Sequence

from transpile.ir.nodes import Apply, Do, Function, Global, Program
from transpile.ir.ops import NONE, Form, Op, touching
from transpile.runtime.rpn.counting import begin_call, end_call, six_returns
from transpile.structure.tree import Structured, sequence

COUNTED = Op(Form.FUNCTION, six_returns.__name__, NONE, touching("returns", "returns"))
MARK = Do(Apply(COUNTED))
CALLS = touching("returns", "returns", fails=True)
BEGIN_CALL = Op(Form.FUNCTION, begin_call.__name__, "tuple[int, int]", CALLS)
END_CALL = Op(Form.FUNCTION, end_call.__name__, NONE, CALLS)
DECORATORS = (Global(COUNTED.name),)


def is_counted(function: Function) -> bool:
    return MARK in function.entry.statements


def mark_counted(program: Program) -> None:
    """So that none is moved into its caller."""
    for function in filter(is_counted, program.functions):
        function.decorators = DECORATORS


def unmark_counted(program: Program) -> None:
    """A function with a decorator would keep all its parameters."""
    for function in program.functions:
        function.decorators = ()


def decorate_counted(functions: Sequence[Structured]) -> None:
    for each in functions:
        if MARK in each.code:
            each.code = sequence(item for item in each.code if item != MARK)
            each.function.decorators = DECORATORS
