"""How a port's lowering differs from a module's: the stack never lies in a machine.

Every routine takes and gives all the levels. `unstack` then trims them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType

from transpile.analysis.graphs import reachable
from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Assign, Block, Const, Expr, Function, Return
from transpile.machines.rpn.lower.ops import ARITHMETIC, NUMBER
from transpile.machines.rpn.lower.program import Lowering
from transpile.machines.rpn.lower.stack import LEVELS, LIFT, Stack
from transpile.machines.rpn.port.stops import KEYED, STOP, Stop
from transpile.machines.rpn.port.variables import Memory
from transpile.runtime.rpn.instructions import Control

# These fail only on a result out of range, or on text. An unused one can go.
HARMLESS = {
    *("+", "-", "*", "%", "<", "<=", ">", ">=", "==", "!="),
    *("abs", "int_part", "frac", "square", "percent", "sin", "cos", "tan", "atan"),
    *("isg", "dse", "rnd"),
}


class PortLowering(Lowering):
    """It comes before a machine's own lowering, among a class's bases."""

    memory: Memory
    starts: dict[int, Function]
    """The public functions, by their lines."""
    results: dict[str, list[int]]
    """For each of them by name, the levels that it gives, once they are known."""
    stops: dict[int, Stop]
    endings: set[int]
    """The stops that end a run, since R/S after them would end it or start another."""
    guarded: frozenset[int] = frozenset()
    """The lines whose errors a flag may hide."""
    choices: Mapping[int, Collection[int]] = MappingProxyType({})
    """Where each computed jump or call can lead."""
    unported: Mapping[int, Collection[int]] = MappingProxyType({})
    """Where else the machine could go from there, and the port stops."""
    counted: Mapping[int, Function] = MappingProxyType({})
    """The routines that can be called so deep that the machine loses a return."""
    watched: Collection[int] = ()
    """The calls that stop the port as they return, if they were entered anew."""
    may_overflow: Collection[int] = ()
    """The lines where a flag may say what an overflow does, so that they stay."""

    def is_idle(self, line: int) -> bool:
        """Whether the step does nothing but lead to one other."""
        name, _, indirect = self.flow.at(line)
        is_plain = name in ("LBL", "GTO", "NOP") and not indirect
        return is_plain and len(self.flow.graph.successors(line)) == 1

    def is_end(self, line: int) -> bool:
        return self.flow.is_return(line)

    def resumes_at(self, line: int) -> int:
        """Where R/S goes on after a run has ended on this line."""
        return line + 1

    def landing(self, line: int, starts: Iterable[int]) -> int:
        """The first step from this one that is a start, or does something."""
        seen = set(starts)
        while line not in seen and self.is_idle(line):
            seen.add(line)
            (onward,) = self.flow.graph.successors(line)
            line = onward if self.flow.at(line).name == "LBL" else self.head(onward)
        return line

    def head(self, line: int) -> int:
        """The first of the labels that stand together with this line's."""
        return line

    def starts_after(self, start: int) -> set[int]:
        """Those that R/S is meant to run once this one has ended."""
        onward = set()
        for line in self.lines_from(start):
            if line in self.endings or self.is_end(line):
                following = self.start_at(self.resumes_at(line))
                # That a RTN stands above a label does not mean that R/S should run it.
                is_label = following and self.flow.at(following).name == "LBL"
                onward.add(following if line in self.endings or not is_label else None)
        return set(filter(None, onward))

    def start_at(self, line: int) -> int | None:
        """The one that R/S leads to from this line, once any bare RTN is passed."""
        line = self.landing(line, self.starts)
        if line not in self.starts and self.is_end(line):
            line = self.landing(self.resumes_at(line), self.starts)
        return line if line in self.starts else None

    def lines_from(self, start: int) -> set[int]:
        def onward(line: int) -> list[int]:
            return [] if line in self.endings else self.flow.graph.successors(line)

        return reachable([start], onward)

    def totals(self) -> set[int | str]:
        """The registers that arithmetic is stored into, and that no step recalls."""
        updated: set[int | str] = set()
        recalled: set[int | str] = set()
        for line in self.flow.reached:
            step, operation = self.flow.at(line), self.flow.operation(line)
            takes = operation.takes.split()
            updated.update(self.sums_of(line))
            recalled.update(int(word) for word in takes if word.isdigit())
            if operation.stores and operation.run in ARITHMETIC and not step.indirect:
                updated.add(step.operand)
            elif step.indirect or "register" in takes:
                recalled.add(step.operand)
        return updated - recalled

    def sums_of(self, line: int) -> Collection[int]:
        """The registers that Σ+ or Σ- on this line updates, if they are variables."""
        return ()

    def waits(self, line: int) -> bool:
        return self.flow.control(line) is Control.STOP and line not in self.endings

    def routine(self, name: str, line: int) -> Function:
        builder = Builder()
        builder.start(entry := Block(name, line - 1))
        builder.place = next(iter(self.places(line, line)), None)
        Stack(builder, self.stack.machine).set_lift(True)
        builder.jump(self.block(line))
        return Function(name, entry, LEVELS, (NUMBER,) * len(LEVELS))

    def finish(self) -> None:
        self.builder.end(Return(LEVELS))

    def ask(self, first: int, line: int, stop: Stop, *text: Expr) -> None:
        """At a stop on this line, with the text from the lines above it."""
        self.stops[line] = stop
        self.add(Assign(KEYED, (apply(STOP, Const(line), LIFT, *text),)), first, line)
        self.stack.set_lift(True)
        self.go_on(line)
