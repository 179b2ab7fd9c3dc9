"""A run of lines that build ALPHA becomes one call: `m.write("X=", r[1])`."""

from __future__ import annotations

from collections.abc import Sequence

from transpile.ir.builder import apply
from transpile.ir.nodes import Assign, Cell, Const, Do, Expr, Statement
from transpile.ir.ops import INT, STR, Form, Op, touching
from transpile.machines.rpn.hp41.lower.registers import (
    HP41Instructions,
    M,
    may_be_missing,
)
from transpile.machines.rpn.lower.ops import op_of
from transpile.machines.rpn.lower.wholes import Sources
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.status import STATUS_REGISTERS
from transpile.runtime.rpn.instructions import Instruction

ALPHA = Cell(M, "alpha", STR, "alpha")
REPLACING = ("TEXT", "CLA")
APPENDING = ("APPEND", "ARCL")
LENGTH = Op(Form.FUNCTION, "len", INT, noun="length")
TAKE_CODE = op_of(Mainframe.take_code, touching("alpha", "alpha"), "code")
WHOLE_NUMBERS: Sources = {
    "aleng": lambda _: apply(LENGTH, ALPHA),
    "atox": lambda _: apply(TAKE_CODE, M),
}


def builds_alpha(instruction: Instruction) -> bool:
    return instruction.name in (*REPLACING, *APPENDING)


def continues_text(instruction: Instruction) -> bool:
    """Whether its operand may be fetched before the lines above have changed ALPHA."""
    if instruction.name == "ARCL":
        return instruction.operand not in STATUS_REGISTERS and not may_be_missing(
            instruction
        )
    return instruction.name == "APPEND"


def text_parts(
    run: Sequence[Instruction], instructions: HP41Instructions
) -> list[Expr]:
    """Only the first line may replace ALPHA, and only it may fail."""
    parts: list[Expr] = []
    for name, operand, indirect in run:
        if name == "ARCL":
            parts.append(instructions.read(instructions.register(operand, indirect)))
        elif parts and isinstance(parts[-1], Const):
            parts[-1] = Const(f"{parts[-1].value!s}{operand}")
        elif operand:
            parts.append(Const(operand))
    return parts or [Const("")]


def text_statement(
    run: Sequence[Instruction], instructions: HP41Instructions
) -> Statement:
    replaces = run[0].name in REPLACING
    if replaces and len(run) == 1:
        return Assign((ALPHA,), (Const(str(run[0].operand).lstrip("\0")),))
    reads = "flags" if replaces else "flags alpha"
    effects = touching(reads, "alpha", fails=instructions.loose_bytes)
    op = op_of(Mainframe.write if replaces else Mainframe.append, effects)
    return Do(apply(op, M, *text_parts(run, instructions)))
