"""Which of the machine's variables each routine takes from its callers and gives back.

This is liveness of cells, across calls. A store that nothing wants reads nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from transpile.analysis.dataflow import solve, solve_backward
from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import callees_first, exported
from transpile.ir.nodes import (
    Assign,
    Block,
    Call,
    Cell,
    Expr,
    Iterate,
    Program,
    Return,
    Transfer,
)
from transpile.ir.summary import effects_of
from transpile.ir.walk import (
    Node,
    called_by,
    nodes_of,
    operands,
    subexpressions,
    successors,
)
from transpile.port.rewriting import targets_of

Cells = frozenset[Cell]
NO_CELLS: Cells = frozenset()


@dataclass(frozen=True, kw_only=True)
class Variables:
    """What a family says of its cells."""

    groups: Collection[str]
    """Those whose cells are the program's variables. Other cells stay as they are."""
    pinned: Collection[Cell] = ()
    """Seen from outside, at any time: they are fields, and every store counts."""
    results: Mapping[str, Collection[Cell]] = field(default_factory=dict)
    """For a public function, those that its callers want."""
    keeps_errors: bool = True
    """A value that nothing uses is still computed, if that can fail."""
    name: Callable[[Cell], str] = lambda cell: str(cell.key)
    rank: Callable[[Cell], int] = lambda cell: 0
    """The order of parameters and fields. Names decide between equals."""
    default: Callable[[Cell], Expr | None] = lambda cell: None
    """What a field holds at first. With None it is missing until it is set."""


class Access(NamedTuple):
    """What one node does with the variables."""

    reads: Cells
    doubtful: Cells
    """Those of them that may not have been set."""
    stores: Cells
    call: str | None
    """The routine, if the node is one call, which can then give further results."""
    inner_calls: tuple[str, ...]
    is_optional: bool
    """It is a store that can go if its target is not wanted."""


class Demands(NamedTuple):
    """The variables that a function wants."""

    of_callers: Cells
    of_callees: Mapping[str, Cells]


