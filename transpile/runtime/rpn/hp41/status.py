"""The status registers that synthetic programs use as data.

M, N and O are ALPHA's last 21 bytes, and P has its first three. d is the flags. The
system keeps its own values in a, P and Q, so they hold a program's only for a while.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from transpile.runtime.rpn.binary import to_decimal
from transpile.runtime.rpn.errors import unsupported
from transpile.runtime.rpn.hp41.display import to_bytes, to_text
from transpile.runtime.rpn.hp41.number import ZERO, AlphaData, Number, from_decimal
from transpile.runtime.rpn.instructions import Instruction

SCRATCH = {"M": slice(17, 24), "N": slice(10, 17), "O": slice(3, 10)}
FLAGS_REGISTER, TRANSIENT = "d", ("a", "P", "Q")
STATUS_REGISTERS = (*SCRATCH, FLAGS_REGISTER, *TRANSIENT)
NORMALISED = r"([09])([1-9]\d{9})(0\d\d|9(?!00)\d\d)"


def recalls_bytes(instruction: Instruction) -> bool:
    """Whether it can bring bytes into the stack that are neither number nor text."""
    name, operand, indirect = instruction
    return name in ("RCL", "X<>") and operand in (*SCRATCH, "d") and not indirect


def read_scratch(alpha: str, name: str) -> Number:
    return _register_value(to_bytes(alpha).rjust(24, b"\0")[SCRATCH[name]])


def flags_value(flags: Sequence[bool]) -> Number:
    """Flag 0 is the top bit."""
    return _register_value(int("".join("01"[flag] for flag in flags), 2).to_bytes(7))


def flags_in(value: Number) -> list[bool]:
    return [bit == "1" for bit in f"{int.from_bytes(_register_bytes(value)):056b}"]


def _register_value(data: bytes) -> Number:
    parts = re.fullmatch(NORMALISED, data.hex())
    if not parts:
        return AlphaData(data) if any(data) else ZERO
    exponent = (int(parts[3]) + 100) % 1000 - 109
    return from_decimal(Decimal(f"{'-' * (parts[1] == '9')}{parts[2]}E{exponent}"))


def write_scratch(alpha: str, name: str, value: Number) -> str:
    """The new ALPHA."""
    data = bytearray(to_bytes(alpha).rjust(24, b"\0"))
    if name == "P":
        data[:3] = _register_bytes(value)[4:]
    else:
        data[SCRATCH[name]] = _register_bytes(value)
    return to_text(bytes(data.lstrip(b"\0")))


def _register_bytes(value: Number) -> bytes:
    if isinstance(value, AlphaData):
        return value.data
    if not value.real:
        return bytes(7)
    number = to_decimal(value.real)
    digits = "".join(map(str, number.as_tuple().digits)).ljust(10, "0")[:10]
    return bytes.fromhex(f"{9 * (number < 0)}{digits}{number.adjusted() % 1000:03}")


class CheckedRegisters(list[Number]):
    """Refuses a status register's loose bytes: the machine alters them on recall."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(value, AlphaData) and not value.is_text:
            raise unsupported("storing the bytes of M, N or O, or of d, in a register")
        super().__setitem__(index, value)
