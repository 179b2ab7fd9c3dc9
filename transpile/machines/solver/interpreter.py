"""The reference interpreter: it walks the tree, and isolates the unknown as it goes."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from transpile.machines.debugger import ConsoleDebugger, Debugger
from transpile.machines.protocol import Trace
from transpile.machines.solver.syntax.jumps import steps_in
from transpile.machines.solver.syntax.nodes import Equation, Node, bottom_up, chain
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS, INVERSES, Needs
from transpile.runtime.console import Console
from transpile.runtime.frames import Frame
from transpile.runtime.solver.arithmetic import Saturating, fail
from transpile.runtime.solver.dates import date, ddays
from transpile.runtime.solver.exponentials import power
from transpile.runtime.solver.keyboard import Driver
from transpile.runtime.solver.memory import Variables
from transpile.runtime.solver.search import find_root
from transpile.runtime.solver.summation import admit_sum

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "÷": operator.truediv,
    "^": lambda base, exponent: Saturating(power(base, exponent)),
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
}
# The arguments through which an operation can be undone.
UNDOABLE = {
    **dict.fromkeys(("=", "+", "-", "×", "÷", "DATE", "DDAYS"), (0, 1)),
    **dict.fromkeys(("^", "NEGATE", "SQRT", *INVERSES), (0,)),
}


def interpret(
    listing: Equation,
    inputs: Iterable[str],
    *,
    trace: Trace | None = None,
    **setup: Any,
) -> list[Frame]:
    return _driver(listing, trace).replay(inputs, **setup)


def play(
    listing: Equation,
    arguments: Sequence[str],
    console: Console | None = None,
    *,
    debugger: Debugger | None = None,
) -> int:
    watch = ConsoleDebugger(debugger or Debugger(listing), own_words=listing.menu)
    driver = _driver(listing, watch.trace_lines)
    driver.on_line = watch.on_line
    return driver.play(arguments, console)


def _driver(equation: Equation, trace: Trace | None) -> Driver:
    def solve(unknown: str, v: Variables) -> Decimal:
        return Solve(equation, unknown, v, trace).result()

    # In capitals, no name can be one of the attributes that Variables has itself.
    names = " ".join(f"{name}:{name}" for name in equation.variables)
    menu = {name: functools.partial(solve, name) for name in equation.menu}
    return Driver(names, menu, equation.notes, equation.uses("RAN#"))


def is_isolable(equation: Equation, unknown: str) -> bool:
    """Whether a solve can be direct, at least in one branch of each IF."""
    where = Occurrences(equation, unknown)
    return where.top in where.isolable


class Occurrences:
    """The nodes that hold the unknown, and those from which it can be isolated."""

    def __init__(self, equation: Equation, unknown: str) -> None:
        self.top = Node("=", equation.left.place, (equation.left, equation.right))
        self.holders: set[Node] = set()
        self.isolable: set[Node] = set()
        for node in bottom_up(self.top):
            is_unknown = node.kind == "VARIABLE" and node.name == unknown
            if is_unknown or self.sides(node):
                self.holders.add(node)
                if is_unknown or self._lets_through(node):
                    self.isolable.add(node)

    def sides(self, node: Node) -> list[int]:
        """Which of the node's arguments hold the unknown."""
        return [side for side, part in enumerate(node.args) if part in self.holders]

    def _lets_through(self, node: Node) -> bool:
        first, *more = self.sides(node)
        if node.kind == "IF":
            return first > 0 and not self.isolable.isdisjoint(node.args)
        undoable = first in UNDOABLE.get(node.kind, ())
        return undoable and not more and node.args[first] in self.isolable


@dataclass
class Enclosing:
    """An operation between the top of the equation and the unknown."""

    node: Node
    side: int
    others: list[Decimal]
    """The values of its other arguments."""


