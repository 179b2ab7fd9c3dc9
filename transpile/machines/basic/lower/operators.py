"""BASIC's operators and pure functions, on plain integers wherever that is exact."""

from __future__ import annotations

from itertools import chain

from transpile.analysis.intervals import Interval
from transpile.ir.builder import apply
from transpile.ir.conditions import combined, negated
from transpile.ir.nodes import Apply, Const, Expr, Logic, Select
from transpile.ir.ops import BOOL, INT, NOT, STR, Form, Op, Type, opposite
from transpile.ir.summary import effects_of, own_effects
from transpile.ir.walk import subexpressions
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.ranges import LARGEST, TRUTH
from transpile.machines.basic.lower.literals import negative
from transpile.machines.basic.lower.operations import (
    DRAWS_LOT,
    LITERAL,
    NUMBER,
    ZX,
    Value,
    failing,
    function,
    method,
)

SPELLINGS = {"=": "==", "<>": "!=", "^": "**"}
ARITHMETIC = frozenset("+-*/^")
# The arguments for which each function surely gives no report.
DOMAINS = {
    "SIN": (-1e9, 1e9),
    "COS": (-1e9, 1e9),
    "TAN": (-1.5, 1.5),
    "ASN": (-0.999, 0.999),
    "ACS": (-0.999, 0.999),
    "ATN": ranges.ANY.ends,
    "SGN": ranges.ANY.ends,
    "LN": (1e-30, ranges.ANY.high),
    "SQR": (0, ranges.ANY.high),
    "EXP": (-80, 80),
}


def operation(sign: str, left: Value, right: Value) -> Value:
    """Any operator but AND and OR."""
    result = ranges.of_operation(sign, left.range, right.range)
    kind = NUMBER if sign in ARITHMETIC else BOOL
    if left.expr.type == STR:
        return Value(
            _infix(sign, STR if sign == "+" else BOOL, left.expr, right.expr), result
        )
    if left.native and right.native and ranges.is_exact(result):
        native = INT if kind == NUMBER else BOOL
        return Value(_infix(sign, native, left.expr, right.expr), result)
    # Python would turn `5 == x` round, and the ROM's = is not quite symmetrical.
    plain_will_do = right.expr.type == NUMBER and sign not in ("=", "<>")
    first = left.expr if plain_will_do else left.boxed
    fails = _can_fail(sign, left.range, right.range)
    return Value(_infix(sign, kind, first, right.expr, fails), result)


def _infix(sign: str, kind: Type, left: Expr, right: Expr, fails: bool = False) -> Expr:
    op = Op(Form.INFIX, SPELLINGS.get(sign, sign), kind, failing(fails))
    return apply(op, left, right)


def _can_fail(sign: str, left: Interval, right: Interval) -> bool:
    smaller = min(left.magnitude, right.magnitude)
    match sign:
        case "^":
            return True
        case "*":
            return smaller > 1 and left.magnitude * right.magnitude > LARGEST
        case "/":
            least = min(abs(right.low), abs(right.high))
            return ranges.may_be_zero(right) or (
                least < 1 and left.magnitude / least > LARGEST
            )
    return (
        smaller > LARGEST * ranges.ABSORBED
        and left.magnitude + right.magnitude > LARGEST
    )


def connective(word: str, left: Value, right: Value, as_test: bool) -> Value:
    """AND or OR. The machine evaluates both sides, whatever the first gives."""
    a, b = left.expr, right.expr
    result = ranges.of_operation(word, left.range, right.range)
    if a.type != STR and (as_test or (_is_truth(a) and _is_truth(b))):
        if isinstance(a, Const) and bool(a.value) == (word == "AND"):
            return right
        if _may_be_skipped(b, a):
            return Value(combined(word.lower(), a, b, ()), TRUTH)
        return Value(_eager("all_of" if word == "AND" else "any_of", a, b), TRUTH)
    effects = effects_of(a)
    if not effects.removable or not effects.commutes_with(effects_of(b)):
        name = "when" if a.type == STR else f"{word.lower()}_"
        return Value(function(name, STR if a.type == STR else NUMBER, a, b), result)
    if a.type == STR:
        return Value(Select(b, a, Const("")))
    other = Value(Const(int(word == "OR")))
    kept, fixed = (a, other.expr) if left.native else (left.boxed, other.boxed)
    if word == "OR":
        return Value(Select(b, fixed, kept), result)
    return Value(Select(b, kept, fixed), result)


