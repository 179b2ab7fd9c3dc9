"""Computes on plain `int` what is proved whole and within ten digits.

    i = num(1)                          i = 1
    code = m.atox() - 48                code = m.take_code() - 48
    r[ind(i + 10)] = code               r[i + 10] = num(code)

Such sums are exact on the machine, and cannot fail.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Assign, Const, Expr, Global, Local
from transpile.ir.ops import FAILS, INT, PURE, Form, Op
from transpile.ir.summary import summary
from transpile.ir.walk import (
    Node,
    changed,
    children,
    operands,
    set_nodes,
    subexpressions,
    with_children,
    with_operands,
)
from transpile.machines.rpn.lower.ops import BOX, NUMBER
from transpile.machines.rpn.lower.ranges import Facts, Ranges
from transpile.passes.operands import MIRRORED

Sources = Mapping[str, Callable[[Apply], Expr]]
"""A machine's functions that give whole numbers, each with its form on `int`."""

SAME_IN_PYTHON = ("+", "-", "*", "%", "abs")
ABS = Op(Form.FUNCTION, "abs", INT)
TRUNCATE = Op(Form.FUNCTION, "int", INT, noun="whole")
QUOTIENT = Op(Form.INFIX, "//", INT, noun="quotient")
POWER = Op(Form.INFIX, "**", INT, noun="squared")
# From here on, a quotient just below a whole number can be rounded up to it.
LARGEST_DIVIDEND = 10**9


def use_plain_ints(ranges: Ranges, sources: Sources) -> None:
    walks = {block: list(ranges.walk(block)) for block in ranges.blocks}
    nodes = [each for walk in walks.values() for each in walk]
    assigned = {local for node, _ in nodes for local in summary(node).assigns}
    ints = {local for local in assigned if local.type == NUMBER}
    ints -= set(ranges.function.parameters)
    # A local that turns out to be no int may take others with it.
    while True:
        writer = IntWriter(ranges, sources, ints)
        written = {
            block: [writer.node(node, facts) for node, facts in walk]
            for block, walk in walks.items()
        }
        ints = ints - writer.refused if writer.refused else ints & writer.worthwhile
        if ints == writer.ints:
            break
    for block, new in written.items():
        set_nodes(block, new)


