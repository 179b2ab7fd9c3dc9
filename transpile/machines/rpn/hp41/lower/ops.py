"""The HP-41's operations in the IR: how each is spelled, and what it touches."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from transpile.ir.builder import apply
from transpile.ir.nodes import Ambient, Apply, Cell, Const, Expr, Global
from transpile.ir.ops import (
    ANY,
    BOOL,
    FAILS,
    INT,
    NONE,
    PURE,
    STR,
    Effects,
    Form,
    Op,
    Type,
    touching,
)
from transpile.runtime.rpn.hp41.catalog import FUNCTIONS

NUMBER: Type = "Number"
NEXT: Type = "Next"
M = Ambient("m", "Machine")
R = Ambient("r", "Registers")
ALPHA = Cell(M, "alpha", STR, "alpha")
LIFT_KEPT = Cell(M, "lift", BOOL, "lift")

# Never a plain 0: `x == 0` is X=0?, which refuses alpha data, and X=Y? does not.
ZERO = Global("ZERO", NUMBER)
PI = Global("PI", NUMBER)
BOX = Op(Form.FUNCTION, "num", NUMBER, boxes=True)

STATE = "registers alpha flags display memory"
ALL_BUT_STACK = touching(STATE, STATE, fails=True)
SET_FLAGS = touching("flags", "flags")
EDIT_ALPHA = touching("alpha", "alpha")
READ_MODE = touching("flags", fails=True)
EDIT_REGISTERS = touching("registers memory", "registers", fails=True)
EFFECTS = {
    "X=Y? X≠Y? SIGN": PURE,
    "SIN COS TAN ASIN ACOS ATAN R-P P-R RND DOW DDAYS DATE+": READ_MODE,
    "DEG RAD GRAD AON AOFF DMY MDY": SET_FLAGS,
    "X<>F STOFLAG": SET_FLAGS | FAILS,
    "RCLFLAG": touching("flags"),
    "CLA ASHF ATOX": EDIT_ALPHA,
    "XTOA AROT": EDIT_ALPHA | FAILS,
    "ALENG": touching("alpha"),
    "POSA": touching("alpha", fails=True),
    "ANUM": touching("alpha flags", "flags"),
    "CLD BEEP": touching("flags", "display"),
    "CLRG": touching("", "registers"),
    "Σ+ Σ- CLΣ CLRGX REGMOVE REGSWAP": EDIT_REGISTERS,
    "MEAN SDEV": touching("registers memory", fails=True),
    "SIZE? ΣREG? EMROOM": touching("registers memory"),
    "TIME DATE RNDM CLK12 CLK24": touching("flags memory", "memory"),
}
EFFECTS_BY_NAME = {
    name: each for names, each in EFFECTS.items() for name in names.split()
}

OPERATORS: dict[Callable[..., Any], tuple[str, str]] = {
    operator.add: ("+", "total"),
    operator.sub: ("-", "difference"),
    operator.mul: ("*", "product"),
    operator.truediv: ("/", "quotient"),
    operator.mod: ("%", "remainder"),
    operator.eq: ("==", ""),
    operator.ne: ("!=", ""),
    operator.lt: ("<", ""),
    operator.le: ("<=", ""),
    operator.gt: (">", ""),
    operator.ge: (">=", ""),
}
NOUNS = {
    "whole": "INT",
    "fraction": "FRC",
    "size": "ABS SIZE? FLSIZE",
    "root": "SQRT",
    "squared": "X^2",
    "logarithm": "LN LOG LN1+X",
    "raised": "Y^X E^X 10^X E^X-1",
    "angle": "ASIN ACOS ATAN D-R R-D",
    "rounded": "RND",
    "hours": "HR",
    "count": "Σ+ Σ-",
    "length": "ALENG",
    "code": "ATOX GETKEY",
    "position": "POSA POSFL RCLPT RCLPTA",
    "flags": "RCLFLAG X<>F",
    "chance": "RNDM",
    "found": "ANUM",
}
NOUN_BY_NAME = {name: noun for noun, names in NOUNS.items() for name in names.split()}
NEED_BOXES = ("ABS", "STOFLAG", "SAVEX")
RESULTS = {"": NONE, "pair": "tuple[Number, Number]", "spread": "tuple[Number, Number]"}

NEGATE = Op(Form.PREFIX, "-", NUMBER, FAILS)
IS_NOT = Op(Form.INFIX, "is not", BOOL)
READ_ITEM = Op(Form.ITEM, "item", NUMBER, touching("registers", fails=True))
WRITE_ITEM = Op(Form.SET_ITEM, "item", NONE, touching("", "registers", fails=True))
LABEL_IN = Op(Form.FUNCTION, "label_in", ANY, FAILS, noun="label")
COMPARE_INDIRECT = Op(
    Form.FUNCTION, "compare_indirect", INT, touching("registers", fails=True)
)


def literal(value: float) -> Expr:
    return apply(BOX, Const(value)) if value else ZERO


def infix(run: Callable[..., Any], a: Expr, b: Expr, effects: Effects = FAILS) -> Apply:
    symbol, noun = OPERATORS[run]
    result = NUMBER if noun else BOOL
    return apply(Op(Form.INFIX, symbol, result, effects, noun, takes_plain=True), a, b)


def call(run: Callable[..., Any], result: Type, effects: Effects, **traits: Any) -> Op:
    """A function of the runtime, or a method of the calculator."""
    form = Form.METHOD if "." in run.__qualname__ else Form.FUNCTION
    return Op(form, run.__name__, result, effects, **traits)


def effects_of(name: str) -> Effects:
    uses_machine = "m" in FUNCTIONS[name].takes
    return EFFECTS_BY_NAME.get(name, ALL_BUT_STACK if uses_machine else FAILS)


def function_of(name: str, x: Expr, y: Expr) -> Apply:
    run, takes, gives = FUNCTIONS[name]
    arguments = [{"m": M, "x": x, "y": y}[taken] for taken in takes]
    if run in OPERATORS:
        return infix(run, arguments[0], arguments[1], effects_of(name))
    if name == "CHS":
        return apply(NEGATE, x)
    if name == "1/X":
        return infix(operator.truediv, literal(1), x)
    result = "Number | None" if name == "ANUM" else RESULTS.get(gives, NUMBER)
    noun, plain = NOUN_BY_NAME.get(name, ""), name not in NEED_BOXES
    op = call(run, result, effects_of(name), noun=noun, takes_plain=plain)
    return apply(op, *arguments)
