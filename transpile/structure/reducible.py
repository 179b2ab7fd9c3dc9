"""Gives every loop a single way in, by copying the smaller part.

    b0: if c goto b1 else b2        b0: if c goto b3 else b2
    b1: f(); goto b2                b3: f(); goto b2
    b2: g(); goto b1                b2: g(); f(); goto b2

A function's entry counts as a way in, so this also parts functions that share a loop.
"""

from __future__ import annotations

from collections.abc import Collection

from transpile.analysis.graphs import (
    all_blocks,
    cycles,
    predecessors,
    reverse_postorder,
)
from transpile.ir.nodes import Block, Program
from transpile.ir.summary import weight
from transpile.ir.walk import copy_blocks, redirect, successors

# In lines: the most that one loop is worth, and all loops beyond the program's size.
LARGEST_COPY = 30
ALLOWANCE = 60
# Trying every way in as the head would be quadratic where there are hundreds.
MOST_HEADS_TRIED = 8


def split_loops(program: Program) -> list[Block]:
    """Gives the ways into those loops that would need too much copying."""
    blocks = all_blocks(program)
    sources = predecessors(blocks)
    budget = ALLOWANCE + sum(map(weight, blocks))
    tangled: list[Block] = []
    loops = cycles(blocks, successors)
    while loops:
        loop = dict.fromkeys(sorted(loops.pop(), key=lambda block: block.order))
        entries = [b for b in loop if any(s not in loop for s in sources[b])]
        if len(entries) > 1:
            head, part = _cheapest_head(entries, loop)
            cost = sum(1 / 8 + weight(block) for block in part)
            if cost <= min(LARGEST_COPY, budget):
                budget -= cost
                loops += cycles(_copy_for_outsiders(part, loop, sources), successors)
                entries = [head]
            else:
                tangled += entries
        for entry in entries:
            del loop[entry]
        loops += cycles(loop, successors)
    return tangled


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
