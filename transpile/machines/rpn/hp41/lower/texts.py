"""Lowering a run of lines that build ALPHA into one call: `m.write("X=", r[1])`."""

from __future__ import annotations

from collections.abc import Sequence

from transpile.ir.builder import apply
from transpile.ir.nodes import Assign, Const, Do, Expr, Statement
from transpile.ir.ops import FAILS, NONE, PURE, touching
from transpile.machines.rpn.hp41.lower.ops import ALPHA, M, call
from transpile.machines.rpn.hp41.lower.steps import Steps, can_fail
from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.instructions import Instruction
from transpile.runtime.rpn.hp41.scratch import SCRATCH

REPLACING = ("TEXT", "CLA")
APPENDING = ("APPEND", "ARCL")


def builds_alpha(instruction: Instruction) -> bool:
    """The line `""` does nothing."""
    is_empty = instruction == Instruction("TEXT", "")
    return instruction.name in (*REPLACING, *APPENDING) and not is_empty


def continues_text(instruction: Instruction, size: int) -> bool:
    """Whether its operand may be fetched before the lines above have changed ALPHA."""
    if instruction.name == "ARCL":
        return instruction.operand not in SCRATCH and not can_fail(instruction, size)
    return instruction.name == "APPEND"


def text_statement(run: Sequence[Instruction], steps: Steps) -> Statement:
    """Only the first line may replace ALPHA, and only it may fail."""
    parts: list[Expr] = []
    for instruction in run:
        if instruction.name == "ARCL":
            parts.append(steps.read(steps.register(instruction)))
        elif parts and isinstance(parts[-1], Const):
            parts[-1] = Const(f"{parts[-1].value!s}{instruction.operand}")
        elif instruction.operand:
            parts.append(Const(instruction.operand))
    replaces = run[0].name in REPLACING
    if replaces and len(run) == 1:
        return Assign((ALPHA,), (Const(str(run[0].operand).lstrip("\0")),))
    effects = touching("flags" if replaces else "flags alpha", "alpha")
    effects |= FAILS if steps.loose_bytes else PURE
    method = Calculator.write if replaces else Calculator.append
    return Do(apply(call(method, NONE, effects), M, *parts))
