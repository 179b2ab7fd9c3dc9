"""The equation's subroutines: solutions, what a search calls, and shared parts.

The solutions are one graph, in which many unknowns may use one part. Only a call keeps
that in the IR: copies would grow with the square of the equation before any pass ran.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from transpile.ir.names import Namespace, identifier
from transpile.ir.nodes import Cell
from transpile.ir.ops import NONE, Type
from transpile.machines.solver.lower.facts import FactTable
from transpile.machines.solver.lower.formulas import DECIMAL, type_of
from transpile.machines.solver.syntax.jumps import steps_in
from transpile.machines.solver.syntax.nodes import (
    CONNECTIVES,
    RELATIONS,
    Equation,
    Node,
    bottom_up,
)
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS

CONDITIONS = RELATIONS | CONNECTIVES | {"NOT", "S", "TRUE", "FALSE"}
# How many nodes make a part worth calling rather than repeating.
LONG_FORMULA = 30
LONG_PROCEDURE = 14
LONG_SOLUTION = 8
ROLES: dict[str, tuple[str, ...]] = {
    "+": ("terms", "term"),
    "-": ("terms", "term"),
    "×": ("factor", "factor"),
    "^": ("base", "exponent"),
    "Σ": ("first", "last", "step", "term"),
    **dict.fromkeys(("÷", "MOD", "IDIV", "DIVISOR"), ("dividend", "denominator")),
    **dict.fromkeys(RELATIONS | CONNECTIVES, ("left", "right")),
}


@dataclass(frozen=True)
class FunctionPlan:
    name: str
    body: Node
    result: Type
    """NONE if the body is always zero."""
    given: tuple[Node, ...] = ()
    """The held values that it takes as arguments."""
    doc: str = ""
    public: bool = False


class Outline:
    def __init__(
        self,
        equation: Equation,
        solutions: Mapping[str, Node],
        cells: Mapping[str, Cell],
        known: FactTable,
        names: Namespace,
    ) -> None:
        self.steps = steps_in(equation)
        self.cells = cells
        self.known = known
        self.names = names
        self.called: dict[Node, FunctionPlan] = {}
        """The parts that are computed by calling a function."""
        self.plans: list[FunctionPlan] = []
        self.solvers = {
            unknown: self._add_solver(unknown, tree)
            for unknown, tree in solutions.items()
        }
        self._add_shared_parts(list(solutions.values()))

    def written_in(self, plan: FunctionPlan) -> list[Node]:
        """The nodes of a function, short of the parts that it calls."""
        roots = plan.body.refers + plan.body.args
        return [*bottom_up(*roots, known=self.called), plan.body]

    def _add_part(self, node: Node, given: tuple[Node, ...]) -> FunctionPlan:
        facts = self.known[node]
        result = NONE if facts.settled else type_of(facts)
        name = self.names.claim(self._name_for(node))
        return self._add(FunctionPlan(name, node, result, given))

    def _add(self, plan: FunctionPlan) -> FunctionPlan:
        self.plans.append(plan)
        return plan

    def _add_solver(self, unknown: str, tree: Node) -> FunctionPlan:
        name = self.names.claim(f"solve_{self._word(unknown)}")
        plan = self._add(FunctionPlan(name, tree, DECIMAL, public=True))
        if not self.known[tree].settled and self.known[tree].size >= LONG_SOLUTION:
            self.called.setdefault(tree, plan)
        return plan

    def _add_shared_parts(self, trees: list[Node]) -> None:
        searches = [node for node in bottom_up(*trees) if node.kind == "SEARCH"]
        for search in searches:
            if (difference := search.refers[0]) not in self.called:
                name = self.names.claim("difference")
                doc = "The left side less the right."
                plan = FunctionPlan(name, difference, DECIMAL, doc=doc)
                self.called[difference] = self._add(plan)
        needs = _holds_needed(trees)
        for node, count in _uses(trees + [s.refers[0] for s in searches]).items():
            if count > 1 and node not in self.called and self._is_worth_calling(node):
                given = (h for h in needs.get(node, ()) if not self.known[h].settled)
                self.called[node] = self._add_part(node, tuple(given))

    def _is_worth_calling(self, node: Node) -> bool:
        facts = self.known[node]
        if node.kind in (*CONDITIONS, "HOLD") or (facts.settled and facts.pure):
            return False
        is_procedure = facts.writes or facts.nesting
        return facts.size >= (LONG_PROCEDURE if is_procedure else LONG_FORMULA)

    def _name_for(self, node: Node) -> str:
        settled = self.known[node].settled
        if node.kind == "Σ":
            return f"{'loop' if settled else 'sum'}_over_{identifier(node.name)}"
        parts = bottom_up(node) if settled or node.kind == "L" else ()
        if stores := [part.name for part in parts if part.kind == "L"]:
            return f"update_{self._word(stores[-1])}"
        return "choice" if node.kind == "IF" else "part"

    def _word(self, variable: str) -> str:
        return str(self.cells[variable].key).rstrip("_")


def roles_in(nodes: list[Node]) -> Mapping[Node, str]:
    """What a local that holds a part is called, after the use that is made of it."""
    roles: dict[Node, str] = defaultdict(lambda: "value")
    for node in nodes:
        names = ["argument"] * len(node.args) if node.kind in FUNCTIONS else []
        for part, name in zip(node.args, ROLES.get(node.kind, names), strict=False):
            roles[part.refers[0] if part.kind == "HELD" else part] = name
    return roles


def _holds_needed(roots: list[Node]) -> dict[Node, tuple[Node, ...]]:
    """For each part, the holds outside it whose values it uses."""
    needs: dict[Node, tuple[Node, ...]] = {}
    for node in bottom_up(*roots):
        inner = dict.fromkeys(hold for part in node.args for hold in needs[part])
        for part in node.args:
            inner.pop(part, None)
        needs[node] = node.refers if node.kind == "HELD" else tuple(inner)
    return needs


def _uses(roots: list[Node]) -> Counter[Node]:
    """How often each part would be written out. A Σ's term cannot stand alone."""
    uses: Counter[Node] = Counter()
    stack = list(dict.fromkeys(roots))[::-1]
    while stack:
        node = stack.pop()
        uses[node] += 1
        if uses[node] == 1:
            stack += reversed(node.args[:3] if node.kind == "Σ" else node.args)
    return uses
