"""How the IR spells the runtime's operations, and what each kind of them touches."""

from __future__ import annotations

from typing import NamedTuple

from transpile.analysis.intervals import Interval
from transpile.ir.builder import apply
from transpile.ir.nodes import Ambient, Apply, Const, Expr, Plain
from transpile.ir.ops import (
    ANYTHING,
    BOOL,
    FAILS,
    INT,
    NONE,
    PURE,
    TUPLE,
    Effects,
    Form,
    Op,
    Type,
    touching,
)
from transpile.machines.basic.analysis.ranges import ANY

RUNTIME = ("transpile.runtime.basic.spectrum.api",)
ZX, V = Ambient("zx", "Spectrum"), Ambient("v", "Variables")

NUMBER: Type = "Number"
LITERAL: Type = "float"
"""A plain constant that stands for a Number, and must not meet another plain one."""
ITEM: Type = "Item"

SCREEN, SEED, ARGUMENTS = "machine.screen", "machine.seed", "machine.arguments"
DRAWS_LOT = touching(SEED, SEED)
LOOKS = touching(SCREEN, fails=True)
ACTS = touching("machine", "machine", fails=True)
WAITS = touching("*", "machine", fails=True)
"""The person sees every variable then, and VAL can read any."""

BOX = Op(Form.FUNCTION, "num", NUMBER, boxes=True)


class Value(NamedTuple):
    expr: Expr
    range: Interval = ANY

    @property
    def native(self) -> bool:
        """Whether it is a plain integer, on which Python's own operators are exact."""
        return self.expr.type in (INT, BOOL)

    @property
    def boxed(self) -> Expr:
        return (
            apply(BOX, self.expr)
            if self.expr.type in (INT, BOOL, LITERAL)
            else self.expr
        )

    def stored_as(self, type: Type) -> Expr:
        if type != INT:
            return self.boxed
        return self.expr if self.native else function("int", INT, self.expr)


def failing(if_: bool) -> Effects:
    return FAILS if if_ else PURE


def function(name: str, result: Type, /, *args: Expr, effects: Effects = PURE) -> Apply:
    return apply(Op(Form.FUNCTION, name, result, effects), *args)


def method(
    owner: Expr,
    name: str,
    /,
    *args: Expr,
    result: Type = NONE,
    effects: Effects = ACTS,
    keywords: dict[str, Expr] | None = None,
) -> Apply:
    op = Op(Form.METHOD, name, result, effects, noun=name)
    return apply(op, owner, *args, **(keywords or {}))


def report(code: str, result: Type = NONE) -> Apply:
    return function("report", result, Const(code), effects=ANYTHING)


def unsupported(what: str, result: Type = NONE) -> Apply:
    return function("unsupported", result, Const(what), effects=ANYTHING)


def constants(*values: Plain) -> Apply:
    return apply(TUPLE, *map(Const, values))
