"""The variables of L that are plain ints while the equation is evaluated.

Such a variable is outside the menu, and is stored before every G that recalls it, so
what it held before never matters. All that is stored in it is whole and bounded.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from transpile.analysis.dataflow import solve
from transpile.analysis.intervals import Interval, hull, image
from transpile.machines.solver.lower.facts import (
    LARGEST_EXACT,
    ZERO,
    FactTable,
    most_passes,
)
from transpile.machines.solver.syntax.nodes import Equation, Node, bottom_up

THRESHOLDS = 0, 10**3, 10**6, 10**9
Bounds = Mapping[str, Interval | None]
"""None for a variable that may hold any number."""


@dataclass(frozen=True)
class Store:
    """One value that an L can store, or that it can add to the variable."""

    amount: Node
    sign: int
    """1 or -1 if the amount is added or subtracted, and 0 if it is the new value."""
    counters: tuple[Node, ...]
    """Those of the Σs around it."""
    reads: frozenset[str]


def whole_variables(equation: Equation) -> dict[str, Interval]:
    candidates = _always_stored_first(equation)
    stores: dict[str, list[Store]] = defaultdict(list)
    readers: dict[str, dict[str, None]] = defaultdict(dict)
    for let, counters in _lets(equation) if candidates else ():
        for amount, sign in _amounts(let) if let.name in candidates else ():
            parts = bottom_up(amount, *counters)
            reads = candidates & {part.name for part in parts if part.kind == "G"}
            stores[let.name].append(Store(amount, sign, counters, reads))
            for name in reads:
                readers[name][let.name] = None

    def transfer(name: str, found: Bounds) -> Interval | None:
        ready = [store for store in stores[name] if store.reads <= found.keys()]
        return _bounds(ready, found, name) if found.get(name, ZERO) else None

    def widen(new: Interval | None, old: Interval | None) -> Interval | None:
        return _if_exact(new.widened(old, THRESHOLDS)) if new and old else None

    found = solve(list(stores), readers.__getitem__, transfer, widen)
    return {name: bounds for name, bounds in found.items() if bounds}


def _bounds(stores: list[Store], found: Bounds, name: str) -> Interval | None:
    """A value is a fresh one, plus some of the amounts that can be added in all."""
    known = FactTable(found)
    fresh, added = [], ZERO
    for store in stores:
        if not (amount := known[store.amount].bounds):
            return None
        if not store.sign:
            fresh.append(amount)
            continue
        times = store.sign
        for counter in store.counters:
            if not (counts := known[counter].bounds):
                return None
            times *= most_passes(counts)
        most = image(operator.mul, amount, Interval.exactly(times))
        added = image(operator.add, added, most.hull(ZERO))
    start = hull(fresh)
    return start and _if_exact(image(operator.add, start, added).hull(found.get(name)))


def _if_exact(bounds: Interval) -> Interval | None:
    return bounds if bounds.magnitude <= LARGEST_EXACT else None


def _amounts(let: Node) -> Iterator[tuple[Node, int]]:
    def is_own(node: Node) -> bool:
        return node.kind == "G" and node.name == let.name

    stack = [let.args[0]]
    while stack:
        node = stack.pop()
        if node.kind == "IF":
            stack += node.args[1:]
        elif node.kind in ("+", "-") and is_own(node.args[0]):
            yield node.args[1], 1 if node.kind == "+" else -1
        elif node.kind == "+" and is_own(node.args[1]):
            yield node.args[0], 1
        elif not is_own(node):
            yield node, 0


def _lets(equation: Equation) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each L in the order of its storing, with the counters of the Σs around it."""
    nodes = list(bottom_up(equation.left, equation.right))
    around: dict[Node, tuple[Node, ...]] = defaultdict(tuple)
    for node in reversed(nodes):
        for side, part in enumerate(node.args):
            is_term = node.kind == "Σ" and side == 3
            around[part] = around[node] + (node.refers if is_term else ())
    return ((node, around[node]) for node in nodes if node.kind == "L")


def _always_stored_first(equation: Equation) -> frozenset[str]:
    """The variables outside the menu that are recalled, but never before a store."""
    top = Node("=", equation.left.place, (equation.left, equation.right))
    if not (hidden := set(equation.variables) - set(equation.menu)):
        return frozenset()
    bits = {name: 1 << rank for rank, name in enumerate(hidden)}
    early: dict[Node, int] = {}  # What a part may recall before it has stored it.
    sure: dict[Node, int] = {}  # What it stores, whichever way it goes.
    recalled = 0
    for node in bottom_up(top):
        bit = bits.get(node.name, 0)
        reads, stored = bit if node.kind == "G" else 0, 0
        recalled |= reads
        certain = {"IF": 1, "Σ": 3}.get(node.kind, len(node.args))
        for side, part in enumerate(node.args):
            reads |= early[part] & ~stored
            stored |= sure[part] if side < certain else 0
        if node.kind == "IF":
            stored |= sure[node.args[1]] & sure[node.args[2]]
        early[node], sure[node] = reads, stored | (bit if node.kind == "L" else 0)
    return frozenset(name for name in hidden if bits[name] & recalled & ~early[top])
