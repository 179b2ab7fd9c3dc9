"""The tree of an equation."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from transpile.listing import Listing
from transpile.source import Place

ARITHMETIC = frozenset({"+", "-", "×", "÷", "^"})
RELATIONS = frozenset({"=", "<>", "<", ">", "<=", ">="})
CONNECTIVES = frozenset({"AND", "OR", "XOR"})
CONDITIONS = RELATIONS | CONNECTIVES | {"NOT", "S", "TRUE", "FALSE"}
OPERATORS = ARITHMETIC | RELATIONS | CONNECTIVES


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """An operator or function, by its name, or one of these kinds:

    NUMBER, VARIABLE, COUNTER, G, S   no arguments
    NEGATE, NOT, L                    one
    IF                                condition, then, otherwise
    Σ                                 first, last, step, term

    A long sum leans to the left without limit, so walk it by `chain` or `bottom_up`.
    """

    kind: str
    place: Place
    args: tuple[Node, ...] = ()
    name: str = ""
    """The variable, counter or list that it names."""
    value: Decimal = Decimal(0)
    refers: tuple[Node, ...] = ()
    """Nodes that it does not evaluate: a counter's three limits, a Σ's counter."""
    depth: int = field(init=False)
    """How deep it nests. The left operand of an operator adds nothing."""

    def __post_init__(self) -> None:
        depths = [argument.depth + 1 for argument in self.args]
        if self.kind in OPERATORS:
            depths[0] -= 1
        self.depth = max(depths, default=0)


@dataclass(frozen=True, kw_only=True)
class Equation(Listing):
    left: Node
    right: Node
    """The number 0, if the equation has no equals sign."""
    variables: tuple[str, ...]
    menu: tuple[str, ...]

    def uses(self, kind: str) -> bool:
        return any(node.kind == kind for node in bottom_up(self.left, self.right))


def chain(node: Node, stop: Callable[[Node], bool] | None = None) -> list[Node]:
    """The leftmost operand, and then each operator that is applied to it, in order."""
    links = [node]
    while links[-1].kind in OPERATORS and not (stop and stop(links[-1])):
        links.append(links[-1].args[0])
    return links[::-1]


def bottom_up(*roots: Node, known: Container[Node] = ()) -> Iterator[Node]:
    """Each node once, after all that it depends on, in the order of the text."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node not in seen and node not in known:
            seen.add(node)
            stack.append((node, True))
            stack += [(part, False) for part in reversed(node.refers + node.args)]
