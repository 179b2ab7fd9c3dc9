"""What a module carries below its divider: the program's bytes, its tape, a Z80."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from transpile.analysis.intervals import Interval
from transpile.ir.builder import apply, table
from transpile.ir.nodes import Const, Expr, Global
from transpile.ir.ops import TUPLE
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.definitions import ANYWHERE
from transpile.machines.basic.analysis.values import Values
from transpile.machines.basic.constants import constant
from transpile.machines.basic.dialect import Need
from transpile.machines.basic.lower.operations import function
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, walk

LETTERS_A_ROW = 64


class Needs:
    """If a guess here is wrong, the module stops and says what it does not carry."""

    def __init__(self, listing: s.BasicListing, values: Values) -> None:
        self._listing, self._values = listing, values
        self._graphics = Interval(
            listing.dialect.memory.ramtop(listing) + 1, 65535, True
        )

    def of(self, root: Node, facts: int) -> Iterator[Need]:
        def range_of(node: s.Expression) -> tuple[float, float]:
            return self._range(node, facts).ends

        for node in walk(root):
            yield from self._listing.dialect.memory.needs(self._listing, node, range_of)

    def _of_definition(self, definition: s.DefFn) -> Iterator[Need]:
        """Nothing is known of its parameters."""

        def range_of(node: s.Expression) -> tuple[float, float]:
            value = constant(node, self._listing.dialect.numbers)
            return ranges.ANY.ends if value is None else (value.value, value.value)

        for node in walk(definition):
            yield from self._listing.dialect.memory.needs(self._listing, node, range_of)

    def sees_statement_begin(self, root: s.Expression, facts: int) -> bool:
        calls = any(isinstance(node, s.FnCall) for node in walk(root))
        found = Need.BEGUN_STATEMENT in self.of(root, facts)
        return found or (calls and Need.PROCESSOR in self._of_definitions)

    @cached_property
    def _of_definitions(self) -> set[Need]:
        units = self._values.loops.flow.units
        actions = [step.action for unit in units for step in unit.steps]
        found = {
            n for a in actions if isinstance(a, s.Data) for n in self.of(a, ANYWHERE)
        }
        definitions = (action for action in actions if isinstance(action, s.DefFn))
        return found.union(*map(self._of_definition, definitions))

    def fittings(self) -> Expr | None:
        flow, needed = self._values.loops.flow, set(self._of_definitions)
        for step in flow.steps:
            if step.nodes:
                facts = self._values.definitions.facts_at(step)
                needed.update(self.of(step.nodes[0], facts))
            if step.poked_jump:
                needed.add(Need.BYTES)
        found = self._listing.dialect.memory.fittings(self._listing, needed)
        return table({key: _spelled(found[key]) for key in found}) if found else None

    def _range(self, node: s.Expression, facts: int) -> Interval:
        """The user graphics are taken to be where they start, above RAMTOP."""
        match node:
            case s.Function("USR", (letter,)) if s.is_string(letter):
                return self._graphics
            case s.Operation("+" | "-" as sign, left, right):
                parts = self._range(left, facts), self._range(right, facts)
                return ranges.of_operation(sign, *parts)
            case s.Variable(name) if self._points_at_graphics(name, facts):
                return self._graphics
        return self._values.of(node, facts) or ranges.ZERO

    def _points_at_graphics(self, name: str, facts: int) -> bool:
        starts = []
        for definition in self._values.definitions.seen(name, facts):
            match definition.edge.source.action:
                case s.For(_, start) | s.Let(_, start):
                    starts.append(start)
                case s.If() | s.Next():
                    pass
                case _:
                    return False
        return bool(starts) and all(map(_is_graphic, starts))


def _is_graphic(node: s.Expression) -> bool:
    match node:
        case s.Operation("+", left, s.Numeral()):
            return _is_graphic(left)
        case s.Function("USR", (letter,)):
            return s.is_string(letter)
    return False


def _spelled(value: Any) -> Expr:
    if isinstance(value, type):
        return Global(value.__name__)
    if isinstance(value, tuple):
        return apply(TUPLE, *map(_spelled, value))
    if isinstance(value, bytes):
        rows = re.findall(f".{{1,{LETTERS_A_ROW}}}", base64.b64encode(value).decode())
        return function("from_base64", "bytes", *map(Const, rows))
    return Const(value)
