"""The Z80's arithmetic and logic: results and flags, with no memory and no time."""

from __future__ import annotations

from transpile.runtime.z80.registers import (
    CARRY,
    COPIED_BITS,
    HALF_CARRY,
    HL,
    IS_ZERO,
    LASTING_FLAGS,
    OVERFLOW,
    SIGN,
    SIGN_ZERO,
    SIGN_ZERO_PARITY,
    SUBTRACTED,
    A,
    F,
    Registers,
    get_pair,
    set_pair,
)


def add_a(r: Registers, n: int, carry: int = 0) -> None:
    a = r[A]
    total = a + n + carry
    carries = a ^ n ^ total  # into each bit
    r[A] = result = total & 255
    overflow = (carries >> 5 ^ carries >> 6) & OVERFLOW
    r[F] = SIGN_ZERO[result] | carries & HALF_CARRY | overflow | total >> 8


def sub_a(r: Registers, n: int, borrow: int = 0) -> None:
    a = r[A]
    total = a - n - borrow
    borrows = a ^ n ^ total
    r[A] = result = total & 255
    overflow = (borrows >> 5 ^ borrows >> 6) & OVERFLOW
    flags = SIGN_ZERO[result] | borrows & HALF_CARRY | overflow | SUBTRACTED
    r[F] = flags | total >> 8 & CARRY


def adc_a(r: Registers, n: int) -> None:
    add_a(r, n, r[F] & CARRY)


def sbc_a(r: Registers, n: int) -> None:
    sub_a(r, n, r[F] & CARRY)


def and_a(r: Registers, n: int) -> None:
    r[A] &= n
    r[F] = SIGN_ZERO_PARITY[r[A]] | HALF_CARRY


def xor_a(r: Registers, n: int) -> None:
    r[A] ^= n
    r[F] = SIGN_ZERO_PARITY[r[A]]


def or_a(r: Registers, n: int) -> None:
    r[A] |= n
    r[F] = SIGN_ZERO_PARITY[r[A]]


def cp_a(r: Registers, n: int) -> None:
    a = r[A]
    sub_a(r, n)
    r[A], r[F] = a, r[F] & ~COPIED_BITS | n & COPIED_BITS


ON_ACCUMULATOR = add_a, adc_a, sub_a, sbc_a, and_a, xor_a, or_a, cp_a


def add_pair(r: Registers, pair: int, other: int) -> None:
    a, n = get_pair(r, pair), get_pair(r, other)
    total = a + n
    set_pair(r, pair, total)
    half = (a ^ n ^ total) >> 8 & HALF_CARRY
    r[F] = r[F] & LASTING_FLAGS | r[pair] & COPIED_BITS | half | total >> 16


def carry_into_hl(r: Registers, other: int, subtracting: bool) -> None:
    """ADC HL and SBC HL, a byte at a time as the processor does them."""
    a, low, high = r[A], r[other + 1], r[other]
    for half, n in (HL + 1, low), (HL, high):
        r[A] = r[half]
        (sbc_a if subtracting else adc_a)(r, n)
        r[half] = r[A]
    r[A] = a
    if r[HL + 1]:
        r[F] &= ~IS_ZERO


def shifted(kind: int, n: int, carry: int) -> int:
    """RLC, RRC, RL, RR, SLA, SRA, SLL or SRL. Bit 8 is the new carry."""
    entering = (n >> 7, n & 1, carry, carry, 0, n >> 7, 1, 0)[kind]
    return n >> 1 | entering << 7 | (n & 1) << 8 if kind & 1 else n << 1 | entering


def adjust_decimal(r: Registers) -> None:
    """DAA"""
    a, flags = r[A], r[F]
    carry = flags & CARRY or int(a > 0x99)
    change = 0x60 * carry + (6 if flags & HALF_CARRY or a & 15 > 9 else 0)
    r[A] = (a - change if flags & SUBTRACTED else a + change) & 255
    half = (a ^ r[A]) & HALF_CARRY
    r[F] = SIGN_ZERO_PARITY[r[A]] | half | flags & SUBTRACTED | carry


def tidy_accumulator(r: Registers, kind: int) -> None:
    """RLCA, RRCA, RLA, RRA, DAA, CPL, SCF or CCF."""
    carry = r[F] & CARRY
    if kind < 4:
        flags, r[A] = divmod(shifted(kind, r[A], carry), 256)
    elif kind == 4:
        return adjust_decimal(r)
    elif kind == 5:
        flags, r[A] = carry | HALF_CARRY | SUBTRACTED, r[A] ^ 255
    else:
        flags = HALF_CARRY if kind == 7 and carry else CARRY
    r[F] = r[F] & LASTING_FLAGS | r[A] & COPIED_BITS | flags
    return None


def flag_bit(r: Registers, n: int, mask: int) -> None:
    """BIT"""
    found = mask & SIGN if n & mask else IS_ZERO | OVERFLOW
    r[F] = r[F] & CARRY | HALF_CARRY | n & COPIED_BITS | found
