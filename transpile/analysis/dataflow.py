"""The one dataflow solver. Its points may be steps, blocks, functions or variables."""

from __future__ import annotations

import functools
import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from transpile.analysis.graphs import predecessors, reverse_postorder
from transpile.ir.nodes import Block

Fact = TypeVar("Fact")
Point = TypeVar("Point", bound=Hashable)

WIDENING_DELAY = 8
"""How often a fact may change before it is widened."""


def solve(
    order: Sequence[Point],
    dependents: Callable[[Point], Iterable[Point]],
    transfer: Callable[[Point, Mapping[Point, Fact]], Fact],
    widen: Callable[[Fact, Fact], Fact] | None = None,
) -> dict[Point, Fact]:
    """A fact for each point, such that computing any of them again changes nothing.

    `order` lists the points. Any order is right; it is quickest if each point comes
    after those that it reads, but for cycles.

    `transfer(point, known)` computes a point's fact from those found so far. A point
    that is missing from `known` has not been visited, and counts as bottom. It must be
    monotone: when a fact that it reads grows, its result does not shrink. Facts are
    compared with `==`, and must not be changed once they are returned.

    `dependents(point)` names the points whose transfer reads this one. It is asked
    whenever the fact changes, so dependencies may be discovered on the way. Those that
    are not in `order` are ignored.

    `widen(new, old)` is needed if facts can grow without end, as intervals do. It
    replaces the result at a point that has changed `WIDENING_DELAY` times. It must
    cover both arguments, and be able to grow only a few times. Without it, the
    solution is the least one.
    """
    rank = {point: number for number, point in enumerate(order)}
    facts: dict[Point, Fact] = {}
    changes = [0] * len(order)
    # In sweeps: a change behind the current point waits for the next sweep. Going
    # back at once would walk a chain of overlapping loops once for each loop.
    sweep, later = list(range(len(order))), list[int]()
    queued = set(sweep)
    while sweep:
        number = heapq.heappop(sweep)
        queued.remove(number)
        point = order[number]
        fact = transfer(point, facts)
        if widen and changes[number] >= WIDENING_DELAY:
            fact = widen(fact, facts[point])
        if point not in facts or facts[point] != fact:
            facts[point] = fact
            changes[number] += 1
            for dependent in map(rank.get, dependents(point)):
                if dependent is not None and dependent not in queued:
                    queued.add(dependent)
                    heapq.heappush(sweep if dependent > number else later, dependent)
        if not sweep:
            sweep, later = later, []
    return facts


def solve_forward(
    starts: Mapping[Point, Fact],
    successors: Callable[[Point], Iterable[Point]],
    transfer: Callable[[Point, Fact], Fact],
    join: Callable[[Fact, Fact], Fact],
    widen: Callable[[Fact, Fact], Fact] | None = None,
) -> dict[Point, Fact]:
    """What holds before each point that the starts reach, given what holds at those.

    `transfer(point, before)` gives what holds after the point, and `join` what holds
    where two paths meet. The terms of `solve` apply.
    """
    targets = functools.cache(lambda point: tuple(successors(point)))
    order = reverse_postorder(starts, targets)
    sources: dict[Point, list[Point]] = defaultdict(list)
    for point in order:
        for target in targets(point):
            sources[target].append(point)

    def before(point: Point, known: Mapping[Point, Fact]) -> Fact:
        arriving = [transfer(at, known[at]) for at in sources[point] if at in known]
        if point in starts:
            arriving.append(starts[point])
        return functools.reduce(join, arriving)

    return solve(order, targets, before, widen)


def solve_backward(
    blocks: Sequence[Block], transfer: Callable[[Block, Mapping[Block, Fact]], Fact]
) -> dict[Block, Fact]:
    """For blocks in reverse postorder, whose facts depend on their successors'."""
    return solve(blocks[::-1], predecessors(blocks).__getitem__, transfer)
