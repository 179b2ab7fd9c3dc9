"""Marks each call with what its function can touch, so that it holds up less.

    a = m.r1                    roll(m)  # writes only R0
    roll(m)                     m.r2 = m.r1
    m.r2 = a

The rewrite on the right is left to later passes.
"""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import callees_first, expressions_in
from transpile.ir.nodes import Call, Expr, Program
from transpile.ir.ops import ANYTHING, FAILS, Effects
from transpile.ir.summary import summary
from transpile.ir.walk import changed, nodes_of, rewrite_block


def mark_call_effects(program: Program) -> None:
    known: dict[str, Effects] = {}

    def marked(expr: Expr) -> Expr:
        if isinstance(expr, Call) and expr.function in known:
            return changed(expr, effects=known[expr.function])
        return expr

    for function in callees_first(program):
        # A call might never come back, which is as good as failing.
        effects = ANYTHING if function.decorators else FAILS
        for block in blocks_of(function):
            if any(isinstance(expr, Call) for expr in expressions_in([block])):
                rewrite_block(block, marked)
            for node in nodes_of(block):
                effects |= summary(node).effects
        known[function.name] = effects
