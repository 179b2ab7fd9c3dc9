"""Where each block goes: under its dominator, and inside or after each loop.

Python has one `break`, so each loop gets one block to break to. Other ways out are
written inside the loop where they can be.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from transpile.analysis.graphs import (
    blocks_of,
    immediate_dominators,
    predecessors,
    reverse_postorder,
)
from transpile.ir.nodes import Block, Branch, Function, Iterate
from transpile.ir.summary import weight
from transpile.ir.walk import successors

# In lines, the cost of leaving a loop for any block but the one that `break` goes to.
AWKWARD_EXIT = 1000
MOST_EXITS_TRIED = 16
# Planning takes a round for each level of loops. An equation may have this many.
DEEPEST_LOOP = 100


class TooDeep(Exception):
    def __init__(self, heads: list[Block]) -> None:
        self.heads = heads


@dataclass(eq=False)
class LoopPlan:
    blocks: set[Block]
    outer: Block | None = None
    level: int = 0
    done: Block | None = None
    """Where the test in the loop's first line leads when it fails, if it has one."""
    follow: Block | None = None
    """Where `break` leads."""
    after: set[Block] = field(default_factory=set)
    """The blocks that are placed directly after the loop."""


class Layout:
    """Where a function's blocks are written. Its loops must each have one way in."""

    def __init__(self, function: Function) -> None:
        blocks = blocks_of(function)
        self.sources = predecessors(blocks)
        self.order = self._listing_order(blocks)
        """Only the jumps back to a loop's head go backward in it."""
        self.rank = {block: number for number, block in enumerate(self.order)}
        self.parent = immediate_dominators(self.order, self.sources)
        self.loops = self._find_loops()
        if buried := [h for h, plan in self.loops.items() if plan.level > DEEPEST_LOOP]:
            raise TooDeep(buried)
        for level in range(1 + max((p.level for p in self.loops.values()), default=-1)):
            self._survey()
            for head, plan in self.loops.items():
                if plan.level == level:
                    ExitChooser(self, head).choose()
        self._survey()
        self.context: dict[Block, Block | None] = {function.entry: None}
        """The head of the innermost loop in whose body a block is written."""
        for block in self.order[1:]:
            parent = self.parent[block]
            inside = parent in self.loops and block not in self.loops[parent].after
            self.context[block] = parent if inside else self.context[parent]

    def ranked(self, blocks: Iterable[Block]) -> list[Block]:
        return sorted(blocks, key=self.rank.__getitem__)

    def _listing_order(self, blocks: list[Block]) -> list[Block]:
        rank = {block: number for number, block in enumerate(blocks)}
        waiting = {b: sum(rank[s] < rank[b] for s in self.sources[b]) for b in blocks}
        order, ready = [], [(0, 0)]
        while ready:
            block = blocks[heapq.heappop(ready)[1]]
            order.append(block)
            for target in successors(block):
                if rank[target] > rank[block]:
                    waiting[target] -= 1
                    if not waiting[target]:
                        heapq.heappush(ready, (target.order, rank[target]))
        return order

    def _find_loops(self) -> dict[Block, LoopPlan]:
        loops = {}
        innermost: dict[Block, Block] = {}
        for head in self.order:
            ends = [s for s in self.sources[head] if self.rank[s] >= self.rank[head]]
            if ends or isinstance(head.exit, Iterate):
                plan = loops[head] = LoopPlan(self._between(head, ends))
                if plan_outer := innermost.get(head):
                    plan.outer, plan.level = plan_outer, loops[plan_outer].level + 1
                innermost |= dict.fromkeys(plan.blocks, head)
        return loops

    def _between(self, head: Block, ends: list[Block]) -> set[Block]:
        def earlier(block: Block) -> list[Block]:
            return [] if block is head else self.sources[block]

        return {head, *reverse_postorder(ends, earlier)}

    def _survey(self) -> None:
        """Sums up what is placed under each block: its lines, and where it leads."""
        self.children: dict[Block, list[Block]] = defaultdict(list)
        for block in self.order[1:]:
            self.children[self.parent[block]].append(block)
        self.lines: dict[Block, float] = {}
        self.escapes: dict[Block, set[Block]] = {}
        for block in reversed(self.order):
            below = self.children[block]
            self.lines[block] = weight(block) + sum(self.lines[b] for b in below)
            leads = set(successors(block)).union(*(self.escapes[b] for b in below))
            self.escapes[block] = leads.difference(below, [block])


class ExitChooser:
    """Tries each block that a loop leads to as the one that follows it."""

    def __init__(self, layout: Layout, head: Block) -> None:
        self.layout, self.head = layout, head
        self.plan = plan = layout.loops[head]
        self.tails = {
            child
            for block in plan.blocks
            for child in layout.children[block]
            if child not in plan.blocks
        }
        outer = layout.loops[plan.outer] if plan.outer else None
        self.free_in_else = {plan.outer, outer.follow} if outer else set()

    def choose(self) -> None:
        options = [
            (follow, done) for done in self.tests() for follow in self.follows(done)
        ]
        plan = self.plan
        plan.follow, plan.done = min(options, key=lambda option: self.cost(*option))
        plan.after = self.placed_after(plan.follow, plan.done)
        for block in plan.after:
            self.layout.parent[block] = self.head

    def tests(self) -> Iterator[Block | None]:
        exit = self.head.exit
        if isinstance(exit, Iterate):
            yield exit.done
            return
        if isinstance(exit, Branch) and not self.head.statements:
            yield from (b for b in successors(self.head) if b not in self.plan.blocks)
        yield None

    def follows(self, done: Block | None) -> list[Block | None]:
        reached = self.tails | self.layout.escapes[self.head]
        ranked = self.layout.ranked(reached - {done})[::-1]
        return [done, *ranked[:MOST_EXITS_TRIED]]

    def placed_after(self, follow: Block | None, done: Block | None) -> set[Block]:
        starts = [block for block in (follow, done) if block and block in self.tails]
        return set(
            reverse_postorder(starts, lambda b: self.layout.escapes[b] & self.tails)
        )

    def cost(self, follow: Block | None, done: Block | None) -> float:
        layout, plan = self.layout, self.plan
        inside = self.tails - self.placed_after(follow, done)
        exits = {to for block in plan.blocks - {self.head} for to in successors(block)}
        exits.update(set(successors(self.head)) - {done})
        exits.update(*(layout.escapes[block] for block in inside))
        exits -= plan.blocks | inside
        cost = sum(layout.lines[block] for block in inside)
        if done and done is not follow:
            alone = done in self.tails and len(layout.sources[done]) == 1
            exits |= (layout.escapes[done] if alone else {done}) - self.free_in_else
            cost += 2 + (layout.lines[done] if alone else 0)
        elif follow and not done:
            cost += 1.5  # The `break`.
        cost += sum(map(self.exit_cost, exits - {follow}))
        return round(cost + (not done), 3)

    def exit_cost(self, target: Block) -> float:
        """A block that leads nowhere else can be copied or called instead."""
        layout = self.layout
        ends = (
            layout.rank[target] > layout.rank[self.head] and not layout.escapes[target]
        )
        return min(2 * layout.lines[target], AWKWARD_EXIT / 2) if ends else AWKWARD_EXIT
