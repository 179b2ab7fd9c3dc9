"""Turns the machine's variables into locals, parameters, results and fields.

    v.a = 3                             a = 3
    double(v)                           b = double(a)
    show(v.b)                           show(b)

A variable is a local of each routine that uses it, and is handed over where a value
passes from one to another. Where that would crowd a signature, or run through many, it
is a field of the one dataclass instead.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from transpile.analysis.graphs import all_blocks, reachable
from transpile.ir.names import AMBIGUOUS, Namespace
from transpile.ir.nodes import (
    Ambient,
    Assign,
    Block,
    Call,
    Cell,
    Do,
    Expr,
    Function,
    Iterate,
    Jump,
    Local,
    Program,
    Record,
    Return,
    Transfer,
    Variable,
)
from transpile.ir.ops import ANY
from transpile.ir.spelling import Speller
from transpile.ir.walk import Node, called_by, changed, set_nodes
from transpile.port.rewriting import mentions, rewritten
from transpile.port.usage import Cells, Usage, Variables

STATE = Ambient("state", "State")
TYPE_NAMES = frozenset({"bool", "float", "int", "str"})
MOST_PARAMETERS, MOST_RESULTS = 5, 3
# A value that is handed through more routines than this is better shared.
MOST_SIGNATURES = 4
# Versions of locals that no other pass hands out.
VARIABLE, UNREAD = -1000, -1001

Use = tuple[str, Cell]
"""A variable as one function has it."""
Starts = Mapping[str, Callable[[Cell], Expr | None]]


@dataclass(eq=False)
class Web:
    """The uses of one variable that pass values to each other."""

    cell: Cell
    functions: set[str]
    signatures: set[str] = field(default_factory=set)
    is_field: bool = False


class Signature(NamedTuple):
    """The variables of a function, after the parameters and results that it had."""

    taken: list[Cell]
    given: list[Cell]


def localise(
    program: Program, variables: Variables, starts: Starts | None = None
) -> dict[str, Signature]:
    """Each block must belong to one function.

    `starts` names the public functions that take no variables, and gives a first value
    for any that seem to be read unset. A variable that has none becomes a field.
    """
    return Localiser(program, variables, starts or {}).run()


class Localiser:
    def __init__(self, program: Program, variables: Variables, starts: Starts) -> None:
        self.program, self.variables, self.starts = program, variables, starts
        self.usage = Usage(program, variables)
        self.webs: dict[Use, Web] = {}
        self.fields: dict[Cell, Cell] = {}
        self.own_results = {f.name: len(f.results) for f in program.functions}

    def run(self) -> dict[str, Signature]:
        self._find_webs()
        self._share_what_cannot_be_passed()
        self._share_what_crowds()
        self._declare_fields()
        usage = self.usage
        self.taken = {n: self._passed(n, usage.inputs[n]) for n in usage.functions}
        self.given = {n: self._passed(n, usage.outputs[n]) for n in usage.functions}
        for function in self.program.functions:
            self._rewrite(function)
        return {n: Signature(self.taken[n], self.given[n]) for n in usage.functions}

    def _crossing(self, name: str) -> Cells:
        return self.usage.inputs[name] | self.usage.outputs[name]

    def _find_webs(self) -> None:
        links: dict[Use, list[Use]] = defaultdict(list)
        for name in self.usage.functions:
            for cell in self._crossing(name):
                links[name, cell] += [(by, cell) for by in self.usage.callers[name]]
                for caller in self.usage.callers[name]:
                    links[caller, cell].append((name, cell))
        for use in list(links):
            if use not in self.webs:
                uses, cell = reachable([use], links.__getitem__), use[1]
                web = Web(cell, {name for name, _ in uses})
                web.signatures = {n for n in web.functions if cell in self._crossing(n)}
                self.webs |= dict.fromkeys(uses, web)

    def _share(self, name: str, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self.webs.setdefault((name, cell), Web(cell, {name})).is_field = True

    def _share_what_cannot_be_passed(self) -> None:
        usage = self.usage
        for name, function in usage.functions.items():
            exits = (block.exit for block in usage.blocks[name])
            if function.tangle:
                self._share(name, self._crossing(name))
            elif any(isinstance(exit, Transfer) for exit in exits):
                self._share(name, usage.outputs[name])
            for access in usage.accesses(name):
                # Reading a field that is not set is an error, as on the machine.
                self._share(name, access.doubtful)
                for callee in access.inner_calls:
                    self._share(callee, usage.outputs[callee])
        for name, first_value in self.starts.items():
            is_called = bool(usage.callers[name])
            unset = (c for c in usage.inputs[name] if is_called or not first_value(c))
            self._share(name, [*unset, *usage.outputs[name]])

    def _share_what_crowds(self) -> None:
        usage = self.usage
        public = {n for n, f in usage.functions.items() if f.public} - {*self.starts}

        def cost(web: Web) -> int:
            """What callers from outside hand over stays in the signatures."""
            inner = web.signatures - {*self.starts}
            return 0 if web.signatures & public else len(inner)

        for web in self.webs.values():
            web.is_field |= cost(web) > MOST_SIGNATURES
        outliving = self._outliving()
        for name, function in usage.functions.items():
            for cells, room in (
                (usage.inputs[name], MOST_PARAMETERS - len(function.parameters)),
                (usage.outputs[name], MOST_RESULTS - len(function.results)),
            ):
                webs = [self.webs[name, cell] for cell in self._passed(name, cells)]
                if len(webs) <= room or name in self.starts:
                    continue
                # Just enough fields to fit would leave the hardest mix to follow.
                arguments = [web for web in webs if web.cell not in outliving[name]]
                for web in filter(cost, webs):
                    web.is_field |= len(arguments) > room or web not in arguments

    def _outliving(self) -> dict[str, set[Cell]]:
        """For each function, what is still wanted after some call of it."""
        usage, outliving = self.usage, defaultdict[str, set[Cell]](set)
        for name, blocks in usage.blocks.items():
            for block in blocks:
                for node, wanted in usage.backward(name, block):
                    access = usage.access(node)
                    for callee in filter(None, [access.call, *access.inner_calls]):
                        outliving[callee] |= wanted
        return outliving

    def _in_order(self, cells: Iterable[Cell]) -> list[Cell]:
        rank, name = self.variables.rank, self.variables.name
        return sorted(cells, key=lambda cell: (rank(cell), name(cell), cell.type))

    def _passed(self, name: str, cells: Collection[Cell]) -> list[Cell]:
        return self._in_order(c for c in cells if not self.webs[name, c].is_field)

    def _declare_fields(self) -> None:
        """A pinned variable that is held in several types is one field, of any type."""
        variables, usage = self.variables, self.usage
        cells = {e for e in mentions(all_blocks(self.program)) if isinstance(e, Cell)}
        pinned = {c for c in cells if c.group in variables.groups} - {
            *filter(usage.is_free, cells)
        }
        shared = {web.cell for web in self.webs.values() if web.is_field}
        names, speller = Namespace(AMBIGUOUS | TYPE_NAMES), Speller()
        keys: dict[object, str] = {}
        declared: dict[str, str] = {}
        for cell in [*self._in_order(pinned), *self._in_order(shared)]:
            identity = cell.location if cell in pinned else cell
            if identity not in keys:
                keys[identity] = names.claim(variables.name(cell))
            key, default = keys[identity], variables.default(cell)
            kind = "Any" if key in declared else cell.type
            declared[key] = f"{kind} = {speller.spell(default)}" if default else kind
            self.fields[cell] = changed(cell, owner=STATE, key=key)
        if declared:
            ordered = dict.fromkeys(
                self.fields[c].key for c in self._in_order(self.fields)
            )
            fields = tuple((str(key), declared[str(key)]) for key in ordered)
            complete = all(map(variables.default, self.fields))
            decorator = "dataclass" if complete else "dataclass(init=False)"
            self.program.records.append(Record(STATE.type, fields, (), (decorator,)))
            self.program.ambients += (STATE,)

    def _variable(self, name: str, cell: Cell) -> Variable:
        web = self.webs.get((name, cell))
        if not self.usage.is_free(cell) or (web and web.is_field):
            return self.fields.get(cell, cell)
        return self._local(cell)

    def _local(self, cell: Cell, version: int = VARIABLE) -> Local:
        return Local(self.variables.name(cell), cell.type, version, named=True)

    def _rewrite(self, function: Function) -> None:
        name, usage = function.name, self.usage
        for block in usage.blocks[name]:
            nodes = [
                self._node(name, node, wanted)
                for node, wanted in usage.backward(name, block)
            ]
            set_nodes(block, nodes[::-1])
        taken = self.taken[name]
        if name in self.starts:
            values = filter(None, map(self.starts[name], taken))
            pairs = zip(taken, values, strict=True)
            entry = function.entry
            function.entry = Block(entry.name, entry.order, [], Jump(entry))
            function.entry.statements += (
                Assign((self._local(cell),), (value,)) for cell, value in pairs
            )
        else:
            function.parameters += tuple(map(self._local, taken))
        function.results += tuple(cell.type for cell in self.given[name])

    def _node(self, name: str, node: Node, wanted: Cells) -> Node:
        def change(expr: Expr) -> Expr:
            if isinstance(expr, Cell):
                return self._variable(name, expr)
            if isinstance(expr, Call):
                args = map(self._local, self.taken[expr.function])
                return changed(expr, args=(*expr.args, *args))
            return expr

        match node:
            case Iterate(Cell() as cell, body=body) if not self.usage.is_wanted(
                cell, body
            ):
                return changed(node, target=self._local(cell, UNREAD))
        stores = self.usage.access(node).stores
        node = rewritten(node, change)
        if isinstance(node, Return):
            results = map(self._local, self.given[name])
            return changed(node, values=(*node.values, *results))
        call = called_by(node)
        if not isinstance(node, Assign | Do) or not isinstance(call, Call):
            return node
        given = self.given[call.function]
        if wanted.isdisjoint(given) and isinstance(node, Do):
            return node
        unread = [Local("value", ANY, UNREAD)] * self.own_results[call.function]
        targets = node.targets if isinstance(node, Assign) else unread
        more = (
            self._local(cell, VARIABLE if cell in wanted - stores else UNREAD)
            for cell in given
        )
        return Assign((*targets, *more), (call,), places=node.places)
