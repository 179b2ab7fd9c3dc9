"""Python's own ways to say what a listing spells out.

if score > best:                    best = max(best, score)
    best = score

1 <= x and x <= 9                   1 <= x <= 9

if k == "a": ...                    if k == "a": ...
if k == "b": ...                    elif k == "b": ...
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Cell,
    Const,
    Do,
    Expr,
    Local,
    Logic,
    Plain,
    Select,
)
from transpile.ir.ops import BOOL, PLAIN_NUMBERS, STR, TUPLE, Form, Op, Type
from transpile.ir.summary import effects_of
from transpile.ir.walk import changed, children, rewrite, subexpressions
from transpile.passes.naming import UNUSED
from transpile.port.rewriting import rewrite_code, targets_of
from transpile.structure.tree import (
    EMPTY,
    Code,
    If,
    Item,
    Loop,
    all_items,
    lone_if,
    sequence,
    with_parts,
)

BETWEEN = Op(Form.FUNCTION, "between", BOOL)
"""Of low, a sign, a value, a sign and high: a chain of two comparisons."""
Box = Callable[[Expr, Type], Expr]
LONGEST_ELIF = 12
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def with_idioms(code: Code, box: Box) -> Code:
    return rewrite_code(
        _statements(code, box), lambda expr: _joined_tests(_extreme_of(expr))
    )


def _statements(code: Code, box: Box) -> Code:
    items = (with_parts(item, lambda part: _statements(part, box)) for item in code)
    rest = EMPTY
    for item in reversed(list(items)):
        item = _extreme(item, box) or _repetition(item) or item
        if rest and (both := _either(item, rest.first)):
            item, rest = both, rest.rest
        rest = sequence(_from_own_value(item), rest)
    return rest


def _either(first: Item, second: Item) -> If | None:
    """`elif`, where tests of one variable exclude each other."""
    if not (isinstance(first, If) and isinstance(second, If)):
        return None
    if first.otherwise or not first.then.falls or not second.then.falls:
        return None
    cases, later = [_case(first.condition)], Code(second)
    while arm := lone_if(later):
        cases.append(_case(arm.condition))
        later = arm.otherwise
    if later or len(cases) > LONGEST_ELIF or not (own := cases[0]):
        return None
    subject, values = own
    if not all(c and c[0] == subject and c[1].isdisjoint(values) for c in cases[1:]):
        return None
    stores = (target for item in all_items(first.then) for target in targets_of(item))
    if subject.name in (each.name for each in stores if isinstance(each, Local)):
        return None
    return replace(first, otherwise=Code(second))


def _case(test: Expr) -> tuple[Local, set[Plain]] | None:
    """A local, and the texts or whole numbers for which the test holds."""
    match test:
        case Apply(Op(Form.INFIX, "=="), (Local() as v, Const(int() | str() as value))):
            return v, {value}
        case Logic("or", tests):
            cases = [case for each in tests if (case := _case(each))]
            if len(cases) == len(tests) and len({v for v, _ in cases}) == 1:
                return cases[0][0], {value for _, each in cases for value in each}
    return None


def _from_own_value(item: Item) -> list[Item]:
    """Linters take `for n in range(n, 9)` for a slip."""
    match item:
        case Loop(Local() as counter, over) if over and counter in subexpressions(
            [over]
        ):
            old = changed(counter, name=f"{counter.name}_before")
            over = rewrite(over, lambda expr: old if expr == counter else expr)
            return [
                Assign((old,), (counter,), places=item.places),
                replace(item, over=over),
            ]
    return [item]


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


def _extreme(item: Item, box: Box) -> Item | None:
    if not isinstance(item, If) or item.otherwise:
        return None
    match list(item.then):
        case [Assign((kept,), (new,))] if value := _chosen(item.condition, new, kept):
            return Assign((kept,), (value,), places=item.places)
        case [Do(Apply(Op(Form.SET_ITEM), (new, *place)) as store)]:
            for held in children(item.condition):
                is_item = isinstance(held, Apply) and held.op.form is Form.ITEM
                if (
                    is_item
                    and list(children(held)) == place
                    and (value := _chosen(item.condition, box(new, held.type), held))
                ):
                    return Do(changed(store, args=(value, *place)), places=item.places)
    return None


def _extreme_of(expr: Expr) -> Expr:
    if not isinstance(expr, Select):
        return expr
    return _chosen(expr.condition, expr.then, expr.otherwise) or expr


def _chosen(test: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    """`max` or `min`, if the test compares the two that it chooses between."""
    if not isinstance(test, Apply) or test.op.name not in MIRRORED:
        return None
    sign, pair = test.op.name, tuple(map(_bare, test.args))
    if pair == (_bare(otherwise), _bare(then)):
        sign = MIRRORED[sign]
    elif pair != (_bare(then), _bare(otherwise)):
        return None
    types = {then.type, otherwise.type}
    is_mixed = len(types) > 1 and not types <= {*PLAIN_NUMBERS}
    if effects_of(test).writes or is_mixed:
        return None
    # Of two that are equal, these functions give the first.
    op = Op(Form.FUNCTION, "max" if ">" in sign else "min", otherwise.type)
    return apply(op, *((then, otherwise) if "=" in sign else (otherwise, then)))


def _bare(value: Expr) -> Expr:
    return value.args[0] if isinstance(value, Apply) and value.op.boxes else value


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
    """Two comparisons of a variable with constants or locals, as one."""
    match one, other:
        case (
            Apply(Op(Form.INFIX, first) as op, (Local() | Cell() as value, a)),
            Apply(Op(Form.INFIX, second), (same, Const() | Local() as b)),
        ) if same == value:
            among = ("==", "in") if word == "or" else ("!=", "not in")
            if first in among and second == among[0] and value.type == STR:
                earlier = a.args if isinstance(a, Apply) and a.op == TUPLE else (a,)
                if all(isinstance(each, Const) for each in (*earlier, b)):
                    choices = apply(TUPLE, *earlier, b)
                    return apply(replace(op, name=among[1]), value, choices)
            is_range = word == "and" and first in (">", ">=") and second in ("<", "<=")
            if is_range and isinstance(a, Const | Local):
                return apply(
                    BETWEEN, a, Const(MIRRORED[first]), value, Const(second), b
                )
    return None
