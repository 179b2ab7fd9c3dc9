"""Drops values that nobody can see. What can fail, or has an effect, stays.

a = frac(x)                 x / y
b = abs(x / y)              halt m.stop(x=x)
halt m.stop(x=x)
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from transpile.analysis.dataflow import solve_backward
from transpile.analysis.graphs import blocks_of
from transpile.analysis.liveness import live_at_exit
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Do,
    Expr,
    Function,
    Local,
    Statement,
)
from transpile.ir.summary import effects_of, summary
from transpile.ir.walk import changed, compact


def drop_dead_values(function: Function) -> None:
    blocks = blocks_of(function)

    def needed(
        block: Block, live: Mapping[Block, frozenset[Local]]
    ) -> frozenset[Local]:
        wanted = live_at_exit(block, live)
        for statement in reversed(block.statements):
            _reduce(statement, wanted)
        return frozenset(wanted)

    live = solve_backward(blocks, needed)
    for block in blocks:
        _sweep(block, live_at_exit(block, live))


def _sweep(block: Block, wanted: set[Local]) -> None:
    remains = [_reduce(statement, wanted) for statement in reversed(block.statements)]
    compact(block, lambda node: remains.pop() if remains else [node])


def _reduce(statement: Statement, wanted: set[Local]) -> Sequence[Statement]:
    """What is left of the statement; `wanted` moves to the point before it."""
    left = _remains(statement, wanted)
    wanted.difference_update(summary(statement).assigns)
    for kept in left:
        wanted.update(summary(kept).reads)
    return left


def _remains(statement: Statement, wanted: set[Local]) -> Sequence[Statement]:
    if isinstance(statement, Assign):
        seen = [not isinstance(t, Local) or t in wanted for t in statement.targets]
        if all(seen):
            return [statement]
        if any(seen):
            return [_thinned(statement, seen)]
        values = statement.values
    else:
        values = (statement.value,)
    if summary(statement).effects.removable:
        return []
    risks = [risk for value in values for risk in _risks(value)]
    if isinstance(statement, Do) and risks == [statement.value]:
        return [statement]
    return [Do(risk, places=statement.places) for risk in risks]


def _thinned(assign: Assign, seen: list[bool]) -> Assign:
    if len(assign.targets) != len(assign.values):
        return assign
    pairs = [
        (target, value)
        for target, value, wanted in zip(
            assign.targets, assign.values, seen, strict=True
        )
        if wanted or not effects_of(value).removable
    ]
    targets, values = zip(*pairs, strict=True)
    return changed(assign, targets=targets, values=values)


def _risks(expr: Expr) -> list[Expr]:
    """The parts that must be evaluated even if the value is not wanted."""
    if effects_of(expr).removable:
        return []
    if isinstance(expr, Apply) and expr.op.effects.removable:
        return [risk for arg in expr.args for risk in _risks(arg)]
    return [expr]
