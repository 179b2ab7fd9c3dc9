"""Decoding the Z80's opcodes, and running them.

An opcode's bits are xxyyyzzz: a group, and two fields that mostly name registers.
"""

from __future__ import annotations

import sys

from transpile.runtime.z80.alu import add_pair, carry_into_hl, sub_a, tidy_accumulator
from transpile.runtime.z80.instructions import (
    JUMP_TESTS,
    UNTESTED,
    Instructions,
    Opcode,
)
from transpile.runtime.z80.registers import (
    AF,
    BC,
    CARRY,
    CLOCK,
    DE,
    HL,
    INTERRUPTS_ON,
    IX,
    IY,
    OPERAND,
    OVERFLOW,
    REFRESH,
    REFRESH_TOP,
    SECOND_SET,
    SIGN_ZERO,
    SIGN_ZERO_PARITY,
    SP,
    VECTOR,
    A,
    F,
    H,
    L,
    get_pair,
    set_pair,
)

# T-states by opcode, in hexadecimal. A jump that is taken, and an index, add theirs.
MAIN_TICKS = bytes.fromhex(
    "040a0706 04040704 040b0706 04040704 080a0706 04040704 070b0706 04040704"
    "070a1006 04040704 070b1006 04040704 070a0d06 0b0b0a04 070b0d06 04040704"
    + "04040404 04040704" * 6
    + "07070707 07070407"
    + "04040404 04040704" * 9
    + "050a0a0a 0a0b070b 05040a04 0a0a070b 050a0a0b 0a0b070b 05040a0b 0a04070b"
    "050a0a13 0a0b070b 05040a04 0a04070b 050a0a04 0a0b070b 05060a04 0a04070b"
)
# The same after a prefix.
BIT_TICKS = bytes(
    4 if op & 7 != OPERAND else 8 if op >> 6 == 1 else 11 for op in range(256)
)
EXTENDED_TICKS = bytes.fromhex(
    "04" * 64
    + "08080b10 04040405" * 4
    + "08080b10 0404040e" * 2
    + "08080b10 04040404" * 2
    + "04" * 128
)


