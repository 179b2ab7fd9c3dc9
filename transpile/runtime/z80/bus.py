"""What a Z80 is wired to: 64K of memory, with watched addresses, and ports."""

from __future__ import annotations

from transpile.runtime.z80.registers import CLOCK, SP


class Bus:
    """A machine overrides the hooks that it needs. Any of them may raise."""

    def __init__(self, memory: bytearray) -> None:
        self.memory = memory
        self.registers = [0] * (CLOCK + 1)
        # Where these are not 0, the hooks stand in for memory. Change them in place.
        self.reads_watched, self.writes_watched = bytearray(65536), bytearray(65536)

    def on_read(self, address: int) -> int:
        return self.memory[address]

    def on_write(self, address: int, byte: int) -> None:
        self.memory[address] = byte

    def on_enter(self, address: int) -> int | None:
        """Control is where reads are watched. Gives where to go on, or None to stop.

        If that is the same address, the instruction in memory runs.
        """
        return address

    def on_in(self, port: int, next_address: int) -> int:
        return 255

    def on_out(self, port: int, byte: int) -> None:
        return

    def on_halt(self) -> None:
        """No interrupt comes of itself: the next instruction follows."""

    def on_interrupt_mode(self, mode: int) -> None:
        return

    def read_byte(self, address: int) -> int:
        if self.reads_watched[address]:
            return self.on_read(address)
        return self.memory[address]

    def write_byte(self, address: int, byte: int) -> None:
        if self.writes_watched[address]:
            self.on_write(address, byte)
        else:
            self.memory[address] = byte

    def read_word(self, address: int) -> int:
        return self.read_byte(address) | self.read_byte(address + 1 & 0xFFFF) << 8

    def write_word(self, address: int, word: int) -> None:
        self.write_byte(address, word & 255)
        self.write_byte(address + 1 & 0xFFFF, word >> 8 & 255)

    def push_word(self, word: int) -> None:
        r = self.registers
        top = (r[SP] << 8 | r[SP + 1]) - 2 & 0xFFFF
        r[SP], r[SP + 1] = top >> 8, top & 255
        self.write_word(top, word)

    def pop_word(self) -> int:
        r = self.registers
        top = r[SP] << 8 | r[SP + 1]
        r[SP], r[SP + 1] = top + 2 >> 8 & 255, top + 2 & 255
        return self.read_word(top)
