"""Lowering the expressions of one statement, FN body or DATA item."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Cell, Const, Expr, Global
from transpile.ir.ops import BOOL, FAILS, INT, STR, Form, Op, touching
from transpile.ir.summary import effects_of
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.definitions import ANYWHERE
from transpile.machines.basic.constants import quoted_numeral
from transpile.machines.basic.deletion import HAS_LINE
from transpile.machines.basic.lower import literals, operators
from transpile.machines.basic.lower.operations import (
    ACTS,
    DRAWS_LOT,
    LOOKS,
    NUMBER,
    SCREEN,
    WAITS,
    ZX,
    Value,
    failing,
    function,
    method,
    rounded_by_rom,
    unsupported,
)
from transpile.machines.basic.lower.stack import CalculatorStack, string_under
from transpile.machines.basic.lower.storage import Storage, StringKind, contents
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import walk
from transpile.machines.basic.syntax.workspace import UNKNOWN_FREE
from transpile.runtime.basic.stack import ORDERINGS

if TYPE_CHECKING:
    from transpile.machines.basic.lower.functions import Functions

# The functions that are methods of the machine: their result and effects.
MACHINE_FUNCTIONS = {
    "RND": (NUMBER, DRAWS_LOT),
    "PEEK": (INT, ACTS),
    "IN": (INT, WAITS),
    "ATTR": (INT, LOOKS),
    "POINT": (INT, LOOKS),
    "SCREEN$": (STR, LOOKS),
    "USR": (INT, LOOKS),
    "STICK": (INT, ACTS),
    "FREE": (INT, WAITS),
    UNKNOWN_FREE: (INT, WAITS),
    HAS_LINE: (BOOL, touching("machine")),
    "VAL": (NUMBER, WAITS),
    "VAL$": (STR, WAITS),
}
SHARED_METHODS = {"RND": "rnd", "VAL": "val", "VAL$": "val_string"}
SAFE_COORDINATES = {"ATTR": 255, "SCREEN$": 255, "POINT": 175}
Subscript = s.Expression | s.Span


class NeedsSteps(Exception):
    """The statement cannot be one formula, and is lowered again step by step."""


@dataclass
class Scope:
    storage: Storage
    functions: Functions
    facts: int = ANYWHERE
    parameters: Mapping[str, Value] = field(default_factory=dict)
    arguments: Expr | None = None
    """The object that holds the parameters for VAL."""


class Expressions:
    """Writes no statements unless `stepwise`, which keeps every operand in a local."""

    def __init__(self, scope: Scope, builder: Builder, stepwise: bool = False) -> None:
        self.scope = scope
        self.dialect = scope.storage.dialect
        self.builder = builder
        self.stepwise = stepwise
        self.spares = 0
        """How many items may have been left on the ROM's stack."""
        self._stack = CalculatorStack()
        self._keys = 0
        self._waiting = 0
        """How many operands lie on that stack, which FREE can tell."""

    def value(self, node: s.Expression, as_test: bool = False) -> Value:
        """With `as_test`, only its truth need be right."""
        return self.kept(self._lower(node, as_test and not self.stepwise))

    def kept(self, value: Value) -> Value:
        if not self.stepwise or isinstance(value.expr, Const):
            return value
        return Value(self.builder.keep(value.expr), value.range)

    def operands(self, nodes: Sequence[s.Expression]) -> list[Value]:
        """Values that wait on the ROM's stack until the last is evaluated."""
        values = []
        for rank, node in enumerate(nodes):
            spares = self.spares
            values.append(self.value(node))
            self._stack_up(values[-1], buries=rank > 0 and self.spares > spares)
            self._waiting += 1
        self._waiting -= len(nodes)
        if not self.stepwise:
            return values
        return [self._stack.pop(s.is_string(node)) for node in reversed(nodes)][::-1]

    def _stack_up(self, operand: Value, buries: bool) -> None:
        """`buries` if it may have put a spare item on top of an earlier operand."""
        if self.stepwise:
            self._stack.push(operand)
        elif buries:
            raise NeedsSteps

    def is_parameter(self, name: str) -> bool:
        return name in self.scope.parameters

    def subscripts(
        self, array: Cell, name: str, nodes: Sequence[Subscript]
    ) -> tuple[Expr, list[Expr], bool]:
        """The array, the subscripts, and whether they can be out of its bounds."""
        storage, facts = self.scope.storage, self.scope.facts
        parameter = self.scope.parameters.get(name) if "$" in name else None
        owner = self.kept(parameter or Value(array)).expr
        values: list[Value] = []
        for node in nodes:
            proved = storage.in_bounds(name, values, facts, range(len(nodes), 256))
            # The ROM checks each subscript before it looks at the next.
            doubtful = values and (parameter or not proved)
            if doubtful and self.stepwise:
                self.builder.do(_checked(array, owner, values))
            if isinstance(node, s.Span) and storage.most_sizes(name, facts) > len(
                nodes
            ):
                latest = self._misplaced(node, partial(_checked, array, owner), values)
            else:
                latest = self.subscript(node)
            # A handler can tell whether a later subscript has drawn its RND.
            effects = effects_of(latest.expr)
            is_seen = effects.writes and storage.values.loops.flow.handlers
            if doubtful and (effects.fails or is_seen):
                if any(effects_of(value.expr).writes for value in values):
                    raise NeedsSteps
                owner = _checked(array, owner, values)
            values.append(latest)
        ranks = [len(nodes), len(nodes) + 1] if name.endswith("$") else [len(nodes)]
        fails = not storage.in_bounds(name, values, facts, ranks)
        return owner, [rounded_by_rom(value.expr) for value in values], fails

    def _misplaced(
        self, span: s.Span, check: Callable[[list[Value]], Expr], before: list[Value]
    ) -> Value:
        """A span where a row may be wanted, which the ROM finds out at its TO."""
        if not self.stepwise:
            raise NeedsSteps
        first = [self.value(span.first).expr] if span.first else [Const(None)]
        self.builder.do(check([*before, Value(function("to", "Span", *first))]))
        last = [self.value(span.last).expr] if span.last else []
        return Value(function("to", "Span", *first, *last))

    def subscript(self, node: Subscript) -> Value:
        if isinstance(node, s.Span):
            return Value(function("to", "Span", *self._ends(node)))
        return self.value(node)

    def _ends(self, span: s.Span) -> list[Expr]:
        first = self.value(span.first or s.Numeral("1"))
        if span.last is None:
            return [first.expr]
        checked = first
        if not first.range.within(0, ranges.SMALL):
            checked = self.kept(
                Value(function("whole", INT, first.expr, effects=FAILS))
            )
        last = self.value(span.last).expr
        return [(checked if effects_of(last).fails else first).expr, last]

    def _lower(self, node: s.Expression, as_test: bool) -> Value:
        storage, facts = self.scope.storage, self.scope.facts
        match node:
            case s.Numeral():
                return literals.number(node, self.dialect.numbers)
            case s.Text(codes):
                return Value(literals.string(codes, self.dialect))
            case s.Variable(name):
                return self.scope.parameters.get(name) or storage.scalar(name, facts)
            case s.Element(name, subscripts):
                kind = INT if storage.holds_plain(name) else NUMBER
                item = self._item(storage.array(name, facts), name, subscripts, kind)
                return Value(item, storage.values.of_array(name))
            case s.StringVariable(name, subscripts):
                return Value(self._string(name, subscripts))
            case s.Slice(operand, part):
                return Value(self._slice(self.value(operand).expr, part))
            case s.Operation():
                return self._operation(node, as_test)
            case s.Function():
                return self._function(node)
            case s.FnCall():
                return self.scope.functions.call(self, node)

    def _item(
        self, array: Cell, name: str, nodes: Sequence[Subscript], kind: str
    ) -> Expr:
        owner, subscripts, fails = self.subscripts(array, name, nodes)
        return apply(
            Op(Form.ITEM, "", kind, contents(array, fails)), owner, *subscripts
        )

    def _string(self, name: str, subscripts: Sequence[Subscript]) -> Expr:
        storage, facts = self.scope.storage, self.scope.facts
        cell = storage.string(name, facts)
        variable, kind = Value(cell), storage.string_kind(name, facts)
        if name in self.scope.parameters:
            variable, kind = self.scope.parameters[name], StringKind.PLAIN
        if kind is StringKind.DIMMED and subscripts:
            return self._item(cell, name, subscripts, STR)
        if kind is StringKind.DIMMED:
            fails = not storage.in_bounds(name, (), facts, [1])
            return apply(Op(Form.ATTRIBUTE, "text", STR, contents(cell, fails)), cell)
        if kind is StringKind.PLAIN and not subscripts:
            return variable.expr
        if kind is StringKind.PLAIN and len(subscripts) == 1:
            return self._slice(self.kept(variable).expr, subscripts[0])
        text, parts, _ = self.subscripts(cell, name, subscripts)
        return function("element", STR, text, *parts, effects=contents(cell, True))

    def _slice(self, text: Expr, part: Subscript) -> Expr:
        if part == s.Span():
            return text
        if isinstance(part, s.Span):
            return function("part", STR, text, *self._ends(part), effects=FAILS)
        return function("char", STR, text, self.value(part).expr, effects=FAILS)

    def _operation(self, node: s.Operation, as_test: bool) -> Value:
        match node:
            case s.Operation("AND" | "OR"):
                return self._connective(node, as_test)
            case s.Operation("+", _, s.Function("STR$", (number,))) if (
                self.dialect.leaves_spares and not self.stepwise
            ):
                left, x = self.operands((node.left, number))
                if operators.is_never_fraction(x.range):
                    return operators.operation("+", left, self._str(x))
                self.spares += 1
                return Value(function("plus_str", STR, left.expr, x.expr))
        operands = self.operands((node.left, node.right))
        is_ordering = node.operator in ORDERINGS and s.is_string(node.left)
        if is_ordering and not self.dialect.is_ascii:
            operands = [
                Value(function("zx_codes", STR, each.expr)) for each in operands
            ]
        return operators.operation(node.operator, *operands)

    def _connective(self, node: s.Operation, as_test: bool) -> Value:
        left = self.value(node.left, as_test)
        self._stack_up(left, buries=False)
        spares = self.spares
        self._waiting += 1
        right = self.value(node.right, as_test=True)
        self._waiting -= 1
        self._stack_up(right, buries=self.spares > spares)
        if self.stepwise:
            right = self._stack.pop(string=False)
            left = self._stack.pop(s.is_string(node), string_under(node, right))
        return operators.connective(node.operator, left, right, as_test or node.tested)

    def _function(self, node: s.Function) -> Value:
        if numeral := quoted_numeral(node):
            return literals.number(numeral, self.dialect.numbers)
        match node.name, node.arguments:
            case "PI", _:
                return Value(Global("PI", NUMBER), ranges.of_function("PI"))
            case "INKEY$", ():
                return Value(self._inkey(node.site))
            case "INKEY$", _:
                return Value(unsupported("INKEY$ from a stream", STR))
            case "USR", (address,) if not s.is_string(address):
                call = self.value(address).expr
                return Value(method(ZX, "machine_code", call, result=NUMBER))
            case "STR$", (number,):
                return self._str(self.value(number))
            case "CODE", (text,) if not self.dialect.is_ascii:
                return self._own_code(node, text)
            case "CHR$", (number,) if not self.dialect.is_ascii:
                code = self.value(number)
                checks = failing(not code.range.within(0, 255))
                return Value(function("zx_chr", STR, code.expr, effects=checks))
            case "VAL" | "CODE", (text,) if self.scope.facts != ANYWHERE:
                return self._of_text(node, text)
            case "INT", (argument,):
                return self._int(argument)
            case name, (argument,) if name not in MACHINE_FUNCTIONS:
                return operators.pure_function(
                    name, self.value(argument, name == "NOT")
                )
        return self._machine_function(node)

    def _own_code(self, node: s.Function, text: s.Expression) -> Value:
        known = self.scope.storage.values.of(node, self.scope.facts) or ranges.BYTE
        return Value(function("zx_code", INT, self.value(text).expr), known)

    def _of_text(self, node: s.Function, text: s.Expression) -> Value:
        known = self.scope.storage.values.of(text, self.scope.facts) or ranges.TEXT
        if node.name == "VAL":
            known = self.scope.storage.values.in_ascii(known)
            if not ranges.is_digit(known):
                return self._machine_function(node)
        return operators.pure_function(node.name, Value(self.value(text).expr, known))

    def _machine_function(self, node: s.Function) -> Value:
        result, effects = MACHINE_FUNCTIONS[node.name]
        name = SHARED_METHODS.get(node.name) or self.dialect.functions[node.name]
        operands = self.operands(node.arguments)
        most = SAFE_COORDINATES.get(node.name)
        if most and all(value.range.magnitude <= most for value in operands):
            effects = touching(SCREEN)
        arguments = [value.expr for value in operands]
        if node.name.startswith("VAL") and self.scope.arguments:
            arguments.append(self.scope.arguments)
        if node.name == "FREE" and self._waiting:
            arguments.append(Const(self._waiting))
        call = method(ZX, name, *arguments, result=result, effects=effects)
        value = self.kept(Value(call, ranges.of_function(node.name)))
        if node.name == "SCREEN$" and self.dialect.leaves_spares:
            self._leave(value)
        return value

    def _inkey(self, site: int) -> Expr:
        """A statement's INKEY$s are known by its position, and any others by name."""
        self._keys += self.scope.facts != ANYWHERE
        label = f"k{site}" if self.scope.facts == ANYWHERE else self._keys
        arguments = [Const(label)] * (label != 1)
        return method(ZX, "inkey", *arguments, result=STR, effects=WAITS)

    def _str(self, x: Value) -> Value:
        if name := self.dialect.functions.get("STR$"):
            prints = touching(SCREEN, SCREEN)
            return Value(method(ZX, name, x.expr, result=STR, effects=prints))
        if self.dialect.leaves_spares and not operators.is_never_fraction(x.range):
            fraction = self.kept(Value(function("is_fraction", BOOL, x.expr)))
            self._leave(Value(Const(0), ranges.ZERO), fraction.expr)
        return Value(function("str_", STR, x.expr))

    def _leave(self, spare: Value, present: Expr | None = None) -> None:
        self.spares += 1
        self._stack.push(spare, present)

    def _int(self, argument: s.Expression) -> Value:
        if isinstance(argument, s.Operation) and argument.operator == "/":
            dividend, divisor = self.operands((argument.left, argument.right))
            if quotient := operators.whole_quotient(dividend, divisor):
                return quotient
            return operators.pure_function(
                "INT", operators.operation("/", dividend, divisor)
            )
        parts = None if self.stepwise else _lot_parts(argument)
        drawn = operators.lot(*map(self.value, filter(None, parts))) if parts else None
        return drawn or operators.pure_function("INT", self.value(argument))


def _lot_parts(node: s.Expression) -> tuple[s.Expression, s.Expression | None] | None:
    """The size and offset of `RND*size+offset`, in any order, if they call nothing."""
    match node:
        case s.Operation("*", s.Function("RND"), size) | s.Operation(
            "*", size, s.Function("RND")
        ):
            return (size, None) if _calls_nothing(size) else None
        case s.Operation("+", left, right):
            for product, offset in (left, right), (right, left):
                match _calls_nothing(offset) and _lot_parts(product):
                    case (size, None):
                        return size, offset
    return None


def _calls_nothing(root: s.Expression) -> bool:
    calls = (node for node in walk(root) if isinstance(node, s.Function | s.FnCall))
    return all(call.name in ("-", "LEN") or quoted_numeral(call) for call in calls)


def _checked(array: Cell, owner: Expr, subscripts: Sequence[Value]) -> Expr:
    leading = (value.expr for value in subscripts)
    return function(
        "checked", owner.type, owner, *leading, effects=contents(array, True)
    )