class Solve:
    """One press of a menu key."""

    def __init__(
        self, equation: Equation, unknown: str, v: Variables, trace: Trace | None
    ) -> None:
        self.equation = equation
        self.unknown = unknown
        self.v = v
        self.trace = trace
        self.counters: dict[Node, Decimal] = {}
        self.where = Occurrences(equation, unknown)

    def result(self) -> Decimal:
        layers = self._layers_to_unknown()
        if layers is None:
            return find_root(
                self.v,
                self.unknown,
                self._difference,
                **steps_in(self.equation)[self.unknown],
            )
        result = layers[0].others[0]
        for layer in layers[1:]:
            result = self._undo(layer, result)
        return result

    def _difference(self, v: Variables) -> Decimal:
        left, right = self.where.top.args
        difference: Decimal = self.value(left) - self.value(right)
        return difference

    def _layers_to_unknown(self) -> list[Enclosing] | None:
        """Evaluates all beside the unknown in the order of the text, if it can."""
        layers, node = [], self.where.top
        while node.kind != "VARIABLE" or node not in self.where.isolable:
            if node not in self.where.isolable:
                return None
            if node is not self.where.top:
                self._visit(node)
            if node.kind == "IF":
                node = node.args[1 if self.value(node.args[0]) else 2]
                continue
            (side,) = self.where.sides(node)
            layers.append(
                Enclosing(node, side, list(map(self.value, node.args[:side])))
            )
            node = node.args[side]
        for layer in reversed(layers):
            layer.others += map(self.value, layer.node.args[layer.side + 1 :])
        calendars = (layer.others[1] for layer in layers if layer.node.kind == "DDAYS")
        return layers if all(calendar == 1 for calendar in calendars) else None

    def _undo(self, layer: Enclosing, r: Decimal) -> Decimal:
        match layer.node.kind, layer.side, layer.others:
            case "+", _, [w]:
                return r - w
            case "-", 0, [w]:
                return r + w
            case "-", 1, [w]:
                return w - r
            case "×", _, [w]:
                return r / w
            case "÷", 0, [w]:
                return r * w
            case "÷", 1, [w]:
                return w / r if w else fail()
            case "^", 0, [w]:
                return Saturating(power(r, 1 / w))
            case "NEGATE", _, _:
                return -r
            case "SQRT", _, _:
                return r * r if r >= 0 else fail()
            case "DATE", 0, [days]:
                return Saturating(date(r, -days))
            case "DATE", 1, [start]:
                return Saturating(ddays(start, r, 1))
            case "DDAYS", side, [other, _]:
                return Saturating(date(other, r if side else -r))
        return self._call(INVERSES[layer.node.kind], [r])

    def value(self, node: Node) -> Any:
        """A number or, of a condition, True or False."""
        first, *operations = chain(node)
        value = self._operand(first)
        for operation in operations:
            right = self.value(operation.args[1])
            self._visit(operation)
            value = OPERATIONS[operation.kind](value, right)
        return value

    def _operand(self, node: Node) -> Decimal | bool:
        if node.kind == "COUNTER":
            return self.counters[node]
        self._visit(node)
        match node.kind:
            case "NUMBER":
                return Saturating(node.value)
            case "VARIABLE" | "G":
                return Saturating(getattr(self.v, node.name))
            case "S":
                return node.name == self.unknown
            case "NOT":
                return not self.value(node.args[0])
            case "Σ":
                return self._sum(node)
            case "IF":
                value = self.value(node.args[1 if self.value(node.args[0]) else 2])
            case "NEGATE":
                value = -self.value(node.args[0])
            case "L":
                setattr(self.v, node.name, value := self.value(node.args[0]))
            case _:
                value = self._call(
                    node.kind, list(map(self.value, node.args)), node.name
                )
        return Saturating(value)

    def _sum(self, node: Node) -> Decimal:
        counter, last, step = map(self.value, node.args[:3])
        admit_sum(counter, last, step)
        total: Decimal = Saturating(0)
        while counter <= last if step > 0 else counter >= last:
            self._visit(node)
            self.counters[node.refers[0]] = counter
            total += self.value(node.args[3])
            counter = counter + step if counter + step != counter else fail()
        return total

    def _call(self, name: str, arguments: list[Any], list_name: str = "") -> Decimal:
        function = FUNCTIONS[name]
        match function.needs:
            case Needs.ANGLE_MODE:
                arguments = [*arguments, self.v.angle_mode]
            case Needs.VARIABLES:
                arguments = [self.v]
            case Needs.LIST:
                arguments = [self.v, list_name, *arguments]
        return Saturating(function.kernel(*arguments))

    def _visit(self, node: Node) -> None:
        if self.trace:
            self.trace(node.place, node.kind)
