"""The range of every variable at every step, and which can be plain integers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from transpile.analysis.dataflow import solve
from transpile.analysis.intervals import Interval, hull
from transpile.analysis.reaching import NO_FACTS, FactSet
from transpile.analysis.steps import EdgeKind
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.conditions import Bound, passing
from transpile.machines.basic.analysis.definitions import (
    ANYWHERE,
    Definition,
    Definitions,
)
from transpile.machines.basic.analysis.flow import loop_junction
from transpile.machines.basic.analysis.loops import Loops, bounds_of, may_lack_next
from transpile.machines.basic.analysis.ranges import ANY, ZERO
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.constants import quoted_numeral
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import (
    is_whole_variable,
    may_displace,
    variable_of,
    walk,
)

# A use that sees more definitions than this takes the range of its name as a whole.
MOST_SEEN = 32
NARROWING_SWEEPS = 2
DATA = "DATA"
LONE_KEYWORDS = frozenset({"RND", "PI", "FREE"})


class Store(NamedTuple):
    """An assignment to an element of an array, or the DATA of the step's program."""

    name: str
    step: Step


Point = Definition | Store | str
"""What has a range. A name has the hull of all its definitions and stores."""


class Values:
    """Ranges are kept for each definition, and for each name and array as a whole.

    `None` is the range of what is never evaluated without an error.
    """

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self._dialect = loops.flow.start.unit.dialect
        self.definitions = Definitions(loops)
        stores: list[Definition | Store] = [*self.definitions.all]
        self._sliced: set[str] = set()
        """The variables that are changed in part."""
        for step in loops.flow.steps:
            parts = (t for t in step.targets if not is_whole_variable(t))
            self._sliced.update(map(variable_of, parts))
            arrays = (t.name for t in step.targets if isinstance(t, s.Element))
            stores += [Store(f"{name}()", step) for name in dict.fromkeys(arrays)]
        stores[:0] = [Store(DATA, unit.steps[0]) for unit in loops.flow.units]
        self._stores: dict[str, list[Definition | Store]] = defaultdict(list)
        for store in stores:
            self._stores[store.name].append(store)
        self._known: Mapping[Point, Interval | None] = {}
        self._readers: dict[Point, set[Point]] = defaultdict(set)
        self._reader: Point = DATA
        points: list[Point] = [*stores, *self._stores]
        self._narrow(
            solve(points, self._readers.__getitem__, self._grown, ranges.widened)
        )

    def of(self, node: s.Expression, facts: FactSet) -> Interval | None:
        if s.is_string(node):
            return self._of_string(node, facts)
        match node:
            case s.Variable(name):
                return self.of_variable(name, facts)
            case s.Element(name):
                return self._look_up(f"{name}()")
            case s.Operation(operator, left, right):
                if s.is_string(left):
                    return ranges.TRUTH
                a, b = self.of(left, facts), self.of(right, facts)
                a = ANY if may_displace(right) else a
                return a and b and ranges.of_operation(operator, a, b)
            case s.Function(name, (argument,)) if not quoted_numeral(node):
                inner = self.of(argument, facts)
                inner = self.in_ascii(inner) if inner and name == "VAL" else inner
                return inner and ranges.of_function(name, inner)
            case s.FnCall():
                return self._of_call(node, facts)
        if (value := self.loops.flow.start.constant(node)) is not None:
            return ranges.exactly(value.value)
        return ranges.of_function(node.name) if isinstance(node, s.Function) else ANY

    def _of_call(self, call: s.FnCall, facts: FactSet) -> Interval | None:
        unit, *others = self.loops.flow.units
        step = unit.functions.get(call.name)
        if others or not (step and isinstance(step.action, s.DefFn)):
            return ANY
        names, body = step.action.parameters, step.action.body
        if not all(map(_stands_alone, (body, *call.arguments))):
            return ANY
        given = dict(zip(names, call.arguments, strict=False))

        def of_part(node: s.Expression) -> Interval | None:
            match node:
                case s.Variable(name) if name in given:
                    return self.of(given[name], facts)
                case s.Operation(operator, left, right) if not s.is_string(left):
                    a, b = of_part(left), of_part(right)
                    return a and b and ranges.of_operation(operator, a, b)
                case s.Function(name, (argument,)) if not s.is_string(argument):
                    inner = of_part(argument)
                    return inner and ranges.of_function(name, inner)
            has_text = any(isinstance(n, s.StringVariable) for n in walk(node))
            return ANY if has_text else self.of(node, facts)

        return of_part(body)

    def of_key(self, text: s.Expression, facts: FactSet) -> set[Interval] | None:
        """What VAL makes of one character that may be no digit: a letter names a
        variable, and a few keywords stand alone. None for any other text.
        """
        known = self.of(text, facts)
        if not (known and known.whole) or ranges.is_digit(self.in_ascii(known)):
            return None
        words = LONE_KEYWORDS.intersection(self._dialect.notation.keywords.values())
        seen = (self.definitions.seen(name, facts) for name in ascii_lowercase)
        held = (hull(map(self.of_definition, each)) for each in seen)
        digits = Interval(0, 9, True)
        return {digits, *map(ranges.of_function, words), *filter(None, held)}

    def in_ascii(self, text: Interval) -> Interval:
        """The range of a string, moved so that its digits lie where ASCII has them."""
        shift = ord("0") - self._dialect.numbers.code("0")
        return text._replace(low=text.low + shift, high=text.high + shift)

    def _of_string(self, node: s.Expression, facts: FactSet) -> Interval | None:
        """Enough to follow a key that is tested and then taken as a digit."""
        match node:
            case s.Text(codes):
                return ranges.of_text(self._dialect.numbers.codes(codes))
            case s.Function("INKEY$" | "CHR$"):
                return ranges.KEY
            case s.StringVariable(name, parts):
                if self.definitions.is_defined(f"{name}()"):
                    return ranges.TEXT
                if parts and not isinstance(parts[0], s.Span):
                    return self._characters_of(name)
                if not parts and name not in self._sliced:
                    return self.of_variable(name, facts)
            case s.Slice(s.Text(codes), part) if not isinstance(part, s.Span):
                return ranges.of_characters(self._dialect.numbers.codes(codes))
        return ranges.TEXT

    def _characters_of(self, name: str) -> Interval:
        """A string that is only ever a literal may be a table of digits."""
        codes = ""
        for definition in self.definitions.seen(name, ANYWHERE):
            match definition.edge.source.action:
                case s.Let(_, s.Text(literal)):
                    codes += self._dialect.numbers.codes(literal)
                case s.If():
                    pass
                case _:
                    return ranges.KEY
        return ranges.KEY if name in self._sliced else ranges.of_characters(codes)

    def of_variable(self, name: str, facts: FactSet) -> Interval | None:
        if self.definitions.count(name, facts) > MOST_SEEN:
            return self._look_up(name)
        return hull(map(self._look_up, self.definitions.seen(name, facts)))

    def of_definition(self, definition: Definition) -> Interval | None:
        return self._known.get(definition)

    def after_test(self, test: Definition, before: set[Interval]) -> set[Interval]:
        """What an IF leaves of these ranges of its variable."""
        step, kind, _, _ = test.edge
        assert isinstance(step.action, s.If)
        facts, holds = self.definitions.facts_at(step), kind is not EdgeKind.FALSE
        return self.given(step.action.condition, holds, test.name, before, facts)

    def given(
        self,
        condition: s.Expression,
        holds: bool,
        variable: str,
        before: set[Interval],
        facts: FactSet,
    ) -> set[Interval]:
        """What is left of these ranges of the variable, by the condition's outcome."""

        def narrow(known: set[Interval], bound: Bound) -> set[Interval]:
            name, operator, other, by_code = bound
            if name != variable:
                return known
            if (operator, other) == ("=", s.Function("INT", (s.Variable(name),))):
                return {part for each in known for part in ranges.own_floors(each)}
            limit = self.of(other, facts)
            cut = ranges.narrowed_by_code if by_code else ranges.narrowed
            left = (limit and cut(each, operator, limit) for each in known)
            return set(filter(None, left))

        return passing(before, condition, holds, narrow)

    def of_array(self, name: str) -> Interval:
        return self._look_up(f"{name}()") or ZERO

    def stores_into(self, array: str) -> list[Step]:
        """The steps that make the array or assign to an element."""
        return [
            store.edge.source if isinstance(store, Definition) else store.step
            for store in self._stores[f"{array}()"]
        ]

    def is_plain(self, definition: Definition | None) -> bool:
        """Whether it, and all that shares a use with it, stores a plain `int`."""
        return definition in self._plain

    @cached_property
    def _plain(self) -> set[Definition]:
        return {
            definition
            for web in self.definitions.webs()
            if all(ranges.is_small(self._known.get(each) or ZERO) for each in web)
            for definition in web
        }

    def _look_up(self, point: Point) -> Interval | None:
        self._readers[point].add(self._reader)
        return self._known.get(point)

    def _grown(
        self, point: Point, known: Mapping[Point, Interval | None]
    ) -> Interval | None:
        self._reader, self._known = point, known
        return hull([self._evaluate(point), known.get(point)])

    def _narrow(self, known: dict[Point, Interval | None]) -> None:
        """Takes back what widening gave away needlessly."""
        self._known = known
        for _ in range(NARROWING_SWEEPS):
            for point in known:
                known[point] = self._evaluate(point)

    def _evaluate(self, point: Point) -> Interval | None:
        match point:
            case Definition():
                return self._defined(point)
            case Store(name, step) if name == DATA:
                items = (item for _, item in step.unit.data if not s.is_string(item))
                return hull(self.of(item, ANYWHERE) for item in items)
            case Store(name, step):
                return self._assigned(name, step)
        return hull(map(self._look_up, self._stores[point]))

    def _assigned(self, name: str, step: Step) -> Interval | None:
        match step.action:
            case s.Let(_, value):
                return self.of(value, self.definitions.facts_at(step))
            case s.Read() if "$" not in name:
                return self._look_up(DATA)
            case s.SavedScalar(_, bytes(stored)) | s.SavedLoop(_, stored):
                return self.of(s.Numeral("", stored), NO_FACTS)
            case s.Dim():
                return ZERO
        return ANY

    def _defined(self, definition: Definition) -> Interval | None:
        step, kind, _, via = definition.edge
        facts = self.definitions.facts_at(step)
        match step.action:
            case s.If():
                known = self.of_variable(definition.name, facts)
                return known and hull(self.after_test(definition, {known}))
            case s.For() as loop:
                start = self._start(step, loop)
                return (
                    start if kind is EdgeKind.LOOP_SKIP else self._running(step, start)
                )
            case s.Next() if self.loops.states[step].assigned:
                return ANY
            case s.Next() if loop_junction(step, self.loops.flow.choices):
                return ANY
            case s.Next() if via and isinstance(via.action, s.For):
                return self._running(via, self._start(via, via.action))
            case s.Next(name):
                before = self.of_variable(name, facts)
                starts = self.loops.states[step].loops
                stride = hull(self._bounds(start)[1] for start in starts)
                return before and stride and ranges.of_operation("+", before, stride)
        return self._assigned(definition.name, step)

    def _start(self, step: Step, loop: s.For) -> Interval | None:
        if any(map(may_displace, bounds_of(step))):
            return ANY
        return self.of(loop.start, self.definitions.facts_at(step))

    def _bounds(self, start: Step) -> tuple[Interval | None, Interval | None]:
        facts = self.definitions.facts_at(start)
        limit, stride = bounds_of(start)
        limits = ANY if may_displace(stride) else self.of(limit, facts)
        return limits, self.of(stride, facts)

    def _running(self, step: Step, start: Interval | None) -> Interval | None:
        """The range of a FOR variable inside its loop."""
        limit, stride = self._bounds(step)
        if not (start and limit and stride):
            return None
        # A Python range cannot stand still, so such a loop keeps a Number.
        whole = start.whole and stride.whole and not ranges.may_be_zero(stride)
        up = ranges.narrowed(Interval(start.low, ANY.high, whole), "<=", limit)
        down = ranges.narrowed(Interval(ANY.low, start.high, whole), ">=", limit)
        inside = hull(
            [up if stride.high >= 0 else None, down if stride.low < 0 else None]
        )
        if inside is None or may_lack_next(step):
            return start._replace(whole=whole).hull(inside)
        return inside


def _stands_alone(node: s.Expression) -> bool:
    """Whether it can neither call an FN nor leave a spare value on the ROM's stack."""
    calls = (part for part in walk(node) if isinstance(part, s.Function))
    reads_text = any("VAL" in call.name and not quoted_numeral(call) for call in calls)
    return not (reads_text or may_displace(node))
