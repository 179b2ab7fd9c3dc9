"""The IR expression for one operation, given those of its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from transpile.ir.builder import apply
from transpile.ir.conditions import negated
from transpile.ir.nodes import Ambient, Apply, Cell, Const, Expr, Logic
from transpile.ir.ops import (
    BOOL,
    FAILS,
    INT,
    PURE,
    STR,
    Effects,
    Form,
    Op,
    Type,
    touching,
)
from transpile.machines.solver.lower.facts import Facts, Risk
from transpile.machines.solver.syntax.nodes import RELATIONS, Node
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS, Needs

DECIMAL: Type = "Decimal"
V = Ambient("v", "Variables")
ANGLE_MODE = Cell(V, "angle_mode", STR, "settings")
SOLVING_FOR = Cell(V, "solving_for", STR, "variables")
NUM = Op(Form.FUNCTION, "num", DECIMAL, boxes=True)
# No pass takes this for a literal and writes it back into the loop.
NUM_ONCE = Op(Form.FUNCTION, "num", DECIMAL)
TO_INT = Op(Form.FUNCTION, "int", INT)
NOTHING = Const(0)

SIGNS = {
    "×": "*",
    "÷": "/",
    "IDIV": "//",
    "=": "==",
    "<>": "!=",
    "XOR": "!=",
    "AND": "&",
    "OR": "|",
}
WHOLE_SIGNS = {"MOD": "%", "IDIV": "//", "^": "**"}
HELPERS = {"^": "power", "DIVISOR": "divisor", "RADICAND": "radicand"}
NOUNS = {
    "+": "total",
    "-": "total",
    "×": "product",
    "÷": "quotient",
    "IDIV": "quotient",
}
# They work by operators on their argument, so an int would not be rounded.
NEED_DECIMALS = frozenset(
    {"ABS", "SQ", "INV", "IP", "FP", "INT", "MIN", "MAX", "RADICAND", "DIVISOR"}
)


def type_of(facts: Facts) -> Type:
    return INT if facts.bounds else DECIMAL


def effects_of(facts: Facts) -> Effects:
    return PURE if facts.risk is Risk.NONE else FAILS


def as_type(value: Expr, wanted: Type) -> Expr:
    """A whole number as an int or as a Decimal."""
    if value.type == wanted:
        return value
    if isinstance(value, Apply) and value.op in (NUM, TO_INT):
        return value.args[0]
    return apply(TO_INT if wanted == INT else NUM, value)


def number(value: Decimal, facts: Facts) -> Expr:
    if facts.bounds:
        return _whole(int(value))
    in_float_range = abs(value.adjusted()) < 300
    return apply(NUM, Const(float(value) if in_float_range else f"{value:E}"))


def formula(node: Node, facts: Facts, args: Sequence[Expr]) -> Expr:
    kind, result = node.kind, type_of(facts)
    if kind in ("=", "<>") and NOTHING in args:
        args = list(map(_remainder_of_any_sign, args))
    if kind in RELATIONS:
        return apply(Op(Form.INFIX, SIGNS.get(kind, kind), BOOL), *args)
    if kind == "S":
        return apply(Op(Form.INFIX, "==", BOOL), SOLVING_FOR, Const(node.name))
    if kind == "NOT":
        return negated(args[0])
    if kind == "NEGATE":
        return _minus(args[0])
    if kind in NOUNS and not (kind == "IDIV" and result == INT):
        return _arithmetic(kind, facts, *args)
    if result == INT:
        if kind in ("IP", "INT"):
            return args[0]
        if kind == "SQ":
            return apply(Op(Form.INFIX, "**", INT), args[0], Const(2))
        if kind in WHOLE_SIGNS:
            effects = effects_of(facts)
            return apply(Op(Form.INFIX, WHOLE_SIGNS[kind], INT, effects), *args)
    elif kind in NEED_DECIMALS:
        args = [as_type(argument, DECIMAL) for argument in args]
    return _call(node, facts, args)


def connection(kind: str, left: Expr, right: Expr, right_is_pure: bool) -> Expr:
    """The machine evaluates both sides. Python's `and` will do if that cannot show."""
    for one, other in (left, right), (right, left):
        if isinstance(one, Const):
            return negated(other) if kind == "XOR" and one.value else other
    if kind == "XOR" or not right_is_pure:
        return apply(Op(Form.INFIX, SIGNS[kind], BOOL), left, right)
    if isinstance(left, Logic) and left.operator == kind.lower():
        return Logic(left.operator, (*left.args, right))
    return Logic(kind.lower(), (left, right))


