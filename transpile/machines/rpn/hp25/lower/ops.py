"""The HP-25's operations in the IR, and how Python spells them."""

from __future__ import annotations

from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Ambient, Cell, Const, Expr
from transpile.ir.ops import (
    ANYTHING,
    BOOL,
    FAILS,
    NONE,
    PURE,
    STR,
    Effects,
    Form,
    Op,
    touching,
)

NUMBER = "Number"
M = Ambient("m", "Calculator")
ANGLE_MODE = Cell(M, "angle_mode", STR, "modes")
KEYED_MINUS_ZERO = Cell(M, "minus_zero", BOOL, "keyboard")

NUM = Op(Form.FUNCTION, "num", NUMBER, boxes=True)
ZERO = apply(NUM, Const(0))


def _function(name: str, noun: str, effects: Effects = FAILS) -> Op:
    return Op(Form.FUNCTION, name, NUMBER, effects, noun)


def _operator(symbol: str, noun: str) -> Op:
    return Op(Form.INFIX, symbol, NUMBER, FAILS, noun, takes_plain=True)


def _angular(name: str, noun: str, *, fails: bool = False) -> Op:
    effects = touching(ANGLE_MODE.location, fails=fails)
    return Op(Form.METHOD, name, NUMBER, effects, noun)


def _command(name: str, effects: Effects) -> Op:
    return Op(Form.METHOD, name, NONE, effects)


NEGATE = Op(Form.PREFIX, "-", NUMBER, noun="negated")
SQRT = _function("sqrt", "root")
PERCENT = replace(_function("percent", "share"), takes_plain=True)
DEVIATION = _function("deviation", "spread")
FUNCTIONS = {
    "INT": _function("int_part", "whole", PURE),
    "FRAC": _function("frac", "fraction", PURE),
    "ABS": _function("abs", "size", PURE),
    "x^2": _function("square", "squared"),
    "LN": _function("ln", "logarithm"),
    "LOG": _function("log10", "logarithm"),
    "e^x": _function("exp", "growth"),
    "10^x": _function("exp10", "scale"),
    "->H": _function("to_hours", "hours"),
    "->H.MS": _function("to_hms", "hms"),
}
ARITHMETIC = {
    "+": _operator("+", "total"),
    "-": _operator("-", "difference"),
    "*": _operator("*", "product"),
    "/": _operator("/", "quotient"),
    "y^x": replace(_function("power", "raised"), takes_plain=True),
}
TRIGONOMETRY = {
    "SIN": _angular("sin", "sin"),
    "COS": _angular("cos", "cos"),
    "TAN": _angular("tan", "tan"),
    "ASIN": _angular("asin", "angle", fails=True),
    "ACOS": _angular("acos", "angle", fails=True),
    "ATAN": _angular("atan", "angle"),
}
COORDINATES = {
    key: replace(_angular(name, ""), result=f"tuple[{NUMBER}, {NUMBER}]")
    for key, name in (("->R", "to_rectangular"), ("->P", "to_polar"))
}
COMPARISONS = {
    symbol: Op(Form.INFIX, symbol, BOOL, takes_plain=True)
    for symbol in ("<", "<=", ">", ">=", "==", "!=")
}
NOTATIONS = {
    key: _command(key.lower(), touching(writes="modes.display_mode"))
    for key in ("FIX", "SCI", "ENG")
}
TALLIES = {
    key: _command(name, touching("registers", "registers", fails=True))
    for key, name in (("Σ+", "sigma_plus"), ("Σ-", "sigma_minus"))
}
CLEAR_REGISTERS = _command("clear_registers", touching(writes="registers"))
PAUSE = replace(
    _command("pause", touching("modes.display_mode", "console")), takes_plain=True
)
KEY_IN = _command("key_in", touching("stack keyboard", "stack keyboard", fails=True))
ENABLE_LIFT = replace(
    _command("enable_lift", touching("stack", "stack")),
    keeps_omitted=True,
)
STOP = replace(_command("stop", ANYTHING), takes_plain=True, keeps_omitted=True)
OUT_OF_RANGE = _command("out_of_range", ANYTHING)
DRIVER = Op(Form.FUNCTION, "Driver", "Driver")


def compare(left: Expr, symbol: str, right: Expr) -> Expr:
    return apply(COMPARISONS[symbol], left, right)


def arithmetic(symbol: str, right: float | None) -> Op:
    """The operation, which cannot fail if its right operand is a harmless literal."""
    op = ARITHMETIC[symbol]
    if right is None:
        return op
    size = abs(right)
    # Below 1e89, a term is rounded away before it can carry a sum out of range.
    harmless = {"+": size < 1e89, "-": size < 1e89, "*": size <= 1, "/": size >= 1}
    return replace(op, effects=PURE) if harmless.get(symbol) else op
