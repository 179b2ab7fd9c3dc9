"""Where each unknown occurs, and what S makes of the equation while it is solved for.

A set of unknowns is an int with a bit for each, so one walk serves them all.
"""

from __future__ import annotations

from dataclasses import replace

from transpile.machines.solver.lower.facts import FactTable, is_shift
from transpile.machines.solver.syntax.nodes import Equation, Node, bottom_up
from transpile.machines.solver.syntax.vocabulary import INVERSES

INVERTIBLE_IN_ANY = frozenset({"=", "+", "-", "×", "÷", "DATE"})
INVERTIBLE_IN_FIRST = frozenset({"^", "NEGATE", "SQRT", *INVERSES})
# Settling an S copies all that lies above it. Beyond this many copies, it is a test.
MOST_COPIES = 1000
# So few read better when each has the stores around it written out.
FEW_UNKNOWNS = 6


class Unknowns:
    def __init__(self, equation: Equation, known: FactTable) -> None:
        self.top = Node("=", equation.left.place, (equation.left, equation.right))
        self.known = known
        self.bits = {name: 1 << rank for rank, name in enumerate(equation.menu)}
        self.holding: dict[Node, int] = {}
        """The unknowns that occur in each part."""
        self.isolable: dict[Node, int] = {}
        """Those of them that can be isolated from it."""
        self._asked: dict[Node, int] = {}
        """Those that an S in it names."""
        self._recalled: dict[Node, int] = {}
        """Those that a G in it names, which makes it vary in a search."""
        self._reads_a_store: set[Node] = set()
        self._rebuilt: dict[tuple[Node, str, tuple[Node, ...]], Node] = {}
        self._settled: dict[tuple[Node, str], Node] = {}
        nodes = list(bottom_up(self.top))
        stored = {node.name for node in nodes if node.kind == "L"}
        for node in nodes:
            self._survey(node, stored)
        self._may_turn_back = 0
        """The dates of a DDAYS whose calendar may call for a search after all. That
        would evaluate again what they had shared with the other unknowns."""
        for node in nodes:
            if _may_search(node):
                self._may_turn_back |= self.isolable[node]
        copies = sum(asked.bit_count() for asked in self._asked.values())
        self.asks_at_run_time = copies > MOST_COPIES + len(nodes)
        if self.asks_at_run_time:
            self._asked = dict.fromkeys(nodes, 0)
        for node in nodes:
            self._settled[node, ""] = self._settle(node, "")

    def names(self, unknowns: int) -> list[str]:
        return [name for name, bit in self.bits.items() if unknowns & bit]

    def settled(self, node: Node, unknown: str = "") -> Node:
        """The part with each S settled, and each IF that it decides left out."""
        stack = [node]
        while stack:
            parts = (stack[-1], *stack[-1].args)
            todo = [p for p in parts if self._key(p, unknown) not in self._settled]
            if len(todo) > 1:
                stack += todo[1:]
            elif (part := stack.pop()) in todo:
                self._settled[part, unknown] = self._settle(part, unknown)
        return self._settled[self._key(node, unknown)]

    def can_wait(self, part: Node) -> bool:
        """Whether nobody could tell if the part were evaluated out of its turn."""
        is_inert = (
            self.known[self.settled(part)].pure and part not in self._reads_a_store
        )
        return is_inert or not self.known[self.top].writes

    def ways_in(self, node: Node, unknowns: int) -> dict[int, int]:
        """For each side, the unknowns in it that can share the node's undoing."""
        if node.kind == "IF":
            unknowns = self._held_for(unknowns & ~self._singled_out(node.args[:1]))
        ways = {}
        for side, part in enumerate(() if _may_search(node) else node.args):
            others = (
                () if node.kind == "IF" else node.args[:side] + node.args[side + 1 :]
            )
            onwards = unknowns & self.isolable[part] & ~self._singled_out(others)
            if not all(map(self.can_wait, others)):
                onwards = self._held_for(onwards)
            if onwards:
                ways[side] = onwards
        return ways

    def _singled_out(self, parts: tuple[Node, ...]) -> int:
        """The unknowns for which the parts are not what they are for the others."""
        unknowns = 0
        for part in parts:
            unknowns |= self._asked[part] | self._recalled[part]
        return unknowns

    def _held_for(self, unknowns: int) -> int:
        """Those for which a part may be evaluated once, ahead of their undoing."""
        unknowns &= ~self._may_turn_back
        return unknowns if unknowns.bit_count() > FEW_UNKNOWNS else 0

    def rebuild(self, node: Node, kind: str, args: tuple[Node, ...]) -> Node:
        key = node, kind, args
        if key not in self._rebuilt:
            self._rebuilt[key] = replace(node, kind=kind, args=args)
        return self._rebuilt[key]

    def branch_taken(self, condition: Node) -> int | None:
        facts = self.known[condition]
        if facts.truth is None or not facts.pure:
            return None
        return 1 if facts.truth else 2

    def _key(self, node: Node, unknown: str) -> tuple[Node, str]:
        """A part is the same for all the unknowns that no S in it names."""
        return node, unknown if self._asked[node] & self.bits.get(unknown, 0) else ""

    def _settle(self, node: Node, unknown: str) -> Node:
        if node.kind == "S" and not self.asks_at_run_time:
            return self.rebuild(node, "TRUE" if node.name == unknown else "FALSE", ())
        args = tuple(self._settled[self._key(part, unknown)] for part in node.args)
        if node.kind == "IF" and (taken := self.branch_taken(args[0])):
            return args[taken]
        if node.kind == "IP" and is_shift(args[0]):
            return self.rebuild(node, "IDIV", args[0].args)
        return node if args == node.args else self.rebuild(node, node.kind, args)

    def _survey(self, node: Node, stored: set[str]) -> None:
        bit = self.bits.get(node.name, 0)
        holding = isolable = bit if node.kind == "VARIABLE" else 0
        asked = bit if node.kind == "S" else 0
        recalled, repeated = bit if node.kind == "G" else 0, 0
        for side, part in enumerate(node.args):
            repeated |= holding & self.holding[part]
            holding |= self.holding[part]
            asked |= self._asked[part]
            recalled |= self._recalled[part]
            isolable |= self.isolable[part] if _inverts(node.kind, side) else 0
        barred = self.holding[node.args[0]] if node.kind == "IF" else repeated
        self.holding[node], self.isolable[node] = holding, isolable & ~barred
        self._asked[node], self._recalled[node] = asked, recalled
        is_read = node.kind in ("VARIABLE", "G") and node.name in stored
        if is_read or not self._reads_a_store.isdisjoint(node.args):
            self._reads_a_store.add(node)


def _may_search(node: Node) -> bool:
    """DDAYS is undone only in the actual calendar, which is the first."""
    return node.kind == "DDAYS" and node.args[2].value != 1


def _inverts(kind: str, side: int) -> bool:
    if kind in ("IF", "DDAYS"):
        return side > 0 if kind == "IF" else side < 2
    return kind in INVERTIBLE_IN_ANY or (kind in INVERTIBLE_IN_FIRST and side == 0)
