"""The range of every variable at every step, and which can be plain integers."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from functools import cached_property

from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.conditions import Bound, passing
from transpile.machines.basic.analysis.definitions import (
    ANYWHERE,
    Definition,
    Definitions,
)
from transpile.machines.basic.analysis.flow import Way
from transpile.machines.basic.analysis.loops import Loops, bounds_of, may_lack_next
from transpile.machines.basic.analysis.ranges import ANY, ZERO, Range
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.constants import constant, quoted_numeral
from transpile.machines.basic.syntax.walk import (
    is_whole_variable,
    may_displace,
    variable_of,
)

# How often a range may grow before it is widened.
PATIENCE = 8
# A use that sees more definitions than this takes the range of its name as a whole.
MOST_SEEN = 32
DATA = "DATA"


class Values:
    """Ranges are kept for each definition, and for each name and array as a whole.

    `None` is the range of what is never evaluated without an error.
    """

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self.definitions = Definitions(loops)
        self._stores: list[Definition | tuple[str, Step]] = [*self.definitions.all]
        self._sliced: set[str] = set()
        """The variables that are changed in part."""
        for step in loops.flow.steps:
            parts = (t for t in step.targets if not is_whole_variable(t))
            self._sliced.update(map(variable_of, parts))
            arrays = (t.name for t in step.targets if isinstance(t, s.Element))
            self._stores += [(f"{name}()", step) for name in dict.fromkeys(arrays)]
        self._stores += [(DATA, unit.steps[0]) for unit in loops.flow.units]
        self._known: dict[object, Range | None] = {}
        self._users: dict[object, set[int]] = defaultdict(set)
        self._asking = -1
        self._grow()
        self._shrink()

    def of(self, node: s.Expression, facts: int) -> Range | None:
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
                return inner and ranges.of_function(name, inner)
        if (value := constant(node)) is not None:
            return ranges.exactly(value.value)
        return ranges.of_function(node.name) if isinstance(node, s.Function) else ANY

    def _of_string(self, node: s.Expression, facts: int) -> Range | None:
        """Enough to follow a key that is tested and then taken as a digit."""
        match node:
            case s.Text(codes):
                return ranges.of_text(codes)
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
                return ranges.of_characters(codes)
        return ranges.TEXT

    def _characters_of(self, name: str) -> Range:
        """A string that is only ever a literal may be a table of digits."""
        codes = ""
        for definition in self.definitions.seen(name, ANYWHERE):
            match definition.edge.source.action:
                case s.Let(_, s.Text(literal)):
                    codes += literal
                case s.If():
                    pass
                case _:
                    return ranges.KEY
        return ranges.KEY if name in self._sliced else ranges.of_characters(codes)

    def of_variable(self, name: str, facts: int) -> Range | None:
        if self.definitions.count(name, facts) > MOST_SEEN:
            return self._look_up(name)
        return ranges.hull(map(self._look_up, self.definitions.seen(name, facts)))

    def of_definition(self, definition: Definition) -> Range | None:
        return self._known.get(definition)

    def after_test(self, test: Definition, before: set[Range]) -> set[Range]:
        """What an IF leaves of these ranges of its variable."""
        step, way, _, _ = test.edge
        assert isinstance(step.action, s.If)
        facts = self.definitions.facts_at(step)

        def narrow(known: set[Range], bound: Bound) -> set[Range]:
            name, operator, other = bound
            if name != test.name:
                return known
            if (operator, other) == ("=", s.Function("INT", (s.Variable(name),))):
                return {part for each in known for part in ranges.own_floors(each)}
            limit = self.of(other, facts)
            left = (limit and ranges.narrowed(each, operator, limit) for each in known)
            return set(filter(None, left))

        return passing(before, step.action.condition, way is not Way.FALSE, narrow)

    def of_array(self, name: str) -> Range:
        return self._look_up(f"{name}()") or ZERO

    def stores_into(self, array: str) -> list[Step]:
        """The steps that make the array or assign to an element."""
        return [
            store.edge.source if isinstance(store, Definition) else store[1]
            for store in self._stores
            if f"{array}()" in _keys(store)
        ]

    def is_plain(self, definition: Definition | None) -> bool:
        """Whether it, and all that shares a use with it, stores a plain `int`."""
        return definition in self._plain

    @cached_property
    def _plain(self) -> set[Definition]:
        return {
            definition
            for web in self.definitions.webs()
            if all((self._known.get(each) or ZERO).small for each in web)
            for definition in web
        }

    def _look_up(self, key: object) -> Range | None:
        self._users[key].add(self._asking)
        return self._known.get(key)

    def _grow(self) -> None:
        queue = list(range(len(self._stores)))
        queued = {*queue, -1}
        growths: Counter[object] = Counter()
        while queue:
            self._asking = index = heapq.heappop(queue)
            queued.remove(index)
            store = self._stores[index]
            found = self._evaluate(store)
            for key in _keys(store):
                before = self._known.get(key)
                if found is None or (found := found.hull(before)) == before:
                    break
                growths[index, key] += 1
                if before and growths[index, key] > PATIENCE:
                    found = found.widened(before)
                self._known[key] = found
                for user in self._users[key] - queued:
                    queued.add(user)
                    heapq.heappush(queue, user)
        self._asking = -1

    def _shrink(self) -> None:
        """Takes back what widening gave away needlessly."""
        for _ in range(2):
            wholes: dict[object, Range | None] = {}
            for store in self._stores:
                found = self._evaluate(store)
                if isinstance(store, Definition):
                    self._known[store] = found
                name = _keys(store)[-1]
                wholes[name] = ranges.hull([found, wholes.get(name)])
            self._known |= wholes

    def _evaluate(self, store: Definition | tuple[str, Step]) -> Range | None:
        if isinstance(store, Definition):
            return self._defined(store)
        name, step = store
        if name == DATA:
            items = (item for _, item in step.unit.data if not s.is_string(item))
            return ranges.hull(self.of(item, ANYWHERE) for item in items)
        return self._assigned(name, step)

    def _assigned(self, name: str, step: Step) -> Range | None:
        match step.action:
            case s.Let(_, value):
                return self.of(value, self.definitions.facts_at(step))
            case s.Read() if "$" not in name:
                return self._look_up(DATA)
            case s.SavedScalar(_, bytes(stored)) | s.SavedLoop(_, stored):
                return self.of(s.Numeral("", stored), 0)
            case s.Dim():
                return ZERO
        return ANY

    def _defined(self, definition: Definition) -> Range | None:
        step, way, _, via = definition.edge
        facts = self.definitions.facts_at(step)
        match step.action:
            case s.If():
                known = self.of_variable(definition.name, facts)
                return known and ranges.hull(self.after_test(definition, {known}))
            case s.For() as loop:
                start = self._start(step, loop)
                return start if way is Way.SKIP else self._running(step, start)
            case s.Next() if self.loops.meetings[step].assigned:
                return ANY
            case s.Next() if via and isinstance(via.action, s.For):
                return self._running(via, self._start(via, via.action))
            case s.Next(name):
                before = self.of_variable(name, facts)
                starts = self.loops.meetings[step].loops
                stride = ranges.hull(self._bounds(start)[1] for start in starts)
                return before and stride and ranges.of_operation("+", before, stride)
        return self._assigned(definition.name, step)

    def _start(self, step: Step, loop: s.For) -> Range | None:
        if any(map(may_displace, bounds_of(step))):
            return ANY
        return self.of(loop.start, self.definitions.facts_at(step))

    def _bounds(self, start: Step) -> tuple[Range | None, Range | None]:
        facts = self.definitions.facts_at(start)
        limit, stride = bounds_of(start)
        return ANY if may_displace(stride) else self.of(limit, facts), self.of(
            stride, facts
        )

    def _running(self, step: Step, start: Range | None) -> Range | None:
        """The range of a FOR variable inside its loop."""
        limit, stride = self._bounds(step)
        if not (start and limit and stride):
            return None
        # A Python range cannot stand still, so such a loop keeps a Number.
        whole = start.whole and stride.whole and not stride.may_be_zero
        up = ranges.narrowed(Range(start.low, ANY.high, whole), "<=", limit)
        down = ranges.narrowed(Range(ANY.low, start.high, whole), ">=", limit)
        inside = ranges.hull(
            [up if stride.high >= 0 else None, down if stride.low < 0 else None]
        )
        if inside is None or may_lack_next(step):
            return start._replace(whole=whole).hull(inside)
        return inside


def _keys(store: Definition | tuple[str, Step]) -> tuple[object, ...]:
    return (store, store.name) if isinstance(store, Definition) else (store[0],)
