"""From the bytes of program memory to instructions."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.machines.rpn.hp41.listing import END, LONGEST_LISTING, TOO_LONG
from transpile.machines.rpn.hp41.syntax.codes import (
    NUMBER_KEYS,
    ONE_BYTE,
    PREFIXES,
    Unreadable,
    from_xrom,
    with_operand,
)
from transpile.runtime.rpn.hp41.display import to_text
from transpile.runtime.rpn.instructions import Instruction


class Decoder:
    def __init__(self, data: bytes, offset: int = 0) -> None:
        self.data = data
        self.start = self.offset = offset
        self._nulls_after_numbers: set[bool] = set()

    @property
    def closes_every_number(self) -> bool:
        """With a null, as the HP-42S does. The HP-41 puts one only between two."""
        return self._nulls_after_numbers == {True}

    def instructions(self) -> Iterator[Instruction]:
        used = len(self.data.rstrip(b"\0"))
        for _ in range(LONGEST_LISTING):
            if self.offset >= used:
                self.start = self.offset
                raise Unreadable("the file is cut off before an END")
            yield (instruction := self.instruction())
            if instruction == END and self.offset + 1 >= used and not self._is_cut():
                return
        raise Unreadable(TOO_LONG)

    def instruction(self) -> Instruction:
        while self.data[self.offset : self.offset + 1] == b"\0":
            self.offset += 1
        self.start = self.offset
        return self._instruction(self._byte())

    def _is_cut(self) -> bool:
        """Whether a label starts here, and not the checksum and zeros of hp41uc."""
        rest = self.data[self.offset :]
        if not 0 < len(rest) <= 2 or rest[0] >> 4 != 0xC:
            return False
        return rest[0] != sum(self.data[: self.offset]) % 256

    def _take(self, count: int) -> bytes:
        self.offset += count
        if self.offset > len(self.data):
            raise Unreadable("the file is cut off inside an instruction")
        return self.data[self.offset - count : self.offset]

    def _byte(self) -> int:
        return self._take(1)[0]

    def _instruction(self, code: int) -> Instruction:
        row, low = divmod(code, 16)
        if code in NUMBER_KEYS:
            return self._number()
        if code in ONE_BYTE:
            return Instruction(ONE_BYTE[code])
        if code in PREFIXES:
            indirect, operand = divmod(self._byte(), 128)
            if indirect and PREFIXES[code] == "LBL":
                return Instruction("UNSUPPORTED", "an indirect label")
            return with_operand(PREFIXES[code], operand, bool(indirect))
        match row:
            case 0x0:
                return Instruction("LBL", low - 1)
            case 0x1 if low < 15:
                label = to_text(self._take(self._byte() & 15))
                return Instruction("GTO" if low == 13 else "XEQ", label)
            case 0x2 | 0x3:
                return Instruction("RCL" if row == 2 else "STO", low)
            case 0xA if low < 8:
                return from_xrom(*divmod(low << 8 | self._byte(), 64))
            case 0xA if low == 14:
                calls, operand = divmod(self._byte(), 128)
                return with_operand("XEQ" if calls else "GTO", operand, indirect=True)
            case 0xB if low:
                self._take(1)
                return Instruction("GTO", low - 1)
            case 0xC:
                return self._global(self._take(2)[1])
            case 0xD | 0xE:
                return Instruction(
                    "GTO" if row == 13 else "XEQ", self._take(2)[1] & 127
                )
            case 0xF:
                return self._text(self._take(low))
        length = self._byte()
        self._take(length & 15 if row == 1 else 0)
        return Instruction("UNSUPPORTED", f"the spare code {code:02X}")

    def _number(self) -> Instruction:
        while self.offset < len(self.data) and self.data[self.offset] in NUMBER_KEYS:
            self.offset += 1
        keys = self.data[self.start : self.offset]
        null, following = self.data[self.offset : self.offset + 2].ljust(2, b"\x10")
        if null or following not in NUMBER_KEYS:
            self._nulls_after_numbers.add(not null)
        return Instruction("NUMBER", "".join(NUMBER_KEYS[key] for key in keys))

    def _global(self, kind: int) -> Instruction:
        if kind < 0xF0:
            return END
        return Instruction("LBL", to_text(self._take(kind & 15)[1:]))

    def _text(self, data: bytes) -> Instruction:
        if data.startswith(b"\x7f"):
            return Instruction("APPEND", to_text(data[1:]))
        return Instruction("TEXT", to_text(data))
