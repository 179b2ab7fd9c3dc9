"""The bounds of a function's locals and registers, at each of its statements.

Nothing is known at its entry. What a stop or a call may write is forgotten there, and a
store by IND makes it forget the registers that the address may name.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import blocks_of, predecessors
from transpile.analysis.intervals import Interval
from transpile.analysis.liveness import liveness
from transpile.analysis.references import expressions_in
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Program,
    Variable,
)
from transpile.ir.ops import OPPOSITES, Form, overlap
from transpile.ir.summary import effects_of, own_effects, summary
from transpile.ir.walk import Node, children, nodes_of, operands, successors
from transpile.machines.rpn.lower.bounds import (
    CONTROL_UNIT,
    Bounds,
    Count,
    counted,
    narrowed,
    of_literal,
    result_of,
)
from transpile.passes.operands import MIRRORED

Facts = Mapping[Variable, Bounds]
COUNTS = ("isg", "dse")
# Beyond this, nothing is known at a loop's head. It bounds the work in deep nests.
MOST_WIDENINGS = 40


class Arrival(NamedTuple):
    facts: Facts | None
    """None where no run can get."""
    head: Block | None
    """The block, if a loop comes back to it."""


class Ranges:
    def __init__(self, program: Program, function: Function) -> None:
        self.function, self.blocks = function, blocks_of(function)
        self.sources, self._live = predecessors(self.blocks), liveness(self.blocks)
        self._constants = {"ZERO": Const(0)} | {
            each.name: each.value
            for each in program.definitions
            if isinstance(each.value, Const)
        }
        self._rank = {block: number for number, block in enumerate(self.blocks)}
        self._limits = self._tested_limits()
        self._widenings = Counter[Block]()
        self._departures: dict[Block, tuple[Facts, Facts]] = {}
        self._arrivals = solve(self.blocks, successors, self._arrival, self._widened)

    # What is known

    def walk(self, block: Block) -> Iterator[tuple[Node, Facts]]:
        """Each node, with what holds while its operands are evaluated."""
        facts = self._arrivals[block].facts or {}
        for node in nodes_of(block):
            yield node, _during(node, facts)
            facts = self._after(node, facts)

    def along(self, source: Block, target: Block) -> Facts | None:
        """None if no run goes that way."""
        return self._along(source, target, self._arrivals)

    def of(self, expr: Expr, facts: Facts) -> Bounds | None:
        match expr:
            case Const(int() | float() as value):
                return of_literal(value)
            case Global(name) if name in self._constants:
                return self.of(self._constants[name], facts)
            case Local() | Cell():
                return facts.get(expr)
            case Apply(op, args) if op.boxes:
                return self.of(args[0], facts)
            case Apply(op, args):
                return result_of(op.name, *(self.of(arg, facts) for arg in args))
        return None

    def may_reach(self, expr: Expr, cell: Cell, facts: Facts) -> bool:
        """Whether this operation, apart from its operands, can touch the register."""
        effects = own_effects(expr)
        if not overlap(effects.reads | effects.writes, [cell.location]):
            return False
        is_indexed = isinstance(expr, Apply) and (
            expr.op.form in (Form.ITEM, Form.SET_ITEM) or expr.op.name in COUNTS
        )
        if not is_indexed or isinstance(cell.key, str):
            return True
        address, number = self.of(children(expr)[-1], facts), self.of(cell.key, {})
        return not (address and number) or address.part.holds(number.part.low)

    # How it is found

    def _arrival(self, block: Block, known: Mapping[Block, Arrival]) -> Arrival:
        sources, rank = self.sources[block], self._rank
        head = block if any(rank[s] >= rank[block] for s in sources) else None
        if block is self.function.entry:
            return Arrival({}, head)
        ways = (self._along(source, block, known) for source in sources)
        common: Facts | None = None
        for facts in (way for way in ways if way is not None):
            common = {
                each: bounds.hull(facts[each])
                for each, bounds in (facts if common is None else common).items()
                if each in facts and (type(each) is Cell or each in self._live[block])
            }
        return Arrival(common, head)

    def _widened(self, new: Arrival, old: Arrival) -> Arrival:
        """Only at the heads of loops, so that the tests in them still narrow."""
        if not new.head or old.facts is None:
            return new
        if new.facts is None:
            return old
        self._widenings[new.head] += 1
        if self._widenings[new.head] > MOST_WIDENINGS:
            return Arrival({}, new.head)
        facts = {
            each: wider
            for each, before in old.facts.items()
            if each in new.facts
            and (wider := self._wider(each, new.facts[each], before))
        }
        return Arrival(facts, new.head)

    def _tested_limits(self) -> dict[Cell | None, set[float]]:
        """The constants that each register is compared with. None is for locals."""
        limits: dict[Cell | None, set[float]] = defaultdict(set)
        for expr in expressions_in(self.blocks):
            if isinstance(expr, Apply) and expr.op.name in MIRRORED:
                for tested, other in expr.args, expr.args[::-1]:
                    if isinstance(tested, Variable) and (limit := self.of(other, {})):
                        key = tested if isinstance(tested, Cell) else None
                        limits[key].add(limit.part.low)
        return limits

    def _wider(self, variable: Variable, bounds: Bounds, old: Bounds) -> Bounds | None:
        """Out to where a test or its own decimals are likely to end its range."""
        if bounds == old:
            return old
        limits = self._limits[variable if isinstance(variable, Cell) else None]
        # The large one leaves a count room to step, and still to keep five decimals.
        ends = {(bounds.decimals or 0) // 100, 0, CONTROL_UNIT // 10, *limits}
        near = {end + step for end in ends for step in (-1, 0, 1)}
        return bounds.widened(old, sorted({*near, *(-end for end in near)}))

    def _along(
        self, source: Block, target: Block, known: Mapping[Block, Arrival]
    ) -> Facts | None:
        if source not in known or (start := known[source].facts) is None:
            return None
        if self._departures.get(source, (None,))[0] is not start:
            facts = start
            for node in nodes_of(source):
                facts = self._after(node, facts)
            self._departures[source] = start, facts
        exit, facts = source.exit, self._departures[source][1]
        if not isinstance(exit, Branch) or exit.then is exit.otherwise:
            return facts
        return self._tested(source, exit.condition, target is exit.then, facts)

    def _after(self, node: Node, facts: Facts) -> Facts:
        during, roots = _during(node, facts), operands(node)
        after = dict(during)
        learnt: dict[Variable, Bounds | None] = dict.fromkeys(summary(node).assigns)
        if len(roots) == 1 and (writes := own_effects(roots[0]).writes):
            cells = (each for each in during if isinstance(each, Cell))
            written = (cell for cell in cells if overlap(writes, [cell.location]))
            learnt |= {c: None for c in written if self.may_reach(roots[0], c, during)}
        if count := count_in(node, during):
            name, before, counter = count
            learnt[counter] = counted(name, self.of(before, during))
        elif isinstance(node, Assign):
            learnt |= dict.fromkeys(node.targets)
            if len(node.targets) == len(node.values):
                values = (self.of(value, during) for value in node.values)
                learnt.update(zip(node.targets, values, strict=True))
        for variable, bounds in learnt.items():
            if bounds and not (isinstance(variable, Cell) and variable.write_fails):
                after[variable] = bounds
            else:
                after.pop(variable, None)
        return after

    def _tested(
        self, block: Block, condition: Expr, holds: bool, facts: Facts
    ) -> Facts | None:
        """The facts on one side of a branch."""
        tests: list[tuple[Expr, str, Interval]] = []
        if count := count_in(counting_node(block), facts):
            name, _, counter = count
            if (bounds := facts.get(counter)) and bounds.decimals is not None:
                _, relation, limit = Count.of(name, bounds.decimals)
                tests.append((counter, relation, Interval.exactly(limit)))
        elif isinstance(condition, Apply) and condition.op.name in MIRRORED:
            (left, right), relation = condition.args, condition.op.name
            y, x = self.of(left, facts), self.of(right, facts)
            is_plain = not effects_of(condition).writes
            if y and x and y.is_whole and x.is_whole and is_plain:
                tests += (left, relation, x.part), (right, MIRRORED[relation], y.part)
        result = dict(facts)
        for tested, relation, other in tests:
            if isinstance(tested, Local | Cell):
                relation = relation if holds else OPPOSITES[relation]
                if not (part := narrowed(result[tested].part, relation, other)):
                    return None
                result[tested] = result[tested]._replace(part=part)
        return result


def _during(node: Node, facts: Facts) -> Facts:
    """Without the registers that an operand can change before another is read."""
    if not summary(node).effects.writes:
        return facts
    roots = operands(node)
    inner = children(roots[0]) if len(roots) == 1 else roots
    writes = {location for expr in inner for location in effects_of(expr).writes}
    return {
        each: bounds
        for each, bounds in facts.items()
        if isinstance(each, Local) or not overlap(writes, [each.location])
    }


def counting_node(block: Block) -> Node:
    """The block's exit, or the `x, more = isg(x)` whose answer that tests."""
    match block.statements[-1:], block.exit:
        case [Assign((_, more), (Apply(op),)) as count], Branch(tested):
            if op.name in COUNTS and tested == more:
                return count
    return block.exit


def count_in(node: Node, facts: Facts) -> tuple[str, Expr, Variable] | None:
    """If the node is an ISG or DSE: which, the value that it counts, and its home.

    A register is found only among those of which something is known.
    """
    match operands(node):
        case [Apply(op, (before,))] if op.name in COUNTS and isinstance(node, Assign):
            return op.name, before, node.targets[0]
        case [Apply(op, (_, Const() | Global() as key))] if op.name in COUNTS:
            for cell in facts:
                if isinstance(cell, Cell) and cell.key == key:
                    return None if isinstance(node, Assign) else (op.name, cell, cell)
    return None
