"""Keeps a loop's counter in a local, where nothing else in the loop can see it.

    r[0] = num(1.01)                    i = num(1)
    while True:                         while True:
        r[20] += r[ind(r[0])]               r[20] += r[ind(i)]
        if not m.isg(0): break              i = i + 1
                                            if i > 10: break
                                        r[0] = num(11.01)

The local holds the integer part. The register is stale until the loop is left, which no
error can show: the stepper then runs again from the last stop.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass

from transpile.analysis.graphs import nested_loops
from transpile.ir.builder import apply
from transpile.ir.names import identifier
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Cell,
    Const,
    Expr,
    Global,
    Jump,
    Local,
    Statement,
)
from transpile.ir.ops import FAILS, PURE, Op, overlap
from transpile.ir.summary import effects_of, summary
from transpile.ir.walk import (
    Node,
    changed,
    children,
    nodes_of,
    operands,
    redirect,
    rewrite_node,
    set_nodes,
    subexpressions,
    successors,
)
from transpile.machines.rpn.lower.bounds import CONTROL_UNIT, Bounds, Count
from transpile.machines.rpn.lower.ops import CUTTING, NUMBER, literal, op_of
from transpile.machines.rpn.lower.ranges import Ranges, count_in, counting_node

# Each way out of the loop has to store the counter.
MOST_EXITS = 2
NAMES = "ijk"


@dataclass(frozen=True)
class Counter:
    register: Cell
    local: Local
    decimals: int
    loop: Sequence[Block]
    """Its head comes first."""
    source: Block
    """From which the loop is entered."""
    first: int
    """Its integer part there."""
    stores: dict[tuple[Block, Block], Expr]
    """The register's value, along each way out."""


def localise_counters(ranges: Ranges) -> bool:
    """Tells whether it has changed anything."""
    counters = _counters(ranges)
    written = {block: _on_locals(block, ranges, counters) for block in ranges.blocks}
    has_changed = any(nodes != nodes_of(block) for block, nodes in written.items())
    for block, nodes in written.items():
        set_nodes(block, nodes)
    edges: dict[tuple[Block, Block], list[Statement]] = {}
    for counter in counters:
        for edge, value in counter.stores.items():
            edges.setdefault(edge, []).append(Assign((counter.register,), (value,)))
    for counter in counters:
        edge = counter.source, counter.loop[0]
        edges.setdefault(edge, []).append(_loading(counter))
    for (source, target), statements in edges.items():
        if isinstance(source.exit, Jump):
            source.statements += statements
        else:
            between = Block(target.name, source.order, statements, Jump(target))
            redirect(source, {target: between})
    return has_changed


def _counters(ranges: Ranges) -> list[Counter]:
    found: list[Counter] = []
    for loop in nested_loops(ranges.blocks):
        head, inside = loop[0], set(loop)
        ways_in = [s for b in loop for s in ranges.sources[b] if s not in inside]
        exits = [(b, to) for b in loop for to in successors(b) if to not in inside]
        if len(ways_in) != 1 or len(exits) > MOST_EXITS or head is ranges.blocks[0]:
            continue
        outer = [each for each in found if head in each.loop]
        for cell, start in (ranges.along(ways_in[0], head) or {}).items():
            if (
                not isinstance(cell, Cell)
                or start.value is None
                or any(each.register == cell for each in outer)
                or not any(_branches_on(block, cell, ranges) for block, _ in exits)
                or not (stride := _stride(cell, start.decimals or 0, loop, ranges))
            ):
                continue
            local = _local_for(cell, len(outer), len(found))
            stores = {
                edge: _value_on_exit(
                    local, start, stride, (ranges.along(*edge) or {}).get(cell)
                )
                for edge in exits
            }
            first, decimals = int(start.part.low), start.decimals or 0
            counter = Counter(cell, local, decimals, loop, ways_in[0], first, stores)
            found.append(counter)
            outer.append(counter)
    return found


def _branches_on(block: Block, cell: Cell, ranges: Ranges) -> bool:
    *_, (exit, facts) = ranges.walk(block)
    count = count_in(exit, facts)
    return count[2] == cell if count else cell in subexpressions(operands(exit))


