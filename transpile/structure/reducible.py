"""Gives every loop a single way in, by copying the smaller part.

    b0: if c goto b1 else b2        b0: if c goto b3 else b2
    b1: f(); goto b2                b3: f(); goto b2
    b2: g(); goto b1                b2: g(); f(); goto b2

A function's entry counts as a way in, so this also parts functions that share a loop.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from transpile.analysis.graphs import (
    all_blocks,
    cycles,
    predecessors,
    reverse_postorder,
)
from transpile.ir.nodes import Block, Program
from transpile.ir.summary import weight
from transpile.ir.walk import copy_blocks, redirect, successors
from transpile.structure.layout import DEEPEST_LOOP

# In lines: the most that one loop is worth, and all loops beyond the program's size.
LARGEST_COPY = 30
ALLOWANCE = 60
# Trying every way in as the head would be quadratic where there are hundreds.
MOST_HEADS_TRIED = 8


class Unsplit(NamedTuple):
    """The blocks that must start functions instead."""

    entries: list[Block]
    """The ways into those loops that would need too much copying."""
    buried: list[Block]
    """The heads of loops nested too deep to be written as loops."""


def split_loops(program: Program) -> Unsplit:
    blocks = all_blocks(program)
    sources = predecessors(blocks)
    budget = ALLOWANCE + sum(map(weight, blocks))
    unsplit = Unsplit([], [])
    loops = [(0, loop) for loop in cycles(blocks, successors)]
    while loops:
        depth, members = loops.pop()
        loop = dict.fromkeys(sorted(members, key=lambda block: block.order))
        entries = [b for b in loop if any(s not in loop for s in sources[b])]
        if depth > DEEPEST_LOOP:
            unsplit.buried.extend(entries + _heads_within(entries, loop))
            continue
        if len(entries) > 1:
            head, part = _cheapest_head(entries, loop)
            cost = sum(1 / 8 + weight(block) for block in part)
            if cost <= min(LARGEST_COPY, budget):
                budget -= cost
                copies = _copy_for_outsiders(part, loop, sources)
                loops += [(depth, inner) for inner in cycles(copies, successors)]
                entries = [head]
            else:
                unsplit.entries.extend(entries)
        for entry in entries:
            del loop[entry]
        loops += [(depth + 1, inner) for inner in cycles(loop, successors)]
    return unsplit


def _heads_within(entries: list[Block], loop: Collection[Block]) -> list[Block]:
    """The targets of back edges, found in one walk and not one for each level."""

    def inside(block: Block) -> list[Block]:
        return [target for target in successors(block) if target in loop]

    order = reverse_postorder(entries, inside)
    rank = {block: number for number, block in enumerate(order)}
    return [to for block in order for to in inside(block) if rank[to] <= rank[block]]


def _cheapest_head(
    entries: list[Block], loop: Collection[Block]
) -> tuple[Block, list[Block]]:
    def before(head: Block) -> list[Block]:
        return reverse_postorder(
            [entry for entry in entries if entry is not head],
            lambda block: [b for b in successors(block) if b in loop and b is not head],
        )

    choices = [(head, before(head)) for head in entries[:MOST_HEADS_TRIED]]
    return min(choices, key=lambda choice: sum(map(weight, choice[1])))


def _copy_for_outsiders(
    part: list[Block], loop: Collection[Block], sources: dict[Block, list[Block]]
) -> list[Block]:
    copies = copy_blocks(part)
    for original, copy in copies.items():
        sources[copy] = [s for s in sources[original] if s not in loop]
        sources[original] = [s for s in sources[original] if s in loop]
        for outsider in sources[copy]:
            redirect(outsider, {original: copy})
    for copy in copies.values():
        for target in successors(copy):
            sources[target].append(copy)
    return list(copies.values())