class IntWriter:
    """Rewrites nodes as if these locals were ints, and notes which of them are."""

    def __init__(self, ranges: Ranges, sources: Sources, ints: set[Local]) -> None:
        self.ranges, self.sources, self.ints = ranges, sources, ints
        self.refused: set[Local] = set()
        """They are given a value that is no int."""
        self.worthwhile: set[Local] = set()
        """They are computed on ints, or something is from them."""

    def node(self, node: Node, facts: Facts) -> Node:
        if not isinstance(node, Assign) or len(node.targets) != len(node.values):
            self.refused.update(self.ints.intersection(summary(node).assigns))
            return with_operands(node, [self.kept(e, facts) for e in operands(node)])
        targets, values = list(node.targets), []
        for number, (target, value) in enumerate(
            zip(targets, node.values, strict=True)
        ):
            if not (isinstance(target, Local) and target in self.ints):
                values.append(self.kept(value, facts))
            elif whole := self.as_int(value, facts):
                targets[number] = _as_int(target)
                values.append(whole)
                if self._varies(whole) and not _only_unboxes(whole):
                    self._note_worthwhile(whole, target)
            else:
                self.refused.add(target)
                values.append(value)
        return changed(node, targets=tuple(targets), values=tuple(values))

    def kept(self, expr: Expr, facts: Facts) -> Expr:
        """The expression in its own type, with ints inside where they serve."""
        if isinstance(expr, Local) and expr in self.ints:
            return apply(BOX, _as_int(expr))
        if not isinstance(expr, Apply):
            return with_children(expr, [self.kept(e, facts) for e in children(expr)])
        if expr.op.name in MIRRORED:
            return self._comparison(expr, facts)
        whole = self.as_int(expr, facts)
        if whole and self._varies(whole) and not _only_unboxes(whole):
            self._note_worthwhile(whole)
            return whole if expr.type == INT else apply(BOX, whole)
        if whole and expr.type == INT and isinstance(whole, Const):
            return whole
        return with_children(expr, [self.kept(arg, facts) for arg in expr.args])

    def _comparison(self, test: Apply, facts: Facts) -> Expr:
        left, right = (self.as_int(arg, facts) for arg in test.args)
        if left and right and (self._varies(left) or self._varies(right)):
            self._note_worthwhile(left, right)
            return apply(replace(test.op, effects=PURE, takes_plain=False), left, right)
        op = test.op
        if op.name in ("==", "!=") and self._may_meet_text(test.args, facts):
            op = replace(op, takes_plain=False)
        return apply(op, *(self.kept(arg, facts) for arg in test.args))

    def _may_meet_text(self, pair: Sequence[Expr], facts: Facts) -> bool:
        """Whether a zero must keep its box: `x == 0` is X=0?, which refuses text."""
        for one, other in pair, pair[::-1]:
            bounds = self.ranges.of(one, facts)
            may_be_zero = bounds.part.holds(0) if bounds else isinstance(one, Local)
            if may_be_zero and not self.ranges.of(other, facts):
                return True
        return False

    def as_int(self, expr: Expr, facts: Facts) -> Expr | None:
        if isinstance(expr, Local):
            return _as_int(expr) if expr in self.ints else None
        bounds = self.ranges.of(expr, facts)
        if not (bounds and bounds.is_whole):
            return None
        if isinstance(expr, Const | Global):
            return Const(int(bounds.part.low))
        if not isinstance(expr, Apply):
            return None
        name, args = expr.op.name, expr.args
        if expr.op.boxes:
            return self.as_int(args[0], facts)
        if name in self.sources:
            return self.sources[name](expr)
        if name == "int_part":
            return self.as_int(args[0], facts) or self._truncated(args[0], facts)
        wholes = [whole for arg in args if (whole := self.as_int(arg, facts))]
        if len(wholes) < len(args):
            return None
        if name == "ind":
            return (
                wholes[0] if self._least(args[0], facts) >= 0 else apply(ABS, *wholes)
            )
        if name == "-" and len(wholes) == 1 and isinstance(wholes[0], Const):
            return Const(int(bounds.part.low))
        if name == "square":
            return apply(POWER, *wholes, Const(2))
        if name not in SAME_IN_PYTHON:
            return None
        op = Op(expr.op.form, name, INT, noun=expr.op.noun)
        return _divided(op, *wholes) if name == "%" else apply(op, *wholes)

    def _truncated(self, expr: Expr, facts: Facts) -> Expr:
        if isinstance(expr, Apply) and expr.op.name == "/":
            dividend, divisor = (self.as_int(arg, facts) for arg in expr.args)
            size = self.ranges.of(expr.args[0], facts)
            if dividend and divisor and size and size.part.within(0, LARGEST_DIVIDEND):
                return _divided(QUOTIENT, dividend, divisor)
        return apply(TRUNCATE, self.kept(expr, facts))

    def _least(self, expr: Expr, facts: Facts) -> float:
        bounds = self.ranges.of(expr, facts)
        return bounds.part.low if bounds else -1

    def _varies(self, whole: Expr) -> bool:
        """Whether it has an int to start from, other than a literal."""
        if not isinstance(whole, Apply):
            return not isinstance(whole, Const)
        if all(arg.type == INT for arg in whole.args):
            return any(map(self._varies, whole.args))
        return whole.op is not TRUNCATE

    def _note_worthwhile(self, *used: Expr) -> None:
        for expr in subexpressions(used):
            if isinstance(expr, Local):
                self.worthwhile.add(changed(expr, type=NUMBER))


def _divided(op: Op, dividend: Expr, divisor: Expr) -> Expr:
    """A divisor that varies is proved positive only here, so this must not move up."""
    effects = PURE if isinstance(divisor, Const) else FAILS
    return apply(replace(op, effects=effects), dividend, divisor)


def _as_int(local: Local) -> Local:
    return changed(local, type=INT)


def _only_unboxes(whole: Expr) -> bool:
    """Such as `int(x)`: alone, it gains nothing over the `Number` that it replaces."""
    return isinstance(whole, Apply) and any(arg.type != INT for arg in whole.args)
