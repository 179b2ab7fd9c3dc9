"""Keeps one of the copies that a program carries on several levels of the stack.

    if rest == 0:                           if rest == 0:
        y, z = divide(n, n, rest)               y = divide(n)

`name_values` sees a copy within a function. This follows it round loops, through equal
operations, and into and out of calls.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from transpile.analysis.dataflow import solve, solve_forward
from transpile.analysis.graphs import blocks_of, predecessors
from transpile.analysis.references import callees, exported
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Call,
    Const,
    Expr,
    Global,
    Jump,
    Local,
    Program,
    Return,
    Statement,
    Transfer,
    Variable,
)
from transpile.ir.ops import Op
from transpile.ir.summary import effects_of, is_atom, is_constant, summary
from transpile.ir.walk import (
    Node,
    called_by,
    changed,
    nodes_of,
    set_nodes,
    substitute,
    successors,
)
from transpile.machines.rpn.lower.ops import COMPARISONS, NUMBER, literal
from transpile.passes.dead import drop_dead_values
from transpile.passes.jumps import straighten_jumps
from transpile.passes.signatures import prune_signatures
from transpile.passes.values import name_values

Equals = frozenset[frozenset[Local]]
"""Groups of locals that hold one value."""
Pattern = tuple[int, ...]
"""For each argument or result, the position of the first that equals it."""
TESTS = {sign: test for test, sign in COMPARISONS.items()}


def drop_copies(program: Program) -> None:
    """Expects each value to be named once, and keeps it so."""
    fixed = exported(program) | {f.name for f in program.functions if f.tangle}
    _bind_constants(program, fixed)
    Copies(program, fixed).drop()
    straighten_jumps(program)
    for function in program.functions:
        name_values(function)
        drop_dead_values(function)
    prune_signatures(program)


def pass_tested_zeros(program: Program) -> None:
    """After `x == 0`, a call is given 0. So is a local that only ever gets that."""
    for function in program.functions:
        blocks, sources = blocks_of(function), defaultdict(list)
        for node in (node for block in blocks for node in block.statements):
            if isinstance(node, Assign):
                for n, target in enumerate(node.targets):
                    sources[target].append(node.values[n % len(node.values)])
        for block, before in predecessors(blocks).items():
            if block is not function.entry and (x := _zero_in(block, before)):
                zeros = {
                    target
                    for target, values in sources.items()
                    if values[1:] and all(v == x or constant_in(v) == 0 for v in values)
                }
                block.statements = [_given_zero(n, x, zeros) for n in block.statements]


def _zero_in(block: Block, before: list[Block]) -> Local | None:
    match [source.exit for source in before]:
        case [Branch(Apply(Op(name=sign), (Local() as x, zero)), then, other)] if (
            constant_in(zero) == 0 and sign,
            block,
        ) in (("==", then), ("!=", other)) and not any(
            x in summary(node).assigns for node in block.statements
        ):
            return x
    return None


def _given_zero(node: Statement, x: Local, zeros: set[Variable]) -> Statement:
    if called_by(node):
        return substitute(node, {x: literal(0)})
    if isinstance(node, Assign) and len(node.targets) == len(node.values):
        pairs = zip(node.targets, node.values, strict=True)
        values = (literal(0) if v == x and to in zeros else v for to, v in pairs)
        return changed(node, values=(*values,))
    return node


def _bind_constants(program: Program, fixed: set[str]) -> None:
    """A parameter that every call gives the same constant is that constant."""
    calls = defaultdict(list)
    for function in program.functions:
        for node in (node for b in blocks_of(function) for node in nodes_of(b)):
            if call := called_by(node):
                calls[call.function].append(call.args)
    for function in (f for f in program.functions if f.name not in fixed):
        columns = zip(*calls[function.name], strict=True)
        copies = [
            Assign((parameter,), column[:1])
            for parameter, column in zip(function.parameters, columns, strict=False)
            if len(set(column)) == 1 and is_constant(column[0])
        ]
        if copies:
            entry = function.entry
            function.entry = Block(entry.name, entry.order, [*copies], Jump(entry))


class Copies:
    """It assumes that all arguments and results are equal, until it sees otherwise."""

    def __init__(self, program: Program, fixed: set[str]) -> None:
        self.functions = {function.name: function for function in program.functions}
        self.taken: dict[str, Pattern] = {}
        self.given: dict[str, Pattern] = {}
        self.before: dict[str, dict[Block, Equals]] = {}
        neighbours: dict[str, set[str]] = defaultdict(set)
        for name, function in self.functions.items():
            types = [parameter.type for parameter in function.parameters]
            self.taken[name] = _pattern(range(len(types)) if name in fixed else types)
            self.given[name] = _pattern(function.results)
            for callee in callees(function):
                neighbours[name] |= {name, callee}
                neighbours[callee].add(name)
        solve([*self.functions], neighbours.__getitem__, lambda f, _: self._follow(f))

    def drop(self) -> None:
        for before in self.before.values():
            for block, equals in before.items():
                set_nodes(block, self._through(block, equals)[1])

    def _follow(self, name: str) -> tuple[Pattern, ...]:
        """Gives the patterns that it can have changed."""
        function = self.functions[name]
        entering = _groups(zip(function.parameters, self.taken[name], strict=True))
        self.before[name] = solve_forward(
            {function.entry: entering},
            successors,
            lambda block, equals: self._through(block, equals)[0],
            _common,
            _common,
        )
        for block, equals in self.before[name].items():
            for node in self._through(block, equals)[1]:
                if call := called_by(node):
                    _narrow(self.taken, call.function, call.args)
                if isinstance(node, Return):
                    _narrow(self.given, name, node.values)
                elif isinstance(node, Transfer):
                    self.given[name] = _pattern(range(len(function.results)))
        return self.given[name], *map(self.taken.__getitem__, callees(function))

    def _through(self, block: Block, equals: Equals) -> tuple[Equals, list[Node]]:
        """What holds after the block, and its nodes with one local for each value."""
        held: dict[Local, Hashable] = {v: group for group in equals for v in group}
        computed: dict[Hashable, tuple[Expr, Hashable]] = {}
        nodes = []
        for node in nodes_of(block):
            reads, assigns, _ = summary(node)
            held |= {local: object() for local in reads if local not in held}
            leaders = _leaders(held)
            new = substitute(node, {local: leaders[held[local]] for local in reads})
            values: list[Hashable] = [object() for _ in assigns]
            if isinstance(node, Assign) and len(assigns) == len(node.targets):
                values = [*self._values(node, held, computed)]
                if (
                    isinstance(node.values[0], Apply)
                    and len(values) == 1
                    and values[0] in leaders
                ):
                    new = changed(node, values=(leaders[values[0]],))
            held.update(zip(assigns, values, strict=True))
            nodes.append(decided(new))
        return _groups(held.items()), nodes

    def _values(
        self,
        node: Assign,
        held: dict[Local, Hashable],
        computed: dict[Hashable, tuple[Expr, Hashable]],
    ) -> Iterator[Hashable]:
        if len(node.values) < len(node.targets):
            call, positions = node.values[0], range(len(node.targets))
            given = self.given[call.function] if isinstance(call, Call) else positions
            results = [object() for _ in positions]
            yield from (results[n] for n in given)
            return
        for value in node.values:
            effects = effects_of(value)
            if isinstance(value, Local):
                yield held[value]
            elif (
                isinstance(value, Apply)
                and not (effects.reads or effects.writes or is_constant(value))
                and all(map(is_atom, value.args))
            ):
                args = (held[a] if isinstance(a, Local) else a for a in value.args)
                first, result = computed.setdefault(
                    (value.op, *args), (value, object())
                )
                # What the listing itself computes twice stays as it is written.
                is_other = first is value or first != value
                yield result if is_other else object()
            else:
                yield object()


def _pattern(values: Iterable[Hashable]) -> Pattern:
    first: dict[Hashable, int] = {}
    return tuple(first.setdefault(value, n) for n, value in enumerate(values))


def _narrow(patterns: dict[str, Pattern], name: str, values: Sequence[Expr]) -> None:
    keys = (value if is_atom(value) else object() for value in values)
    patterns[name] = _pattern(zip(patterns[name], keys, strict=True))


def _groups(values: Iterable[tuple[Local, Hashable]]) -> Equals:
    holders = defaultdict(set)
    for local, value in values:
        holders[value].add(local)
    return frozenset(frozenset(each) for each in holders.values() if len(each) > 1)


def _common(these: Equals, those: Equals) -> Equals:
    groups = (one & other for one in these for other in those)
    return frozenset(group for group in groups if len(group) > 1)


def _leaders(held: dict[Local, Hashable]) -> dict[Hashable, Local]:
    """For each value the oldest local, but one with a name before one without."""
    ranked = sorted(held, key=lambda local: (not local.named, local.version, local))
    return {held[local]: local for local in reversed(ranked)}


def decided(node: Node) -> Node:
    """A test of a value against itself, or of two constants, is a jump."""
    match node:
        case Branch(Apply(Op(name=sign), (one, other)), then, otherwise) if (
            sign in TESTS
        ):
            a, b = (
                (0, 0)
                if one == other and is_atom(one)
                else map(constant_in, (one, other))
            )
            if a is not None and b is not None:
                return Jump(
                    then if TESTS[sign](a, b) else otherwise, places=node.places
                )
    return node


def constant_in(value: Expr) -> float | None:
    match value:
        case Const(int() | float() as number):
            return number
        case Apply(box, (plain,)) if box.boxes:
            return constant_in(plain)
    return 0 if value == Global("ZERO", NUMBER) else None
