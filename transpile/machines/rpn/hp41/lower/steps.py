"""Lowering the instructions that neither jump nor stop."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Cell, Const, Expr, Local
from transpile.ir.ops import BOOL, FAILS, NONE, NOT, PURE, Effects, touching
from transpile.machines.rpn.hp41.lower import ops
from transpile.machines.rpn.hp41.lower.facts import data_register
from transpile.machines.rpn.hp41.lower.naming import Names
from transpile.machines.rpn.hp41.lower.ops import NUMBER, ZERO, M, R, call
from transpile.machines.rpn.lower.stack import Stack
from transpile.runtime.rpn.hp41.calculator import LEVELS, Calculator
from transpile.runtime.rpn.hp41.catalog import (
    FLAG_TESTS,
    FUNCTIONS,
    INDIRECT_TESTS,
    SETTINGS,
    STORE_ARITHMETIC,
    ZERO_TESTS,
)
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.instructions import REGISTER_NAMES, Instruction
from transpile.runtime.rpn.hp41.number import dse, isg

READ_SCRATCH = call(Calculator.rcl, NUMBER, touching("alpha"))
WRITE_SCRATCH = call(Calculator.sto, NONE, ops.EDIT_ALPHA)
ASTO = call(Calculator.asto, NUMBER, touching("alpha"), noun="word")
PAUSE = call(Calculator.pause, NONE, touching("alpha flags display", "display"))
# How many of each exist, for the instructions that take a flag's number.
FLAG_COUNTS = {"SF": 30, "CF": 30, "FS?C": 30, "FC?C": 30, "FS?": 56, "FC?": 56}
SETTING_EFFECTS = {"TONE": touching("flags", "display"), "ΣREG": ops.ALL_BUT_STACK}


class Indirect(NamedTuple):
    address: Expr


Register = Local | Cell | Indirect | str
"""A level of the stack, a data register, or M, N or O."""


def can_fail(instruction: Instruction, size: int) -> bool:
    """With one of the machine's errors, given that `size` registers exist."""
    name, operand, indirect = instruction
    register = data_register(instruction)
    if indirect or (register is not None and register >= size):
        return True
    if name in FUNCTIONS:
        return ops.effects_of(name).fails
    if name in FLAG_COUNTS:
        return int(operand) >= FLAG_COUNTS[name]
    tables = (
        ZERO_TESTS,
        INDIRECT_TESTS,
        STORE_ARITHMETIC,
        ("ISG", "DSE", "ΣREG", "XROM"),
    )
    return any(name in table for table in tables)


