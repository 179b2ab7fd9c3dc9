"""Where IND and the functions of several registers can lead, through a whole listing.

1.005  STO 10  LBL 01  STO IND 10  ISG 10  GTO 01       R01 to R05, and so not R10

It decides which registers are variables, so it runs on the steps, before there is any
IR. `rpn.lower.ranges` bounds the values in one function's IR, with the same `Bounds`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from transpile.analysis.dataflow import solve
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.port.contents import HIGHEST_LIMIT, Contents
from transpile.machines.rpn.hp41.port.effects import REACHING, Effects
from transpile.machines.rpn.hp41.port.facts import CHARACTERS, Facts, Key, Level
from transpile.machines.rpn.hp41.port.labels import Choices, choices_of
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.porting import ALL_REGISTERS
from transpile.runtime.rpn.instructions import Control

Point = tuple[int, int]
"""A line, and that of the pending call, or 0."""
Ways = Mapping[Point, Facts]
# How often a value may grow at a label before it is widened to the next coarser limits.
PATIENCE = 5
ROUGH_LIMITS = -ALL_REGISTERS, -1, 0, ALL_REGISTERS, HIGHEST_LIMIT
# With more lines times calls than this, the calls of a routine are not told apart.
MOST_POINTS = 20_000


class Pointers:
    def __init__(
        self, flow: HP41Flow, starts: Collection[int], letters: Collection[str]
    ) -> None:
        self.flow, self.starts = flow, starts
        self.effects = effects = Effects(flow, letters)
        self.forgotten: set[Key] = {*letters, CHARACTERS}
        """What the keyboard can change at a stop: inputs, and the list's registers."""
        self.addresses: dict[int, Contents] = defaultdict(Contents)
        """Of each GTO IND and XEQ IND."""
        steps = [flow.at(line) for line in flow.reached]
        self.is_needed = any(s.indirect or s.name in (*REACHING, "ISG") for s in steps)
        while self.is_needed:
            Walk(self).run()
            exposed = effects.registers & (effects.reached | effects.inputs)
            if exposed <= self.forgotten:
                break
            self.forgotten |= exposed

    @property
    def reached(self) -> set[int]:
        """The registers that a step can reach without naming them."""
        return self.effects.reached

    @property
    def trusted(self) -> set[Key]:
        """The registers that are taken to come through a stop unchanged."""
        return self.effects.registers - self.forgotten if self.is_needed else set()

    def increments(self) -> set[int]:
        """The ISGs of a whole number that is not negative: they add 1, and skip."""
        return {
            line
            for line, counter in self.effects.counters.items()
            if all(each.is_whole and each.part.low >= 0 for each in counter.numbers)
            and not (counter.text or self.flow.survives(line))
        }

    def choices(self, line: int) -> Choices:
        return choices_of(self.flow, line, self.addresses[line])


