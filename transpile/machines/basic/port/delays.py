"""How long an empty FOR loop takes the machine."""

from __future__ import annotations

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr
from transpile.ir.ops import INT, Form, Op
from transpile.machines.basic.lower.operations import NUMBER, function
from transpile.runtime.basic.pace import (
    MOST_BYTES_SEARCHED,
    SEARCH_SECONDS_A_BYTE,
    STATEMENT_SECONDS,
)


def seconds_for(items: Expr, program_size: int) -> Expr:
    search = min(program_size, MOST_BYTES_SEARCHED) * SEARCH_SECONDS_A_BYTE
    turn = STATEMENT_SECONDS + search
    match items:
        case Apply(Op(name="range"), bounds) if all(type(b) is Const for b in bounds):
            ends = (bound.value for bound in bounds if isinstance(bound, Const))
            return _rounded(turn * len(range(*(n for n in ends if isinstance(n, int)))))
        case Apply(Op(name="range"), (Const(1), Apply(Op(name="+"), (last, Const(1))))):
            turns = function("max", INT, last, Const(0))
        case Apply(Op(name="span"), (Const(1), Const(float(limit)))):
            return _rounded(turn * max(int(limit), 0))
        case Apply(Op(name="span"), (Const(1), last)) if last.type == "float":
            turns = apply(Op(Form.FUNCTION, "max", "float"), last, Const(0))
        case Apply(Op(name="span"), (Const(1), last)) if last.type == NUMBER:
            turns = function("float", "float", last)
        case _:
            sized = items if items.type == "range" else function("list", "list", items)
            turns = function("len", INT, sized)
    return apply(Op(Form.INFIX, "*", "float"), _rounded(turn), turns)


def _rounded(seconds: float) -> Const:
    return Const(float(f"{seconds:.2g}"))
