"""Rearranging the equation for each unknown, at compile time.

    A×X+B=C, for X      becomes      (C-B)÷A

The result is a tree like the equation's, as a rule with no S, and with further kinds:

    TRUE, FALSE        what became of an S
    SOLVING            notes the unknown, where S is left to run time
    THEN(..., value)   evaluates its arguments in order, and gives the last
    HOLD(w), HELD      evaluates w now; stands for that value later
    DIVISOR, RADICAND  undo w÷u and SQRT(u)
    SEARCH             finds a root of the difference that it refers to
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from transpile.machines.solver.lower.facts import FactTable
from transpile.machines.solver.lower.unknowns import Unknowns
from transpile.machines.solver.syntax.nodes import Equation, Node
from transpile.machines.solver.syntax.vocabulary import INVERSES

# Inverting puts one formula inside another. Beyond this depth, the inner is held.
DEEPEST_INVERSE = 50


@dataclass(frozen=True)
class Layer:
    """An operation around the unknown, with the arguments before it ready for use."""

    node: Node
    before: tuple[Node, ...]

    @property
    def after(self) -> tuple[Node, ...]:
        return self.node.args[len(self.before) + 1 :]


def isolate_all(equation: Equation, known: FactTable) -> dict[str, Node]:
    """The tree of each menu variable. Parts that they have in common are one node."""
    unknowns = Unknowns(equation, known)
    starts = _undo_for_all(unknowns)
    return {
        unknown: Isolation(unknowns, unknown).solution(starts[unknown])
        for unknown in equation.menu
    }


@dataclass(frozen=True)
class Guard:
    """An IF on the way to a part, and the branch that leads there."""

    condition: Node
    side: int


@dataclass(frozen=True)
class Target:
    """The value that a part must have, with the holds that it refers to."""

    value: Node
    early: tuple[Node | Guard, ...] = ()
    """The holds and tests that come before all within the part."""
    late: tuple[Node, ...] = ()
    """The holds that come after it, just before the value."""
    base_depth: int = 0
    """How much of the value's depth lies in a part that is shared, and so called."""

    def closed(self) -> Target:
        whole = _after(list(self.late), self.value)
        return Target(whole, self.early, (), whole.depth) if self.late else self

    def within(self, node: Node, side: int, unknowns: Unknowns) -> Target:
        if node.kind == "IF":
            guard = Guard(unknowns.settled(node.args[0]), side)
            return replace(self, early=(*self.early, guard))
        early, late, others = list[Node](), list[Node](), []
        for rank, part in enumerate(node.args):
            if rank != side:
                ready, holds = unknowns.settled(part), early if rank < side else late
                others.append(ready if unknowns.can_wait(part) else _held(ready, holds))
        is_top = node is unknowns.top
        value = others[0] if is_top else _undo(node, side, tuple(others), self.value)
        return Target(
            value, (*self.early, *early), (*late, *self.late), self.base_depth
        )


Start = tuple[Node, Target]


def _undo_for_all(unknowns: Unknowns) -> dict[str, list[Start]]:
    """Undoes the outer operations once, for all the unknowns that lie within them.

    For each unknown, gives the parts that are left, one to a branch, and their targets.
    Otherwise a sum of n unknowns would be rearranged n times over.
    """
    top = unknowns.top
    starts: dict[str, list[Start]] = defaultdict(list)
    stack = [(top, Target(_number(0, top)), unknowns.isolable[top])]
    while stack:
        node, target, waiting = stack.pop()
        is_deep = target.value.depth - target.base_depth > DEEPEST_INVERSE
        ways = {} if is_deep else unknowns.ways_in(node, waiting)
        if list(ways.values()) != [waiting]:
            target = target.closed()
        for side, onwards in ways.items():
            inner = target.within(node, side, unknowns)
            stack.append((node.args[side], inner, onwards))
            waiting &= ~onwards
        if waiting and node is not top:
            for unknown in unknowns.names(waiting):
                starts[unknown].append((node, target))
    return starts


