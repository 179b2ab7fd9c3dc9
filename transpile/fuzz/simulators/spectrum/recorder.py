"""A tape for the simulated machine. Traps stand in for the ROM's timing loops alone."""

from __future__ import annotations

from collections.abc import Sequence

from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.fuzz.simulators.z80 import DE, IX, Z80, A, F, Traps
from transpile.runtime.basic.spectrum.blocks import block_of, heard_of
from transpile.runtime.basic.spectrum.memory import PIXELS

SA_BYTES, LD_BYTES, TRANSFER_DONE, SEARCH = 0x04C2, 0x0556, 0x053F, 0x0761
GAP_AFTER_HEADER, AFTER_GAP = 0x098F, 0x0994


class Recorder:
    def __init__(self, z80: Z80, blocks: Sequence[bytes], position: int) -> None:
        self.z80, self.blocks, self.position = z80, list(blocks), position
        self.may_rewind = False

    def traps(self) -> Traps:
        return {
            SA_BYTES: self._on_saving,
            LD_BYTES: self._on_loading,
            SEARCH: lambda: setattr(self, "may_rewind", True),
            GAP_AFTER_HEADER: lambda: self.z80.jump(AFTER_GAP),
        }

    def _on_saving(self) -> None:
        z80 = self.z80
        addresses = range(z80.pair(IX), z80.pair(IX) + z80.pair(DE))
        data = bytes(z80.memory[at & 0xFFFF] for at in addresses)
        self.blocks.append(block_of(z80.registers[A], data))
        self._finish(len(data), is_good=True)

    def _on_loading(self) -> None:
        z80 = self.z80
        if self.position == len(self.blocks):
            if not (self.may_rewind and self.blocks):
                raise NoOpinion("a wait for a file that is not on the tape")
            self.position, self.may_rewind = 0, False
        block = self.blocks[self.position]
        self.position += 1
        data, is_good = heard_of(block, z80.registers[A], z80.pair(DE))
        is_verifying = not z80.registers[F] & 1
        for count, byte in enumerate(data):
            address = z80.pair(IX) + count & 0xFFFF
            if is_verifying and z80.memory[address] != byte:
                return self._finish(count, is_good=False)
            if address >= PIXELS:
                z80.memory[address] = byte
        return self._finish(len(data), is_good)

    def _finish(self, count: int, is_good: bool) -> None:
        z80 = self.z80
        for pair, value in (IX, z80.pair(IX) + count), (DE, z80.pair(DE) - count):
            z80.registers[pair], z80.registers[pair + 1] = divmod(value & 0xFFFF, 256)
        z80.registers[F] = int(is_good)
        z80.jump(TRANSFER_DONE)
