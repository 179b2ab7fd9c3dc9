"""Which steps follow which, and where the translation can be started."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from transpile.analysis.graphs import reachable
from transpile.analysis.steps import Edge, EdgeKind, StepGraph
from transpile.runtime.rpn.instructions import Control, Instruction, Operation


class Flow:
    """Steps count from 1. A machine adds where its jumps and calls lead."""

    def __init__(
        self, steps: Sequence[Instruction], operations: Mapping[str, Operation]
    ) -> None:
        self.steps, self.operations = steps, operations
        self.lines = range(1, len(steps) + 1)
        self.graph = StepGraph(self.lines, self._edges, self.is_return)
        """Of all the steps, whether they are reached or not."""
        self.entries: set[int] = set()
        self.reached: set[int] = set()

    def at(self, line: int) -> Instruction:
        return self.steps[line - 1]

    def operation(self, line: int) -> Operation:
        return self.operations[self.at(line).name]

    def control(self, line: int) -> Control:
        return self.operation(line).control

    def is_return(self, line: int) -> bool:
        return self.control(line) is Control.RETURN

    def skip(self, line: int) -> int:
        """Where a false test leads."""
        return line + 2

    def targets(self, line: int) -> list[int]:
        """Of a jump or a call."""
        raise NotImplementedError

    def survives(self, line: int) -> bool:
        """Whether the program goes on if this step fails."""
        return False

    def enter_at(self, lines: Iterable[int]) -> None:
        new = set(lines) - self.entries
        self.entries |= new
        self.reached |= reachable(
            new - self.reached,
            lambda line: [
                to for to in self.graph.onward(line) if to not in self.reached
            ],
        )

    def _edges(self, line: int) -> Iterator[Edge[int]]:
        control, onward = self.control(line), [line + 1]
        if control is Control.TEST:
            yield Edge(line, EdgeKind.FALSE, self.skip(line))
        elif control is Control.CALL:
            yield from (Edge(line, EdgeKind.CALL, to) for to in self.targets(line))
            if self.targets(line) or self.at(line).indirect or self.survives(line):
                yield Edge(line, EdgeKind.AFTER_CALL, line + 1)
            return
        elif control is Control.JUMP:
            onward = self.targets(line) + onward * self.survives(line)
        elif control in (Control.RETURN, Control.FAIL):
            onward *= self.survives(line)
        yield from (Edge(line, EdgeKind.NEXT, to) for to in onward)
