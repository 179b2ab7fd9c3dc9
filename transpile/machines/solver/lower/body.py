"""One function's statements: L as an assignment, IF as a branch and Σ as a loop.

A part is either *wanted*, or evaluated only for its stores and errors.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from transpile.ir.builder import Builder, apply
from transpile.ir.names import identifier
from transpile.ir.nodes import (
    Apply,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Halt,
    Local,
    Return,
    Select,
)
from transpile.ir.ops import (
    ANYTHING,
    FAILS,
    INT,
    NONE,
    Form,
    Op,
)
from transpile.machines.solver.lower.facts import (
    DEEPEST_FORMULA,
    DIVISIONS,
    LONGEST_CHAIN,
    Risk,
)
from transpile.machines.solver.lower.formulas import (
    DECIMAL,
    NOTHING,
    NUM_ONCE,
    SOLVING_FOR,
    V,
    as_type,
    connection,
    counter_values,
    formula,
    number,
    type_of,
)
from transpile.machines.solver.lower.invariants import invariants, literal_name
from transpile.machines.solver.lower.names import roles_in
from transpile.machines.solver.lower.sharing import Solutions
from transpile.machines.solver.syntax.nodes import (
    CONDITIONS,
    CONNECTIVES,
    Node,
    bottom_up,
    chain,
)

FAIL = apply(Op(Form.FUNCTION, "fail", NONE, FAILS))
CHECK_DIVISOR = Op(Form.FUNCTION, "check_divisor", NONE, FAILS)
FIND_ROOT = Op(Form.FUNCTION, "find_root", DECIMAL, ANYTHING)
# Black is slow on calls nested deeper, and a reader is too.
LONGEST_TOWER = 4


@dataclass(frozen=True)
class Sink:
    """Where a value goes, so that each branch of an IF can take it there itself."""

    take: Callable[[Expr], None]
    wanted: bool = True
    unseen: bool = False
    """No error or store that comes later can tell that it has been taken."""


DISCARD = Sink(lambda value: None, wanted=False, unseen=True)


@dataclass(frozen=True)
class Sequence:
    """One value among parts that only act, as in `0×L(A:1)+B+0×L(C:2)`."""

    before: tuple[Node, ...]
    value: Node
    after: tuple[Node, ...]


class BodyWriter:
    def __init__(self, body: Node, solutions: Solutions) -> None:
        self.body = body
        self.solutions = solutions
        self.known = solutions.known
        self.builder = Builder(solutions.versions)
        parts = bottom_up(*body.refers, *body.args, known=solutions.shared)
        nodes = [*parts, body]
        self.has_many_sums = sum(node.kind == "Σ" for node in nodes) > 1
        self.roles = roles_in(nodes)
        self.hoisted: dict[Node, Expr] = {}
        """The parts that were computed before the loop that is being written."""
        self.counters: dict[Node, Local] = {}
        self.own: Node | None = None
        """The shared part that is being written, if it is one."""

    def write(self, function: Function) -> None:
        self.builder.start(function.entry)
        self.own = self.body if function.fragment else None
        if not function.results:
            return self._deliver(self.body, DISCARD)

        def give(value: Expr) -> None:
            self._leave(Return((as_type(value, *function.results),)))

        if self.body not in self.solutions.roots and self.known[self.body].is_formula:
            give(self._evaluate(self.body))
        else:
            self._deliver(self.body, Sink(give))
        # Every way that leads here has ended in an error.
        return self.builder.end(Halt(FAIL))

    def _leave(self, exit: Return | Halt) -> None:
        self.builder.end(exit)
        self.builder.start(self.builder.new_block())

    def _deliver(self, node: Node, sink: Sink) -> None:
        if self._is_called(node):
            sink.take(self._call(node, sink.wanted))
        elif node.kind == "IF":
            self._branch(node, sink)
        elif (sequence := self._as_sequence(node)) and (
            sink.unseen or all(self.known[part].pure for part in sequence.after)
        ):
            for part in sequence.before:
                self._evaluate(part, wanted=False)
            self._deliver(sequence.value, sink)
            for part in sequence.after:
                self._evaluate(part, wanted=False)
        else:
            sink.take(self._evaluate(node, sink.wanted))

    def _as_sequence(self, node: Node) -> Sequence | None:
        if node.kind == "THEN":
            return Sequence(node.args[:-1], node.args[-1], ())
        first, *links = chain(node, lambda n: n.kind != "+" or self._is_called(n))
        terms = (first, *(link.args[1] for link in links))
        ranks = [
            rank for rank, term in enumerate(terms) if not self.known[term].settled
        ]
        if not links or len(ranks) != 1:
            return None
        return Sequence(terms[: ranks[0]], terms[ranks[0]], terms[ranks[0] + 1 :])

    def _evaluate(self, node: Node, wanted: bool = True) -> Expr:
        """Writes the statements that the part needs, and gives the rest of it."""
        if not wanted and self.known[node].pure and node.kind != "HOLD":
            return NOTHING
        first, *links = chain(node, lambda n: n in self.hoisted or self._is_called(n))
        wants = [wanted]
        for link in reversed(links):
            wants.append(self._needed(link, wants[-1])[0])
        value = self._operand(first, wants.pop())
        for count, link in enumerate(links, 1):
            wanted, right = wants.pop(), link.args[1]
            is_tall = link.kind == "^" and not self.known[link].is_formula
            is_long = count % (LONGEST_TOWER if is_tall else LONGEST_CHAIN) == 0
            if is_long or not self.known[right].is_formula:
                value = self._kept(value, self.roles[link.args[0]])
            operand = self._evaluate(right, self._needed(link, wanted)[1])
            value = self._finish(link, wanted, [value, operand])
        is_deep = node.depth > DEEPEST_FORMULA
        return self._kept(value, self.roles[node]) if is_deep else value

    def _operand(self, node: Node, wanted: bool) -> Expr:
        facts = self.known[node]
        if node in self.hoisted:
            return self.hoisted[node]
        if self._is_called(node):
            value = self._call(node, wanted)
            # Statements can take the place of a call only if it stands alone.
            acts = (facts.writes or facts.nesting) and not facts.is_formula
            stands_alone = acts and node not in self.solutions.roots
            return self._kept(value, self.roles[node]) if stands_alone else value
        if node.kind in ("L", "IF", "Σ", "THEN", "HOLD"):
            value = self._construct(node, wanted and not facts.settled)
            return NOTHING if facts.settled else value
        match node.kind:
            case "NUMBER":
                return number(node.value, facts)
            case "VARIABLE" | "G":
                return self.solutions.cells[node.name]
            case "COUNTER":
                return NOTHING if facts.settled else self.counters[node]
            case "HELD":
                return NOTHING if facts.settled else self.solutions.held(node.refers[0])
            case "SOLVING":
                self.builder.place = node.place
                self.builder.assign(SOLVING_FOR, Const(node.name))
                return NOTHING
            case "SEARCH":
                unknown = Const(str(self.solutions.cells[node.name].key))
                difference = Global(self.solutions.differences[node.refers[0]].name)
                self.builder.place = node.place
                steps = self.solutions.steps[node.name]
                keywords = {name: Const(value) for name, value in steps.items()}
                search = apply(FIND_ROOT, V, unknown, difference, **keywords)
                return self._used(search, wanted)
        args = self._arguments(node.args, self._needed(node, wanted))
        return self._finish(node, wanted, args)

    def _construct(self, node: Node, wanted: bool) -> Expr:
        match node.kind:
            case "L":
                return self._let(node, wanted)
            case "Σ":
                return self._loop(node, wanted)
            case "HOLD":
                self._store(node.args[0], self._into(self.solutions.held(node)))
                return NOTHING
            case _ if not wanted:
                self._deliver(node, DISCARD)
                return NOTHING
            case "IF" if self.known[node].is_formula:
                return self._select(node)
        local = self.builder.local(self.roles[node], type_of(self.known[node]))
        self._deliver(node, self._into(local))
        return local

    def _select(self, node: Node) -> Expr:
        condition, then, otherwise = map(self._evaluate, node.args)
        if isinstance(condition, Const):
            return then if condition.value else otherwise
        if then == otherwise and self.known[node.args[0]].pure:
            return then
        result = type_of(self.known[node])
        return Select(condition, as_type(then, result), as_type(otherwise, result))

    def _arguments(self, nodes: tuple[Node, ...], needed: list[bool]) -> list[Expr]:
        values: list[Expr] = []
        for node, wanted in zip(nodes, needed, strict=True):
            if not self.known[node].is_formula:
                values = list(
                    map(self._kept, values, map(self.roles.__getitem__, nodes))
                )
            values.append(self._evaluate(node, wanted))
        return values

    def _needed(self, node: Node, wanted: bool) -> list[bool]:
        """For each argument, whether the operation needs its value."""
        facts, count = self.known[node], len(node.args)
        if wanted and not facts.settled:
            return [True] * count
        if facts.risk is not Risk.POSSIBLE:
            return [False] * count
        return [node.kind not in DIVISIONS] * (count - 1) + [True] * (count > 0)

    def _finish(self, node: Node, wanted: bool, args: list[Expr]) -> Expr:
        facts = self.known[node]
        self.builder.place = node.place
        if wanted and not facts.settled:
            if node.kind in CONNECTIVES:
                left, right = args
                return connection(node.kind, left, right, self.known[node.args[1]].pure)
            return formula(node, facts, args)
        if facts.risk is Risk.CERTAIN:
            self._leave(Halt(FAIL))
        elif facts.risk is Risk.POSSIBLE and node.kind in DIVISIONS:
            self.builder.do(apply(CHECK_DIVISOR, args[-1]))
        elif facts.risk is Risk.POSSIBLE or node.kind == "RAN#":
            self.builder.do(formula(node, facts, args))
        is_condition = node.kind in CONDITIONS
        return Const(bool(facts.truth)) if is_condition else NOTHING

    def _let(self, node: Node, wanted: bool) -> Expr:
        cell, source = self.solutions.cells[node.name], node.args[0]
        if cell.type == INT or not (wanted and self.known[source].bounds):
            self._assign(cell, source, node)
            return as_type(cell, type_of(self.known[source]))
        value = self._kept(self._evaluate(source), str(cell.key))
        self.builder.place = node.place
        self.builder.assign(cell, as_type(value, DECIMAL))
        return value

    def _assign(self, cell: Cell, source: Node, origin: Node) -> None:
        def take(value: Expr) -> None:
            self.builder.place = origin.place
            self.builder.assign(cell, as_type(value, cell.type))

        self._store(source, Sink(take))

    def _store(self, source: Node, sink: Sink) -> None:
        if source.kind == "IF" and self.known[source].is_formula:
            sink.take(self._evaluate(source))
        else:
            self._deliver(source, sink)

    def _into(self, local: Local) -> Sink:
        def take(value: Expr) -> None:
            self.builder.assign(local, as_type(value, local.type))

        return Sink(take, unseen=True)

    def _onto(self, total: Local) -> Sink:
        def take(value: Expr) -> None:
            if value != NOTHING:
                add = Op(Form.INFIX, "+", total.type)
                self.builder.assign(total, apply(add, total, value))

        return Sink(take, unseen=True)

    def _branch(self, node: Node, sink: Sink) -> None:
        condition, then, otherwise = node.args
        test = self._evaluate(condition)
        if isinstance(test, Const):
            return self._deliver(then if test.value else otherwise, sink)
        self.builder.place = node.place
        yes, no = self.builder.new_block("choice"), self.builder.new_block("choice")
        join = self.builder.new_block()
        self.builder.branch(test, yes, no)
        for block, part in (yes, then), (no, otherwise):
            self.builder.start(block, part.place)
            self._deliver(part, sink)
            self.builder.jump(join)
        join.order = self.builder.new_block().order
        return self.builder.start(join)

    def _loop(self, node: Node, wanted: bool) -> Expr:
        limits = self._arguments(node.args[:3], [True] * 3)
        outside = self.hoisted
        self._hoist(node)
        self.builder.place = node.place
        word = identifier(node.name, "counter")
        name = f"sum_{word}" if self.has_many_sums else "total"
        total = self.builder.local(name, type_of(self.known[node]))
        if wanted:
            self.builder.assign(total, as_type(NOTHING, total.type))
        body = self.builder.new_block(f"pass_of_{word}")
        done = self.builder.new_block()
        counter = self.builder.local(word, type_of(self.known[node.refers[0]]))
        self.counters[node.refers[0]] = counter
        values = counter_values(counter.type, self.known[node], *limits)
        head = self.builder.loop_over(counter, values, body, done)
        self.builder.start(body)
        self._deliver(node.args[3], self._onto(total) if wanted else DISCARD)
        self.builder.jump(head)
        done.order = self.builder.new_block().order
        self.builder.start(done)
        self.hoisted = outside
        return total if wanted else NOTHING

    def _hoist(self, loop: Node) -> None:
        self.hoisted = dict(self.hoisted)
        literals = {n.value: x for n, x in self.hoisted.items() if n.kind == "NUMBER"}
        for part in invariants(loop, self.known):
            if part in self.hoisted:
                continue
            value, name = self._evaluate(part), self.roles[part]
            self.builder.place = loop.place
            if part.kind == "NUMBER":
                if part.value not in literals:
                    plain = value.args[0] if isinstance(value, Apply) else value
                    once, name = apply(NUM_ONCE, plain), literal_name(part.value)
                    literals[part.value] = self.builder.keep(once, name)
                value = literals[part.value]
            self.hoisted[part] = self._kept(value, name)

    def _is_called(self, node: Node) -> bool:
        return node in self.solutions.shared and node is not self.own

    def _call(self, node: Node, wanted: bool) -> Expr:
        facts = self.known[node]
        if facts.pure and not wanted:
            return NOTHING
        wanted = wanted and not facts.settled
        self.builder.place = node.place
        value = self._used(self.solutions.fragment(node, wanted).call(()), wanted)
        return as_type(value, INT) if facts.bounds else value

    def _used(self, value: Expr, wanted: bool) -> Expr:
        if not wanted:
            self.builder.do(value)
        return value if wanted else NOTHING

    def _kept(self, value: Expr, name: str) -> Expr:
        """The value as it is now, whatever is stored before it is used."""
        if isinstance(value, Const | Local):
            return value
        return self.builder.keep(
            value, f"old_{value.key}" if isinstance(value, Cell) else name
        )
