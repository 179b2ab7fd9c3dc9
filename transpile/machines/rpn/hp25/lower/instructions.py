"""The steps that only work on the stack, the registers and the modes, as IR."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from transpile.ir.builder import apply
from transpile.ir.nodes import Cell, Const, Expr, Global
from transpile.machines.rpn.hp25.lower import ops
from transpile.machines.rpn.hp25.lower.lift import push
from transpile.machines.rpn.hp25.lower.ops import NUMBER, ZERO, M
from transpile.machines.rpn.lower.stack import Stack
from transpile.runtime.rpn.hp25.keys import Key


class Instructions:
    def __init__(self, stack: Stack, attributes: Sequence[str]) -> None:
        self.stack = stack
        self.builder = stack.builder
        self.registers = [Cell(M, name, NUMBER, "registers") for name in attributes]
        self.needs_positions = False

    def write(self, key: Key, literal: float | None) -> None:
        """`literal` is the value of X, if the steps before have just keyed it."""
        stack, name = self.stack, key.name
        if name in ops.ARITHMETIC:
            stack.combine(apply(ops.arithmetic(name, literal), stack.y, stack.x))
        elif name in ops.FUNCTIONS:
            stack.replace_x(apply(ops.FUNCTIONS[name], stack.x))
        elif name in ops.TRIGONOMETRY:
            stack.replace_x(apply(ops.TRIGONOMETRY[name], M, stack.x))
        elif name in ops.COORDINATES:
            self._convert(name)
        elif name in ops.NOTATIONS:
            self.builder.do(apply(ops.NOTATIONS[name], M, Const(key.operand)))
        elif name in ops.TALLIES:
            self.builder.do(apply(ops.TALLIES[name], M, stack.x, stack.y))
            stack.replace_x(self.registers[3])
            stack.set_lift(False)
        elif name.startswith("STO "):
            self._update(self.registers[key.operand], name[-1], literal)
        elif value := self._recalled(key):
            push(stack, value)
        else:
            self._write_other(key)

    def _recalled(self, key: Key) -> Expr | None:
        count, squares, total = (self.registers[number] for number in (3, 6, 7))
        match key.name:
            case "RCL":
                return self.registers[key.operand]
            case "LASTx":
                return self.stack.lastx
            case "PI":
                return Global("PI", NUMBER)
            case "mean":
                return apply(ops.ARITHMETIC["/"], total, count)
            case "s":
                return apply(ops.DEVIATION, count, total, squares)
        return None

    def _write_other(self, key: Key) -> None:
        stack, builder = self.stack, self.builder
        match key.name:
            case "STO":
                builder.assign(self.registers[key.operand], stack.x)
                stack.set_lift(True)
            case "1/x":
                one = apply(ops.NUM, Const(1))
                stack.replace_x(apply(ops.ARITHMETIC["/"], one, stack.x))
            case "%":
                stack.replace_x(apply(ops.PERCENT, stack.y, stack.x))
            case "ENTER":
                stack.enter()
            case "x<>y":
                stack.swap()
            case "Rv":
                stack.roll_down()
            case "CLx" | "STK":
                for level in stack.levels[: 1 if key.name == "CLx" else 4]:
                    builder.assign(level, ZERO)
                stack.set_lift(False)
            case "REG":
                builder.do(apply(ops.CLEAR_REGISTERS, M))
            case "DEG" | "RAD" | "GRD":
                builder.assign(ops.ANGLE_MODE, Const(key.name))
            case _:
                assert key.name == "NOP", key

    def _convert(self, name: str) -> None:
        stack = self.stack
        nouns = ("radius", "angle") if name == "->P" else ("across", "up")
        first, second = (self.builder.local(noun, NUMBER) for noun in nouns)
        pair = apply(ops.COORDINATES[name], M, stack.x, stack.y)
        self.builder.assign_all((first, second), (pair,))
        stack.replace_x(first)
        self.builder.assign(stack.y, second)

    def _update(self, register: Cell, symbol: str, literal: float | None) -> None:
        """`m.r1 += x`. Its overflow is OF, which the driver tells by the position.

        So nothing else that can overflow may be folded into the statement. Reading
        the register counts as able to fail, which keeps all such operands before it.
        """
        op = ops.arithmetic(symbol, literal)
        before = replace(register, fails=op.effects.fails)
        self.builder.assign(register, apply(op, before, self.stack.x))
        self.stack.set_lift(True)
        self.needs_positions |= op.effects.fails
