"""How each routine is called, and where the stack lies in the machine.

A plain routine is a Python function of the levels. Any other finds the stack in the
machine and leaves it there. Of those, a counted one is called through `m.xeq`, which
keeps the return stack: it may wait for R/S, or outrun the six levels.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from transpile.analysis.dataflow import solve
from transpile.analysis.graphs import components, cycles, reachable
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.runtime.rpn.hp41.programs import RETURN_LEVELS
from transpile.runtime.rpn.instructions import (
    LEVEL_NAMES,
    Control,
    Effect,
    Instruction,
)


class Routines:
    def __init__(self, flow: HP41Flow) -> None:
        self.flow, graph = flow, flow.graph
        self.stops_to_view = any(map(self._sets_view_flag, flow.reached))
        called = self._called_in(flow.reached)
        self.bodies = {routine: graph.ahead([routine]) for routine in called}
        self._callees = {r: self._called_in(body) for r, body in self.bodies.items()}
        self._callers: dict[int, set[int]] = {routine: set() for routine in called}
        for routine, callees in self._callees.items():
            for callee in callees:
                self._callers[callee].add(routine)
        self._depths = _chains(self._callees, self._callers)
        self.counted = self._counted()
        self._computes = any(map(self._is_computed, flow.reached))
        self.plain = self._plain(called - self.counted)
        self.plain_lines = graph.ahead(self.plain)
        self.starts = flow.entries | set(map(flow.programs.head, called - self.plain))
        """Each of these begins a function that finds the stack in the machine."""
        self.last_stops: set[int] = set()
        """The stops that end the run. The line after each is an entry."""
        self._untangle()
        parts = components(flow.lines, self._onward)
        self._loops = {line: part[0] for part in parts for line in part}
        self._starts_on = Counter(map(self._loop_of, self.starts))
        self._waiting_loops = set(self._heads_that_wait())

    def waits(self, line: int) -> bool:
        control = self.flow.control(line)
        return control is Control.STOP or control is Control.VIEW and self.stops_to_view

    def uncounted_levels(self, start: int) -> int:
        """How deep the function's own Python calls go, if that must be checked.

        Only a computed call can make a chain longer than was counted here.
        """
        lines = self.flow.graph.ahead([start]) if self._computes else ()
        unseen = self._called_in(lines) - self.counted
        return max((self._depths[routine] for routine in unseen), default=0)

    def returns_from(self, line: int) -> list[int]:
        return sorted(filter(self.flow.is_return, self.flow.graph.ahead([line])))

    def ends_in_plain_call(self, line: int) -> bool:
        """Whether a function of the other kind calls a plain routine for the rest."""
        if line not in self.plain_lines or not self._does_work(line):
            return False
        return self.flow.starts_with_lift(line) and len(self.returns_from(line)) == 1

    def expects_stack_in_machine(self, line: int, head: int) -> bool:
        """Whether a jump from the line to the head must first store the stack.

        It must if it enters another function, but not if it only closes a loop.
        """
        if not self.flow.starts_with_lift(head) or self.ends_in_plain_call(head):
            return False
        if head in self._waiting_loops:
            return True
        loop = self._loop_of(head)
        is_apart = self._loop_of(line) != loop or self._starts_on[loop] > 1
        return head in self.starts and is_apart and self._does_work(head)

    def _sets_view_flag(self, line: int) -> bool:
        """Flag 21 makes VIEW stop, unless `FS? 55` has just found a printer."""
        at = self.flow.at
        return at(line) == Instruction("SF", 21) and at(line - 1) != Instruction(
            "FS?", 55
        )

    def _called_in(self, lines: Iterable[int]) -> set[int]:
        direct = (line for line in lines if not self.flow.at(line).indirect)
        return {routine for line in direct for routine in self.flow.graph.callees(line)}

    def _is_computed(self, line: int) -> bool:
        """Whether it may run a function that only the run can tell."""
        name, _, indirect = self.flow.at(line)
        return name == "XEQ" and indirect or self.flow.may_leave_by_name(line)

    def _counted(self) -> set[int]:
        flow, callees, callers = self.flow, self._callees, self._callers
        below, above = self._depths, _chains(callers, callees)
        special = {n for n in flow.reached if self.waits(n) or self._is_computed(n)}
        # Register a holds returns, so a store into it must know how many are pending.
        exact = special | {n for n in flow.reached if flow.at(n).operand == "a"}
        waiting = (each for each, body in self.bodies.items() if body & exact)
        counted = reachable(waiting, callers.__getitem__)
        counted |= {r for r in callees if above[r] + below[r] - 1 > RETURN_LEVELS}
        return counted

    def _plain(self, plain: set[int]) -> set[int]:
        """Those of the candidates that can be plain.

        Where a function of the other kind runs into a plain routine, it must know at
        which RTN the run stopped. So a routine with several is not plain if it shares
        lines with such a function, and that may in turn rule out further routines.
        """
        flow = self.flow
        several = {r for r in plain if sum(map(flow.is_return, self.bodies[r])) != 1}

        def sharing_lines_with(starts: Iterable[int]) -> list[int]:
            lines = set(filter(self._does_work, flow.graph.ahead(starts)))
            return [r for r in several if not lines.isdisjoint(self.bodies[r])]

        first = sharing_lines_with([*flow.entries, *self.bodies.keys() - plain])
        return plain - reachable(first, lambda r: sharing_lines_with([r]))

    def _onward(self, line: int) -> list[int]:
        return [] if line in self.last_stops else self.flow.graph.successors(line)

    def _untangle(self) -> None:
        """Opens loops that have several ways in, which Python cannot write.

        A stop in such a loop ends the function, and R/S starts another after it.
        """
        flow = self.flow
        inside = flow.graph.ahead(self.bodies)
        loops = cycles(sorted(flow.reached), self._onward)
        while loops:
            loop = set(loops.pop())
            ways_in = {
                flow.past_labels(line)
                for line in loop
                if flow.programs.head(line) in self.starts
                or any(
                    n in flow.reached and n not in loop
                    for n in flow.graph.predecessors(line)
                )
            }
            stops = {n for n in loop - inside if flow.at(n).name in ("STOP", "PROMPT")}
            if len(ways_in) > 1 and stops:
                last = {n for n in stops if self._runs_into(n, ways_in)} or stops
                self.last_stops |= last
                entries = {line + 1 for line in last} - {*flow.programs.ends}
                flow.entries |= entries
                self.starts |= entries
                loops += cycles(sorted(loop), self._onward)

    def _runs_into(self, stop: int, lines: set[int]) -> bool:
        """Whether R/S comes to one of the lines before any test or other stop."""

        def straight_on(line: int) -> list[int]:
            onward = self.flow.graph.successors(line)
            return onward if len(onward) == 1 and not self.waits(line) else []

        return not lines.isdisjoint(reachable([stop + 1], straight_on))

    def _heads_that_wait(self) -> Iterable[int]:
        """The first lines of loops that stop or call before they touch the stack."""
        flow = self.flow
        for line in flow.reached:
            if flow.at(line).name == "GTO" and not flow.at(line).indirect:
                for head in (head for head in flow.targets(line) if head < line):
                    first = next(
                        n for n in flow.lines[head - 1 :] if not self._spares(n)
                    )
                    if self.waits(first) or set(flow.graph.callees(first)) - self.plain:
                        yield flow.programs.head(head)

    def _spares(self, line: int) -> bool:
        """Whether it leaves the stack alone, and goes on to the next line."""
        operation = self.flow.operation(line)
        _, operand, indirect = self.flow.at(line)
        names_level = isinstance(operand, str) and (indirect or operation.uses_register)
        return (
            operation.effect is Effect.NONE
            and operation.control in (Control.ONWARD, Control.VIEW)
            and not (self.waits(line) or names_level)
            and set(operation.takes.split()).isdisjoint(LEVEL_NAMES)
        )

    def _does_work(self, line: int) -> bool:
        return not self.flow.is_return(self.flow.past_labels(line))

    def _loop_of(self, line: int) -> int:
        """The same number for all lines that lead to each other."""
        return self._loops[self.flow.past_labels(line)]


def _chains(
    onward: Mapping[int, set[int]], back: Mapping[int, set[int]]
) -> dict[int, int]:
    """The most routines in a chain from each, counted to just past the six levels."""

    def length(routine: int, known: Mapping[int, int]) -> int:
        rest = max((known.get(other, 0) for other in onward[routine]), default=0)
        return 1 + min(rest, RETURN_LEVELS)

    return solve(sorted(onward), back.__getitem__, length)
