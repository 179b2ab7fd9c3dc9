"""The lines that a computed GO TO, GO SUB or RUN can mean."""

from __future__ import annotations

import functools
import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from transpile.analysis.graphs import reachable
from transpile.analysis.intervals import Interval
from transpile.analysis.steps import EdgeKind
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.flow import (
    JUMPS,
    LOST_LINE,
    MOST_DIRECT,
    Flow,
    fixed_target,
    line_expression,
)
from transpile.machines.basic.analysis.loops import settle_loops
from transpile.machines.basic.analysis.outcomes import Outcomes
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.analysis.values import Values
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import may_displace

GROWING_ROUNDS = 5
SHRINKING_ROUNDS = 2

Targets = dict[Step, frozenset[int]]
"""For each computed jump, the indices of lines. One past the last is the end."""
NOWHERE: frozenset[int] = frozenset()


class Ladder(NamedTuple):
    """The numbers of a range that leave this rest when divided by the stride."""

    span: Interval
    stride: int = 1
    rest: int = 0

    def after(self, sign: str, operand: int) -> Ladder:
        span = ranges.of_operation(sign, self.span, ranges.exactly(operand))
        if not span.whole or min(span.low, self.span.low) < -ranges.SMALL:
            return Ladder(span)
        if sign == "*":
            return Ladder(span, self.stride * operand, self.rest * operand)
        shift = operand if sign == "+" else -operand
        return Ladder(span, self.stride, self.rest + shift)


def settle_jumps(units: Sequence[Unit]) -> Values:
    """Analyses the listing, with targets for its jumps that the result allows."""
    values = _settle(units)
    if units[0].dialect.run_keeps_go_subs and _returns_after_run(values.loops.flow):
        units[0].returns_after_run = True
        return _settle(units)
    return values


def _returns_after_run(flow: Flow) -> bool:
    """Then a RUN cannot leave the subroutine that it is in, and is CLEAR and GO TO."""
    in_routines = reachable(flow.targets(EdgeKind.CALL), flow.successors)
    after_run = reachable(flow.targets(EdgeKind.RESTART), flow.successors)
    runs_inside = any(step.restarts for step in in_routines)
    return runs_inside and any(map(flow.is_return, after_run))


def _settle(units: Sequence[Unit]) -> Values:
    """Targets depend on values and values on targets.

    So they are grown from none, or, if that takes too long, shrunk from all.
    """
    known: Targets = {}
    for _ in range(GROWING_ROUNDS):
        values = _analyse(units, known)
        found = _targets(values)
        if not any(lines - known.get(jump, NOWHERE) for jump, lines in found.items()):
            return values
        known |= {
            jump: lines | known.get(jump, NOWHERE) for jump, lines in found.items()
        }
    everywhere = {
        step: _from_to(0, len(unit.line_starts))
        for unit in units
        for step in filter(_is_computed, unit.steps)
    }
    values = _analyse(units, everywhere)
    for _ in range(SHRINKING_ROUNDS):
        values = _analyse(units, _targets(values))
    return values


def _analyse(units: Sequence[Unit], targets: Targets) -> Values:
    @functools.cache
    def starts(unit: Unit, lines: frozenset[int]) -> list[Step]:
        return [start for n, start in enumerate(unit.line_starts) if n in lines]

    choices = {
        jump: starts(jump.unit, lines)
        + [jump.ending] * (len(jump.unit.line_starts) in lines)
        for jump, lines in targets.items()
    }
    return Values(settle_loops(units, choices))


def _is_computed(step: Step) -> bool:
    return step.keyword in JUMPS and not fixed_target(step)


def _targets(values: Values) -> Targets:
    outcomes = Outcomes(values)
    return {
        jump: _targets_of(jump, outcomes)
        for jump in filter(_is_computed, values.loops.flow.steps)
    }


def _targets_of(jump: Step, outcomes: Outcomes) -> frozenset[int]:
    spans, numbers = set(), jump.unit.line_numbers
    for piece, stride, rest in _ladders(line_expression(jump), jump, outcomes):
        margin = 0 if piece.whole else 0.501
        low, high = math.ceil(piece.low - margin), math.floor(piece.high + margin)
        if high < 0 or low >= LOST_LINE:
            continue
        if stride == 1:
            spans.add(_from_to(bisect_left(numbers, low), bisect_left(numbers, high)))
        else:
            first = max(low, 0) + (rest - max(low, 0)) % stride
            rungs = range(first, min(high + 1, LOST_LINE), stride)
            spans.add(frozenset(bisect_left(numbers, rung) for rung in rungs))
    targets = spans.pop() if len(spans) == 1 else NOWHERE.union(*spans)
    hidden = jump.unit.program.hidden_lines
    return targets - hidden if hidden else targets


def _ladders(node: s.Expression, jump: Step, outcomes: Outcomes) -> set[Ladder]:
    """`500+100*n` passes over the lines between the hundreds, however large n is."""
    match node:
        case s.Operation("+" | "-" | "*" as sign, left, right) if not may_displace(
            node
        ):
            swapped = [] if sign == "-" else [(right, left)]
            for inner, other in [(left, right), *swapped]:
                known = jump.constant(other)
                if known is not None and known.value % 1 == 0 < known.value < LOST_LINE:
                    ladders = _ladders(inner, jump, outcomes)
                    return {each.after(sign, int(known.value)) for each in ladders}
    return set(map(Ladder, outcomes.of(node, jump)))


@functools.lru_cache(maxsize=64)
def _from_to(first: int, last: int) -> frozenset[int]:
    """Cached, since many unbounded jumps have all lines as their targets."""
    return frozenset(range(first, last + 1))


def unbounded_jumps(flow: Flow) -> list[Step]:
    """The computed jumps that may go to any line, if there are many."""
    return [
        jump
        for jump in filter(_is_computed, flow.steps)
        if len(flow.choices.get(jump, ()))
        > max(len(jump.unit.line_starts), MOST_DIRECT)
    ]
