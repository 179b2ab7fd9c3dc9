"""Leaves each routine only the arguments it uses and the results it makes.

x, y, z = double(x, y, z)       x = double(x)
def double(x, y, z):            def double(x):
    return x * 2, y, z              return x * 2
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import exported
from transpile.ir.nodes import (
    Assign,
    Block,
    Call,
    Do,
    Expr,
    Function,
    Local,
    Program,
    Return,
    Transfer,
)
from transpile.ir.summary import effects_of, is_atom, is_constant, summary
from transpile.ir.walk import (
    Node,
    called_by,
    changed,
    nodes_of,
    operands,
    set_nodes,
    subexpressions,
    with_operands,
)
from transpile.passes.dead import drop_dead_values
from transpile.passes.jumps import straighten
from transpile.passes.values import name_values

T = TypeVar("T")


@dataclass
class Site:
    caller: Function
    block: Block
    node: Node

    @property
    def call(self) -> Call | Transfer:
        call = called_by(self.node)
        assert call
        return call

    def replace(self, node: Node, *following: Node) -> None:
        nodes = nodes_of(self.block)
        number = next(n for n, old in enumerate(nodes) if old is self.node)
        nodes[number : number + 1] = node, *following
        set_nodes(self.block, nodes)
        self.node = node


def prune_signatures(program: Program) -> None:
    """Expects each value to be named once, and keeps it so."""
    if not any(f.parameters or f.results for f in program.functions):
        return
    fixed = exported(program) | {f.name for f in program.functions if f.decorators}
    while stale := Pruner(program, fixed).prune():
        for function in program.functions:
            if function in stale:
                name_values(function)
                drop_dead_values(function)
                straighten([function])


class Pruner:
    def __init__(self, program: Program, fixed: set[str]) -> None:
        self.functions = program.functions
        self.fixed = set(fixed)
        self.sites: dict[str, list[Site]] = defaultdict(list)
        self.reads: dict[Function, set[Local]] = defaultdict(set)
        for function in program.functions:
            for block in blocks_of(function):
                for node in nodes_of(block):
                    self.survey(Site(function, block, node))

    def survey(self, site: Site) -> None:
        self.reads[site.caller].update(summary(site.node).reads)
        call = called_by(site.node)
        if call:
            self.sites[call.function].append(site)
        inner = subexpressions(call.args if call else operands(site.node))
        self.fixed.update(expr.function for expr in inner if isinstance(expr, Call))

    def prune(self) -> set[Function]:
        """Gives the functions that it changed."""
        stale: set[Function] = set()
        for function in self.functions:
            sites = self.sites[function.name]
            if function.name in self.fixed:
                continue
            if self.prune_results(function, sites) | self.prune_arguments(
                function, sites
            ):
                stale.update([function], (site.caller for site in sites))
        return stale

    def prune_arguments(self, function: Function, sites: list[Site]) -> bool:
        used = [
            parameter in self.reads[function]
            or any(not effects_of(site.call.args[number]).removable for site in sites)
            for number, parameter in enumerate(function.parameters)
        ]
        if all(used):
            return False
        function.parameters = _only(function.parameters, used)
        for site in sites:
            call = changed(site.call, args=_only(site.call.args, used))
            site.replace(
                call if isinstance(call, Transfer) else with_operands(site.node, [call])
            )
        return True

    def prune_results(self, function: Function, sites: list[Site]) -> bool:
        blocks = blocks_of(function)
        if function.tangle or any(isinstance(b.exit, Transfer) for b in blocks):
            return False
        assigns = [site for site in sites if isinstance(site.node, Assign)]
        returns = [b.exit.values for b in blocks if isinstance(b.exit, Return)]
        if not all(is_atom(value) for values in returns for value in values):
            return False
        columns = [tuple(v[n] for v in returns) for n in range(len(function.results))]
        wanted = [self.is_wanted(number, assigns) for number in range(len(columns))]
        kept = [False] * len(columns)
        for number, column in enumerate(columns):
            known = _known(column, function, assigns) or column in _only(columns, kept)
            kept[number] = wanted[number] and not known
        if all(kept):
            return False
        for site in assigns:
            self.shorten(site, function, columns, kept, wanted)
        for block in blocks:
            if isinstance(block.exit, Return):
                block.exit = changed(block.exit, values=_only(block.exit.values, kept))
        function.results = _only(function.results, kept)
        return True

    def is_wanted(self, number: int, sites: list[Site]) -> bool:
        for site in sites:
            assert isinstance(site.node, Assign)
            target = site.node.targets[number]
            if not isinstance(target, Local) or target in self.reads[site.caller]:
                return True
        return False

    def shorten(
        self,
        site: Site,
        function: Function,
        columns: list[tuple[Expr, ...]],
        kept: list[bool],
        wanted: list[bool],
    ) -> None:
        """Lets the caller work out for itself the results that are no longer given."""
        node = site.node
        assert isinstance(node, Assign)
        targets = _only(node.targets, kept)
        given = dict(zip(_only(columns, kept), targets, strict=True))
        passed: dict[Expr, Expr] = dict(
            zip(function.parameters, site.call.args, strict=True)
        )
        derived = [
            Assign((target,), (given.get(column) or passed.get(column[0], column[0]),))
            for target, column, keep, want in zip(
                node.targets, columns, kept, wanted, strict=True
            )
            if want and not keep and column
        ]
        self.reads[site.caller].update(
            r for copy in derived for r in summary(copy).reads
        )
        call = node.values[0]
        plain = Do(call, places=node.places)
        site.replace(changed(node, targets=targets) if targets else plain, *derived)


def _known(column: tuple[Expr, ...], function: Function, sites: list[Site]) -> bool:
    """Whether a result is always one constant, or an argument handed back."""
    if len(set(column)) != 1:
        return False
    if column[0] in function.parameters:
        number = function.parameters.index(column[0])
        return all(is_atom(site.call.args[number]) for site in sites)
    return is_constant(column[0])


def _only(items: Sequence[T], chosen: list[bool]) -> tuple[T, ...]:
    return tuple(item for item, keep in zip(items, chosen, strict=True) if keep)
