"""How control moves through a listing, and what each call needs to stay exact."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto

from transpile.analysis.graphs import components, reverse_postorder
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import NOT_BUILT, Focal
from transpile.runtime.rpn.hp41.catalog import (
    FLAG_TESTS,
    FUNCTIONS,
    INDIRECT_TESTS,
    SETTINGS,
    ZERO_TESTS,
)
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS, Instruction
from transpile.runtime.rpn.hp41.layout import RETURN_LEVELS

RETURNS = ("RTN", "END")
WAITS = ("STOP", "PROMPT", "OFF")
STOPS = (*WAITS, "VIEW", "AVIEW")
TESTS = {
    *(name for name, function in FUNCTIONS.items() if function.gives == "test"),
    *ZERO_TESTS,
    *INDIRECT_TESTS,
    *FLAG_TESTS,
    "ISG",
    "DSE",
}


class Calling(Enum):
    PLAIN = auto()
    """A Python call, with arguments and results."""
    COUNTED = auto()
    """`m.xeq`: the routine may stop, or the six levels may run out."""
    CONTINUED = auto()
    """`m.xeq_then`: calls may pile up without end, so no Python frame may wait."""


def reachable(starts: Iterable[int], edges: Callable[[int], Iterable[int]]) -> set[int]:
    return set(reverse_postorder(starts, edges))


def _parts(lines: range, edges: Callable[[int], Iterable[int]]) -> dict[int, int]:
    return {line: part[0] for part in components(lines, edges) for line in part}


def _spares(instruction: Instruction) -> bool:
    """Whether it leaves the stack alone, and goes on to the next line."""
    name, operand, _ = instruction
    if name == "ARCL" or name in SETTINGS:
        return isinstance(operand, int)
    return name in ("LBL", "TEXT", "APPEND", "CLA", "AON", "AOFF", "BEEP", "CLD")


class Flow:
    def __init__(self, listing: Focal, options: Options) -> None:
        self.listing, self.layout, self.options = listing, listing.layout, options
        self.lines = range(1, len(listing.steps) + 1)
        self.successors = functools.cache(self._successors)
        self.body = functools.cache(lambda line: reachable([line], self.successors))
        self.global_labels = [
            lines[-1]
            for label, lines in self.layout.labels.items()
            if isinstance(label, str)
        ]
        self.deepest = self._deepest()
        self.entries = self._entries()
        self.reached = reachable(self.entries, self.onward)
        called = {callee for line in self.reached for callee in self.callees(line)}
        # After a stop in a routine, keyed GTOs can pile up any number of returns.
        inside = reachable(called, self.onward)
        piles_up = any(self.at(line).name in WAITS for line in inside)
        self.plain_routines = set(
            filter(self._can_be_plain, () if piles_up else called)
        )
        counted = called - self.plain_routines
        # Each of these starts a function that finds the stack in the machine.
        self.starts = self.entries | set(map(self.layout.head, counted))
        self._loops = _parts(self.lines, self.successors)
        self._recursions = _parts(self.lines, self._directly_onward)

    def at(self, line: int) -> Instruction:
        """XEQ of a function's name counts as that function."""
        name, label, indirect = instruction = self.listing.at(line)
        if name == "XEQ" and not indirect and self.layout.is_function(label):
            return Instruction(str(label))
        return instruction

    def skip(self, line: int) -> int:
        return line + 1 if self.at(line + 1).name == "END" else line + 2

    def target(self, line: int) -> int | None:
        """Of a direct GTO or XEQ, unless the label is missing."""
        name, label, indirect = self.at(line)
        if name not in ("GTO", "XEQ") or indirect:
            return None
        return self.layout.search(label, line)

    def lacks_target(self, line: int) -> bool:
        """Whether it is a direct jump to a missing label."""
        name, _, indirect = self.at(line)
        return name in ("GTO", "XEQ") and not indirect and not self.target(line)

    def numeric_targets(self, line: int) -> dict[int, int]:
        """The numeric labels that GTO IND or XEQ IND can find from here."""
        found = ((n, self.layout.search(n, line)) for n in range(self._limit(line)))
        return {label: target for label, target in found if target}

    def global_targets(self, line: int) -> list[int]:
        return self.global_labels if self._limit(line) == 100 else []

    def _limit(self, line: int) -> int:
        """`10 MOD GTO IND X` can only mean the labels below 10, or 10 by rounding."""
        run = [self.at(n) for n in range(max(line - 3, 1), line + 1)]
        match run:
            case [before, ("NUMBER", str(keys), _), ("MOD", _, _), (_, "X", _)]:
                if keys.isdigit() and int(keys) and before.name not in TESTS:
                    return min(int(keys) + 1, 100)
        return 100

    def callees(self, line: int) -> list[int]:
        name, _, indirect = self.at(line)
        if name != "XEQ":
            return []
        if indirect:
            return [*self.numeric_targets(line).values(), *self.global_targets(line)]
        return [target] if (target := self.target(line)) else []

    def far_targets(self, line: int) -> list[int]:
        """The global labels to which alpha data can lead a GTO IND."""
        name, _, indirect = self.at(line)
        return self.global_targets(line) if name == "GTO" and indirect else []

    def _successors(self, line: int) -> tuple[int, ...]:
        """Within one routine. A failed jump goes on, if flag 25 lets it."""
        name, _, indirect = self.at(line)
        if name in RETURNS or name in NOT_BUILT:
            return ()
        if name == "GTO" and indirect:
            return *self.numeric_targets(line).values(), line + 1
        if name == "GTO":
            return (self.target(line) or line + 1,)
        return (line + 1, self.skip(line)) if name in TESTS else (line + 1,)

    def onward(self, line: int) -> list[int]:
        return [*self.successors(line), *self.callees(line)]

    def _directly_onward(self, line: int) -> list[int]:
        name, _, indirect = self.at(line)
        return [line + 1] if indirect and name in ("GTO", "XEQ") else self.onward(line)

    def _deepest(self) -> int:
        """The most returns that one start can leave pending, up to seven."""
        lines = set(self.lines)
        for depth in range(RETURN_LEVELS + 1):
            called = {callee for line in lines for callee in self.callees(line)}
            if not called:
                return depth
            lines = reachable(
                called, lambda n: [*self.successors(n), *self.far_targets(n)]
            )
        return RETURN_LEVELS + 1

    @property
    def counts_every_call(self) -> bool:
        return self.deepest > RETURN_LEVELS or self.options.guards

    def _entries(self) -> set[int]:
        """Where the keyboard, or XEQ IND, can start. The driver itself runs an END."""
        entries = {1, *(end + 1 for end in self.layout.ends[:-1]), *self.global_labels}
        for label in *KEY_LABELS, *self.options.entries:
            entries.update(self.layout.labels.get(label, ()))
        for line in self.lines:
            if self.at(line).indirect:
                entries.update(self.callees(line))

        def on_top(line: int) -> Iterable[int]:
            if self.at(line).name == "RTN":
                entries.add(line + 1)
                return [line + 1]
            if self.counts_every_call:
                return self.onward(line)
            return self.successors(line)

        reachable(set(entries), on_top)
        return {self.layout.head(line) for line in entries} - set(self.layout.ends)

    def returns_of(self, line: int) -> list[int]:
        return sorted(n for n in self.body(line) if self.at(n).name in RETURNS)

    def _can_be_plain(self, routine: int) -> bool:
        """With one way out, the pointer is known when the keyboard has called it."""
        if self.counts_every_call or len(self.returns_of(routine)) != 1:
            return False
        return not any(map(self._needs_machine, reachable([routine], self.onward)))

    def _needs_machine(self, line: int) -> bool:
        name, _, indirect = self.at(line)
        return name in STOPS or indirect and name in ("GTO", "XEQ")

    def waiting_loops(self) -> set[int]:
        """The heads of loops that stop or call before they touch the stack."""
        heads = set()
        for line in self.reached:
            head = self.target(line)
            if self.at(line).name == "GTO" and head and head < line:
                first = next(n for n in self.lines[head:] if not _spares(self.at(n)))
                if self.at(first).name in STOPS or (
                    set(self.callees(first)) - self.plain_routines
                ):
                    heads.add(self.layout.head(head))
        return heads

    def entwined_starts(self) -> set[int]:
        """Those that lie on a loop with another."""
        counts = Counter(map(self.loop_of, self.starts))
        return {start for start in self.starts if counts[self.loop_of(start)] > 1}

    def past_labels(self, line: int) -> int:
        return next(n for n in self.lines[line - 1 :] if self.at(n).name != "LBL")

    def loop_of(self, line: int) -> int:
        """The same number for all lines that lead to each other."""
        return self._loops[self.past_labels(line)]

    def calling(self, line: int, routine: int) -> Calling:
        if routine in self.plain_routines:
            return Calling.PLAIN
        if not self.counts_every_call:
            return Calling.COUNTED
        if self.options.guards or self._recursions[line] == self._recursions[routine]:
            return Calling.CONTINUED
        return Calling.COUNTED
