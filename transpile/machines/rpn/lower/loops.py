"""Readies a loop that ends in a count, so that structuring can write it as a `for`.

while True:                         for i in range(1, 11):
    i = i + 1                           x, y = value, x
    if i > 10: return m.rtn(y=x)    return m.rtn(y=y)
    x = value
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from transpile.analysis.graphs import blocks_of, nested_loops, predecessors
from transpile.analysis.liveness import Live, liveness
from transpile.ir.builder import apply
from transpile.ir.conditions import negated
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Const,
    Expr,
    Function,
    Jump,
    Local,
)
from transpile.ir.ops import ANY, FAILS, INT, Counting, Form, Op, overlap
from transpile.ir.summary import summary
from transpile.ir.walk import (
    Node,
    changed,
    nodes_of,
    redirect,
    set_nodes,
    substitute,
    successors,
)
from transpile.machines.rpn.lower.ops import range_call
from transpile.machines.rpn.lower.ranges import counting_node

Items = Callable[[Expr], Expr]
LEVEL_ABOVE = {"x": "y", "y": "z", "z": "t"}


def mark_counted_loops(function: Function) -> None:
    """Follows `coalesce_locals`, which gives each counter one name."""
    graph = Graph(function)
    for members in nested_loops(graph.blocks):
        sources = graph.sources
        loop = [block for block in members if block in sources]
        backs = [block for block in sources[loop[0]] if block in loop]
        has_second_entry = any(
            s not in loop for block in loop[1:] for s in sources[block]
        )
        if len(backs) != 1 or has_second_entry:
            continue
        (foot,) = (back,) = backs
        if isinstance(back.exit, Jump) and len(sources[back]) == 1:
            (foot,) = sources[back]
        ways_out = [block for block in successors(foot) if block not in loop]
        if not isinstance(foot.exit, Branch) or len(ways_out) != 1:
            continue
        if CountedLoop(graph, loop, foot, foot.exit, ways_out[0]).mark(back):
            graph = Graph(function)


class Graph:
    def __init__(self, function: Function) -> None:
        self.function, self.blocks = function, blocks_of(function)
        self.sources = predecessors(self.blocks)

    @cached_property
    def live(self) -> Live:
        return liveness(self.blocks)


class CountedLoop:
    """The `foot` is the block that counts and tests. It leaves the loop for `done`."""

    def __init__(
        self,
        graph: Graph,
        loop: Sequence[Block],
        foot: Block,
        test: Branch,
        done: Block,
    ) -> None:
        self.graph, self.loop, self.foot, self.done = graph, loop, foot, done
        self.sources = graph.sources
        self.goes_on = negated(test.condition) if test.then is done else test.condition

    def mark(self, back: Block) -> bool:
        """Tells whether the graph may have changed.

        `back` is the foot, or the block between it and the head.
        """
        statements = self.foot.statements
        if isinstance(self.goes_on, Apply) and self.goes_on.op.as_loop:
            return back is not self.foot and self._move_shift(back, None)
        match statements[-1:]:
            case [Assign((Local() as counter, *more), (Apply() as step,)) as count]:
                items = self._range(counter, step) or self._values(count, step)
            case _:
                return False
        nodes = [node for block in self.loop for node in nodes_of(block)]
        assigned = Counter(local for node in nodes for local in summary(node).assigns)
        if not items or step.args[0] != counter or assigned[counter] > 1:
            return False
        live = self.graph.live
        if any(each in live[self.done] | live[self.loop[0]] for each in more):
            return False
        if not self._move_shift(back, count):
            return False
        counting = Counting(items, self._is_read(counter), counter in live[self.done])
        marked = changed(step, op=replace(step.op, counting=counting))
        statements[-1] = changed(count, values=(marked,))
        if more:
            self._name_first_value(counter)
        return True

    def _name_first_value(self, counter: Local) -> None:
        """For `isg_values(first)`: linters take `for x in f(x)` for a slip."""
        way_in = self._only_way_in()
        statements = way_in.statements
        first = Local("first", counter.type, -1 - self.foot.order, named=True)
        uses = [n for n, node in enumerate(statements) if _mentions(node, counter)]
        match statements[uses[-1]] if uses else None:
            case Assign(targets) as start if counter in targets:
                is_alone = start is statements[-1] and len(targets) == 1
                if is_alone and counter not in summary(start).reads:
                    return  # structuring moves the value itself into the `for`
                renamed = tuple(first if each == counter else each for each in targets)
                statements[uses[-1]] = changed(start, targets=renamed)
            case _:
                statements.append(Assign((first,), (counter,)))
        statements.append(Assign((counter,), (first,)))

    def _only_way_in(self) -> Block:
        """A block that all entries pass just before the loop. It is made if need be."""
        head, function = self.loop[0], self.graph.function
        ways_in = [block for block in self.sources[head] if block not in self.loop]
        is_entry = head is function.entry
        if len(ways_in) == 1 and isinstance(ways_in[0].exit, Jump) and not is_entry:
            return ways_in[0]
        before = Block(head.name, head.order, [], Jump(head))
        for block in ways_in:
            redirect(block, {head: before})
        function.entry = before if is_entry else function.entry
        return before

    def _values(self, count: Assign, step: Apply) -> Items | None:
        """For `x, more = isg(x)`."""
        if count is not counting_node(self.foot) or self.goes_on != count.targets[1]:
            return None
        values = Op(Form.FUNCTION, f"{step.op.name}_values", ANY, FAILS)
        return lambda first: apply(values, first)

    def _range(self, counter: Local, step: Apply) -> Items | None:
        """For an int that goes from a constant to a constant, by a constant."""
        match step, self.goes_on, self._first_value(counter):
            case (
                Apply(Op(name="+" | "-" as sign), (_, Const(int(size)))),
                Apply(Op(name=relation), (tested, Const(int(limit)))),
                Const(int(first)),
            ) if tested == counter and counter.type == INT and size:
                stride = size if sign == "+" else -size
            case _:
                return None
        before, up_to = ("<", "<=") if stride > 0 else (">", ">=")
        if relation == up_to:
            limit += 1 if stride > 0 else -1
        elif relation != before and (relation != "!=" or (limit - first) % stride):
            return None
        if not (rounds := range(first, limit, stride)):
            return None
        items = range_call(rounds if self._is_read(counter) else range(len(rounds)))
        return lambda _: items

    def _is_read(self, counter: Local) -> bool:
        """Other than by the count and its test."""
        nodes = [
            n for b in self.graph.blocks if b is not self.foot for n in nodes_of(b)
        ]
        nodes += self.foot.statements[:-1]
        return any(counter in summary(node).reads for node in nodes)

    def _first_value(self, counter: Local) -> Expr | None:
        ways_in = [b for b in self.sources[self.loop[0]] if b not in self.loop]
        for node in reversed(ways_in[0].statements) if len(ways_in) == 1 else ():
            if isinstance(node, Assign) and counter in node.targets:
                is_paired = len(node.targets) == len(node.values)
                return node.values[node.targets.index(counter)] if is_paired else None
        return None

    def _move_shift(self, back: Block, count: Assign | None) -> bool:
        """Moves the stack's shift from the way back to before the count, if it can.

        It then runs after the last round too, so what follows the loop has to read
        the shifted levels, or else shift them back.
        """
        if back is self.foot:
            return True
        shift = back.statements[0] if len(back.statements) == 1 else None
        if not isinstance(shift, Assign) or len(shift.targets) != len(shift.values):
            return False
        if count and not set(count.targets).isdisjoint(summary(shift).reads):
            if count.values[0].type != INT:
                return False
            shift = substitute(shift, {summary(count).assigns[0]: count.values[0]})
        _, moved, effects = summary(shift)
        tested = summary(self.foot.exit)
        if not (effects.removable and set(moved).isdisjoint(tested.reads)) or overlap(
            effects.reads, tested.effects.writes
        ):
            return False
        live = self.graph.live
        shift, holders = self._with_spares(
            shift, [t for t in moved if t in live[self.done]]
        )
        if not holders or self._can_rename(set(moved), live):
            nodes = nodes_of(self.done)
            set_nodes(self.done, [substitute(node, holders) for node in nodes])
        elif count:
            undo = Assign(tuple(holders), tuple(holders.values()))
            between = Block(self.done.name, self.foot.order, [undo], Jump(self.done))
            redirect(self.foot, {self.done: between})
        else:
            return False
        self.foot.statements.insert(len(self.foot.statements) - bool(count), shift)
        redirect(self.foot, {back: self.loop[0]})
        places = self.foot.exit.places + back.statements[0].places + back.exit.places
        self.foot.exit = changed(self.foot.exit, places=tuple(dict.fromkeys(places)))
        return True

    def _with_spares(
        self, shift: Assign, wanted: Sequence[Local]
    ) -> tuple[Assign, dict[Local, Expr]]:
        """The shift, with room for these old values, and where each will be."""
        targets, values = shift.targets, shift.values
        for local in (each for each in wanted if each not in shift.values):
            # No other local has a version so far below zero.
            version = -1000 * (1 + self.foot.order) - len(values)
            spare = Local(LEVEL_ABOVE.get(local.name, local.name), local.type, version)
            targets, values = (*targets, spare), (*values, local)
        holders: dict[Local, Expr] = {old: targets[values.index(old)] for old in wanted}
        return Assign(targets, values), holders

    def _can_rename(self, moved: set[Local], live: Live) -> bool:
        """Whether their old values are read in the block after the loop alone."""
        done = self.done
        later = {local for block in successors(done) for local in live[block]}
        assigned = {local for node in nodes_of(done) for local in summary(node).assigns}
        return len(self.sources[done]) == 1 and moved.isdisjoint(later | assigned)


def _mentions(node: Node, local: Local) -> bool:
    return local in summary(node).reads or local in summary(node).assigns
