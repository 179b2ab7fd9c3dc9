"""The steps that an equation takes as an unknown moves. A search must know of them."""

from __future__ import annotations

from transpile.machines.solver.syntax.nodes import Equation, Node, bottom_up

STEP_FUNCTIONS = frozenset(
    {"IP", "FP", "INT", "MOD", "IDIV", "RND", "TRN", "HMS", "HRS", "DATE", "DDAYS"}
    | {"FACT", "COMB", "PERM", "ITEM", "FLOW", "#T"}
)
EVERY_UNKNOWN = -1


def steps_in(equation: Equation) -> dict[str, dict[str, bool]]:
    """For each unknown, the keywords for `find_root`: `stairs` and `cents`."""
    nodes = list(bottom_up(equation.left, equation.right))
    bits = {name: 1 << rank for rank, name in enumerate(equation.menu)}
    # Sets of unknowns, a bit for each. What L stores may move with any of them.
    moved_by = bits | {node.name: EVERY_UNKNOWN for node in nodes if node.kind == "L"}
    moving: dict[Node, int] = {}
    branching: dict[Node, int] = {}
    found = {"cents": 0, "stairs": 0}
    in_cents = {node.args[0] for node in nodes if _scales_to_cents(node)}
    for node in nodes:
        is_read = node.kind in ("VARIABLE", "G")
        moving[node] = moved_by.get(node.name, 0) if is_read else 0
        branching[node] = moving[node.args[0]] if node.kind in ("IF", "SGN") else 0
        for part in node.args:
            moving[node] |= moving[part]
            branching[node] |= branching[part]
        if node.kind in STEP_FUNCTIONS:
            kind = "cents" if node in in_cents or _keeps_cents(node) else "stairs"
            found[kind] |= moving[node]
        elif node.kind == "Σ":
            first, last, step, _ = map(moving.__getitem__, node.args)
            found["stairs"] |= first | last | step | branching[node]
    return {
        name: {kind: True for kind, unknowns in found.items() if unknowns & bit}
        for name, bit in bits.items()
    }


def _keeps_cents(node: Node) -> bool:
    """RND(x:2) and its like. Places that are not written out may be cents."""
    if node.kind not in ("RND", "TRN"):
        return False
    return node.args[1].kind != "NUMBER" or node.args[1].value >= 2


def _scales_to_cents(node: Node) -> bool:
    """IP(x×100+.5)÷100 and its like."""
    if node.kind not in ("÷", "×") or node.args[0].kind not in ("IP", "INT"):
        return False
    return float(node.args[1].value) == (100 if node.kind == "÷" else 0.01)
