"""A port's registers and flags are variables, but for those that a step may compute."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence

from transpile.ir.builder import apply
from transpile.ir.nodes import Const, Expr
from transpile.ir.ops import NOT
from transpile.machines.rpn.hp41.lower.naming import Names
from transpile.machines.rpn.hp41.lower.registers import (
    USUAL_SIZE,
    HP41Instructions,
    Register,
    data_register,
)
from transpile.machines.rpn.lower.instructions import Instructions
from transpile.machines.rpn.lower.ops import literal
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port.stops import CLEAR_DISPLAY, PAUSE
from transpile.machines.rpn.port.variables import Memory
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.status import SCRATCH, recalls_bytes
from transpile.runtime.rpn.instructions import Instruction

# The flags above these mean something to the machine or its printer.
OWN_FLAGS = range(11)
MESSAGE_FLAG = 50
ON_ALL_FLAGS = "X<>F", "RCLFLAG", "STOFLAG", "PRFLAGS"


class PortInstructions(HP41Instructions):
    def __init__(
        self, names: Names, steps: Sequence[Instruction], memory: Memory
    ) -> None:
        super().__init__(names, any(map(recalls_bytes, steps)))
        self.memory = memory
        self.listed: Collection[int] = ()
        """The registers that a step can reach without naming them."""
        self.lists_flags = any(map(_computes_flag, steps))
        flags = (step.operand for step in steps if OPERATIONS[step.name].limit)
        self._sees_display = self.lists_flags or MESSAGE_FLAG in flags
        self._named = sorted({n for n in map(data_register, steps) if n is not None})
        self.letters = sorted({str(step.operand) for step in steps} & {*SCRATCH})
        """Those of M, N and O that serve as registers."""
        if any(map(_uses_alpha, steps)):
            self.letters = []
        if self.letters:
            self.loose_bytes = False
        if not any(step.name == "ASTO" or recalls_bytes(step) for step in steps):
            self.zero = literal(0)  # type: ignore[assignment]

    def register(self, operand: int | str, indirect: bool = False) -> Register:
        if isinstance(operand, str) and operand in self.letters and not indirect:
            return self.memory.scratch(operand)
        if isinstance(operand, str) or indirect or self._is_listed(operand):
            return super().register(operand, indirect)
        return self.memory.register(operand)

    def _is_listed(self, number: int) -> bool:
        return number in self.listed or number >= USUAL_SIZE

    def lower(self, instruction: Instruction, **keywords: Expr) -> Expr | None:
        name, operand, indirect = instruction
        is_in_list = indirect or (isinstance(operand, int) and self._is_listed(operand))
        if name in ("ISG", "DSE") and not is_in_list:
            return Instructions.lower(self, instruction)
        if OPERATIONS[name].limit and operand in OWN_FLAGS and not self.lists_flags:
            return self._on_flag(name, int(operand))
        if name == "CLRG":
            if self.listed or any(map(self._is_listed, self._named)):
                super().lower(instruction)
            for number in itertools.filterfalse(self._is_listed, self._named):
                self.write(self.memory.register(number), self.zero)
        elif name == "PSE":
            self.builder.do(apply(PAUSE, LEVELS[0]))
        elif name == "CLD":
            self.builder.do(apply(CLEAR_DISPLAY))
            if self._sees_display:
                super().lower(instruction)
        else:
            return super().lower(instruction)
        self.stack.set_lift(True)
        return None

    def _on_flag(self, name: str, number: int) -> Expr | None:
        flag, builder = self.memory.flag(number), self.builder
        self.stack.set_lift(True)
        if name in ("SF", "CF"):
            builder.assign(flag, Const(name == "SF"))
            return None
        was_set = builder.keep(flag, "was_set")
        if name.endswith("?C"):
            builder.assign(flag, Const(False))
        return apply(NOT, was_set) if OPERATIONS[name].negated else was_set


def _uses_alpha(step: Instruction) -> bool:
    """Otherwise M, N and O are three more registers."""
    reads, writes, _ = OPERATIONS[step.name].access
    is_status = step.operand in ("P", "d") and OPERATIONS[step.name].uses_register
    uses = "alpha" in reads + writes and step.name not in ("VIEW", "PSE")
    return uses or is_status or step.name == "AON"


def _computes_flag(step: Instruction) -> bool:
    operation = OPERATIONS[step.name]
    return (
        (step.indirect and bool(operation.limit))
        or (step.operand == "d" and operation.uses_register)
        or step.name in ON_ALL_FLAGS
    )
