"""The HP-25's processor and RAM: those Woodstock instructions that its ROM uses."""

from __future__ import annotations

from collections.abc import Sequence

Word = list[int]
"""14 digits, the lowest first: three of exponent, ten of mantissa, and the sign."""

# How opcodes number the digits, for setting the pointer and for testing it.
SET_POINTER = (14, 4, 7, 8, 11, 2, 10, 12, 1, 3, 13, 6, 0, 9, 5, 14)
TEST_POINTER = (4, 8, 12, 2, 9, 1, 6, 3, 1, 13, 5, 0, 11, 10, 7, 4)
# Field 0 is the digit at the pointer, and field 1 all digits up to it.
FIELDS = {2: (2, 3), 3: (0, 3), 4: (13, 14), 5: (3, 13), 6: (0, 14), 7: (3, 14)}
# The 32 field instructions: action, target, left and right operand, and carry in.
FIELD_INSTRUCTIONS = """
    copy a 0 0 0, copy b 0 0 0, swap a b 0 0, copy b a 0 0, swap a c 0 0, copy a c 0 0,
    copy c b 0 0, swap b c 0 0, copy c 0 0 0, add a a b 0, add a a c 0, add c c c 0,
    add c a c 0, add a a 0 1, left a a 0 0, add c c 0 1, sub a a b 0, sub c a c 0,
    sub a a 0 1, sub c c 0 1, sub c 0 c 0, sub c 0 c 1, zero - b 0 0, zero - c 0 0,
    ge - a c 0, ge - a b 0, nonzero - a 0 0, nonzero - c 0 0, sub a a c 0,
    right a a 0 0, right b b 0 0, right c c 0 0"""
RUN_SWITCH, BATTERY, KEY_DOWN = 3, 5, 15
LASTING_BITS = 1, 2, BATTERY, KEY_DOWN
PAGE, HALF = 0o7400, 0o6000


def _blank() -> Word:
    return [0] * 14


class Woodstock:
    def __init__(self, rom: Sequence[int]) -> None:
        self.rom = rom
        self.a, self.b, self.c, self.y, self.z, self.t, self.m1, self.m2 = (
            _blank() for _ in range(8)
        )
        self.ram = [_blank() for _ in range(16)]
        self.status = [False] * 16
        self.returns = [0, 0]
        self.pc = self.pointer = self.f = self.address = self.carry = 0
        self.base = 10
        self.next_page: int | None = None
        self.key, self.key_down, self.run_mode = 0, False, True
        words = {"a": self.a, "b": self.b, "c": self.c, "0": _blank(), "-": _blank()}
        rows = map(str.split, FIELD_INSTRUCTIONS.split(","))
        self._field_instructions = [
            (action, words[target], words[left], words[right], int(carry))
            for action, target, left, right, carry in rows
        ]

    def step(self) -> None:
        code = self.rom[self.pc]
        self.pc += 1
        carry, self.carry = self.carry, 0
        page, self.next_page = self.next_page, None
        if code & 3 == 2:
            self._on_field(code)
        elif code & 3 == 0:
            self._special(code & 0o77, code >> 6)
        elif code & 3 == 1:
            self.returns = [self.pc, self.returns[0]]
            self.pc = self.pc & PAGE | code >> 2
        elif not carry:
            self.pc = self.pc & PAGE | code >> 2
        if page is not None:
            self._select_page(page)

    def _select_page(self, page: int) -> None:
        self.pc = page << 8 | self.pc & 0o377

    def _branch(self, taken: bool) -> None:
        """The word after a test is a 10-bit address."""
        self.pc = (self.pc + 1) & HALF | self.rom[self.pc] if taken else self.pc + 1

    def _on_field(self, code: int) -> None:
        action, target, left, right, carry = self._field_instructions[code >> 5]
        field, pointer = code >> 2 & 7, self.pointer
        low, high = FIELDS.get(field) or (0 if field else pointer, pointer + 1)
        if action in ("add", "sub", "ge"):
            sign, base = 1 if action == "add" else -1, self.base
            for place in range(low, high):
                digit = left[place] + sign * (right[place] + carry)
                carry = digit >= base if sign > 0 else digit < 0
                target[place] = (digit - sign * carry * base) & 15
            if action == "ge":
                self._branch(not carry)
            else:
                self.carry = carry
        elif action == "copy":
            target[low:high] = left[low:high]
        elif action == "swap":
            target[low:high], left[low:high] = left[low:high], target[low:high]
        elif action == "left":
            target[low:high] = [0, *left[low : high - 1]]
        elif action == "right":
            target[low:high] = [*left[low + 1 : high], 0]
        else:
            self._branch(any(left[low:high]) == (action == "nonzero"))

    def _special(self, group: int, n: int) -> None:
        status = self.status
        status[BATTERY] = True
        status[RUN_SWITCH] |= self.run_mode
        status[KEY_DOWN] |= self.key_down
        match group:
            case 0o24 | 0o34:
                self._branch(status[n] == (group == 0o24))
            case 0o44 | 0o54:
                self._branch((self.pointer == TEST_POINTER[n]) == (group == 0o44))
            case 0o04 | 0o14:
                status[n] = group == 0o04
            case 0o74:
                self.pointer = SET_POINTER[n]
            case 0o30:
                self.c[self.pointer] = n
                self.pointer = (self.pointer - 1) % 14
            case 0o40:
                self._select_page(n)
            case 0o64:
                self.next_page = n
            case 0o20:
                self._control(n)
            case 0o10:
                self._move(n)
            case _:
                self._on_ram(group, n)

    def _control(self, n: int) -> None:
        match n:
            case 0:
                self.pc = self.pc & PAGE | self.key
            case 2:
                self.pc = self.pc & PAGE | self.a[2] << 4 | self.a[1]
            case 4:
                self.base = 16
            case 6 | 7:
                self.pointer = (self.pointer + (1 if n == 7 else -1)) % 14
            case 8:
                self.pc = self.returns[0]
                self.returns.reverse()

    def _move(self, n: int) -> None:
        """2 and 3 switch the display, which frames read whether it is lit or not."""
        a, c = self.a, self.c
        match n:
            case 0:
                for word in a, self.b, c, self.y, self.z, self.t:
                    word[:] = _blank()
            case 1:
                bits = enumerate(self.status)
                self.status = [bit and rank in LASTING_BITS for rank, bit in bits]
            case 4:
                c[:], self.m1 = self.m1, c[:]
            case 5:
                c[:] = self.m1
            case 6:
                c[:], self.m2 = self.m2, c[:]
            case 7:
                c[:] = self.m2
            case 8:
                a[:], self.y, self.z = self.y, self.z, self.t[:]
            case 9:
                c[:], self.y, self.z, self.t = self.y, self.z, self.t, c[:]
            case 10:
                a[:] = self.y
            case 11:
                self.y, self.z, self.t = c[:], self.y, self.z
            case 12:
                self.base = 10
            case 14:
                a[0] = self.f
            case 15:
                a[0], self.f = self.f, a[0]

    def _on_ram(self, group: int, n: int) -> None:
        match group, n:
            case 0o50, _:
                self.address = n
                self.ram[n] = self.c[:]
            case 0o70, _:
                self.address = n or self.address
                self.c[:] = self.ram[self.address]
            case 0o60, 9:
                self.address = self.c[0]
            case 0o60, 10:
                self.ram = [_blank() for _ in self.ram]
            case 0o60, 11:
                self.ram[self.address] = self.c[:]
