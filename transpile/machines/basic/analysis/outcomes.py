"""An expression's values one by one: `100+10*n` is a few, and not all between."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import reverse_postorder
from transpile.analysis.intervals import Interval
from transpile.analysis.reaching import FactSet
from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.conditions import Test, as_test
from transpile.machines.basic.analysis.definitions import ANYWHERE, Definition
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.analysis.values import MOST_SEEN, Values
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import may_displace, variable_of, walk

MOST_PIECES = 256
MOST_CASES = 64

Holder = Definition | str
"""One definition of a variable, or the name of an array."""


class Held(NamedTuple):
    pieces: frozenset[Interval]
    whole: Interval | None
    """The range that all pieces lie in, which widening falls back on."""


Case = frozenset[Test]
"""Tests that hold together."""


def _widened(new: Held, old: Held) -> Held:
    if new == old or _pieces(None, new.whole) <= old.pieces:
        return old
    return Held(old.pieces | _pieces(None, new.whole), new.whole)


class Outcomes:
    """Follows values back through LET, IF, READ and arrays, as sets of ranges."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._definitions = values.definitions
        self._settled: dict[Holder, Held] = {}
        self._growing: Mapping[Holder, Held] = {}
        self._unsettled: list[Holder] = []
        """Those that evaluation has asked about, and found no final answer for."""

    def of(self, node: s.Expression, step: Step) -> set[Interval]:
        """Solves only for the holders that the expression depends on."""
        facts = self._definitions.facts_at(step)
        readers: dict[Holder, list[Holder]] = defaultdict(list)

        def reads(holder: Holder) -> list[Holder]:
            self._unsettled = []
            self._transfer(holder, {})
            for other in self._unsettled:
                readers[other].append(holder)
            return self._unsettled[:]

        self._unsettled, self._growing = [], {}
        self._of(node, facts)
        order = reverse_postorder(self._unsettled[:], reads)[::-1]
        self._settled |= solve(order, readers.__getitem__, self._transfer, _widened)
        return self._of(node, facts)

    def _of(self, node: s.Expression, facts: FactSet) -> set[Interval]:
        # This also finds the holders that it reads, while no case is known to occur.
        in_any_case = self._in(Case(), node, facts)
        if (cases := self._cases(node, facts)) == [Case()]:
            return in_any_case
        found = (self._in(case, node, facts) for case in cases)
        return _pieces(set().union(*found), self._values.of(node, facts))

    def _cases(self, node: s.Expression, facts: FactSet) -> list[Case]:
        """`(10 AND k=1)+(20 AND k=2)` is never 30, as k cannot pass both tests."""
        tests: dict[s.Expression, list[Test]] = defaultdict(list)
        if not may_displace(node):
            for test in filter(None, map(as_test, walk(node))):
                tests[test.variable].append(test)
        cases = [Case()]
        for variable in (each for each in tests if len(tests[each]) > 1):
            own = self._cases_of(variable, tests[variable], facts)
            if len(cases) * len(own) <= MOST_CASES:
                cases = [one | other for one in cases for other in own]
        return cases

    def _cases_of(
        self, variable: s.Expression, tests: list[Test], facts: FactSet
    ) -> list[Case]:
        name, given = variable_of(variable), self._values.given
        left = {Case(): self._of(variable, facts)}
        for test in tests:
            left = {
                case | {outcome}: rest
                for case, known in left.items()
                for outcome in (test, test.opposite)
                if outcome.opposite not in case
                and (rest := given(outcome.condition, True, name, known, facts))
            }
            if len(left) > MOST_CASES:
                return [Case()]
        return list(left)

    def _in(self, case: Case, node: s.Expression, facts: FactSet) -> set[Interval]:
        if (test := as_test(node)) and not case.isdisjoint((test, test.opposite)):
            return {ranges.ONE if test in case else ranges.ZERO}
        return _pieces(self._follow(case, node, facts), self._values.of(node, facts))

    def _follow(
        self, case: Case, node: s.Expression, facts: FactSet
    ) -> set[Interval] | None:
        match node:
            case s.Variable(name) if self._definitions.count(name, facts) <= MOST_SEEN:
                seen = self._definitions.seen(name, facts)
                return set().union(*map(self._held_by, seen))
            case s.Element(name):
                return self._held_by(name)
            case s.Function("VAL", (text,)):
                return self._values.of_key(text, facts)
            case s.Operation(_, _, right) if may_displace(right):
                return None
            case s.Operation("AND" | "OR" as word, left, right):
                lefts, rights = (self._in(case, n, facts) for n in (left, right))
                return None if s.is_string(left) else _chosen(word, lefts, rights)
            case s.Operation("+" | "-" | "*" as sign, left, right):
                lefts, rights = (self._in(case, n, facts) for n in (left, right))
                if len(lefts) * len(rights) <= 4 * MOST_PIECES:
                    pairs = ((a, b) for a in lefts for b in rights)
                    return {ranges.of_operation(sign, *pair) for pair in pairs}
        return None

    def _held_by(self, holder: Holder) -> set[Interval]:
        if holder not in self._settled:
            self._unsettled.append(holder)
        held = self._settled.get(holder) or self._growing.get(holder)
        return set(held.pieces if held else ())

    def _transfer(self, holder: Holder, known: Mapping[Holder, Held]) -> Held:
        self._growing = known
        whole: Interval | None
        if isinstance(holder, str):
            found, whole = self._stored_in(holder), self._values.of_array(holder)
        else:
            found, whole = self._defined(holder), self._values.of_definition(holder)
        before = known[holder].pieces if holder in known else frozenset()
        return Held(before | _pieces(found, whole), whole)

    def _defined(self, definition: Definition) -> set[Interval] | None:
        step = definition.edge.source
        if not isinstance(step.action, s.If):
            return self._assigned(step)
        before = self._of(s.Variable(definition.name), self._definitions.facts_at(step))
        return self._values.after_test(definition, before)

    def _stored_in(self, array: str) -> set[Interval] | None:
        stores = [self._assigned(step) for step in self._values.stores_into(array)]
        return None if None in stores else set().union(*filter(None, stores))

    def _assigned(self, step: Step) -> set[Interval] | None:
        match step.action:
            case s.Dim():
                return {ranges.ZERO}
            case s.Let(_, value):
                return self._of(value, self._definitions.facts_at(step))
            case s.Read():
                items = (item for _, item in step.unit.data if not s.is_string(item))
                return set().union(*(self._of(item, ANYWHERE) for item in items))
        return None


def _chosen(word: str, lefts: set[Interval], rights: set[Interval]) -> set[Interval]:
    """`x AND y` is x or 0, and `x OR y` is 1 or x, as y is true or false."""
    if_true = lefts if word == "AND" else {ranges.ONE}
    if_false = {ranges.ZERO} if word == "AND" else lefts
    found = if_true if rights - {ranges.ZERO} else set()
    return found | if_false if any(map(ranges.may_be_zero, rights)) else found


def _pieces(found: set[Interval] | None, whole: Interval | None) -> set[Interval]:
    """What was found, unless that is too much; small ranges number by number."""
    coarse = set(_singly(whole)) if whole else set()
    if found is None or len(found) > MOST_PIECES:
        return coarse
    pieces = {part for each in found for part in _singly(each)}
    if len(pieces) <= MOST_PIECES:
        return pieces
    return coarse if len(coarse) > 1 else found


def _singly(known: Interval) -> list[Interval]:
    if not ranges.is_small(known) or known.high - known.low >= MOST_PIECES:
        return [known]
    return [ranges.exactly(n) for n in range(int(known.low), int(known.high) + 1)]
