"""Which of the stack's levels a program goes on to use, across its calls and stops."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import all_blocks, blocks_of, predecessors, reachable
from transpile.ir.nodes import Assign, Block, Call, Do, Expr, Local, Program, Return
from transpile.ir.summary import effects_of, summary
from transpile.ir.walk import Node, called_by, nodes_of, subexpressions, successors
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port.stops import KEYED, Stop, stop_in

Reason = Local | None
"""The routine's result that a value goes into. None if it is wanted regardless."""
Wanted = frozenset[tuple[Local, Reason]]


class Wants:
    def __init__(
        self,
        program: Program,
        results: Mapping[str, Collection[Local]],
        stops: Mapping[int, Stop],
    ) -> None:
        self._stops = stops
        self._entries = {f.name: f.entry for f in program.functions}
        self._bodies = {f.name: blocks_of(f) for f in program.functions}
        blocks = all_blocks(program)
        dependents = predecessors(blocks)
        for block in blocks:
            for call in filter(None, map(called_by, nodes_of(block))):
                dependents[self._entries[call.function]].append(block)
        self._wanted = solve(blocks[::-1], dependents.__getitem__, self._at_start)
        self._after = {block: self._through(block, self._wanted) for block in blocks}
        asked = [(f, reason) for f in results for reason in (None, *results[f])]
        self._reasons: dict[Block, set[Reason]] = defaultdict(set)
        for name, reason in reachable(asked, self._asks_of_callees):
            for block in self._bodies[name]:
                self._reasons[block].add(reason)

    def taken(self, name: str, results: Collection[Local]) -> set[Local]:
        """By a function of which these results are wanted."""
        wanted = self._wanted[self._entries[name]]
        return {local for local, why in wanted if why is None or why in results}

    def given(self, block: Block) -> set[Local]:
        """By any routine that ends in this block."""
        return set(filter(None, self._reasons[block]))

    def after(self, block: Block) -> list[set[Local]]:
        """For each of its nodes."""
        return [
            {local for local, why in wanted if why in self._reasons[block]}
            for wanted in self._after[block][1:]
        ]

    def _asks_of_callees(self, ask: tuple[str, Reason]) -> Iterator[tuple[str, Reason]]:
        for block in self._bodies[ask[0]]:
            for node, wanted in zip(
                nodes_of(block), self._after[block][1:], strict=True
            ):
                if call := called_by(node):
                    yield call.function, None
                    yield from ((call.function, v) for v, r in wanted if r == ask[1])

    def _at_start(self, block: Block, known: Mapping[Block, Wanted]) -> Wanted:
        return self._through(block, known)[0]

    def _through(self, block: Block, known: Mapping[Block, Wanted]) -> list[Wanted]:
        """Before each node, and after the last."""
        onward = (known.get(target, ()) for target in successors(block))
        wanted: list[Wanted] = [frozenset().union(*onward)]
        for node in reversed(nodes_of(block)):
            wanted.append(frozenset(self._before(node, wanted[-1], known)))
        return wanted[::-1]

    def _before(
        self, node: Node, wanted: Wanted, known: Mapping[Block, Wanted]
    ) -> Iterator[tuple[Local, Reason]]:
        reads, assigns, effects = summary(node)
        if isinstance(node, Return):
            yield from ((level, level) for level in LEVELS if level in node.values)
        elif isinstance(call := called_by(node), Call):
            for level, result in known.get(self._entries[call.function], ()):
                reasons = (why for local, why in wanted if local == result)
                yield from ((level, why) for why in (reasons if result else [None]))
        elif found := stop_in(node):
            stop = self._stops[found[0]]
            shown = *reads, *KEYED[: stop.shows_x], *KEYED[1 : stop.unseen]
            yield from ((local, None) for local in shown)
            for local, why in wanted:
                if local not in KEYED or stop.takes_nothing:
                    yield local, why
                else:
                    earlier = stop.earlier(KEYED.index(local) + 1)
                    yield from ((KEYED[level], why) for level in earlier)
        elif isinstance(node, Assign):
            yield from (each for each in wanted if each[0] not in assigns)
            for n, target in enumerate(node.targets):
                value = node.values[n % len(node.values)]
                reasons = (why for local, why in wanted if local == target)
                is_needed = target not in assigns or not effects_of(value).removable
                for why in [None] if is_needed else reasons:
                    yield from ((local, why) for local in _locals_in(value))
        else:
            yield from wanted
            if not (isinstance(node, Do) and effects.removable):
                yield from ((local, None) for local in reads)


def _locals_in(value: Expr) -> list[Local]:
    return [each for each in subexpressions([value]) if isinstance(each, Local)]
