"""The steps that a listing may run with flag 25 set, and what each then needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from transpile.analysis.calls import Calls
from transpile.analysis.graphs import reachable
from transpile.listing import Options
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.lower.flow import HP41Flow
from transpile.machines.rpn.hp41.lower.guards import IGNORE_FLAG, is_risky
from transpile.machines.rpn.hp41.lower.registers import may_be_missing
from transpile.machines.rpn.lower.ops import ARITHMETIC, COMPARISONS
from transpile.machines.rpn.port.lowering import HARMLESS
from transpile.runtime.rpn.instructions import Control, Instruction

SETTING = Instruction("SF", IGNORE_FLAG)
Visit = tuple[int, bool]
"""A line, and whether a call has led to it since the flag was set."""


class PortFlow(HP41Flow):
    """Its guarded lines are all those where the listing expects an error."""

    def __init__(self, listing: Focal, options: Options) -> None:
        self._ignoring = Ignoring(HP41Flow(listing, options))
        super().__init__(listing, options)
        self.guarded, self.exposed = self._ignoring.guarded, self._ignoring.exposed

    def survives(self, line: int) -> bool:
        return line in self._ignoring.guarded

    def is_surely_ignoring(self, line: int) -> bool:
        """Whether SF 25 stands above, with nothing between that could clear it."""
        for above in range(line - 1, 0, -1):
            step, operation = self.at(above), self.operation(above)
            if step == SETTING:
                return self.control(above - 1) is not Control.TEST
            if (
                operation.control not in (Control.ONWARD, Control.TEST)
                or step.name == "LBL"
                or is_risky(step)
                or "flags" in operation.access.writes
                or step.operand == "d"
            ):
                break
        return False


def tests_ignoring(flow: HP41Flow, line: int) -> bool:
    operation = flow.operation(line)
    is_of_flag = operation.control is Control.TEST and bool(operation.limit)
    return is_of_flag and flow.at(line)[1:] == SETTING[1:]


class Ignoring:
    def __init__(self, flow: HP41Flow) -> None:
        self.flow = flow
        self.guarded: set[int] = set()
        """The port goes on if these fail."""
        self.exposed: set[int] = set()
        """These fail only on overflow or text, and no test asks. The port stops."""
        tests = [line for line in flow.lines if tests_ignoring(flow, line)]
        sets = [line for line in flow.lines if flow.at(line) == SETTING]
        if not (tests or sets):
            return
        self.return_points = Calls(flow.graph).return_points
        sources: dict[int, list[int]] = defaultdict(list)
        for line in flow.lines:
            for target, _ in self._onward((line, False)):
                sources[target] += [line] * (flow.at(line) != SETTING)
        tested = reachable(tests, sources.__getitem__)
        # A program that asks for the flag before it sets it may be started with it set.
        firsts = [(line, False) for line in (*sets, *flow.entries & tested)]
        for line, _ in reachable(firsts, self._onward):
            step = flow.at(line)
            if is_risky(step) or flow.lacks_target(line):
                is_minor = self._is_harmless(line) and line not in tested
                (self.exposed if is_minor else self.guarded).add(line)

    def _onward(self, visit: Visit) -> Iterator[Visit]:
        """Where the flag can still be set after this line."""
        (line, is_called), flow = visit, self.flow
        name, _, indirect = step = flow.at(line)
        if step[1:] == SETTING[1:] and name in ("CF", "FS?C", "FC?C"):
            return
        if tests_ignoring(flow, line):
            yield line + 1 if name == "FS?" else flow.skip(line), is_called
        elif flow.is_return(line):
            yield from ((n, False) for n in self.return_points[line] if not is_called)
        elif not (flow.lacks_target(line) or flow.control(line) is Control.FAIL):
            yield from ((to, is_called) for to in flow.graph.successors(line))
            yield from ((to, True) for to in flow.graph.callees(line))
            if indirect and name in ("GTO", "XEQ") and flow.has_alpha_data:
                yield from ((to, True) for to in flow.global_labels)

    def _is_harmless(self, line: int) -> bool:
        run = self.flow.operation(line).run
        name = run and (ARITHMETIC.get(run) or COMPARISONS.get(run) or run.__name__)
        is_minor = name in (*HARMLESS, "neg", "to_polar", "to_rectangular")
        return is_minor and not may_be_missing(self.flow.at(line))
