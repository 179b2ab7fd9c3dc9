"""The Nut processor's 32 operations on a field of a register."""

from __future__ import annotations

from collections.abc import Callable

from transpile.fuzz.simulators.hp41.nut import NOUGHT, A, B, C, Nut

ONES = ((1 << 56) - 1) // 15
"""A 1 in every digit."""
# `x~y` swaps, `x#y` tests for a difference, and `?` is a result that is thrown away.
OPERATIONS = (
    "a=0 b=0 c=0 a~b b=a a~c c=b b~c a=c a=a+b a=a+c a=a+1 a=a-b a=a-1 a=a-c c=c+c "
    "c=a+c c=c+1 c=a-c c=c-1 c=0-c c=9-c b#0 c#0 ?=a-c ?=a-b a#0 a#c a>> b>> c>> a<<"
)
# In bits: exponent, whole word, exponent's sign, mantissa, sign.
FIXED_FIELDS = {1: (0, 12), 3: (0, 56), 5: (8, 12), 6: (12, 52), 7: (52, 56)}
AT_POINTER, BETWEEN_POINTERS = 0, 4

Opcode = Callable[[Nut], bool | None]
"""It finds the previous carry in the processor, and gives the new one."""


def arithmetic(word: int) -> Opcode:
    text, field = OPERATIONS.split()[word >> 5], word >> 2 & 7
    names = {"a": A, "b": B, "c": C}
    x, y, z = (names.get(name, NOUGHT) for name in text.ljust(5)[::2])
    if len(text) == 5:
        return _sum(text, field, x, y, z)
    return _move(text[1], field, x, y)


def _bits_of(field: int, cpu: Nut) -> tuple[int, int]:
    if field == BETWEEN_POINTERS:
        p, q = cpu.pointers
        return 4 * p, 4 * q + 4 if p <= q else 56
    high = 4 * cpu.pointers[cpu.selected] + 4
    return high - 4 if field == AT_POINTER else 0, high


def _move(verb: str, field: int, x: int, y: int) -> Opcode:
    fixed = FIXED_FIELDS.get(field)

    def carry_out(cpu: Nut) -> bool:
        low, high = fixed or _bits_of(field, cpu)
        r, mask = cpu.registers, (1 << high) - (1 << low)
        if verb == "=":
            value = r[y]
        elif verb == "#":
            return (r[x] ^ r[y]) & mask != 0
        elif verb == "~":
            value, r[y] = r[y], r[y] & ~mask | r[x] & mask
        else:
            value = (r[x] & mask) >> 4 if verb == ">" else (r[x] & mask) << 4
        r[x] = r[x] & ~mask | value & mask
        return False

    return carry_out


def _sum(text: str, field: int, x: int, y: int, z: int) -> Opcode:
    fixed, sign = FIXED_FIELDS.get(field), -1 if "-" in text else 1
    by_one, complements, only_tests = "1" in text, "9" in text, "?" in text

    def carry_out(cpu: Nut) -> bool:
        low, high = fixed or _bits_of(field, cpu)
        r, mask = cpu.registers, (1 << high) - (1 << low)
        left, right = r[y] & mask, 1 << low if by_one else r[z] & mask
        if complements:
            left = mask & 9 * ONES if cpu.decimal else mask
        if cpu.decimal:
            value, carry = _decimal_sum(left, right, sign, low, high)
        else:
            value = left + sign * right
            carry = value >> high != 0
        if not only_tests:
            r[x] = r[x] & ~mask | value & mask
        return carry or complements

    return carry_out


def _decimal_sum(x: int, y: int, sign: int, low: int, high: int) -> tuple[int, bool]:
    """x + sign * y in BCD, all digits at once, and the carry."""
    if (x >> 3 & (x >> 2 | x >> 1) | y >> 3 & (y >> 2 | y >> 1)) & ONES:
        return _sum_by_digit(x, y, sign, low, high)
    ones = ONES & (1 << high) - (1 << low)
    if sign < 0:
        total = x - y
        return total - 6 * ((total ^ x ^ y) >> 4 & ones), total < 0
    x += 6 * ones
    total = x + y
    return total - 6 * (~(total ^ x ^ y) >> 4 & ones), total >> high != 0


def _sum_by_digit(x: int, y: int, sign: int, low: int, high: int) -> tuple[int, bool]:
    """For digits above 9, which the chip treats in its own way."""
    total, carry = 0, False
    for at in range(low, high, 4):
        digit = (x >> at & 15) + sign * ((y >> at & 15) + carry)
        carry = not 0 <= digit <= (9 if sign > 0 else 15)
        total |= (digit + 6 * sign * carry & 15) << at
    return total, carry