class Usage:
    def __init__(self, program: Program, variables: Variables) -> None:
        self.variables = variables
        self._pinned = frozenset(variables.pinned)
        self.functions = {f.name: f for f in callees_first(program)}
        self.blocks = {f.name: blocks_of(f) for f in program.functions}
        self._accesses: dict[int, tuple[Node, Access]] = {}
        self.callers: dict[str, set[str]] = defaultdict(set)
        for name in self.functions:
            for callee in self.callees(name):
                self.callers[callee].add(name)
        self.writes = solve(
            list(self.functions), self.callers.__getitem__, self._writes
        )
        self.inputs = dict.fromkeys(self.functions, NO_CELLS)
        self.outputs = dict.fromkeys(self.functions, NO_CELLS)
        self.live: dict[str, Mapping[Block, Cells]] = {}
        """For each function, what is wanted at the start of each of its blocks."""
        self._settle()
        # Nothing can be handed to a function that the runtime calls.
        by_runtime = exported(program) - {f.name for f in program.functions if f.public}
        while taken := NO_CELLS.union(*(self.inputs[name] for name in by_runtime)):
            self._pinned |= taken
            self._accesses.clear()
            self._settle()

    def is_free(self, expr: Expr) -> bool:
        """Whether it is a variable that need not be a field."""
        is_variable = isinstance(expr, Cell) and expr.group in self.variables.groups
        return is_variable and expr not in self._pinned

    def is_wanted(self, cell: Cell, block: Block) -> bool:
        tables = self.live.values()
        return cell in self._pinned or any(cell in t.get(block, ()) for t in tables)

    def accesses(self, name: str) -> Iterator[Access]:
        for block in self.blocks[name]:
            yield from map(self.access, nodes_of(block))

    def callees(self, name: str) -> Iterator[str]:
        for access in self.accesses(name):
            yield from filter(None, [access.call, *access.inner_calls])

    def access(self, node: Node) -> Access:
        if id(node) not in self._accesses:
            # The node is kept, so that no other can take its id.
            self._accesses[id(node)] = node, self._access(node)
        return self._accesses[id(node)][1]

    def backward(self, name: str, block: Block) -> Iterator[tuple[Node, Cells]]:
        """Its nodes, last first, each with what is wanted after it."""
        wanted = self._after_exit(name, block, self.live[name])
        for node in reversed(nodes_of(block)):
            yield node, wanted
            wanted = self._before(node, wanted)

    def is_unused(self, node: Node, wanted: Cells) -> bool:
        access = self.access(node)
        is_store = isinstance(node, Assign) and all(map(self.is_free, node.targets))
        return is_store and access.stores.isdisjoint(wanted)

    def _access(self, node: Node) -> Access:
        call = called_by(node)
        parts = list(subexpressions(call.args if call else operands(node)))
        inner = tuple(part.function for part in parts if isinstance(part, Call))
        stores = frozenset(t for t in targets_of(node) if isinstance(t, Cell))
        is_optional = isinstance(node, Assign) and not any(
            effects.writes or (effects.fails and self.variables.keeps_errors)
            for effects in map(effects_of, node.values)
        )
        reads = [p for p in parts if isinstance(p, Cell) and self.is_free(p)]
        return Access(
            frozenset(reads),
            frozenset(cell for cell in reads if cell.fails),
            frozenset(filter(self.is_free, stores)),
            call.function if call else None,
            inner,
            is_optional,
        )

    def _writes(self, name: str, known: Mapping[str, Cells]) -> Cells:
        own = (access.stores for access in self.accesses(name))
        return NO_CELLS.union(*own, *(known.get(n, ()) for n in self.callees(name)))

    def _settle(self) -> None:
        def neighbours(name: str) -> set[str]:
            return self.callers[name].union(self.callees(name))

        self.inputs = dict.fromkeys(self.functions, NO_CELLS)
        solve(list(self.functions), neighbours, self._demands)

    def _demands(self, name: str, known: Mapping[str, Demands]) -> Demands:
        """It keeps the function's rows of the tables up to date."""

        def at_start(block: Block, live: Mapping[Block, Cells]) -> Cells:
            wanted = self._after_exit(name, block, live)
            for node in reversed(nodes_of(block)):
                wanted = self._before(node, wanted)
            return wanted

        callers = (known[caller] for caller in self.callers[name] if caller in known)
        outputs = frozenset(self.variables.results.get(name, ())).union(
            *(caller.of_callees.get(name, ()) for caller in callers)
        )
        self.outputs[name] = outputs - self._pinned
        self.live[name] = solve_backward(self.blocks[name], at_start)
        self.inputs[name] = self.live[name][self.functions[name].entry]
        of_callees: dict[str, Cells] = defaultdict(frozenset)
        for block in self.blocks[name]:
            for node, wanted in self.backward(name, block):
                for callee, given in self._given(self.access(node), wanted):
                    of_callees[callee] |= given
        return Demands(self.inputs[name], of_callees)

    def _given(self, access: Access, wanted: Cells) -> Iterator[tuple[str, Cells]]:
        wanted -= access.stores
        if access.call:
            yield access.call, wanted & self.writes[access.call]
        if access.inner_calls:
            called = filter(None, [access.call, *access.inner_calls])
            taken = (self.inputs[name] for name in called)
            wanted = wanted.union(access.reads, *taken)
            for name in access.inner_calls:
                yield name, wanted & self.writes[name]

    def _after_exit(
        self, name: str, block: Block, live: Mapping[Block, Cells]
    ) -> Cells:
        exit = block.exit
        if isinstance(exit, Return | Transfer):
            return self.outputs[name]
        if isinstance(exit, Iterate):  # Only the way into the body sets the target.
            inside = live.get(exit.body, NO_CELLS) - {exit.target}
            return inside | live.get(exit.done, NO_CELLS)
        return NO_CELLS.union(*(live.get(to, ()) for to in successors(block)))

    def _before(self, node: Node, wanted: Cells) -> Cells:
        access = self.access(node)
        if isinstance(node, Iterate):
            return wanted
        if access.is_optional and self.is_unused(node, wanted):
            return wanted
        if access.stores:
            wanted -= access.stores
        if access.call:
            wanted = wanted - self.writes[access.call] | self.inputs[access.call]
        taken = (self.inputs[name] for name in access.inner_calls)
        return wanted.union(access.reads, *taken)


def with_lasting(
    program: Program, variables: Variables, again: Collection[str] = ()
) -> Variables:
    """Pins those in which one call can leave something for a later one.

    Those calls come from outside, or are repeated calls of a function in `again`.
    """
    names = [function.name for function in program.functions if function.public]
    while True:
        usage = Usage(program, variables)
        taken = NO_CELLS.union(*(usage.inputs[name] for name in names))
        lasting = taken & NO_CELLS.union(*usage.writes.values())
        lasting = lasting.union(*(usage.inputs[n] & usage.writes[n] for n in again))
        if not lasting:
            return variables
        variables = replace(variables, pinned=lasting.union(variables.pinned))
