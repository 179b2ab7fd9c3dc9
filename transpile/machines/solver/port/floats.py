"""An equation on plain floats: what its functions become, and how it is checked."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import fields, replace
from decimal import Decimal
from types import ModuleType
from typing import Any

from transpile.ir.builder import apply
from transpile.ir.names import identifier
from transpile.ir.nodes import Ambient, Apply, Cell, Const, Expr, Program
from transpile.ir.ops import INT, Form, Op
from transpile.ir.walk import changed
from transpile.machines.solver.lower.formulas import DECIMAL, V
from transpile.port import floats
from transpile.port.floats import FLOAT, Translation, from_math, use_floats
from transpile.port.localise import STATE
from transpile.port.rewriting import rewrite_program
from transpile.runtime.frames import Frame
from transpile.runtime.solver import memory
from transpile.runtime.solver.arithmetic import fail, rounded
from transpile.runtime.solver.memory import Variables
from transpile.runtime.solver.porting import attribute

RUNTIME = ("transpile.runtime.solver.floats",)
SUM_LIST, FLOW_LIST = "Sequence[float]", "Sequence[tuple[float, float]]"
LIST_TYPES = {
    **dict.fromkeys(("sizes", "item"), SUM_LIST),
    **dict.fromkeys(("sizec", "flow", "flow_times"), FLOW_LIST),
}
# Twelve digits lose some to every subtraction, which floats keep.
TOLERANCE = 1e-8


def _infix(sign: str, operands: Callable[..., tuple[Expr, Expr]]) -> Translation:
    def translate(call: Apply) -> Expr:
        op = replace(call.op, form=Form.INFIX, name=sign)
        return apply(op, *operands(*call.args))

    return translate


def _whole_quotient(call: Apply) -> Expr:
    quotient = apply(Op(Form.INFIX, "/", FLOAT, call.op.effects), *call.args)
    return from_math("trunc", INT)(changed(call, args=(quotient,)))


def _without_keywords(call: Apply) -> Expr:
    return Apply(call.op, call.args[: len(call.args) - len(call.keywords)])


NAMED_ALIKE = "sqrt exp expm1 sinh cosh tanh asinh acosh atanh"
FUNCTIONS: dict[str, Translation] = {
    **{name: from_math(name) for name in NAMED_ALIKE.split()},
    "ln": from_math("log"),
    "log": from_math("log10"),
    "lnp1": from_math("log1p"),
    "radius": from_math("hypot"),
    "deg": from_math("degrees"),
    "rad": from_math("radians"),
    "ip": from_math("trunc", INT),
    "floor": from_math("floor", INT),
    "pi": lambda call: floats.PI,
    "power": floats.power,
    "alog": lambda call: floats.power(changed(call, args=(Const(10), *call.args))),
    "sq": _infix("**", lambda x: (x, Const(2))),
    "inv": _infix("/", lambda x: (Const(1), x)),
    "mod": _infix("%", lambda x, y: (x, y)),
    "idiv": _whole_quotient,
    "root_of": _without_keywords,
    "root_in": _without_keywords,
}


def without_memory(program: Program, names: dict[str, str]) -> None:
    """Lists become variables, noted in `names`. Python has the clock and RAN#."""

    def change(expr: Expr) -> Expr:
        match expr:
            case Apply(op, (Ambient(), Const(str(name)), *more)) if (
                op.name in LIST_TYPES
            ):
                kind = LIST_TYPES[op.name]
                noun = "list" if kind == SUM_LIST else "flows"
                key = f"{identifier(name, noun)}_{noun}"
                names[key] = name
                return apply(op, Cell(V, key, kind, "variables"), *more)
            case Apply(op, (Ambient(),)):
                return apply(op)
            case Apply(Op(Form.INFIX, "//") as op, args) if op.result == DECIMAL:
                return Apply(replace(op, form=Form.FUNCTION, name="idiv"), args)
        return expr

    rewrite_program(program, change)


def on_floats(program: Program) -> None:
    use_floats(program, DECIMAL, FUNCTIONS)


def solve_on_floats(
    port: ModuleType, function: str, lists: dict[str, str], v: Variables
) -> Decimal:
    """Calls a port as the solver would, with the session's clock and RAN#."""
    for reads in memory.ran, memory.cdate, memory.ctime:
        vars(port)[reads.__name__] = functools.partial(_as_float, reads, v)
    held: dict[str, Any] = {
        name: float(value) if isinstance(value, Decimal) else value
        for name, value in vars(v).items()
    }
    for key, name in lists.items():
        flows = [(float(a), float(times)) for a, times in v.flow_lists.get(name, ())]
        values = [*map(float, v.sum_lists.get(name, ()))]
        held[key] = flows if key.endswith("flows") else values
    state = held[STATE.name] = vars(port).get(STATE.type, object)()
    shared = [each.name for each in fields(state)] if STATE.type in vars(port) else []
    for name in shared:
        setattr(state, name, held[attribute(name, held)])
    solve = vars(port)[function]
    names = inspect.signature(solve).parameters
    try:
        return _as_decimal(solve(**{n: held[attribute(n, held)] for n in names}))
    except (ArithmeticError, ValueError):
        fail()
    finally:
        vars(v).update(
            {attribute(n, held): _as_decimal(getattr(state, n)) for n in shared}
        )


def _as_float(reads: Callable[[Variables], Decimal], v: Variables) -> float:
    return float(reads(v))


def _as_decimal(x: float) -> Decimal:
    return fail() if math.isnan(x) else rounded(Decimal(x))


def is_near(one: Frame, other: Frame) -> bool:
    if "value" not in one or "value" not in other:
        return False
    values = float(one["value"]), float(other["value"])
    return math.isclose(*values, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