def counter_values(counter: Type, total: Facts, *limits: Expr) -> Expr:
    """What the `for` of a Σ runs over."""
    first, last, step = limits
    if counter == DECIMAL:
        steps = Op(Form.FUNCTION, "steps", "Iterator[Decimal]", FAILS)
        return apply(steps, as_type(first, DECIMAL), last, step)
    more = () if step == Const(1) else (step,)
    match total.risk, last, step:
        case Risk.NONE, Const(int(end)), Const(int(stride)):
            stop: Expr = Const(end + (1 if stride > 0 else -1))
        case Risk.NONE, _, Const(int(stride)):
            onwards = Op(Form.INFIX, "+" if stride > 0 else "-", INT)
            stop = apply(onwards, last, Const(1))
        case _:
            span = Op(Form.FUNCTION, "span", "Iterable[int]", FAILS)
            return apply(span, first, last, *more)
    start = () if first == NOTHING and not more else (first,)
    return apply(Op(Form.FUNCTION, "range", "range"), *start, stop, *more)


def _whole(value: int) -> Const:
    return Const(value, spelling=f"{value:_}" if abs(value) >= 100_000 else "")


def _minus(value: Expr) -> Expr:
    match value:
        case Const(int(whole)):
            return _whole(-whole)
        case Apply(Op(Form.PREFIX, "-"), (positive,)):
            return positive
        case Apply(Op(Form.INFIX, "*" | "/") as op, (left, right)):
            return apply(op, _minus(left), right)  # rounding is the same either way
    return apply(Op(Form.PREFIX, "-", value.type, shortened=_minus_inside), value)


def _minus_inside(negation: Apply) -> Apply:
    """For a product that was a fragment until the back end wrote it in place."""
    shorter = _minus(negation.args[0])
    return shorter if isinstance(shorter, Apply) else negation


def _arithmetic(kind: str, facts: Facts, left: Expr, right: Expr) -> Expr:
    if kind in "+-" and right == NOTHING:
        return left
    if kind in "+-" and left == NOTHING:
        return right if kind == "+" else _minus(right)
    if not facts.bounds:
        left, right = _without_int(left), _without_int(right)
    if right.type == INT:
        left = as_type(left, type_of(facts))
    effects = effects_of(facts)
    op = Op(Form.INFIX, SIGNS.get(kind, kind), type_of(facts), effects, NOUNS[kind])
    return apply(op, left, right)


def _remainder_of_any_sign(value: Expr) -> Expr:
    """`%` differs from MOD in the sign, but is zero when MOD is."""
    match value:
        case Apply(Op(Form.FUNCTION, "mod") as op, (x, y)) if DECIMAL in (
            x.type,
            y.type,
        ):
            return apply(Op(Form.INFIX, "%", DECIMAL, op.effects), x, y)
    return value


def _without_int(value: Expr) -> Expr:
    return value.args[0] if isinstance(value, Apply) and value.op == TO_INT else value


def _bare_literal(value: Expr) -> Expr:
    match value:
        case Apply(op, (Const(float()) as plain,)) if op == NUM:
            return plain
    return value


def _call(node: Node, facts: Facts, args: Sequence[Expr]) -> Apply:
    effects = effects_of(facts)
    if node.kind == "^":
        args = list(map(_bare_literal, args))
    if node.kind in HELPERS:
        return apply(Op(Form.FUNCTION, HELPERS[node.kind], DECIMAL, effects), *args)
    function = FUNCTIONS[node.kind]
    match function.needs:
        case Needs.ANGLE_MODE:
            args = [*args, ANGLE_MODE]
        case Needs.LIST:
            args = [V, Const(node.name), *args]
        case Needs.VARIABLES:
            args = [V]
            effects = touching("chance", "chance" if facts.writes else "")
    op = Op(Form.FUNCTION, function.kernel.__name__, type_of(facts), effects)
    return apply(op, *args)
