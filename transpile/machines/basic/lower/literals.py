"""Numbers and strings, written as nearly as Python allows as in the listing."""

from __future__ import annotations

import re

from transpile.ir.nodes import Apply, Const, Expr, Select
from transpile.ir.ops import STR
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.constants import numeral_value
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.lower.operations import (
    LITERAL,
    NUMBER,
    Value,
    function,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.arithmetic import TOO_BIG
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import plain_form
from transpile.runtime.basic.reports import Report


def number(numeral: s.Numeral, maths: Maths) -> Value:
    value = float(numeral_value(numeral, maths))
    known = ranges.exactly(value)
    if ranges.is_small(known):
        bits = numeral.text.removeprefix("BIN")
        is_binary = bits not in ("", numeral.text) and int(bits, 2) == value
        return Value(Const(int(value), spelling=f"0b{bits}" * is_binary), known)
    return Value(_inexact(numeral.text, value, maths), known)


def _inexact(text: str, value: float, maths: Maths) -> Expr:
    """Plain digits if the ROM reads them as this value, else the value itself."""
    if text and not text.startswith("BIN") and _reads_as(float(text), value, maths):
        plain = Const(float(text), spelling=_spelling(text))
        if text.isdigit() and value < 2**32:
            plain = Const(int(text), LITERAL)
        # With more digits than the number needs, it would be equal to no Number.
        return plain if plain_form(value, maths) == plain.value else Value(plain).boxed
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    held = (x for x in shortened if abs(x) < TOO_BIG and maths.exact(x).value == value)
    return function("exact", NUMBER, Const(next(held)))


def _reads_as(plain: float, value: float, maths: Maths) -> bool:
    try:
        return plain < ranges.LARGEST and maths.num(plain).value == value
    except Report:
        return False


def _spelling(text: str) -> str:
    """The digits as black would leave them."""
    digits, _, exponent = text.lower().partition("e")
    whole, point, fraction = digits.partition(".")
    decimals = f".{fraction or 0}" if point or not exponent else ""
    power = f"e{int(exponent)}" if exponent else ""
    return f"{whole.lstrip('0') or 0}{decimals}{power}"


def negative(constant: Const) -> Const:
    assert isinstance(constant.value, int | float)
    spelling = f"-{constant.spelling}" if constant.spelling[:1].isdigit() else ""
    return Const(-constant.value, constant.type, spelling)


def string(codes: str, dialect: Dialect) -> Expr:
    """Graphics are written as their shapes, which `encode` turns into codes."""
    if not dialect.is_ascii:
        return Const(codes)
    # Keywords are left alone, because Unicode has © where the machine has one of them.
    if not re.search("[`\x7f\x81-\xa4]", codes) or re.search("[\xa5-\xff]", codes):
        return Const(codes)
    shapes = (dialect.notation.shapes.get(code, code) for code in codes)
    return function("encode", STR, Const("".join(shapes)))


def printed(item: Expr) -> Expr:
    """PRINT needs no `encode` for blocks and user graphics."""
    match item:
        case Apply(op, (Const(str(text)) as shapes,)) if op.name == "encode":
            return item if re.search("[£©]", text) else shapes
        case Select(condition, then, otherwise):
            return Select(condition, printed(then), printed(otherwise))
    return item
