"""Merges a test that only leads to another into `and` or `or`.

b0: if x == 0 goto b2 else b1       b0: if x == 0 or x != y goto b2 else b3
b1: if x != y goto b2 else b3
"""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of, predecessors
from transpile.ir.conditions import combined, negated
from transpile.ir.nodes import Block, Branch, Function
from transpile.ir.spelling import width
from transpile.source import Place

# Two or three lines of condition can still be taken in at once.
WIDEST = 200


def merge_conditions(function: Function) -> None:
    while True:
        blocks = blocks_of(function)
        sources = predecessors(blocks)
        bare = {b for b in blocks[1:] if len(sources[b]) == 1 and not b.statements}
        merged = [_absorb_test(block, bare) for block in reversed(blocks)]
        if not any(merged):
            return


def _absorb_test(block: Block, bare: set[Block]) -> bool:
    first = block.exit
    if not isinstance(first, Branch):
        return False
    for following, shared in (
        (first.then, first.otherwise),
        (first.otherwise, first.then),
    ):
        second = following.exit
        if following not in bare or not isinstance(second, Branch):
            continue
        if shared not in (second.then, second.otherwise) or following is block:
            continue
        operator = "and" if following is first.then else "or"
        agrees = shared is (second.otherwise if operator == "and" else second.then)
        condition = second.condition if agrees else negated(second.condition)
        both = combined(operator, first.condition, condition, second.places)
        if width(both) <= WIDEST:
            other = second.then if shared is second.otherwise else second.otherwise
            targets = (other, shared) if operator == "and" else (shared, other)
            jumps = _jumps(first) | _jumps(second)
            block.exit = Branch(
                both,
                *targets,
                jumps=tuple(jumps[target] for target in targets),
                places=second.places + first.places,
            )
            return True
    return False


def _jumps(branch: Branch) -> dict[Block, tuple[Place, ...]]:
    return dict(zip((branch.then, branch.otherwise), branch.jumps, strict=True))
