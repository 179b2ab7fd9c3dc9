"""BASIC on plain floats. The screen still prints them as the machine does."""

from __future__ import annotations

import math
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Assign, Const, Expr, Program
from transpile.ir.ops import INT, Form, Op
from transpile.ir.walk import changed
from transpile.machines.basic.lower.operations import NUMBER
from transpile.port import floats
from transpile.port.floats import Translation, as_float, from_math, renamed
from transpile.port.rewriting import rewrite_program
from transpile.structure.tree import Structured, sequence

# The ROM may read a numeral a few bits off.
SLIP = 2e-9
FROM_MATH = {"sqr": "sqrt", "ln": "log", "asn": "asin", "acs": "acos", "atn": "atan"}
FROM_MATH |= {name: name for name in ("sin", "cos", "tan", "exp")}
FUNCTIONS: dict[str, Translation] = {
    **{name: from_math(theirs) for name, theirs in FROM_MATH.items()},
    "floor": from_math("floor", INT),
    "sgn": lambda call: changed(call, op=replace(call.op, name="sign", result=INT)),
    "exact": lambda call: _as_written(call.args[0]),
    "dim": renamed("dim_float"),
}


def on_floats(program: Program) -> None:
    rewrite_program(program, _converted)
    floats.use_floats(program, NUMBER, FUNCTIONS, {"PI": floats.PI})


def _as_written(held: Expr) -> Expr:
    """0.00001234, where the machine holds 0.000012339999994."""
    match held:
        case Const(float(value)) if value % 1 or abs(value) > 2**32:
            short = float(f"{value:.8g}")
            return Const(short) if math.isclose(short, value, rel_tol=SLIP) else held
    return held


def _converted(expr: Expr) -> Expr:
    """What the machine hands over is converted as it arrives."""
    if not isinstance(expr, Apply) or expr.op.name in FUNCTIONS or expr.op.boxes:
        return expr
    op = expr.op
    is_machines = op.form is Form.METHOD or op.name in ("and_", "or_", "array_of")
    if is_machines and op.result == NUMBER:
        return as_float(expr)
    if is_machines and op.result.startswith("Array"):
        return apply(Op(Form.FUNCTION, "float_array", op.result), expr)
    return expr


def accept_lists(entry: Structured) -> None:
    """Python would index a caller's list from 0."""
    function = entry.function
    arrays = [each for each in function.parameters if each.type.startswith("Array[")]
    views = (
        Assign((a,), (apply(Op(Form.FUNCTION, "from_one", a.type), a),)) for a in arrays
    )
    entry.code = sequence(views, entry.code)
    function.parameters = tuple(
        changed(each, type=f"{each.type} | list[Any]") if each in arrays else each
        for each in function.parameters
    )
