"""An expression's values one by one: `100+10*n` is a few, and not all between."""

from __future__ import annotations

from collections import Counter, defaultdict

from transpile.machines.basic.analysis import ranges
from transpile.machines.basic.analysis.definitions import ANYWHERE, Definition
from transpile.machines.basic.analysis.ranges import Range
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.analysis.values import MOST_SEEN, Values
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import may_displace

MOST_PIECES = 256
# Further from the question than this, a value is taken as its whole range.
DEEPEST = 60
# So is one that has gained pieces this often, as a counter does.
PATIENCE = 4

Holder = Definition | str
"""One definition of a variable, or the name of an array."""


class Outcomes:
    """Follows values back through LET, IF, READ and arrays, as sets of ranges."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._definitions = values.definitions
        self._known: dict[Holder, set[Range]] = defaultdict(set)
        self._growths: Counter[Holder] = Counter()
        self._followed: set[Holder] = set()
        self._depth = 0

    def of(self, node: s.Expression, step: Step) -> set[Range]:
        """Values may depend on themselves, so this goes round until none grows."""
        settled = self._followed
        while True:
            self._followed, growths = set(settled), self._growths.total()
            found = self._of(node, self._definitions.facts_at(step))
            if self._growths.total() == growths:
                return found

    def _of(self, node: s.Expression, facts: int) -> set[Range]:
        self._depth += 1
        found = self._follow(node, facts) if self._depth < DEEPEST else None
        self._depth -= 1
        return _pieces(found, self._values.of(node, facts))

    def _follow(self, node: s.Expression, facts: int) -> set[Range] | None:
        match node:
            case s.Variable(name) if self._definitions.count(name, facts) <= MOST_SEEN:
                seen = self._definitions.seen(name, facts)
                return set().union(*map(self._held_by, seen))
            case s.Element(name):
                return self._held_by(name)
            case s.Operation(_, _, right) if may_displace(right):
                return None
            case s.Operation("AND" | "OR" as word, left, _):
                other = ranges.ZERO if word == "AND" else ranges.ONE
                return self._of(left, facts) | {other}
            case s.Operation("+" | "-" | "*" as sign, left, right):
                lefts, rights = self._of(left, facts), self._of(right, facts)
                if len(lefts) * len(rights) <= 4 * MOST_PIECES:
                    pairs = ((a, b) for a in lefts for b in rights)
                    return {ranges.of_operation(sign, *pair) for pair in pairs}
        return None

    def _held_by(self, holder: Holder) -> set[Range]:
        if holder not in self._followed and self._growths[holder] <= PATIENCE:
            self._followed.add(holder)
            whole: Range | None
            if isinstance(holder, str):
                found, whole = self._stored_in(holder), self._values.of_array(holder)
            else:
                found, whole = self._defined(holder), self._values.of_definition(holder)
            if not (pieces := _pieces(found, whole)) <= self._known[holder]:
                self._growths[holder] += 1
                gave_up = self._growths[holder] > PATIENCE
                self._known[holder] |= _pieces(None, whole) if gave_up else pieces
        return self._known[holder]

    def _defined(self, definition: Definition) -> set[Range] | None:
        step = definition.edge.source
        if not isinstance(step.action, s.If):
            return self._assigned(step)
        before = self._of(s.Variable(definition.name), self._definitions.facts_at(step))
        return self._values.after_test(definition, before)

    def _stored_in(self, array: str) -> set[Range] | None:
        stores = [self._assigned(step) for step in self._values.stores_into(array)]
        return None if None in stores else set().union(*filter(None, stores))

    def _assigned(self, step: Step) -> set[Range] | None:
        match step.action:
            case s.Dim():
                return {ranges.ZERO}
            case s.Let(_, value):
                return self._of(value, self._definitions.facts_at(step))
            case s.Read():
                items = (item for _, item in step.unit.data if not s.is_string(item))
                return set().union(*(self._of(item, ANYWHERE) for item in items))
        return None


def _pieces(found: set[Range] | None, whole: Range | None) -> set[Range]:
    """What was found, unless that is too much; small ranges number by number."""
    for candidates in found, {whole} if whole else set():
        if candidates is not None and len(candidates) <= MOST_PIECES:
            pieces = {part for each in candidates for part in _singly(each)}
            if len(pieces) <= MOST_PIECES:
                break
    return pieces


def _singly(known: Range) -> list[Range]:
    if not known.small or known.high - known.low >= MOST_PIECES:
        return [known]
    return [ranges.exactly(n) for n in range(int(known.low), int(known.high) + 1)]
