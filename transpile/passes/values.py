"""Turns stack levels into values: each is named once, and shuffles disappear.

    y = x                       x.1 = m.x
    x = m.r1                    x.2 = m.r1
    x, y = y, x                 x.3 = x.2 - x.1
    x = y - x

Where paths meet with different values, the edges assign a common local: a phi.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from transpile.analysis.graphs import blocks_of, predecessors
from transpile.analysis.liveness import liveness
from transpile.ir.names import in_reading_order
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Cell,
    Expr,
    Function,
    Iterate,
    Jump,
    Local,
    Variable,
)
from transpile.ir.ops import overlap
from transpile.ir.summary import is_atom, summary
from transpile.ir.walk import (
    Node,
    changed,
    compact,
    nodes_of,
    redirect,
    set_nodes,
    substitute,
)

Values = dict[Local, Expr]


def name_values(function: Function) -> None:
    entry = function.entry
    function.entry = Block(entry.name, entry.order, [], Jump(entry))
    ValueNamer(function).run()


class ValueNamer:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.blocks = blocks_of(function)
        self.sources = {
            block: list(dict.fromkeys(sources))
            for block, sources in predecessors(self.blocks).items()
        }
        self.versions = itertools.count(1)
        self.leaving: dict[Block, Values] = {}
        self.items: dict[Block, Values] = {}
        """What a `for` head adds on the way into its body."""
        self.phis: dict[Block, dict[Local, Local]] = {}
        """Where paths join: for each live local, the one that the edges assign."""
        self.same: Values = {}
        self.loaded: dict[Cell, Expr] = {}
        """The cells read so far in the current block, and not written since."""

    def run(self) -> None:
        live = liveness(self.blocks)
        function = self.function
        arguments = {local: self.fresh(local) for local in function.parameters}
        function.parameters = tuple(arguments.values())
        self.leaving[function.entry] = {**arguments}
        for block in self.blocks[1:]:
            if len(self.sources[block]) == 1:
                values = self.along(self.sources[block][0], block)
                self.rename(block, {local: values[local] for local in live[block]})
            else:
                phis = {
                    local: self.fresh(local) for local in in_reading_order(live[block])
                }
                self.phis[block] = phis
                self.rename(block, {**phis})
        while self.drop_needless_phis():
            pass
        self.finish()

    def fresh(self, local: Local) -> Local:
        return changed(local, version=next(self.versions))

    def along(self, source: Block, target: Block) -> Values:
        exit = source.exit
        if source in self.items and isinstance(exit, Iterate) and exit.body is target:
            return self.leaving[source] | self.items[source]
        return self.leaving[source]

    def rename(self, block: Block, values: Values) -> None:
        self.loaded = {}
        compact(block, lambda node: self.renamed(node, values))
        self.leaving[block] = values
        if isinstance(block.exit, Iterate) and isinstance(block.exit.target, Local):
            item = self.fresh(block.exit.target)
            self.items[block] = {block.exit.target: item}
            block.exit = changed(block.exit, target=item)

    def renamed(self, node: Node, values: Values) -> Sequence[Node]:
        node = self.loading_once(substitute(node, values))
        if not isinstance(node, Assign):
            return [node]
        if len(node.targets) != len(node.values):
            fresh = tuple(self.define(target, values) for target in node.targets)
            return [changed(node, targets=fresh)]
        targets, computed = [], []
        for target, value in zip(node.targets, node.values, strict=True):
            if isinstance(value, Apply) and value.op.shortened:
                value = value.op.shortened(value)
            if isinstance(target, Local) and is_atom(value):
                values[target] = value
            else:
                targets.append(self.define(target, values))
                computed.append(value)
                if isinstance(value, Cell) and not summary(node).effects.writes:
                    self.loaded[value] = targets[-1]
        if not targets:
            return []
        if all(isinstance(target, Local) for target in targets):
            pairs = zip(targets, computed, strict=True)
            return [Assign((t,), (v,), places=node.places) for t, v in pairs]
        return [changed(node, targets=tuple(targets), values=tuple(computed))]

    def loading_once(self, node: Node) -> Node:
        if self.loaded and (writes := summary(node).effects.writes):
            self.loaded = {
                cell: local
                for cell, local in self.loaded.items()
                if not overlap(writes, [cell.location])
            }
        match node:
            case Assign((Local(),), (Cell() as cell,)) if cell in self.loaded:
                return changed(node, values=(self.loaded[cell],))
        return node

    def define(self, target: Variable, values: Values) -> Variable:
        if isinstance(target, Local):
            values[target] = target = self.fresh(target)
        return target

    def resolved(self, value: Expr) -> Expr:
        while isinstance(value, Local) and value in self.same:
            value = self.same[value]
        return value

    def drop_needless_phis(self) -> bool:
        """Those where all paths agree, or that repeat another at the same place."""
        known = len(self.same)
        for block, phis in self.phis.items():
            paths = [self.along(source, block) for source in self.sources[block]]
            seen: dict[tuple[Expr | None, ...], Local] = {}
            for local, common in list(phis.items()):
                arriving = [self.resolved(path[local]) for path in paths]
                key = tuple(None if value == common else value for value in arriving)
                distinct = {value for value in key if value}
                if len(distinct) == 1 or key in seen:
                    self.same[common] = seen.get(key) or distinct.pop()
                    del phis[local]
                else:
                    seen[key] = common
        return len(self.same) > known

    def finish(self) -> None:
        same = {local: self.resolved(local) for local in self.same}
        for block in self.blocks:
            nodes = [
                (
                    node
                    if same.keys().isdisjoint(summary(node).reads)
                    else substitute(node, same)
                )
                for node in nodes_of(block)
            ]
            set_nodes(block, nodes)
        for block, phis in self.phis.items():
            for source in self.sources[block]:
                path = self.along(source, block)
                arriving = {
                    common: self.resolved(path[old]) for old, common in phis.items()
                }
                _assign_on_edge(source, block, arriving)


def _assign_on_edge(source: Block, target: Block, values: Values) -> None:
    copies = {local: value for local, value in values.items() if local != value}
    if not copies:
        return
    assign = Assign(tuple(copies), tuple(copies.values()))
    if isinstance(source.exit, Jump):
        source.statements.append(changed(assign, places=source.exit.places))
    else:
        redirect(
            source, {target: Block(target.name, source.order, [assign], Jump(target))}
        )
