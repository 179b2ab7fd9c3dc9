"""LET, READ, INPUT and DIM: storing into variables, in the ROM's order of checks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Apply, Cell, Const, Expr
from transpile.ir.ops import (
    FAILS,
    INT,
    LIST,
    NONE,
    STR,
    Effects,
    Form,
    Op,
    Type,
    overlap,
)
from transpile.ir.summary import effects_of
from transpile.ir.walk import children
from transpile.machines.basic.analysis.ranges import ZERO
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.lower import literals
from transpile.machines.basic.lower.expressions import Expressions
from transpile.machines.basic.lower.operations import (
    NUMBER,
    WAITS,
    ZX,
    V,
    Value,
    constants,
    failing,
    function,
    method,
)
from transpile.machines.basic.lower.storage import StringKind, contents
from transpile.machines.basic.strings import is_joined
from transpile.machines.basic.syntax import nodes as s

Supplier = Callable[[Type], Value]
"""Lowers the value to store, given the type that the variable holds."""
TARGET: Type = "Target"


class Assignments:
    def __init__(self, step: Step, expressions: Expressions) -> None:
        self.step = step
        self.expressions = expressions
        self.builder, self.dialect = expressions.builder, expressions.dialect
        self.storage, self.facts = expressions.scope.storage, expressions.scope.facts

    def let(self, target: s.Target, node: s.Expression) -> None:
        self.assign(target, lambda _: self.expressions.value(node), node)

    def _with_room(
        self, target: s.StringVariable, supply: Supplier, node: s.Expression | None
    ) -> Supplier:
        if not self._counts(target, node):
            return supply
        check = "fit" if node and is_joined(node) else "allot"
        return lambda kind: Value(
            method(ZX, check, supply(kind).expr, result=STR, effects=WAITS)
        )

    def _counts(self, target: s.StringVariable, value: s.Expression | None) -> bool:
        """Whether the module must see that there is room for the string."""
        room, kind = (
            self.storage.room,
            self.storage.string_kind(target.name, self.facts),
        )
        if target.subscripts or kind is StringKind.DIMMED:
            return False
        is_plain = kind is StringKind.PLAIN
        return (room.is_tight and is_plain) or bool(
            value and room.may_grow(target.name, value)
        )

    def assign(
        self, target: s.Target, supply: Supplier, node: s.Expression | None = None
    ) -> None:
        """`node` is what LET stores. READ and INPUT have none."""
        match target:
            case s.Variable(name):
                admit(name, self.expressions)
                cell = self.storage.scalar_set_by(self.step, name)
                self.builder.assign(cell, supply(cell.type).stored_as(cell.type))
            case s.Element(name):
                kind = INT if self.storage.holds_plain(name) else NUMBER
                self._item(self.storage.array(name, self.facts), target, kind, supply)
            case s.StringVariable():
                self._string(target, self._with_room(target, supply, node))
            case s.Slice():
                self._slice(target, supply)

    def is_unchecked(self, target: s.Target) -> bool:
        """Whether it is a whole variable, which LET takes without a look."""
        match target:
            case s.StringVariable(name, ()):
                return self.storage.string_kind(name, self.facts) is StringKind.PLAIN
            case s.Variable(name):
                return not _may_lack_room(name, self.expressions)
        return False

    def dim(self, name: str, sizes: tuple[s.Expression, ...]) -> None:
        cell, has_room = self.array_cell(name), not self.storage.room.is_tight
        fits = has_room and all(map(self._is_safe_size, sizes))
        old = name if name.endswith("$") else f"{name}()"
        if not fits and self.storage.definitions.count(old, self.facts):
            # The old array goes first, which shows if the new one gives a report.
            effects, key = contents(cell, False, writing=True), Const(str(cell.key))
            self.builder.do(function("forget", NONE, V, key, effects=effects))
        values = [self.expressions.value(size).expr for size in sizes]
        made = function(
            self._maker(name), cell.type, *values, effects=failing(not fits)
        )
        if not has_room:
            made = method(ZX, "allot", made, result=cell.type, effects=WAITS)
        self.builder.assign(cell, made)

    def _is_safe_size(self, size: s.Expression) -> bool:
        exists = self.storage.definitions.exists
        variable = isinstance(size, s.Variable) and exists(size.name, self.facts)
        known = self.storage.values.of(size, self.facts) or ZERO
        return (variable or isinstance(size, s.Numeral)) and known.low >= 1

    def restore(self, saved: s.SavedScalar | s.SavedArray) -> None:
        """Sets a variable that was saved with the program."""
        match saved:
            case s.SavedScalar(name, str(text)):
                self.builder.assign(
                    self.storage.string(name, self.facts),
                    literals.string(text, self.dialect),
                )
            case s.SavedScalar(name, bytes(stored)):
                cell = self.storage.scalar_set_by(self.step, name)
                number = self.expressions.value(s.Numeral("", stored))
                self.builder.assign(cell, number.stored_as(cell.type))
            case s.SavedArray(name):
                self.builder.assign(self.array_cell(name), self._saved_array(saved))

    def array_cell(self, name: str) -> Cell:
        if name.endswith("$"):
            return replace(self.storage.string(name, self.facts), type="StringArray")
        return self.storage.array(name, self.facts)

    def _maker(self, name: str) -> str:
        if name.endswith("$"):
            return "dim_string"
        return "dim_whole" if self.storage.holds_plain(name) else "dim"

    def _saved_array(self, saved: s.SavedArray) -> Expr:
        kind, sizes, held = (
            self.array_cell(saved.name).type,
            saved.sizes,
            saved.contents,
        )
        if not (held.strip(" ") if isinstance(held, str) else any(held)):
            return function(self._maker(saved.name), kind, *map(Const, sizes))
        if isinstance(held, str):
            return function(
                "string_array_of",
                kind,
                constants(*sizes),
                literals.string(held, self.dialect),
            )
        stored = (s.Numeral("", held[n : n + 5]) for n in range(0, len(held), 5))
        numbers = apply(
            LIST, *(literals.number(each, self.dialect.numbers).expr for each in stored)
        )
        return function("array_of", kind, constants(*sizes), numbers)

    def _item(
        self,
        array: Cell,
        target: s.Element | s.StringVariable,
        kind: Type,
        supply: Supplier,
    ) -> None:
        owner, subscripts, fails = self.expressions.subscripts(
            array, target.name, target.subscripts
        )
        checks = contents(array, fails)
        found = method(owner, "at", *subscripts, result=TARGET, effects=checks)
        place = self.expressions.kept(Value(found)).expr
        value = supply(kind).expr
        if place is found and not subscripts and not fails:
            self.builder.do(_let(owner, value, array, NONE))
        elif place is found and subscripts and _may_go_first(value, found):
            op = Op(Form.SET_ITEM, "", NONE, contents(array, fails, writing=True))
            self.builder.do(apply(op, value, owner, *subscripts))
        else:
            self.builder.do(_let(place, value, array, NONE))

    def _string(self, target: s.StringVariable, supply: Supplier) -> None:
        cell = self.storage.string(target.name, self.facts)
        kind = self.storage.string_kind(target.name, self.facts)
        if kind is StringKind.DIMMED:
            self._item(cell, target, STR, supply)
        elif kind is StringKind.PLAIN and not target.subscripts:
            self.builder.assign(cell, supply(STR).expr)
        else:
            place = self._string_target(target)
            self.builder.assign(cell, _let(place, supply(STR).expr, cell, cell.type))

    def _string_target(self, target: s.StringVariable) -> Expr:
        cell = self.storage.string(target.name, self.facts)
        checks = contents(cell, True)
        if not target.subscripts:
            found = function(
                "existing", TARGET, V, Const(str(cell.key)), effects=checks
            )
        else:
            text, parts, _ = self.expressions.subscripts(
                cell, target.name, target.subscripts
            )
            found = function("target", TARGET, text, *parts, effects=checks)
        return self.expressions.kept(Value(found)).expr

    def _slice(self, target: s.Slice, supply: Supplier) -> None:
        """`a$(i)(j TO k)`: each further bracket narrows the place."""
        parts: list[s.Expression | s.Span] = []
        base: s.Expression = target
        while isinstance(base, s.Slice):
            parts.insert(0, base.part)
            base = base.operand
        assert isinstance(base, s.StringVariable)
        cell = self.storage.string(base.name, self.facts)
        place = self._string_target(base)
        for part in parts:
            piece = self.expressions.subscript(part).expr
            narrower = method(place, "part", piece, result=TARGET, effects=FAILS)
            place = self.expressions.kept(Value(narrower)).expr
        self.builder.assign(cell, _let(place, supply(STR).expr, cell, cell.type))


def admit(name: str, expressions: Expressions) -> None:
    """Before a number is set: where memory is tight, a new one must find room."""
    if _may_lack_room(name, expressions):
        expressions.builder.do(method(ZX, "admit", Const(name), effects=WAITS))


def _may_lack_room(name: str, expressions: Expressions) -> bool:
    storage, facts = expressions.scope.storage, expressions.scope.facts
    return storage.room.is_tight and not storage.definitions.exists(name, facts)


def _let(place: Expr, value: Expr, cell: Cell, result: Type) -> Expr:
    return method(
        place, "let", value, result=result, effects=contents(cell, False, writing=True)
    )


def _may_go_first(value: Expr, place: Apply) -> bool:
    """Python evaluates the value before the target. Whether nobody could tell."""
    ours, theirs = effects_of(value), effects_of(place)
    if _interfere(ours, theirs) or _interfere(theirs, ours):
        return False
    if not (ours.fails and theirs.fails):
        return True
    # In `a(i)=a(i)+x`, the value starts with the very checks of the target.
    first = value
    while not (
        isinstance(first, Apply)
        and first.op.form is Form.ITEM
        and first.args == place.args
    ):
        inner = [part for part in children(first) if not effects_of(part).removable]
        if not inner or not isinstance(first, Apply):
            return False
        first = inner[0]
    return True


def _interfere(writer: Effects, other: Effects) -> bool:
    return overlap(writer.writes, other.reads | other.writes)
