"""The Z80's instructions, each made once as a closure over its registers."""

from __future__ import annotations

from collections.abc import Callable

from transpile.runtime.z80.alu import ON_ACCUMULATOR, cp_a, flag_bit, shifted
from transpile.runtime.z80.bus import Bus
from transpile.runtime.z80.registers import (
    BC,
    CARRY,
    CLOCK,
    DE,
    HALF_CARRY,
    HL,
    IS_ZERO,
    OPERAND,
    OVERFLOW,
    SIGN,
    SIGN_ZERO,
    SIGN_ZERO_PARITY,
    SUBTRACTED,
    A,
    B,
    F,
    get_pair,
    set_pair,
)

# Takes the address after its opcode, and gives that of the next instruction.
Opcode = Callable[[int], int]
# A flag, and the value that it must have: NZ, Z, NC, C, PO, PE, P, M.
JUMP_TESTS = [(f, n) for f in (IS_ZERO, CARRY, OVERFLOW, SIGN) for n in (0, f)]
UNTESTED = 0, 0
SIGNED_BYTES: list[int] = [*range(128), *range(-128, 0)]


class Instructions(Bus):
    def _act(self, action: Callable[..., object], *operands: object) -> Opcode:
        """An instruction with no bytes after its opcode."""

        def run(pc: int) -> int:
            action(*operands)
            return pc

        return run

    def _at_address(self, action: Callable[[int], object]) -> Opcode:
        """An instruction that is followed by a word."""
        memory = self.memory

        def run(pc: int) -> int:
            action(memory[pc & 0xFFFF] | memory[pc + 1 & 0xFFFF] << 8)
            return pc + 2

        return run

    def _with_byte(self, inner: Opcode) -> Opcode:
        """Gives an instruction the next byte as its OPERAND."""
        r, memory = self.registers, self.memory

        def run(pc: int) -> int:
            r[OPERAND] = memory[pc & 0xFFFF]
            return inner(pc + 1)

        return run

    def _in_memory(self, inner: Opcode, pair: int, reads: bool, writes: bool) -> Opcode:
        """Gives an instruction the byte that a pair points to as its OPERAND."""
        r, memory, read, write = (
            self.registers,
            self.memory,
            self.read_byte,
            self.write_byte,
        )
        indexed = pair > HL

        def run(pc: int) -> int:
            address = r[pair] << 8 | r[pair + 1]
            if indexed:
                address = address + SIGNED_BYTES[memory[pc & 0xFFFF]] & 0xFFFF
                r[CLOCK] += 8
                pc += 1
            if reads:
                r[OPERAND] = read(address)
            pc = inner(pc)
            if writes:
                write(address, r[OPERAND])
            return pc

        return run

    def _ld(self, target: int, source: int) -> Opcode:
        r = self.registers

        def run(pc: int) -> int:
            r[target] = r[source]
            return pc

        return run

    def _alu(self, kind: int, source: int) -> Opcode:
        r, operation = self.registers, ON_ACCUMULATOR[kind]

        def run(pc: int) -> int:
            operation(r, r[source])
            return pc

        return run

    def _inc(self, target: int, step: int) -> Opcode:
        r = self.registers
        kind, wrapped = (0, 128) if step > 0 else (SUBTRACTED, 127)

        def run(pc: int) -> int:
            old = r[target]
            r[target] = new = old + step & 255
            flags = SIGN_ZERO[new] | (old ^ new) & HALF_CARRY | kind | r[F] & CARRY
            r[F] = flags | OVERFLOW if new == wrapped else flags
            return pc

        return run

    def _inc_pair(self, pair: int, step: int) -> Opcode:
        r, low = self.registers, pair + 1

        def run(pc: int) -> int:
            total = r[low] + step
            r[pair], r[low] = r[pair] + (total >> 8) & 255, total & 255
            return pc

        return run

    def _ex(self, first: int, second: int, count: int) -> Opcode:
        r = self.registers
        these, those = slice(first, first + count), slice(second, second + count)

        def run(pc: int) -> int:
            r[these], r[those] = r[those], r[these]
            return pc

        return run

    def _on_bits(self, group: int, n: int, target: int) -> Opcode:
        """A shift of kind n; or BIT, RES or SET n."""
        r, mask = self.registers, 1 << n

        def shift(pc: int) -> int:
            result = shifted(n, r[target], r[F] & CARRY)
            r[target], r[F] = result & 255, SIGN_ZERO_PARITY[result & 255] | result >> 8
            return pc

        def test(pc: int) -> int:
            flag_bit(r, r[target], mask)
            return pc

        def change(pc: int) -> int:
            r[target] = r[target] | mask if group == 3 else r[target] & ~mask
            return pc

        return change if group > 1 else test if group else shift

    def _jr(self, flag: int, wanted: int) -> Opcode:
        r, memory = self.registers, self.memory

        def run(pc: int) -> int:
            if r[F] & flag != wanted:
                return pc + 1
            r[CLOCK] += 5
            return pc + 1 + SIGNED_BYTES[memory[pc & 0xFFFF]]

        return run

    def _djnz(self) -> Opcode:
        r, jump = self.registers, self._jr(*UNTESTED)

        def run(pc: int) -> int:
            r[B] = r[B] - 1 & 255
            return jump(pc) if r[B] else pc + 1

        return run

    def _jp(self, flag: int, wanted: int, calls: bool = False) -> Opcode:
        r, memory = self.registers, self.memory

        def run(pc: int) -> int:
            if r[F] & flag != wanted:
                return pc + 2
            target = memory[pc & 0xFFFF] | memory[pc + 1 & 0xFFFF] << 8
            if calls:
                r[CLOCK] += 7
                self.push_word(pc + 2)
            return target

        return run

    def _rst(self, target: int) -> Opcode:
        def run(pc: int) -> int:
            self.push_word(pc)
            return target

        return run

    def _ret(self, flag: int, wanted: int) -> Opcode:
        r = self.registers

        def run(pc: int) -> int:
            if r[F] & flag != wanted:
                return pc
            r[CLOCK] += 6
            return self.pop_word()

        return run

    def _block(self, kind: int, step: int, repeats: bool) -> Opcode:
        """LDI, CPI, INI or OUTI; with a step of -1, LDD and so on."""
        r = self.registers

        def move(address: int, pc: int) -> int:
            target = get_pair(r, DE)
            self.write_byte(target, self.read_byte(address))
            set_pair(r, DE, target + step)
            return count_down(r[F] & (SIGN | IS_ZERO | CARRY))

        def compare(address: int, pc: int) -> int:
            carry = r[F] & CARRY
            cp_a(r, self.read_byte(address))
            return count_down(r[F] & ~(OVERFLOW | CARRY) | carry) and ~r[F] & IS_ZERO

        def count_down(flags: int) -> int:
            left = get_pair(r, BC) - 1
            set_pair(r, BC, left)
            r[F] = flags | OVERFLOW if left else flags
            return left

        def take(address: int, pc: int) -> int:
            byte = self.on_in(get_pair(r, BC), pc)
            self.write_byte(address, byte)
            r[B] = r[B] - 1 & 255
            return flag_transfer(byte, r[BC + 1] + step)

        def give(address: int, pc: int) -> int:
            byte, r[B] = self.read_byte(address), r[B] - 1 & 255
            self.on_out(get_pair(r, BC), byte)
            return flag_transfer(byte, address + step)

        def flag_transfer(byte: int, other: int) -> int:
            carry, total = divmod(byte + (other & 255), 256)
            parity = SIGN_ZERO_PARITY[total & 7 ^ r[B]] & OVERFLOW
            flags = SIGN_ZERO[r[B]] | parity | byte >> 6 & SUBTRACTED
            r[F] = flags | carry * (HALF_CARRY | CARRY)
            return r[B]

        once = (move, compare, take, give)[kind]

        def run(pc: int) -> int:
            address = get_pair(r, HL)
            more = once(address, pc)
            set_pair(r, HL, address + step)
            r[CLOCK] += 13 if more and repeats else 8
            return pc - 2 if more and repeats else pc

        return run

    def _rotate_digits(self, left: bool) -> None:
        r = self.registers
        a, n = r[A], self.read_byte(get_pair(r, HL))
        byte, digit = (n << 4 | a & 15, n >> 4) if left else (a << 4 | n >> 4, n & 15)
        self.write_byte(get_pair(r, HL), byte & 255)
        r[A] = a & 0xF0 | digit
        r[F] = SIGN_ZERO_PARITY[r[A]] | r[F] & CARRY
