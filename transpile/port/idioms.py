"""Python's own ways to say what a listing spells out.

if score > best:                    best = max(best, score)
    best = score

1 <= x and x <= 9                   1 <= x <= 9
"""

from __future__ import annotations

from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Assign, Cell, Const, Expr, Local, Logic
from transpile.ir.ops import BOOL, STR, TUPLE, Form, Op
from transpile.ir.summary import effects_of
from transpile.ir.walk import changed
from transpile.passes.naming import UNUSED
from transpile.port.rewriting import rewrite_code
from transpile.structure.tree import Code, If, Item, Loop, sequence, with_parts

BETWEEN = Op(Form.FUNCTION, "between", BOOL)
"""Of low, a sign, a value, a sign and high: a chain of two comparisons."""
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def with_idioms(code: Code) -> Code:
    return rewrite_code(_statements(code), _joined_tests)


def _statements(code: Code) -> Code:
    items = (with_parts(item, _statements) for item in code)
    return sequence(_extreme(item) or _repetition(item) or item for item in items)


def _repetition(item: Item) -> Loop | None:
    """`for _ in range(10)`, whatever the listing counts from."""
    match item:
        case Loop(Local(name), Apply(Op(name="range"), bounds) as over) if (
            name == UNUSED
        ):
            ends = [end.value for end in bounds if isinstance(end, Const)]
            if len(ends) == len(bounds):
                turns = len(range(*(n for n in ends if isinstance(n, int))))
                return replace(item, over=changed(over, args=(Const(turns),)))
            match bounds:
                case Const(1), Apply(Op(Form.INFIX, "+"), (count, Const(1))):
                    return replace(item, over=changed(over, args=(count,)))
    return None


def _extreme(item: Item) -> Assign | None:
    if not isinstance(item, If) or item.otherwise:
        return None
    match item.condition, list(item.then):
        case Apply(Op(name=sign), pair), [Assign((kept,), (new,))] if sign in MIRRORED:
            bare = new.args[0] if isinstance(new, Apply) and new.op.boxes else new
            if pair in ((kept, new), (kept, bare)):
                sign = MIRRORED[sign]
            elif pair not in ((new, kept), (bare, kept)):
                return None
            if effects_of(new).writes:
                return None
            # Of two that are equal, these functions give the first.
            op = Op(Form.FUNCTION, "max" if ">" in sign else "min", kept.type)
            both = (new, kept) if "=" in sign else (kept, new)
            return Assign((kept,), (apply(op, *both),), places=item.places)
    return None


def _joined_tests(expr: Expr) -> Expr:
    if not isinstance(expr, Logic):
        return expr
    tests = [expr.args[0]]
    for test in expr.args[1:]:
        joined = _joined(expr.operator, tests[-1], test)
        tests[-1:] = [joined] if joined else [tests[-1], test]
    if len(tests) == len(expr.args):
        return expr
    return Logic(expr.operator, tuple(tests)) if tests[1:] else tests[0]


def _joined(word: str, one: Expr, other: Expr) -> Expr | None:
    """Two comparisons of a variable with constants, as one."""
    match one, other:
        case (
            Apply(Op(Form.INFIX, first) as op, (Local() | Cell() as value, a)),
            Apply(Op(Form.INFIX, second), (same, Const() as b)),
        ) if same == value:
            among = ("==", "in") if word == "or" else ("!=", "not in")
            if first in among and second == among[0] and value.type == STR:
                earlier = a.args if isinstance(a, Apply) and a.op == TUPLE else (a,)
                if all(isinstance(each, Const) for each in earlier):
                    choices = apply(TUPLE, *earlier, b)
                    return apply(replace(op, name=among[1]), value, choices)
            is_range = word == "and" and first in (">", ">=") and second in ("<", "<=")
            if is_range and isinstance(a, Const):
                return apply(
                    BETWEEN, a, Const(MIRRORED[first]), value, Const(second), b
                )
    return None