def _may_be_skipped(later: Expr, earlier: Expr) -> bool:
    """Whether all that can fail in it has just been evaluated: `a(i)=1 OR a(i)=2`."""
    if effects_of(later).removable:
        return True
    if effects_of(later).writes or effects_of(earlier).writes:
        return False
    risks = (part for part in subexpressions([later]) if own_effects(part).fails)
    return all(risk in subexpressions([earlier]) for risk in risks)


def _is_truth(test: Expr) -> bool:
    """Whether it is True or False. Python's `and` and `or` may give an operand."""
    return (
        all(map(_is_truth, test.args)) if isinstance(test, Logic) else test.type == BOOL
    )


def _eager(name: str, *tests: Expr) -> Expr:
    flat = (
        t.args if isinstance(t, Apply) and t.op.name == name else [t] for t in tests
    )
    return function(name, BOOL, *chain(*flat))


def pure_function(name: str, argument: Value) -> Value:
    x, known = argument
    result = ranges.of_function(name, known)
    kind = INT if argument.native else NUMBER
    match name:
        case "-" if isinstance(x, Const) and x.type in (INT, LITERAL):
            expr: Expr = negative(x)
        case "-":
            expr = apply(Op(Form.PREFIX, "-", kind), argument.stored_as(kind))
        case "ABS":
            expr = function("abs", kind, argument.stored_as(kind))
        case "NOT" if isinstance(x, Apply) and x.op == NOT:
            expr = function("bool", BOOL, *x.args)
        case "NOT":
            expr = (
                negated(x) if isinstance(x, Apply) and opposite(x.op) else apply(NOT, x)
            )
        case "INT" if argument.native:
            expr = x
        case "INT" if ranges.is_small(result) and known.low >= 0:
            expr = function("int", INT, argument.boxed)
        case "INT":
            expr = function("floor", NUMBER, x)
        case "LEN" | "CODE":
            expr = function(name.lower(), INT, x)
        case "VAL":  # Of one digit.
            expr = function("int", INT, x)
        case "CHR$":
            expr = function("chr_", STR, x, effects=failing(not known.within(0, 255)))
        case _:
            fails = not known.within(*DOMAINS[name])
            expr = function(name.lower(), NUMBER, x, effects=failing(fails))
    return Value(expr, result)


def whole_quotient(dividend: Value, divisor: Value) -> Value | None:
    """INT (a/b). The ROM's quotient of small integers never crosses a whole number."""
    if not (dividend.native and divisor.native) or ranges.may_be_zero(divisor.range):
        return None
    quotient = ranges.of_operation("/", dividend.range, divisor.range)
    result = ranges.of_function("INT", quotient)
    if not (ranges.is_small(result) and ranges.is_small(dividend.range)):
        return None
    return Value(_infix("//", INT, dividend.expr, divisor.expr), result)


def lot(size: Value, offset: Value | None = None) -> Value | None:
    """INT (RND*size+offset), which never rounds while both are small integers."""
    parts = [size, *filter(None, [offset])]
    if not all(part.native and effects_of(part.expr).removable for part in parts):
        return None
    if size.range.low < 1 or sum(part.range.magnitude for part in parts) > ranges.SMALL:
        return None
    drawn = method(ZX, "rnd_below", size.expr, result=INT, effects=DRAWS_LOT)
    value = Value(drawn, Interval(0, size.range.high - 1, True))
    return operation("+", value, offset) if offset else value


def is_never_fraction(known: Interval) -> bool:
    """Whether STR$ of it surely leaves no spare zero."""
    return (known.whole and known.low > -65536) or known.low >= 1
