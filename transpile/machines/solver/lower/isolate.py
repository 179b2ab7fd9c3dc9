"""Rearranging the equation for each unknown, at compile time.

    A×X+B=C, for X      becomes      (C-B)÷A

The result is a tree like the equation's, with no S in it, and with these further kinds:

    TRUE, FALSE        what became of an S
    THEN(..., value)   evaluates its arguments in order, and gives the last
    HOLD(w), HELD      evaluates w now; stands for that value later
    DIVISOR, RADICAND  undo w÷u and SQRT(u)
    SEARCH             finds a root of the difference that it refers to
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal

from transpile.machines.solver.lower.facts import Knowledge
from transpile.machines.solver.syntax.nodes import Equation, Node, bottom_up
from transpile.machines.solver.syntax.vocabulary import INVERSES

INVERTIBLE_IN_ANY = frozenset({"=", "+", "-", "×", "÷", "DATE"})
INVERTIBLE_IN_FIRST = frozenset({"^", "NEGATE", "SQRT", *INVERSES})
# Inverting puts one formula inside another. Beyond this depth, the inner is held.
DEEPEST_INVERSE = 50

Rebuilt = dict[tuple[Node, str, tuple[Node, ...]], Node]


@dataclass(frozen=True)
class Layer:
    """An operation around the unknown, with the arguments before it ready for use."""

    node: Node
    before: tuple[Node, ...]

    @property
    def after(self) -> tuple[Node, ...]:
        return self.node.args[len(self.before) + 1 :]


def isolate_all(equation: Equation, known: Knowledge) -> dict[str, Node]:
    """The tree of each menu variable. Parts that they have in common are one node."""
    top = Node("=", equation.left.place, (equation.left, equation.right))
    rebuilt: Rebuilt = {}
    return {
        unknown: Isolation(top, unknown, known, rebuilt).solution()
        for unknown in equation.menu
    }


class Isolation:
    def __init__(
        self,
        top: Node,
        unknown: str,
        known: Knowledge,
        rebuilt: Rebuilt,
    ) -> None:
        self.top = top
        self.unknown = unknown
        self.known = known
        self.rebuilt = rebuilt
        self.folded: dict[Node, Node] = {}
        self.isolable: dict[Node, bool] = {}
        """Has an entry for each node in which the unknown occurs."""
        for node in bottom_up(top):
            self.folded[node] = self._fold(node)
            self._look_for_unknown(node)
        # Without stores, nobody can tell in what order the parts are evaluated.
        self.order_matters = known[self.folded[top]].writes

    def solution(self) -> Node:
        return self._peel(self.top, ())

    def _fold(self, node: Node) -> Node:
        """The node with each S settled, and each IF that it decides left out."""
        if node.kind == "S":
            kind = "TRUE" if node.name == self.unknown else "FALSE"
            return self._rebuild(node, kind, ())
        args = tuple(self.folded[argument] for argument in node.args)
        if node.kind == "IF" and (taken := self._branch_taken(args[0])):
            return args[taken]
        return node if args == node.args else self._rebuild(node, node.kind, args)

    def _rebuild(self, node: Node, kind: str, args: tuple[Node, ...]) -> Node:
        key = node, kind, args
        if key not in self.rebuilt:
            self.rebuilt[key] = replace(node, kind=kind, args=args)
        return self.rebuilt[key]

    def _branch_taken(self, condition: Node) -> int | None:
        facts = self.known[condition]
        if facts.truth is None or not facts.idle:
            return None
        return 1 if facts.truth else 2

    def _look_for_unknown(self, node: Node) -> None:
        inside = {
            side: self.isolable[part]
            for side, part in enumerate(node.args)
            if part in self.isolable
        }
        if node.kind == "VARIABLE" and node.name == self.unknown:
            self.isolable[node] = True
        elif node.kind == "IF" and inside:
            self.isolable[node] = 0 not in inside and any(inside.values())
        elif inside:
            (side, isolable), *more = inside.items()
            self.isolable[node] = isolable and not more and _inverts(node.kind, side)

    def _peel(self, node: Node, outer: tuple[Layer, ...]) -> Node:
        """Goes down to the unknown, evaluating what the text has before it."""
        layers, steps = list(outer), list[Node]()
        while self.isolable.get(node) and node.args:
            if node.kind == "IF":
                condition = self.folded[node.args[0]]
                if taken := self._branch_taken(condition):
                    node = node.args[taken]
                    continue
                then = self._peel(node.args[1], tuple(layers))
                otherwise = self._peel(node.args[2], tuple(layers))
                return _after(steps, _made("IF", node, condition, then, otherwise))
            side = next(i for i, part in enumerate(node.args) if part in self.isolable)
            layers.append(Layer(node, self._ready(node.args[:side], steps)))
            node = node.args[side]
        if self.isolable.get(node):
            return self._invert(layers, steps)
        passed = [part for layer in layers for part in layer.before]
        return _after(steps, self._search(passed))

    def _ready(self, parts: tuple[Node, ...], steps: list[Node]) -> tuple[Node, ...]:
        """The parts, for use in any order."""
        return tuple(
            _held(part, steps) if self.order_matters and part.kind != "NUMBER" else part
            for part in map(self.folded.__getitem__, parts)
        )

    def _invert(self, layers: list[Layer], steps: list[Node]) -> Node:
        others = [
            layer.before + self._ready(layer.after, steps) for layer in layers[::-1]
        ]
        others.reverse()
        inner: list[Node] = []
        result, calendars = others[0][0], []
        for layer, arguments in zip(layers[1:], others[1:], strict=True):
            if result.depth > DEEPEST_INVERSE:
                result = _held(result, inner)
            result = _undo(layer.node, len(layer.before), arguments, result)
            if layer.node.kind == "DDAYS" and self.known[arguments[1]].constant != 1:
                calendars.append(arguments[1])
            elif layer.node.kind == "DDAYS" and not self.known[arguments[1]].idle:
                inner.append(arguments[1])
        result = _after(inner, result)
        for calendar in calendars:
            actual = _made("=", calendar, calendar, _number(1, calendar))
            search = self._search([part for parts in others for part in parts])
            result = _made("IF", calendar, actual, result, search)
        return _after(steps, result)

    def _search(self, passed: list[Node]) -> Node:
        """Iterates after all. An error in the parts passed on the way comes first."""
        top = self.folded[self.top]
        difference = self._rebuild(top, "-", top.args)
        search = Node("SEARCH", top.place, name=self.unknown, refers=(difference,))
        return _after([part for part in passed if self.known[part].fails], search)


def _inverts(kind: str, side: int) -> bool:
    if kind == "DDAYS":
        return side < 2
    return kind in INVERTIBLE_IN_ANY or (kind in INVERTIBLE_IN_FIRST and side == 0)


def _undo(node: Node, side: int, others: tuple[Node, ...], r: Node) -> Node:
    """The value of one argument, from the others and the operation's result."""

    def made(kind: str, *args: Node) -> Node:
        return _made(kind, node, *args)

    nothing = r.kind == "NUMBER" and not r.value
    match node.kind, side, others:
        case "+", _, [w]:
            return made("-", r, w)
        case "-", _, [w] if nothing:
            return w
        case "-", 0, [w]:
            return made("+", r, w)
        case "-", 1, [w]:
            return made("-", w, r)
        case "×", _, [w]:
            return made("÷", r, w)
        case "÷", 0, [w]:
            return made("×", r, w)
        case "÷", 1, [w]:
            return made("÷" if w.kind == "NUMBER" and w.value else "DIVISOR", w, r)
        case "^", 0, [w]:
            return made("^", r, made("÷", _number(1, node), w))
        case "NEGATE", _, _:
            return r.args[0] if r.kind == "NEGATE" else made("NEGATE", r)
        case "SQRT", _, _:
            return made("RADICAND", r)
        case "DATE", 0, [days]:
            return made("DATE", r, made("NEGATE", days))
        case "DATE", 1, [start]:
            return made("DDAYS", start, r, _number(1, node))
        case "DDAYS", _, [other, _]:
            return made("DATE", other, r if side else made("NEGATE", r))
    return made(INVERSES[node.kind], r)


def _made(kind: str, origin: Node, *args: Node) -> Node:
    return Node(kind, origin.place, args)


def _number(value: int, origin: Node) -> Node:
    return Node("NUMBER", origin.place, value=Decimal(value))


def _held(part: Node, steps: list[Node]) -> Node:
    steps.append(_made("HOLD", part, part))
    return Node("HELD", part.place, refers=(steps[-1],))


def _after(steps: list[Node], value: Node) -> Node:
    if value.kind == "HELD" and value.refers == tuple(steps[-1:]):
        return _after(steps[:-1], steps[-1].args[0])
    return _made("THEN", value, *steps, value) if steps else value
