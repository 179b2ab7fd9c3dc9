"""What to call the locals and functions that hold parts of an equation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from transpile.ir.names import identifier
from transpile.ir.nodes import Cell
from transpile.machines.solver.lower.facts import Facts
from transpile.machines.solver.syntax.nodes import (
    CONNECTIVES,
    RELATIONS,
    Node,
    bottom_up,
)
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS

ROLES: dict[str, tuple[str, ...]] = {
    "+": ("terms", "term"),
    "-": ("terms", "term"),
    "×": ("factor", "factor"),
    "^": ("base", "exponent"),
    "Σ": ("first", "last", "step", "term"),
    **dict.fromkeys(("÷", "MOD", "IDIV", "DIVISOR"), ("dividend", "denominator")),
    **dict.fromkeys(RELATIONS | CONNECTIVES, ("left", "right")),
}


def roles_in(nodes: Iterable[Node]) -> Mapping[Node, str]:
    """What a local that holds a part is called, after the use that is made of it."""
    roles: dict[Node, str] = defaultdict(lambda: "value")
    for node in nodes:
        names = ["argument"] * len(node.args) if node.kind in FUNCTIONS else []
        for part, name in zip(node.args, ROLES.get(node.kind, names), strict=False):
            roles[part.refers[0] if part.kind == "HELD" else part] = name
    return roles


def purpose(node: Node, facts: Facts, cells: Mapping[str, Cell]) -> str:
    """What to call a function that computes the part."""
    if node.kind == "Σ":
        return f"{'loop' if facts.settled else 'sum'}_over_{identifier(node.name)}"
    parts = bottom_up(node) if facts.settled or node.kind == "L" else ()
    if stores := [part.name for part in parts if part.kind == "L"]:
        return f"update_{word_for(cells[stores[-1]])}"
    return "choice" if node.kind == "IF" else "part"


def word_for(cell: Cell) -> str:
    return str(cell.key).rstrip("_")
