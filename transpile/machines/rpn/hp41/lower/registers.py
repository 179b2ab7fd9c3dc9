"""The HP-41's operands in the IR: data registers, levels, status registers and IND."""

from __future__ import annotations

from typing import NamedTuple

from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import Ambient, Cell, Const, Expr, Global, Local
from transpile.ir.ops import FAILS, NONE, Form, Op, touching
from transpile.machines.rpn.hp41.lower.naming import Names
from transpile.machines.rpn.lower.instructions import Instructions
from transpile.machines.rpn.lower.ops import NUMBER, literal, op_of
from transpile.machines.rpn.lower.stack import Stack
from transpile.runtime.rpn.hp41.calculator import LEVELS, Mainframe
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.number import ind
from transpile.runtime.rpn.hp41.status import TRANSIENT
from transpile.runtime.rpn.instructions import Instruction

M = Ambient("m", "HP41")
R = Ambient("r", "Registers")
USUAL_SIZE = 100

IND = op_of(ind, FAILS, "address")
READ_ITEM = Op(Form.ITEM, "item", NUMBER, touching("registers", fails=True))
WRITE_ITEM = Op(Form.SET_ITEM, "item", NONE, touching("", "registers", fails=True))
# What each status register is a part of.
STATUS_PARTS = dict.fromkeys("MNO", "alpha") | {
    "d": "flags display",
    "P": "alpha memory",
    "Q": "memory",
    "a": "memory",
}


class Indirect(NamedTuple):
    address: Expr


Register = Local | Cell | Indirect | str
"""A level of the stack, a data register, or a status register."""


def data_register(instruction: Instruction) -> int | None:
    """The one that the instruction names, directly or after IND."""
    name, operand, indirect = instruction
    if isinstance(operand, int) and (indirect or OPERATIONS[name].uses_register):
        return operand
    return None


def may_be_missing(instruction: Instruction) -> bool:
    """The translation assumes that the other registers which it names exist."""
    return instruction.indirect or (data_register(instruction) or 0) >= USUAL_SIZE


class HP41Instructions(Instructions):
    # Never a plain 0: `x == 0` is X=0?, which refuses alpha data, and X=Y? does not.
    zero = Global("ZERO", NUMBER)

    def __init__(self, names: Names, loose_bytes: bool) -> None:
        super().__init__(Stack(Builder(), M), OPERATIONS)
        self.names = names
        self.loose_bytes = loose_bytes
        """Those from a status register cannot be stored or spelled."""

    def register(self, operand: int | str, indirect: bool = False) -> Register:
        if indirect:
            address = apply(IND, self.read(self.register(operand)))
            return Indirect(self.builder.keep(address, "address"))
        if isinstance(operand, str):
            return Local(LEVELS[operand], NUMBER) if operand in LEVELS else operand
        key, unsure = self.names.register(operand), operand >= USUAL_SIZE
        return Cell(R, key, NUMBER, "registers", unsure, unsure or self.loose_bytes)

    def read(self, register: Register) -> Expr:
        if isinstance(register, Indirect):
            return apply(READ_ITEM, R, register.address)
        if isinstance(register, str):
            effects = touching(STATUS_PARTS[register], fails=register in TRANSIENT)
            return apply(op_of(Mainframe.rcl, effects), M, Const(register))
        return register

    def write(self, register: Register, value: Expr) -> None:
        if isinstance(register, Indirect):
            self.builder.do(apply(WRITE_ITEM, value, R, register.address))
        elif isinstance(register, str):
            part = STATUS_PARTS[register]
            store = op_of(Mainframe.sto, touching(part, part, fails=register == "a"))
            self.builder.do(apply(store, M, Const(register), value))
        else:
            self.builder.assign(register, value)

    def value(
        self,
        instruction: Instruction,
        register: Register | None = None,
        **keywords: Expr,
    ) -> Expr:
        if instruction.name == "NUMBER":
            number = entered(str(instruction.operand)).real
            return literal(number) if number else self.zero
        return super().value(instruction, register, **keywords)

    def lower(self, instruction: Instruction, **keywords: Expr) -> Expr | None:
        name, operand, indirect = instruction
        if name not in ("ISG", "DSE") or isinstance(operand, str) and not indirect:
            return super().lower(instruction)
        self.stack.set_lift(True)
        method = Mainframe.isg if name == "ISG" else Mainframe.dse
        register = self.register(operand, indirect)
        if isinstance(register, Indirect):
            effects = touching("registers", "registers", fails=True)
            return apply(op_of(method, effects), M, register.address)
        assert isinstance(register, Cell) and not isinstance(register.key, str)
        effects = touching(register.location, register.location, fails=True)
        op = op_of(method, effects, as_loop=f"{method.__name__}_loop")
        return apply(op, M, register.key)
