"""The dataflow solver, and liveness on top of it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from transpile.analysis.graphs import predecessors
from transpile.ir.nodes import Block, Iterate, Local
from transpile.ir.summary import summary
from transpile.ir.walk import nodes_of, successors

Fact = TypeVar("Fact")
Point = TypeVar("Point")
Live = Mapping[Block, frozenset[Local]]


def solve(
    order: Sequence[Point],
    affected: Callable[[Point], Iterable[Point]],
    compute: Callable[[Point, Mapping[Point, Fact]], Fact],
) -> dict[Point, Fact]:
    """Recomputes each block's fact from those found so far, until none changes.

    Blocks are first visited in `order`, and `affected` names those that use a fact.
    """
    rank = {block: number for number, block in enumerate(order)}
    facts: dict[Point, Fact] = {}
    queue = list(range(len(order)))
    queued = set(queue)
    while queue:
        number = heapq.heappop(queue)
        queued.remove(number)
        block = order[number]
        fact = compute(block, facts)
        if block not in facts or facts[block] != fact:
            facts[block] = fact
            for user in affected(block):
                if rank[user] not in queued:
                    queued.add(rank[user])
                    heapq.heappush(queue, rank[user])
    return facts


def solve_backward(
    blocks: Sequence[Block], compute: Callable[[Block, Mapping[Block, Fact]], Fact]
) -> dict[Block, Fact]:
    return solve(blocks[::-1], predecessors(blocks).__getitem__, compute)


def live_at_exit(block: Block, live: Live) -> set[Local]:
    """What is wanted just before the block's exit, by the exit or after it."""
    exit = block.exit
    wanted: set[Local] = set()
    if isinstance(exit, Iterate):
        # The target is assigned only on the way into the body.
        wanted.update(live.get(exit.body, ()))
        wanted.difference_update(summary(exit).assigns)
        wanted.update(live.get(exit.done, ()))
    else:
        for target in successors(block):
            wanted.update(live.get(target, ()))
    wanted.update(summary(exit).reads)
    return wanted


def liveness(blocks: Sequence[Block]) -> Live:
    """The locals that each block needs on entry."""

    def at_entry(block: Block, live: Live) -> frozenset[Local]:
        wanted = live_at_exit(block, live)
        for statement in reversed(block.statements):
            reads, assigns, _ = summary(statement)
            wanted.difference_update(assigns)
            wanted.update(reads)
        return frozenset(wanted)

    return solve_backward(blocks, at_entry)


def assigned_locals(blocks: Iterable[Block]) -> list[Local]:
    nodes = (node for block in blocks for node in nodes_of(block))
    return [local for node in nodes for local in summary(node).assigns]
