"""Lowering an instruction that neither jumps nor stops, from its declaration."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from transpile.ir.builder import apply
from transpile.ir.nodes import Const, Expr, Global
from transpile.ir.ops import BOOL, NONE, NOT, Form, Op
from transpile.machines.rpn.lower.ops import NUMBER, applied
from transpile.machines.rpn.lower.stack import LEVELS, Stack
from transpile.runtime.rpn.instructions import (
    LEVEL_NAMES,
    Control,
    Effect,
    Instruction,
    Operation,
)

IS_NOT = Op(Form.INFIX, "is not", BOOL)


def can_fail(operation: Operation, instruction: Instruction) -> bool:
    """Apart from its register, which may not exist."""
    if operation.uses_register or "operand" not in operation.takes:
        return operation.access.fails
    if instruction.indirect or operation.access.fails:
        return True
    return operation.limit is not None and int(instruction.operand) >= operation.limit


class Instructions:
    """A machine adds how its registers are named, read and written."""

    zero: Expr

    def __init__(self, stack: Stack, operations: Mapping[str, Operation]) -> None:
        self.stack, self.builder, self.operations = stack, stack.builder, operations

    def register(self, operand: int | str, indirect: bool = False) -> Any:
        """Something that `read` and `write` understand."""
        raise NotImplementedError

    def read(self, register: Any) -> Expr:
        expr: Expr = register
        return expr

    def write(self, register: Any, value: Expr) -> None:
        self.builder.assign(register, value)

    def lower(self, instruction: Instruction, **keywords: Expr) -> Expr | None:
        """Gives the condition on which the next step runs, if it is a test."""
        operation = self.operations[instruction.name]
        is_test = operation.control is Control.TEST
        register = None
        if operation.uses_register:
            register = self.register(instruction.operand, instruction.indirect)
        if not operation.run:
            results = list(map(self._kept, self._arguments(instruction, register)))
        elif is_test and not operation.stores:
            results = [self.value(instruction, register, **keywords)]
        else:
            results = self._results(
                operation, self.value(instruction, register, **keywords)
            )
        if operation.stores:
            self.write(register, results.pop(0))
        self._move(operation.effect, results)
        if operation.lift is not None:
            self.stack.set_lift(operation.lift)
        if is_test:
            return apply(NOT, results[0]) if operation.negated else results[0]
        return None

    def value(
        self, instruction: Instruction, register: Any = None, **keywords: Expr
    ) -> Expr:
        operation = self.operations[instruction.name]
        arguments = self._arguments(instruction, register)
        return applied(
            operation, arguments, can_fail(operation, instruction), **keywords
        )

    def _arguments(self, instruction: Instruction, register: Any) -> list[Expr]:
        """Other attributes of the calculator are for the machine to pass by name."""
        arguments: list[Expr] = []
        known: dict[str, Expr] = {
            "m": self.stack.machine,
            "zero": self.zero,
            "pi": Global("PI", NUMBER),
            "literal_zero": Const(0),
            "operand": Const(instruction.operand),
            **dict(zip(LEVEL_NAMES, LEVELS, strict=True)),
        }
        for word in self.operations[instruction.name].takes.split():
            if word == "register":
                arguments.append(self.read(register))
            elif word == "operand" and instruction.indirect:
                arguments.append(self.read(self.register(instruction.operand)))
            elif word.isdigit():
                arguments.append(self.read(self.register(int(word))))
            elif word.startswith("'"):
                arguments.append(Const(word.strip("'")))
            elif word in known:
                arguments.append(known[word])
        return arguments

    def _kept(self, value: Expr) -> Expr:
        return self.builder.keep(value, "x" if value in LEVELS else "value")

    def _results(self, operation: Operation, value: Expr) -> list[Expr]:
        builder = self.builder
        if value.type == NONE:
            builder.do(value)
            return []
        if not value.type.startswith("tuple"):
            return [
                builder.keep(value, "value" if operation.effect is Effect.PUSH else "x")
            ]
        types = value.type.removeprefix("tuple[").removesuffix("]").split(", ")
        pair = list(map(builder.local, operation.noun.split(), types))
        builder.assign_all(pair, (value,))
        return [*pair]

    def _move(self, effect: Effect, results: Sequence[Expr]) -> None:
        if not (results and results[0].type.endswith("| None")):
            self.stack.move(effect, results)
            return
        builder = self.builder
        found, done = builder.new_block(), builder.new_block()
        builder.branch(apply(IS_NOT, results[0], Const(None)), found, done)
        builder.start(found)
        self.stack.move(effect, results)
        builder.jump(done)
        builder.start(done)
