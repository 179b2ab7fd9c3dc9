"""Graph algorithms. None recurses: listings have thousands of steps and blocks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from transpile.ir.nodes import Block, Function, Program
from transpile.ir.walk import successors

T = TypeVar("T", bound=Hashable)


def reverse_postorder(roots: Iterable[T], edges: Callable[[T], Iterable[T]]) -> list[T]:
    """All that the roots reach; but for cycles, each comes before what it leads to."""
    finished: list[T] = []
    seen: set[T] = set()
    path: list[T] = []
    choices: list[Iterator[T]] = [iter(roots)]
    while choices:
        for node in choices[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                choices.append(iter(edges(node)))
                break
        else:
            choices.pop()
            if path:
                finished.append(path.pop())
    return finished[::-1]


def reachable(roots: Iterable[T], edges: Callable[[T], Iterable[T]]) -> set[T]:
    """The roots and all that they lead to. `edges` is asked once for each."""
    pending = list(dict.fromkeys(roots))
    reached = set(pending)
    while pending:
        for node in edges(pending.pop()):
            if node not in reached:
                reached.add(node)
                pending.append(node)
    return reached


def blocks_of(function: Function) -> list[Block]:
    return reverse_postorder([function.entry], successors)


def all_blocks(program: Program) -> list[Block]:
    return reverse_postorder([f.entry for f in program.functions], successors)


def predecessors(blocks: Collection[Block]) -> dict[Block, list[Block]]:
    """Once for each edge."""
    sources: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for target in successors(block):
            sources[target].append(block)
    return sources


def components(
    nodes: Collection[T], edges: Callable[[T], Iterable[T]]
) -> list[list[T]]:
    """The strongly connected parts among the nodes, each before those it leads to."""
    sources: dict[T, list[T]] = {node: [] for node in nodes}
    targets = {node: [t for t in edges(node) if t in sources] for node in nodes}
    for node in nodes:
        for target in targets[node]:
            sources[target].append(node)
    parts = []
    placed: set[T] = set()
    for root in reverse_postorder(nodes, targets.__getitem__):
        if root not in placed:
            placed.add(root)
            part = [root]
            for node in part:
                for source in sources[node]:
                    if source not in placed:
                        placed.add(source)
                        part.append(source)
            parts.append(part)
    return parts


def cycles(nodes: Collection[T], edges: Callable[[T], Iterable[T]]) -> list[list[T]]:
    parts = components(nodes, edges)
    return [part for part in parts if len(part) > 1 or part[0] in edges(part[0])]


def nested_loops(blocks: Sequence[Block]) -> list[list[Block]]:
    """Of blocks in reverse postorder. Each starts at its head, before those in it."""
    rank = {block: number for number, block in enumerate(blocks)}
    loops = [sorted(loop, key=rank.__getitem__) for loop in cycles(blocks, successors)]
    for loop in loops:
        inner = cycles(loop[1:], successors)
        loops += (sorted(each, key=rank.__getitem__) for each in inner)
    return loops


def immediate_dominators(
    order: list[Block], sources: dict[Block, list[Block]]
) -> dict[Block, Block]:
    """For a reducible graph in an order where only back edges go backward."""
    rank = {block: number for number, block in enumerate(order)}
    dominator: dict[Block, Block] = {}
    for block in order[1:]:
        earlier = [source for source in sources[block] if rank[source] < rank[block]]
        common, *others = sorted(earlier, key=rank.__getitem__, reverse=True)
        for other in others:
            while common is not other:
                if rank[common] > rank[other]:
                    common = dominator[common]
                else:
                    other = dominator[other]
        dominator[block] = common
    return dominator
