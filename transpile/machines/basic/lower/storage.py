"""Variables as cells of `v`: their names, their types and what is known of them."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property

from transpile.analysis.intervals import Interval
from transpile.ir.nodes import Cell
from transpile.ir.ops import INT, STR, Effects, Type
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.definitions import ANYWHERE, Definition
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.analysis.values import MOST_SEEN, Values
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.lower.fittings import Needs
from transpile.machines.basic.lower.operations import NUMBER, V, Value
from transpile.machines.basic.lower.room import Room
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, walk
from transpile.runtime.basic.variables import attribute_of

COLOUR_CODE = re.compile("[\x10-\x15]")


class StringKind(Enum):
    PLAIN = auto()
    DIMMED = auto()
    EITHER = auto()


class Storage:
    def __init__(
        self, values: Values, dialect: Dialect, renamed: Mapping[str, str]
    ) -> None:
        self._renamed = renamed
        self.dialect = dialect
        self.values = values
        self.definitions = values.definitions
        units = values.loops.flow.units
        nodes = [node for unit in units for node in unit.nodes]
        self._scalars = {n.name for n in nodes if isinstance(n, s.Variable | s.Next)}
        self.never_plain: set[str] = set()
        """Variables that hold the machine's numbers wherever they are set."""
        self.room = Room(values.loops.flow, self._sizes)
        self.needs = Needs(units[0].listing, values)

    def scalar(self, name: str, facts: int) -> Value:
        seen = self.definitions.any_seen(name, facts)
        cell = self._cell(name, self._type(seen), name, facts)
        return Value(cell, self.values.of_variable(name, facts) or ranges.ZERO)

    def scalar_set_by(self, step: Step, name: str) -> Cell:
        return _cell(
            self.attribute(name), self._type(self.definitions.made_by(step, name))
        )

    def array(self, name: str, facts: int) -> Cell:
        return self._cell(f"{name}()", "Array", f"{name}()", facts)

    def attribute(self, name: str) -> str:
        """Of `v`, for a name such as "b", "b$" or "b()"."""
        if name in self._renamed:
            return self._renamed[name]
        if (letter := name.removesuffix("()")) != name:
            shared = letter in self._scalars or self.definitions.is_defined(letter)
            return f"{letter}_a" if shared else letter
        return f"{name}_" if keyword.iskeyword(name) else attribute_of(name)

    def holds_plain(self, array: str) -> bool:
        return ranges.is_small(self.values.of_array(array))

    def string(self, name: str, facts: int) -> Cell:
        plain = self.string_kind(name, facts) is StringKind.PLAIN
        return self._cell(name, STR if plain else "StringArray", name, facts)

    def string_kind(self, name: str, facts: int) -> StringKind:
        if self.definitions.exists(f"{name}()", facts):
            return StringKind.DIMMED
        dimmed = self.definitions.count(f"{name}()", facts)
        return StringKind.EITHER if dimmed else StringKind.PLAIN

    def may_set_colours(self, printed: s.Expression) -> bool:
        if not self.dialect.has_colours:
            return False
        if isinstance(printed, s.Text):
            return bool(COLOUR_CODE.search(printed.value))
        return s.is_string(printed) and self._has_colour_codes

    @cached_property
    def _has_colour_codes(self) -> bool:
        """Whether any string of the program can hold one."""
        for unit in self.values.loops.flow.units:
            if any(step.keyword == "MERGE" for step in unit.loadings):
                return True
            if any(saved.name.endswith("$") for saved in unit.program.variables):
                return True
            if any(map(self._may_bring_colour_code, unit.nodes)):
                return True
        return False

    def _may_bring_colour_code(self, node: Node) -> bool:
        match node:
            case s.Text(codes):
                return bool(COLOUR_CODE.search(codes))
            case s.Function("CHR$", (number,)):
                known = self.values.of(number, ANYWHERE)
                return known is not None and known.low < 22 and known.high > 15
            case s.DefFn(_, _, body):  # Nothing is known of its parameters.
                return any(
                    isinstance(n, s.Function) and n.name == "CHR$" for n in walk(body)
                )
            case s.Function("VAL$") | s.TapeCommand(kind="DATA"):
                return True
        return False

    def in_bounds(
        self, name: str, subscripts: Sequence[Value], facts: int, ranks: Sequence[int]
    ) -> bool:
        """Whether every DIM that can be in force has one of the ranks, and room."""
        if "$" in name and self.string_kind(name, facts) is not StringKind.DIMMED:
            return False
        if self.definitions.count(f"{name}()", facts) > MOST_SEEN:
            return False
        for definition in self.definitions.seen(f"{name}()", facts):
            sizes = self._sizes(definition.edge.source)
            pairs = zip(subscripts, sizes, strict=False)
            if len(sizes) not in ranks or not all(
                x.range.within(1, n.low) for x, n in pairs
            ):
                return False
        return True

    def most_sizes(self, name: str, facts: int) -> float:
        """How many dimensions the array can have. One from a tape may have any."""
        made = (each.edge.source for each in self.definitions.seen(f"{name}()", facts))
        return max((len(self._sizes(step)) or math.inf for step in made), default=0)

    def _sizes(self, step: Step) -> Sequence[Interval]:
        match step.action:
            case s.Dim(_, sizes):
                facts = self.definitions.facts_at(step)
                return [self.values.of(size, facts) or ranges.ZERO for size in sizes]
            case s.SavedArray(_, saved):
                return [*map(ranges.exactly, saved)]
        return ()

    def _type(self, definition: Definition | None) -> Type:
        if definition and definition.name in self.never_plain:
            return NUMBER
        return INT if self.values.is_plain(definition) else NUMBER

    def _cell(self, name: str, type: Type, defined_as: str, facts: int) -> Cell:
        return _cell(
            self.attribute(name), type, not self.definitions.exists(defined_as, facts)
        )


def contents(array: Cell, fails: bool, writing: bool = False) -> Effects:
    """The effects of reaching into an array."""
    location = frozenset([array.location])
    return Effects(location, location if writing else frozenset(), fails)


def _cell(attribute: str, type: Type, fails: bool = False) -> Cell:
    return Cell(V, attribute, type, "variables", fails)