class Walk:
    """Follows each routine once for each line that calls it."""

    def __init__(self, pointers: Pointers) -> None:
        self.pointers, self.flow, self.effects = (
            pointers,
            pointers.flow,
            pointers.effects,
        )
        flow = self.flow
        self.before: dict[Point, Facts] = {(n, 0): Facts() for n in pointers.starts}
        self.growths: Counter[tuple[Point, Key]] = Counter()
        self.sources: dict[Point, dict[Point, None]] = defaultdict(dict)
        self.onward: dict[Point, Ways] = {}
        self.callers: dict[int, dict[Point, None]] = defaultdict(dict)
        self.returns: dict[int, dict[Point, None]] = defaultdict(dict)
        tested = (n for n in flow.reached if flow.control(n) is Control.TEST)
        limits = {
            int(abs(entered(str(flow.at(line - 1).operand)).real)) + near
            for line in tested
            if flow.at(line - 1).name == "NUMBER"
            for near in (-1, 0, 1)
        }
        named = (n for n in self.effects.registers if isinstance(n, int))
        between = {end for n in named for end in (n - 1, -n - 1)}
        limits |= {*ROUGH_LIMITS, *(-limit for limit in limits)}
        self.limits = [*limits, *between], [*limits], [*ROUGH_LIMITS]
        calls = [n for n in flow.reached if flow.control(n) is Control.CALL]
        self.tells_apart = len(calls) * len(flow.reached) <= MOST_POINTS
        self.pending = {0, *(self._pending(line) for line in calls)}

    def _pending(self, line: int) -> int:
        """What stands for a call on this line: itself, or else its routine."""
        return line if self.tells_apart else min(self.flow.targets(line), default=-1)

    def run(self) -> None:
        points = [
            (n, call)
            for n in sorted(self.flow.reached)
            for call in sorted(self.pending)
        ]
        solve(points, self._dependents, self._transfer)

    def _dependents(self, point: Point) -> list[Point]:
        """A new call gives the routine's returns a further way on."""
        ways = self.onward.get(point, {})
        is_call = ways and self.flow.control(point[0]) is Control.CALL
        return [*ways, *(self.returns[self._pending(point[0])] if is_call else ())]

    def _transfer(self, point: Point, known: Mapping[Point, Ways]) -> Ways:
        old = facts = self.before.get(point)
        for source in self.sources.get(point, ()):
            if arriving := known[source].get(point):
                facts = facts.joined(arriving) if facts else arriving
        if not facts:
            return {}
        if old and self._is_junction(point[0]):
            facts = self._widened(point, facts, old)
        self.before[point] = facts
        ways: dict[Point, Facts] = {}
        for target, after in self._ways(point, facts):
            ways[target] = ways[target].joined(after) if target in ways else after
            self.sources[target][point] = None
        self.onward[point] = ways
        return ways

    def _is_junction(self, line: int) -> bool:
        """Every cycle has one."""
        flow = self.flow
        return flow.at(line).name == "LBL" or flow.control(line - 1) is Control.CALL

    def _widened(self, point: Point, facts: Facts, old: Facts) -> Facts:
        def widened(key: Key, new: Contents, before: Contents) -> Contents:
            if new == before or key == CHARACTERS:
                return new
            self.growths[point, key] += 1
            rank = min(self.growths[point, key] // PATIENCE, len(self.limits))
            return new.widened(before, self.limits[rank - 1]) if rank else new

        levels = (
            Level(widened(-1 - n, new.contents, old.levels[n].contents), new.origin)
            for n, new in enumerate(facts.levels)
        )
        held = {k: widened(k, new, old.held[k]) for k, new in facts.held.items()}
        return Facts((*levels,), held, facts.lift)

    def _ways(self, point: Point, facts: Facts) -> Iterator[tuple[Point, Facts]]:
        (line, call), flow = point, self.flow
        control = flow.control(line)
        if flow.survives(line):
            yield (line + 1, call), facts._replace(lift=None)
        if control is Control.RETURN:
            self.returns[call][point] = None
            for site, outer in self.callers[call]:
                yield (site + 1, outer), facts._replace(lift=True)
        elif control is Control.STOP:
            held = facts.without(self.pointers.forgotten).held
            yield (line + 1, call), Facts(held=held)
        elif control in (Control.JUMP, Control.CALL):
            targets = self._targets(line, facts)
            if control is Control.CALL:
                if flow.at(line).indirect and not targets:  # as `missing_program`
                    yield (line + 1, call), Facts(held=facts.held)
                call = self._pending(line)
                self.callers[call][point] = None
            for target in targets:
                yield (target, call), facts._replace(lift=True)
        elif control is not Control.FAIL:
            for holds, after in self.effects.after(line, facts):
                yield (line + 1 if holds else flow.skip(line), call), after

    def _targets(self, line: int, facts: Facts) -> Collection[int]:
        _, operand, indirect = self.flow.at(line)
        if not indirect:
            return self.flow.targets(line)
        addresses, address = self.pointers.addresses, self.effects.read(operand, facts)
        addresses[line] = addresses[line].joined(address.contents)
        return choices_of(self.flow, line, address.contents).targets.values()