class Isolation:
    def __init__(self, unknowns: Unknowns, unknown: str) -> None:
        self.unknowns = unknowns
        self.unknown = unknown
        self.bit = unknowns.bits[unknown]
        self.known = unknowns.known
        self.top = unknowns.top
        # Without stores, nobody can tell in what order the parts are evaluated.
        self.order_matters = self.known[self._settled(self.top)].writes
        self.target: Node | None = None

    def solution(self, starts: list[Start]) -> Node:
        tree = self._join(starts, 0) if starts else self._peel(self.top, ())
        if not self.unknowns.asks_at_run_time:
            return tree
        mark = Node("SOLVING", self.top.place, name=self.unknown)
        return _after([mark], tree)

    def _join(self, starts: list[Start], passed: int) -> Node:
        """The tree for parts that have their first early steps in common."""
        if not starts:
            return self._search([])
        part, target = starts[0]
        if passed == len(target.early):
            self.target = target.value
            return self._peel(part, ())
        step = target.early[passed]
        if isinstance(step, Node):
            rest = self._join(starts, passed + 1)
            return _made("THEN", rest, step, rest)
        then, otherwise = (
            self._join([s for s in starts if s[1].early[passed] == guard], passed + 1)
            for guard in (Guard(step.condition, 1), Guard(step.condition, 2))
        )
        return _made("IF", step.condition, step.condition, then, otherwise)

    def _settled(self, node: Node) -> Node:
        return self.unknowns.settled(node, self.unknown)

    def _is_isolable(self, node: Node) -> bool:
        return bool(self.unknowns.isolable[node] & self.bit)

    def _branch_taken(self, condition: Node) -> int | None:
        if condition.kind == "S":
            return 1 if condition.name == self.unknown else 2
        return self.unknowns.branch_taken(condition)

    def _peel(self, node: Node, outer: tuple[Layer, ...]) -> Node:
        """Goes down to the unknown, evaluating what the text has before it."""
        layers, steps = list(outer), list[Node]()
        while self._is_isolable(node) and node.args:
            if node.kind == "IF":
                condition = self._settled(node.args[0])
                if taken := self._branch_taken(condition):
                    node = node.args[taken]
                    continue
                then = self._peel(node.args[1], tuple(layers))
                otherwise = self._peel(node.args[2], tuple(layers))
                return _after(steps, _made("IF", node, condition, then, otherwise))
            side = list(map(self._is_isolable, node.args)).index(True)
            layers.append(Layer(node, self._ready(node.args[:side], steps)))
            node = node.args[side]
        if self._is_isolable(node):
            return self._invert(layers, steps)
        passed = [part for layer in layers for part in layer.before]
        return _after(steps, self._search(passed))

    def _ready(self, parts: tuple[Node, ...], steps: list[Node]) -> tuple[Node, ...]:
        """The parts, for use in any order."""
        return tuple(
            _held(part, steps) if self.order_matters and part.kind != "NUMBER" else part
            for part in map(self._settled, parts)
        )

    def _invert(self, layers: list[Layer], steps: list[Node]) -> Node:
        others = [
            layer.before + self._ready(layer.after, steps) for layer in layers[::-1]
        ]
        others.reverse()
        inner: list[Node] = []
        to_undo = list(zip(layers, others, strict=True))
        result, calendars = self.target or to_undo.pop(0)[1][0], []
        for layer, arguments in to_undo:
            if result.depth > DEEPEST_INVERSE:
                result = _held(result, inner)
            result = _undo(layer.node, len(layer.before), arguments, result)
            if layer.node.kind == "DDAYS" and self.known[arguments[1]].constant != 1:
                calendars.append(arguments[1])
            elif layer.node.kind == "DDAYS" and not self.known[arguments[1]].pure:
                inner.append(arguments[1])
        result = _after(inner, result)
        for calendar in calendars:
            actual = _made("=", calendar, calendar, _number(1, calendar))
            search = self._search([part for parts in others for part in parts])
            result = _made("IF", calendar, actual, result, search)
        return _after(steps, result)

    def _search(self, passed: list[Node]) -> Node:
        """Iterates after all. An error in the parts passed on the way comes first."""
        top = self._settled(self.top)
        difference = self.unknowns.rebuild(top, "-", top.args)
        search = Node("SEARCH", top.place, name=self.unknown, refers=(difference,))
        return _after([part for part in passed if self.known[part].fails], search)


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
