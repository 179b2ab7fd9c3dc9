"""Which parts several solutions have in common, so that each is lowered only once.

Copies would grow with the square of the equation before any pass ran. Whether such a
part ends up as a function is for the back end to say.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping

from transpile.ir.names import Namespace
from transpile.ir.nodes import Block, Cell, Function, Local
from transpile.machines.solver.lower.facts import FactTable
from transpile.machines.solver.lower.formulas import DECIMAL, type_of
from transpile.machines.solver.lower.names import purpose, roles_in, word_for
from transpile.machines.solver.syntax.jumps import steps_in
from transpile.machines.solver.syntax.nodes import CONDITIONS, Equation, Node, bottom_up


class Solutions:
    """The graph of all solutions, and what their bodies must agree on."""

    def __init__(
        self,
        equation: Equation,
        trees: Mapping[str, Node],
        cells: Mapping[str, Cell],
        known: FactTable,
        names: Namespace,
    ) -> None:
        self.steps = steps_in(equation)
        self.cells = cells
        self.known = known
        self.versions = itertools.count(1)
        self.bodies: list[tuple[Function, Node]] = []
        """To be written. Writing one adds the fragments that it is the first to use."""
        self.solvers: dict[str, Function] = {}
        for unknown, tree in trees.items():
            name = names.claim(f"solve_{word_for(cells[unknown])}")
            self.solvers[unknown] = self._add(name, tree)
            self.solvers[unknown].public = True
        nodes = list(bottom_up(*trees.values()))
        self.differences: dict[Node, Function] = {}
        for tree in dict.fromkeys(n.refers[0] for n in nodes if n.kind == "SEARCH"):
            self.differences[tree] = self._add(names.claim("difference"), tree)
            self.differences[tree].doc = "The left side less the right."
        self.roots = {tree for _, tree in self.bodies}
        self.shared = _shared_parts((tree for _, tree in self.bodies), known)
        self._roles = roles_in(nodes)
        self._fragments: dict[tuple[Node, bool], Function] = {}
        self._held: dict[Node, Local] = {}

    def fragment(self, part: Node, wanted: bool) -> Function:
        if (part, wanted) not in self._fragments:
            facts = self.known[part]
            fragment = self._add(f"fragment_{len(self._fragments) + 1}", part)
            fragment.entry.name = purpose(part, facts, self.cells)
            result = DECIMAL if part in self.roots else type_of(facts)
            fragment.results = (result,) if wanted else ()
            fragment.fragment = True
            self._fragments[part, wanted] = fragment
        return self._fragments[part, wanted]

    def held(self, hold: Node) -> Local:
        """One local for all the solutions, as their fragments may read it."""
        if hold not in self._held:
            part, name = hold.args[0], self._roles[hold]
            if part.kind in ("VARIABLE", "G", "L"):
                name = f"old_{self.cells[part.name].key}"
            kind = type_of(self.known[hold])
            self._held[hold] = Local(name, kind, next(self.versions))
        return self._held[hold]

    def _add(self, name: str, body: Node) -> Function:
        function = Function(name, Block("start", 0), results=(DECIMAL,))
        self.bodies.append((function, body))
        return function


def _shared_parts(roots: Iterable[Node], known: FactTable) -> set[Node]:
    seen: set[Node] = set()
    repeated: set[Node] = set()
    stack = list(roots)
    while stack:
        node = stack.pop()
        if node in seen:
            repeated.add(node)
        else:
            seen.add(node)
            # A Σ's term cannot stand alone.
            stack += node.args[:3] if node.kind == "Σ" else node.args
    return {node for node in repeated if _needs_code(node, known)}


def _needs_code(node: Node, known: FactTable) -> bool:
    """Whether it has code of its own, which gives a number or only acts."""
    if not node.args or node.kind in CONDITIONS or node.kind == "HOLD":
        return False
    return known[node].constant is None or not known[node].pure
