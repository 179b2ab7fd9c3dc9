"""Minus zero, resolved at compile time.

    05 CHS    06 x<0                    if -x <= 0:

CHS on zero gives a zero that counts as negative, for the next step only. So numbers
have no minus zero: the step after CHS is told, as a condition, whether a zero in X
is one. At an entry the condition is what the keyboard left:

    01 x<0                              if m.x < 0 or m.minus_zero:
"""

from __future__ import annotations

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Const, Expr, Logic
from transpile.ir.ops import NOT
from transpile.machines.rpn.hp25.lower.ops import KEYED_MINUS_ZERO, ZERO, compare

NEVER = Const(False)
# The only steps that can tell the two zeros apart.
SENSITIVE = frozenset({"CHS", "PAUSE", "SQRT", "x<0", "x>=0"})


def after_chs(minus_zero: Expr) -> Expr:
    match minus_zero:
        case Const(value):
            return Const(not value)
        case Apply(args=(negated,)):
            return negated
    return apply(NOT, minus_zero)


def is_negative(x: Expr, minus_zero: Expr) -> Expr:
    if isinstance(minus_zero, Const):
        return compare(x, "<=" if minus_zero.value else "<", ZERO)
    if minus_zero != KEYED_MINUS_ZERO:
        minus_zero = Logic("and", (compare(x, "==", ZERO), minus_zero))
    return Logic("or", (compare(x, "<", ZERO), minus_zero))


def as_keyword(minus_zero: Expr) -> dict[str, Expr]:
    """For SQRT and PAUSE, which take it as an argument."""
    return {} if minus_zero == NEVER else {"minus_zero": minus_zero}
