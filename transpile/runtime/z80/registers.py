"""The Z80's state, as places in one list, and its flags."""

from __future__ import annotations

# The first eight are in the order of their codes in an instruction. OPERAND stands
# where (HL) does, and holds a byte of memory while an instruction works on it.
B, C, D, E, H, L, OPERAND, A, F = range(9)
# A pair goes by its high half, which the low half follows.
BC, DE, HL, AF, IX, IY, SP = B, D, H, A, 9, 11, 13
SECOND_SET = 15  # is added to B to F for B' to F'
# REFRESH counts fetches, of which R shows seven bits. CLOCK counts T-states.
VECTOR, REFRESH, REFRESH_TOP, INTERRUPTS_ON, CLOCK = range(24, 29)

CARRY, SUBTRACTED, OVERFLOW, HALF_CARRY, IS_ZERO, SIGN = 1, 2, 4, 16, 64, 128
COPIED_BITS = 0b00101000  # F takes these from a result
LASTING_FLAGS = SIGN | IS_ZERO | OVERFLOW  # RLCA, ADD HL and their kin leave these

# The flags that follow from a result, without and with its parity.
SIGN_ZERO = [n & (SIGN | COPIED_BITS) if n else IS_ZERO for n in range(256)]
SIGN_ZERO_PARITY = [
    f | OVERFLOW * (~n.bit_count() & 1) for n, f in enumerate(SIGN_ZERO)
]

Registers = list[int]


def get_pair(r: Registers, pair: int) -> int:
    return r[pair] << 8 | r[pair + 1]


def set_pair(r: Registers, pair: int, value: int) -> None:
    r[pair], r[pair + 1] = value >> 8 & 255, value & 255
