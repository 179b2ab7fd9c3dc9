"""The parts of a Σ's term that are the same at every pass, and can go before it."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from transpile.machines.solver.lower.facts import FactTable, most_passes
from transpile.machines.solver.syntax.nodes import CONDITIONS, Node, bottom_up

NOT_WORTH_A_NAME = CONDITIONS | {"VARIABLE", "G", "COUNTER", "IF"}
# More would crowd the loop out of sight.
MOST_HOISTED = 8
# Decimal converts a whole operand each time. That shows only over so many passes.
MANY_PASSES = 1000
CONVERTING = frozenset({"+", "-", "×", "÷", "MOD", "IDIV"})
NUMBER_WORDS: dict[float, str] = {
    **dict(
        enumerate(
            [
                "zero",
                "one",
                "two",
                "three",
                "four",
                "five",
                "six",
                "seven",
                "eight",
                "nine",
                "ten",
            ]
        )
    ),
    0.25: "quarter",
    0.5: "half",
    12: "twelve",
    100: "hundred",
    1000: "thousand",
}


def invariants(loop: Node, known: FactTable) -> list[Node]:
    """They neither fail nor store, so it does not matter if no pass needs them."""
    return list(_largest(loop, _varying(loop), known))[:MOST_HOISTED]


def literal_name(value: Decimal) -> str:
    """`half` for 0.5, and `c0_3` for the constant 0.3."""
    digits = f"{value:f}".replace(".", "_")
    spelled = f"c{digits}" if len(digits) < 9 else "constant"
    return NUMBER_WORDS.get(float(value), spelled)


def _varying(loop: Node) -> set[Node]:
    nodes = list(bottom_up(loop.args[3]))
    stored = {node.name for node in nodes if node.kind == "L"}
    varying = {loop.refers[0]} | {node.refers[0] for node in nodes if node.kind == "Σ"}
    for node in nodes:
        is_read = node.kind in ("VARIABLE", "G") and node.name in stored
        is_clock = node.kind in ("CDATE", "CTIME")
        if is_read or is_clock or not varying.isdisjoint(node.args):
            varying.add(node)
    return varying


def _largest(loop: Node, varying: set[Node], known: FactTable) -> Iterator[Node]:
    stack = [(loop.args[3], loop, _most_passes(loop, known))]
    while stack:
        node, user, passes = stack.pop()
        facts = known[node]
        if node.kind == "Σ":
            stack.append((node.args[3], node, passes * _most_passes(node, known)))
        elif node in varying or not (facts.pure and facts.is_formula):
            stack += [(part, node, passes) for part in reversed(node.args)]
        elif not facts.bounds:
            is_bare = node.kind == "NUMBER" and user.kind == "^"
            if not is_bare and node.kind not in NOT_WORTH_A_NAME:
                yield node
        elif node.kind == "NUMBER" and node.value:
            is_converted = user.kind in CONVERTING and not known[user].bounds
            if is_converted and passes >= MANY_PASSES:
                yield node


def _most_passes(loop: Node, known: FactTable) -> float:
    """Ten is a guess, for a counter that is not proved whole."""
    counter = known[loop.refers[0]].bounds
    return most_passes(counter) if counter else 10