class Steps:
    def __init__(
        self, builder: Builder, stack: Stack, names: Names, synthetic: bool
    ) -> None:
        self.builder, self.stack, self.names = builder, stack, names
        # Loose bytes from M, N or O are refused where they would be stored or spelled.
        self.loose_bytes = synthetic
        self.size = 0
        """How many registers are known to exist."""

    def lower(self, instruction: Instruction) -> Expr | None:
        """Gives the condition on which the next line runs, if it is a test."""
        name, stack = instruction.name, self.stack
        if name in FUNCTIONS:
            return self._function(name)
        if name in ZERO_TESTS:
            return ops.infix(ZERO_TESTS[name], stack.x, Const(0))
        if name in INDIRECT_TESTS:
            order = apply(ops.COMPARE_INDIRECT, M, *stack.levels)
            return ops.infix(INDIRECT_TESTS[name], order, Const(0), PURE)
        if name in REGISTER_NAMES:
            return self._use_register(name, self.register(instruction))
        if name in FLAG_TESTS:
            return self._test_flag(instruction)
        if name in SETTINGS:
            effects = SETTING_EFFECTS.get(name, ops.SET_FLAGS) | self._risk(instruction)
            op = call(SETTINGS[name], NONE, effects)
            self.builder.do(apply(op, M, self._index(instruction)))
        else:
            self._other(instruction)
        return None

    def _function(self, name: str) -> Expr | None:
        builder, stack = self.builder, self.stack
        value = ops.function_of(name, stack.x, stack.y)
        match FUNCTIONS[name].gives:
            case "test":
                return value
            case "push" if name == "ANUM":
                self._push_if_found(builder.keep(value, "found"))
            case "push":
                stack.push(builder.keep(value))
            case "x" | "count":
                stack.replace_x(value)
            case "quiet":
                builder.assign(stack.x, value)
            case "drop":
                stack.combine(value)
            case "pair":
                self._take_pair(value)
            case "spread":
                builder.assign_all((stack.z, stack.t), (stack.y, stack.z))
                self._take_pair(value)
            case _:
                builder.do(value)
        return None

    def _take_pair(self, value: Expr) -> None:
        builder, stack = self.builder, self.stack
        argument = builder.keep(stack.x, "x")
        builder.assign_all((stack.x, stack.y), (value,))
        builder.assign(stack.lastx, argument)

    def _push_if_found(self, number: Local) -> None:
        builder = self.builder
        found, done = builder.new_block(), builder.new_block()
        builder.branch(apply(ops.IS_NOT, number, Const(None)), found, done)
        builder.start(found)
        self.stack.push(number)
        builder.jump(done)
        builder.start(done)

    def _other(self, instruction: Instruction) -> None:
        builder, stack = self.builder, self.stack
        match instruction.name:
            case "NUMBER":
                stack.push(ops.literal(entered(str(instruction.operand)).real))
            case "PI":
                stack.push(ops.PI)
            case "LASTX":
                stack.push(stack.lastx)
            case "ENTER^":
                stack.enter()
            case "CLX":
                builder.assign(stack.x, ZERO)
            case "CLST":
                builder.assign_all(stack.levels[:4], (ZERO,) * 4)
            case "X<>Y":
                stack.swap()
            case "RDN":
                stack.roll_down()
            case "R^":
                stack.roll_up()
            case "PSE":
                builder.do(apply(PAUSE, M, stack.x))

    # Flags

    def _index(self, instruction: Instruction) -> Expr:
        if instruction.indirect:
            return self.read(self.named(instruction.operand))
        return Const(instruction.operand)

    def _risk(self, instruction: Instruction) -> Effects:
        return FAILS if can_fail(instruction, self.size) else PURE

    def _test_flag(self, instruction: Instruction) -> Expr:
        test, expected = FLAG_TESTS[instruction.name]
        clears = test is Calculator.take_flag
        effects = ops.SET_FLAGS if clears else touching("flags display")
        op = call(test, BOOL, effects | self._risk(instruction))
        is_set = apply(op, M, self._index(instruction))
        return is_set if expected else apply(NOT, is_set)

    # Registers

    def named(self, operand: int | str) -> Register:
        if isinstance(operand, str):
            return Local(LEVELS[operand], NUMBER) if operand in LEVELS else operand
        unproven = operand >= self.size
        key = self.names.register(operand)
        return Cell(R, key, NUMBER, "registers", unproven, unproven or self.loose_bytes)

    def register(self, instruction: Instruction) -> Register:
        named = self.named(instruction.operand)
        if not instruction.indirect:
            return named
        return Indirect(self.builder.keep(self.read(named), "address"))

    def read(self, register: Register) -> Expr:
        if isinstance(register, Indirect):
            return apply(ops.READ_ITEM, R, register.address)
        if isinstance(register, str):
            return apply(READ_SCRATCH, M, Const(register))
        return register

    def _write(self, register: Register, value: Expr) -> None:
        if isinstance(register, Indirect):
            self.builder.do(apply(ops.WRITE_ITEM, value, R, register.address))
        elif isinstance(register, str):
            self.builder.do(apply(WRITE_SCRATCH, M, Const(register), value))
        else:
            self.builder.assign(register, value)

    def _once_read(self, register: Register) -> Register:
        """A register that has been read exists."""
        if isinstance(register, Cell):
            return replace(register, fails=False, write_fails=self.loose_bytes)
        return register

    def _use_register(self, name: str, register: Register) -> Expr | None:
        builder, x = self.builder, self.stack.x
        match name:
            case "RCL":
                self.stack.push(builder.keep(self.read(register)))
            case "STO":
                self._write(register, x)
            case "X<>":
                held = builder.keep(self.read(register))
                self._write(self._once_read(register), x)
                builder.assign(x, held)
            case "ASTO":
                self._write(register, apply(ASTO, M))
            case "ISG" | "DSE":
                return self._count(name, register)
            case _:
                result = ops.infix(STORE_ARITHMETIC[name], self.read(register), x)
                self._write(self._once_read(register), result)
        return None

    def _count(self, name: str, register: Register) -> Expr:
        method = Calculator.isg if name == "ISG" else Calculator.dse
        if isinstance(register, Indirect):
            return apply(call(method, BOOL, ops.EDIT_REGISTERS), M, register.address)
        if isinstance(register, Cell):
            assert not isinstance(register.key, str)
            effects = touching(register.location, register.location, fails=True)
            op = call(method, BOOL, effects, as_loop=f"{method.__name__}_loop")
            return apply(op, M, register.key)
        builder = self.builder
        op = call(isg if name == "ISG" else dse, "tuple[Number, bool]", FAILS)
        counter, going_on = (
            builder.local("counter", NUMBER),
            builder.local("more", BOOL),
        )
        builder.assign_all((counter, going_on), (apply(op, self.read(register)),))
        self._write(register, counter)
        return going_on
