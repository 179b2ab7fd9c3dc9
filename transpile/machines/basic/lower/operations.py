"""How the IR spells the runtime's operations, and what each kind of them touches."""

from __future__ import annotations

from collections.abc import Iterable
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

FAMILY_RUNTIME = "transpile.runtime.basic.api"
V = Ambient("v", "Vars")
"""Its class declares the program's own variables."""
SCOPE: Type = "Variables"
"""Of the object that holds the arguments of an FN."""
ZX = Ambient("zx", "Computer")
"""A program's functions declare it with their dialect's own class."""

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
# These know their ROM. Any other that is handed a fraction gets it as a Number.
READ_LITERALS = frozenset(
    {
        *("acs", "asn", "atn", "cos", "exact", "exp", "floor", "ln", "sgn", "sin"),
        *("sqr", "tan", "and_", "or_", "str_", "plus_str", "let", "beep"),
        *("count", "loop", "range", "write", "print", "prompt", "input"),
        *("input_line", "input_number", "input_string"),
    }
)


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


def rounded_by_rom(operand: Expr) -> Expr:
    """Whether 2.5 is taken for 2 or for 3 depends on how the ROM reads it."""
    is_fraction = isinstance(operand, Const) and isinstance(operand.value, float)
    return apply(BOX, operand) if is_fraction else operand


def _for(name: str, operands: Iterable[Expr]) -> Iterable[Expr]:
    return operands if name in READ_LITERALS else map(rounded_by_rom, operands)


def failing(if_: bool) -> Effects:
    return FAILS if if_ else PURE


def function(name: str, result: Type, /, *args: Expr, effects: Effects = PURE) -> Apply:
    return apply(Op(Form.FUNCTION, name, result, effects), *_for(name, args))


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
    return apply(op, owner, *_for(name, args), **(keywords or {}))


def report(code: str, result: Type = NONE) -> Apply:
    return function("report", result, Const(code), effects=ANYTHING)


def unsupported(what: str, result: Type = NONE) -> Apply:
    return function("unsupported", result, Const(what), effects=ANYTHING)


def constants(*values: Plain) -> Apply:
    return apply(TUPLE, *map(Const, values))