class Z80(Instructions):
    """Every instruction, the undocumented ones too, with its T-states.

    Bits 3 and 5 of F are not exact after BIT on memory and block instructions.
    """

    def __init__(self, memory: bytearray) -> None:
        super().__init__(memory)
        self.pc = 0
        self.opcodes = [self._decode(op, HL) for op in range(256)]

    def execute_untraced(self, ticks: int) -> bool:
        """Play is paced by tracing, which would slow each instruction."""
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            return self.execute(ticks)
        finally:
            sys.settrace(tracer)

    def execute(self, ticks: int) -> bool:
        """Runs from `pc` for about so many T-states. False if `on_enter` stopped it."""
        r, memory, opcodes = self.registers, self.memory, self.opcodes
        watched, pc, deadline = self.reads_watched, self.pc, r[CLOCK] + ticks
        try:
            while r[CLOCK] < deadline:
                if watched[pc] and (target := self.on_enter(pc)) != pc:
                    if target is None:
                        return False
                    pc = target
                    continue
                op = memory[pc]
                r[REFRESH] += 1
                r[CLOCK] += MAIN_TICKS[op]
                pc = opcodes[op](pc + 1) & 0xFFFF
            return True
        finally:
            self.pc = pc  # after an error, the instruction that met it

    def _prefix(self, opcodes: list[Opcode], ticks: bytes) -> Opcode:
        r, memory = self.registers, self.memory

        def run(pc: int) -> int:
            op = memory[pc & 0xFFFF]
            r[REFRESH] += 1
            r[CLOCK] += ticks[op]
            return opcodes[op](pc + 1)

        return run

    def _decode(self, op: int, hl: int) -> Opcode:
        """`hl` is IX or IY after their prefixes."""
        x, y, z = op >> 6, op >> 3 & 7, op & 7

        def register(n: int) -> int:
            return n - H + hl if n in (H, L) else n

        def on(n: int, inner: Opcode, writes: bool = False) -> Opcode:
            return self._in_memory(inner, hl, True, writes) if n == OPERAND else inner

        match x, y, z:
            case 0, _, 4 | 5:
                return on(y, self._inc(register(y), 1 if z == 4 else -1), True)
            case 0, 6, 6:
                return self._ld_memory_byte(hl)
            case 0, _, 6:
                return self._with_byte(self._ld(register(y), OPERAND))
            case 0, _, _:
                return self._decode_first(y, z, hl)
            case 1, 6, 6:
                return self._act(self.on_halt)
            case 1, 6, _:
                return self._in_memory(self._ld(OPERAND, z), hl, False, True)
            case 1, _, 6:
                return on(z, self._ld(y, OPERAND))
            case 1, _, _:
                return self._ld(register(y), register(z))
            case 2, _, _:
                return on(z, self._alu(y, register(z)))
        return self._decode_last(y, z, hl)

    def _ld_memory_byte(self, hl: int) -> Opcode:
        r = self.registers

        def overlap(pc: int) -> int:
            r[CLOCK] -= 0 if hl == HL else 3  # the index is added during the fetch
            return pc

        return self._in_memory(self._with_byte(overlap), hl, False, True)

    def _ld_pair_memory(self, pair: int, loading: int) -> Opcode:
        r = self.registers
        if loading:
            return self._at_address(lambda at: set_pair(r, pair, self.read_word(at)))
        return self._at_address(lambda at: self.write_word(at, get_pair(r, pair)))

    def _decode_first(self, y: int, z: int, hl: int) -> Opcode:
        r, pair, odd = self.registers, (BC, DE, hl, SP)[y >> 1], y & 1
        match z, y:
            case 0, 0:
                return lambda pc: pc
            case 0, 1:
                return self._ex(AF, AF + SECOND_SET, 2)
            case 0, 2:
                return self._djnz()
            case 0, _:
                return self._jr(*(UNTESTED if y == 3 else JUMP_TESTS[y - 4]))
            case 1, _ if odd:
                return self._act(add_pair, r, hl, pair)
            case 1, _:
                return self._at_address(lambda word: set_pair(r, pair, word))
            case 2, 0 | 2:
                return self._in_memory(self._ld(OPERAND, A), pair, False, True)
            case 2, 1 | 3:
                return self._in_memory(self._ld(A, OPERAND), pair, True, False)
            case 2, 4 | 5:
                return self._ld_pair_memory(hl, odd)
            case 2, 6:
                return self._at_address(lambda at: self.write_byte(at, r[A]))
            case 2, 7:
                return self._at_address(lambda at: self._set(A, self.read_byte(at)))
            case 3, _:
                return self._inc_pair(pair, -1 if odd else 1)
        return self._act(tidy_accumulator, r, y)

    def _decode_last(self, y: int, z: int, hl: int) -> Opcode:
        r, pair = self.registers, (BC, DE, hl, AF)[y >> 1]
        match z, y:
            case 0, _:
                return self._ret(*JUMP_TESTS[y])
            case 1, 1:
                return self._ret(*UNTESTED)
            case 1, 3:
                return self._ex(BC, BC + SECOND_SET, 6)
            case 1, 5:
                return lambda pc: get_pair(r, hl)
            case 1, 7:
                return self._act(lambda: set_pair(r, SP, get_pair(r, hl)))
            case 1, _:
                return self._act(lambda: set_pair(r, pair, self.pop_word()))
            case 2 | 4, _:
                return self._jp(*JUMP_TESTS[y], calls=z == 4)
            case (3, 0) | (5, 1):
                return self._jp(*UNTESTED, calls=z == 5)
            case 3, 1 if hl == HL:
                return self._prefix([*map(self._decode_bits, range(256))], BIT_TICKS)
            case 3, 1:
                return self._indexed_bits(hl)
            case 3, 2:
                return self._with_byte(self._out_a)
            case 3, 3:
                return self._with_byte(self._in_a)
            case 3, 4:
                return self._act(self._exchange_top, hl)
            case 3, 5:
                return self._ex(DE, HL, 2)
            case 3, _:
                return self._act(self._set, INTERRUPTS_ON, y & 1)
            case 5, 3 | 5 | 7 if hl != HL:
                return self._after_idle_prefix
            case 5, 5:
                extended = [*map(self._decode_extended, range(256))]
                return self._prefix(extended, EXTENDED_TICKS)
            case 5, 3 | 7:
                indexed = [self._decode(op, IX if y == 3 else IY) for op in range(256)]
                return self._prefix(indexed, MAIN_TICKS)
            case 5, _:
                return self._act(lambda: self.push_word(get_pair(r, pair)))
            case 6, _:
                return self._with_byte(self._alu(y, OPERAND))
        return self._rst(8 * y)

    def _decode_bits(self, op: int) -> Opcode:
        inner = self._on_bits(op >> 6, op >> 3 & 7, op & 7)
        if op & 7 == OPERAND:
            return self._in_memory(inner, HL, True, op >> 6 != 1)
        return inner

    def _indexed_bits(self, index: int) -> Opcode:
        """The opcode follows the offset. A register that it names gets a copy."""
        r, memory = self.registers, self.memory
        kinds = [self._on_bits(n >> 3, n & 7, OPERAND) for n in range(32)]
        kinds = [
            self._in_memory(k, index, True, n >> 3 != 1) for n, k in enumerate(kinds)
        ]

        def run(pc: int) -> int:
            op = memory[pc + 1 & 0xFFFF]
            kinds[op >> 3](pc)
            r[CLOCK] += 4
            if op >> 6 != 1:
                r[op & 7] = r[OPERAND]
                r[CLOCK] += 3
            return pc + 2

        return run

    def _decode_extended(self, op: int) -> Opcode:
        r, x, y, z = self.registers, op >> 6, op >> 3 & 7, op & 7
        pair = (BC, DE, HL, SP)[y >> 1]
        match x, z, y:
            case 2, 0 | 1 | 2 | 3, 4 | 5 | 6 | 7:
                return self._block(z, -1 if y & 1 else 1, repeats=y >= 6)
            case 1, 0, _:
                return lambda pc: self._in_c(y, pc)
            case 1, 1, 6:
                return self._act(lambda: self.on_out(get_pair(r, BC), 0))
            case 1, 1, _:
                return self._act(lambda: self.on_out(get_pair(r, BC), r[y]))
            case 1, 2, _:
                return self._act(carry_into_hl, r, pair, not y & 1)
            case 1, 3, _:
                return self._ld_pair_memory(pair, y & 1)
            case 1, 4, _:
                return self._act(self._negate)
            case 1, 5, _:
                return self._ret(*UNTESTED)
            case 1, 6, _:
                return self._act(self.on_interrupt_mode, (0, 0, 1, 2)[y & 3])
            case 1, 7, 0:
                return self._ld(VECTOR, A)
            case 1, 7, 1:
                return self._act(self._set_refresh)
            case 1, 7, 2 | 3:
                return self._act(self._ld_a_special, y == 3)
            case 1, 7, 4 | 5:
                return self._act(self._rotate_digits, y == 5)
        return lambda pc: pc

    def _after_idle_prefix(self, pc: int) -> int:
        """A prefix before another does nothing, and the second is fetched anew."""
        self.registers[REFRESH] -= 1
        self.registers[CLOCK] -= 4
        return pc - 1

    def _set(self, register: int, value: int) -> None:
        self.registers[register] = value

    def _out_a(self, pc: int) -> int:
        r = self.registers
        self.on_out(r[A] << 8 | r[OPERAND], r[A])
        return pc

    def _in_a(self, pc: int) -> int:
        r = self.registers
        r[A] = self.on_in(r[A] << 8 | r[OPERAND], pc)
        return pc

    def _in_c(self, target: int, pc: int) -> int:
        r = self.registers
        r[target] = self.on_in(get_pair(r, BC), pc)
        r[F] = SIGN_ZERO_PARITY[r[target]] | r[F] & CARRY
        return pc

    def _exchange_top(self, pair: int) -> None:
        top = self.pop_word()
        self.push_word(get_pair(self.registers, pair))
        set_pair(self.registers, pair, top)

    def _negate(self) -> None:
        r = self.registers
        n, r[A] = r[A], 0
        sub_a(r, n)

    def _set_refresh(self) -> None:
        r = self.registers
        r[REFRESH], r[REFRESH_TOP] = r[A], r[A] & 128

    def _ld_a_special(self, refresh: bool) -> None:
        r = self.registers
        r[A] = r[REFRESH] & 127 | r[REFRESH_TOP] if refresh else r[VECTOR]
        r[F] = SIGN_ZERO[r[A]] | OVERFLOW * r[INTERRUPTS_ON] | r[F] & CARRY