def _stride(cell: Cell, decimals: int, loop: Sequence[Block], ranges: Ranges) -> int:
    """What divides all its steps. It is 0 if it has none, or no local can hold it."""
    steps = []
    for block in loop:
        for node, facts in ranges.walk(block):
            if cell not in facts or facts[cell].decimals != decimals:
                return 0
            count = count_in(node, facts)
            if count and count[2] == cell and not isinstance(node, Assign):
                steps.append(Count.of(count[0], decimals).step)
                continue
            if isinstance(node, Assign) and cell in node.targets:
                if decimals or count or summary(node).effects.reads - {cell.location}:
                    return 0
                steps.append(_step_in(node))
            exprs = list(subexpressions(operands(node)))
            cut = [
                e.args for e in exprs if isinstance(e, Apply) and e.op.name in CUTTING
            ]
            if decimals and exprs.count(cell) > cut.count((cell,)):
                return 0  # its decimals are read too
            if any(e != cell and ranges.may_reach(e, cell, facts) for e in exprs):
                return 0
        leaving = (ranges.along(block, target) for target in successors(block))
        if any(facts is not None and cell not in facts for facts in leaving):
            return 0
    return math.gcd(*steps)


def _step_in(store: Assign) -> int:
    """Unless the store adds a constant, 1: that divides any step."""
    match store:
        case Assign((cell,), (Apply(Op(name="+" | "-"), (same, Const(int(step)))),)):
            return step if same == cell else 1
    return 1


def _local_for(cell: Cell, depth: int, number: int) -> Local:
    """After the register, if the listing names that."""
    key, name = cell.key, NAMES[min(depth, len(NAMES) - 1)]
    if isinstance(key, Global):
        name = identifier(key.name.lower())
    elif isinstance(key, str) and not key.removeprefix("r").isdigit():
        name = key
    return Local(name, NUMBER, -1 - number, named=True)


def _value_on_exit(
    local: Local, start: Bounds, stride: int, end: Bounds | None
) -> Expr:
    """The register's. It is a literal if the steps reach only one within `end`."""
    decimals = start.decimals or 0
    if end:
        low, high = map(int, end.part.ends)
        parts = range(low + (int(start.part.low) - low) % stride, high + 1, stride)
        if len(parts) == 1:
            return literal((parts[0] * CONTROL_UNIT + decimals) / CONTROL_UNIT)
    fraction = literal(decimals / CONTROL_UNIT)
    return apply(op_of(operator.add, FAILS), local, fraction) if decimals else local


def _loading(counter: Counter) -> Statement:
    """It takes the place of a store just before the loop, which nothing can see."""
    source, cell = counter.source, counter.register
    load = Assign((counter.local,), (literal(counter.first),))
    statements = source.statements if isinstance(source.exit, Jump) else []
    for number, node in reversed(list(enumerate(statements))):
        match node:
            case Assign((target,), (value,)) if target == cell:
                if effects_of(value).removable:
                    del statements[number]
                    return changed(load, places=node.places)
        effects = summary(node).effects
        if overlap(effects.reads | effects.writes, [cell.location]):
            break
    return load


def _on_locals(block: Block, ranges: Ranges, counters: list[Counter]) -> list[Node]:
    """The nodes on locals, with ISG or DSE of a whole local as a sum and a test."""
    held = {each.register: each for each in counters if block in each.loop}
    locals_ = [each.local for each in held.values()]

    def on_locals(expr: Expr) -> Expr:
        if isinstance(expr, Cell) and expr in held:
            return held[expr].local
        is_part = isinstance(expr, Apply) and expr.op.name == "int_part"
        return children(expr)[0] if is_part and children(expr)[0] in locals_ else expr

    nodes: list[Node] = []
    test: Expr | None = None
    for node, facts in ranges.walk(block):
        name, before, counter = count_in(node, facts) or ("", None, None)
        bounds = before and ranges.of(before, facts)
        decimals = None
        if isinstance(counter, Cell) and counter in held:
            decimals = held[counter].decimals
            before = counter = held[counter].local
        elif (
            bounds
            and bounds.is_whole
            and node is counting_node(block) is not block.exit
        ):
            decimals = 0
        if decimals is not None and before and counter:
            stepped, test = _stepped(Count.of(name, decimals), before, counter)
            step = Assign((counter,), (stepped,), places=node.places)
            nodes.append(rewrite_node(step, on_locals))
            if not isinstance(node, Branch):
                test = test if isinstance(node, Assign) else None
                continue
        if isinstance(node, Branch) and test:
            node = changed(node, condition=test)
        elif isinstance(node, Assign) and not held.keys().isdisjoint(node.targets):
            node = changed(node, targets=tuple(map(on_locals, node.targets)))
        nodes.append(rewrite_node(node, on_locals) if held else node)
    return nodes


def _stepped(count: Count, before: Expr, counter: Expr) -> tuple[Expr, Expr]:
    is_up = count.step > 0
    step = op_of(operator.add if is_up else operator.sub, FAILS)
    test = op_of(operator.le if is_up else operator.gt, PURE)
    return (
        apply(step, before, literal(abs(count.step))),
        apply(test, counter, literal(count.limit)),
    )
