"""Plain `float` and `math` in place of the machine's numbers.

sqrt(x * num(2))                    math.sqrt(x * 2)
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from transpile.analysis.graphs import all_blocks
from transpile.ir.builder import apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Call,
    Cell,
    Const,
    Expr,
    Global,
    Local,
    Program,
    Select,
)
from transpile.ir.ops import BOOL, INT, Form, Op, Type
from transpile.ir.walk import changed
from transpile.port.rewriting import rewrite_program

FLOAT: Type = "float"
MATH = Global("math")
PI = apply(Op(Form.ATTRIBUTE, "pi", FLOAT), MATH)

Translation = Callable[[Apply], Expr]
"""Gives what stands for a call, whose operands are plain already."""


def from_math(name: str, result: Type = FLOAT) -> Translation:
    def translate(call: Apply) -> Expr:
        op = replace(call.op, form=Form.METHOD, name=name, result=result)
        return apply(op, MATH, *call.args)

    return translate


def renamed(name: str) -> Translation:
    return lambda call: changed(call, op=replace(call.op, name=name))


def as_float(value: Expr) -> Expr:
    return apply(Op(Form.FUNCTION, FLOAT, FLOAT), value)


def power(call: Apply) -> Expr:
    """`**` would make a complex number of a negative base."""
    match call.args:
        case base, Const(int(exponent)) if exponent >= 0:
            return apply(Op(Form.INFIX, "**", base.type, call.op.effects), *call.args)
    return from_math("pow")(call)


def use_floats(
    program: Program,
    number: Type,
    functions: Mapping[str, Translation],
    constants: Mapping[str, Expr] | None = None,
) -> None:
    """For the type `number`. Other functions stay, and must then take floats."""

    def plain(kind: Type) -> Type:
        return kind.replace(number, FLOAT)

    def change(expr: Expr) -> Expr:
        match expr:
            case Local() | Cell() | Call():
                return changed(expr, type=plain(expr.type))
            case Global(name) if constants and name in constants:
                return constants[name]
            case Apply(op, (value,)) if op.boxes:
                return _unboxed(value)
            case Apply(op):
                return operation(changed(expr, op=replace(op, result=plain(op.result))))
        return expr

    def operation(call: Apply) -> Expr:
        op = call.op
        if op.form in (Form.FUNCTION, Form.METHOD) and op.name in functions:
            return functions[op.name](call)
        if op.form is Form.INFIX and op.name == "**" and op.result == FLOAT:
            return power(call)
        is_whole = all(arg.type in (INT, BOOL) for arg in call.args) and op.name != "/"
        keeps_type = op.form in (Form.INFIX, Form.PREFIX) or op.name == "abs"
        if keeps_type and op.result == FLOAT and is_whole:
            return changed(call, op=replace(op, result=INT))
        return call

    rewrite_program(program, change)
    for function in program.functions:
        function.results = tuple(map(plain, function.results))
    for block in all_blocks(program):
        block.statements = [
            _with_points(node) if isinstance(node, Assign) else node
            for node in block.statements
        ]


def _unboxed(value: Expr) -> Expr:
    match value:
        case Const(str(digits)):
            return as_float(Const(digits))
        case Const(int(whole)):
            return changed(value, type=INT, value=int(whole))
    return value


def _with_points(assign: Assign) -> Assign:
    """`total = 0.0`, so that a type checker takes the variable for a float."""

    def pointed(value: Expr) -> Expr:
        match value:
            case Const(int(whole)):
                return Const(float(whole))
            case Apply(Op(Form.PREFIX, "-") as minus, (Const(int()) as whole_number,)):
                return apply(replace(minus, result=FLOAT), pointed(whole_number))
            case Select(condition, then, otherwise):
                return Select(condition, pointed(then), pointed(otherwise))
        return value

    if len(assign.targets) != len(assign.values):
        return assign
    pairs = zip(assign.targets, assign.values, strict=True)
    values = (pointed(v) if target.type == FLOAT else v for target, v in pairs)
    return changed(assign, values=tuple(values))
