"""Folds a value that is used once into its use, if nobody can tell.

a = m.r0 / m.r1             m.r2 = int_part(m.r0 / m.r1) * 10
b = int_part(a)
m.r2 = b * 10
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from transpile.analysis.graphs import all_blocks
from transpile.analysis.liveness import liveness
from transpile.ir.nodes import (
    Assign,
    Block,
    Cell,
    Do,
    Expr,
    Iterate,
    Local,
    Logic,
    Program,
    Select,
    Variable,
)
from transpile.ir.ops import PURE, Effects
from transpile.ir.spelling import width
from transpile.ir.summary import own_effects, summary
from transpile.ir.walk import (
    Node,
    children,
    inheriting,
    nodes_of,
    operands,
    set_nodes,
    subexpressions,
    successors,
    with_children,
    with_operands,
)

# A formula wider than this would be wrapped, and reads better in two steps.
WIDEST = 68
# How many statements a value may be moved past; it bounds the work in long blocks.
FURTHEST = 40


def fold_formulas(program: Program) -> None:
    blocks = all_blocks(program)
    live = liveness(blocks)
    for block in blocks:
        later = {local for target in successors(block) for local in live[target]}
        _fold_block(block, later, program.exact_places)


def _fold_block(block: Block, later: set[Local], exact_places: bool) -> None:
    uses: dict[Local, int] = defaultdict(int, dict.fromkeys(later, 2))
    # Last first, so that a right operand is folded before the left one.
    done: list[Node] = []
    for node in reversed(nodes_of(block)):
        reads, assigns, _ = summary(node)
        hole = _hole(node, uses)
        if not hole or not _sink(node, hole, done, exact_places):
            done.append(node)
        for local in assigns:
            uses[local] = 0
        for local in reads:
            uses[local] += 1
    set_nodes(block, done[::-1])


def _hole(node: Node, uses: dict[Local, int]) -> Variable | None:
    """What the node's value could stand in for."""
    match node:
        case Assign((Local() as local,), (_,)) if uses[local] == 1:
            return local
        case Do(Cell() as cell):
            # It only checks that the cell exists, which the next read can do too.
            return cell
    return None


def _sink(node: Node, hole: Variable, done: list[Node], exact_places: bool) -> bool:
    reads, _, effects = summary(node)
    for number in range(len(done) - 1, max(-1, len(done) - FURTHEST), -1):
        user = done[number]
        if _mentions(user, hole):
            if exact_places and effects.fails and node.places[-1:] != user.places[-1:]:
                return False
            folded = _folded(user, hole, operands(node)[0], effects)
            if folded:
                done[number] = inheriting(folded, node.places)
            return bool(folded)
        passed = summary(user)
        if not effects.commutes_with(passed.effects) or set(reads) & set(
            passed.assigns
        ):
            return False
    return False


def _mentions(node: Node, hole: Variable) -> bool:
    if isinstance(hole, Local):
        return hole in summary(node).reads
    return hole in subexpressions(operands(node))


def _folded(user: Node, hole: Variable, value: Expr, effects: Effects) -> Node | None:
    if isinstance(user, Iterate):
        return None
    filler = Filler(hole, value, effects)
    filled = filler.fill(operands(user), optional=False)
    if not filler.safe:
        return None
    if children(value) and operands(user) != (hole,):
        targets = user.targets if isinstance(user, Assign) else ()
        if len(filled) > 1 and targets or sum(map(width, (*targets, *filled))) > WIDEST:
            return None
    return with_operands(user, filled)


class Filler:
    """Puts a value in place of the first mention of a hole, in evaluation order."""

    def __init__(self, hole: Variable, value: Expr, effects: Effects) -> None:
        self.hole, self.value, self.effects = hole, value, effects
        self.before = PURE
        self.found = self.safe = False

    def fill(self, exprs: Sequence[Expr], *, optional: bool) -> list[Expr]:
        return [self.visit(expr, optional) for expr in exprs]

    def visit(self, expr: Expr, optional: bool) -> Expr:
        if self.found:
            return expr
        if expr == self.hole:
            self.found = True
            skippable = self.effects.removable or not optional
            self.safe = skippable and self.effects.commutes_with(self.before)
            return self.value
        parts = children(expr)
        certain = 1 if isinstance(expr, (Logic, Select)) else len(parts)
        filled = self.fill(parts[:certain], optional=optional)
        filled += self.fill(parts[certain:], optional=True)
        self.before |= own_effects(expr)
        return with_children(expr, filled)
