"""A Timex 2068 on the simulator. It answers to the Spectrum's ROM addresses."""

from __future__ import annotations

import functools
from typing import Any

from transpile.fuzz.simulators.z80 import Z80, Start, Traps, skoolkit
from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.spectrum.memory import GLYPHS

HOME_BYTES, CHUNK_BYTES = 16384, 8192
CHUNK_PORT, CONTROL_PORT = 0xF4, 0xFF
READY, HALT_BEFORE_REPORT = 0x0E2F, 0x0E8D
# Two spare bytes of the home ROM, which stay in sight while the extension runs.
SAVING, LOADING = 0x3CF0, 0x3CF1
# In the extension: its two transfers, and the instructions by which SAVE waits.
TRANSFERS, WAITS = {0x0068: SAVING, 0x00FC: LOADING}, (0x089A, 0x08BC, 0x08BD)
# By the Spectrum's address, the place in this ROM that does the same.
MOVED = {
    0x12A2: 0x0E28,  # the main loop
    0x12B4: 0x0E3A,
    0x12BD: 0x0E43,
    0x12A0: READY,
    0x1330: 0x0F00,  # a report
    0x1B76: 0x1AB9,  # the end of a statement
    0x0F2C: 0x0A82,  # the editor
    0x10B0: 0x0C16,
    0x10B8: 0x0C1E,
    0x2129: 0x22D3,  # INPUT
    0x0CB3: 0x07EE,  # scroll?
    0x0CB6: 0x07F1,
    0x0D6B: 0x08A6,  # CLS
    0x0ECD: 0x0A23,  # the printer
    0x1F3D: 0x1FF2,  # PAUSE
    0x1F4F: 0x2004,
    0x2646: 0x2A04,  # INKEY$
    0x2657: 0x2A15,
    0x2660: 0x2A1E,
    0x34AF: 0x386E,  # PEEK
    0x34B0: 0x386F,
    0x34BB: 0x3881,  # USR
    0x04C2: SAVING,  # the tape
    0x0556: LOADING,
    0x053F: 0x00E5,
    0x0761: 0x24D2,
}
MOVED_FROM = {here: there for there, here in MOVED.items()}


class Banks:
    """Eight chunks of memory, each of which a port can swap for the extension ROM."""

    border = 0
    """The simulator wants this of its tracer."""

    def __init__(self, memory: bytearray, extension: bytes) -> None:
        self.memory, self.extension = memory, extension
        self.ports = {CHUNK_PORT: 0, CONTROL_PORT: 0}
        self.covered: dict[int, bytes] = {}

    def read_port(self, registers: Any, port: int) -> int:
        return self.ports.get(port & 255, 255)

    def write_port(self, registers: Any, port: int, value: int, *_: int) -> None:
        if port & 255 not in self.ports:
            return
        self.ports[port & 255] = value
        while self.covered:
            start, home = self.covered.popitem()
            self.memory[start : start + CHUNK_BYTES] = home
        no_cartridge = b"\xff" * CHUNK_BYTES
        chunk = self.extension if self.ports[CONTROL_PORT] & 128 else no_cartridge
        for start in range(0, 65536, CHUNK_BYTES):
            if self.ports[CHUNK_PORT] >> start // CHUNK_BYTES & 1:
                self.covered[start] = bytes(self.memory[start : start + CHUNK_BYTES])
                self.memory[start : start + CHUNK_BYTES] = chunk


@functools.cache
def _booted(rom: bytes) -> Start:
    simulator = skoolkit().CSimulator(list((rom[:GLYPHS] + FONT).ljust(65536, b"\0")))
    simulator.set_tracer(Banks(simulator.memory, _extension(rom)))
    simulator.run(0, READY)
    simulator.memory[HALT_BEFORE_REPORT] = 0
    return bytes(simulator.memory), tuple(simulator.registers)


def _extension(rom: bytes) -> bytes:
    """A trap cannot stand in it, so its transfers jump to two that can."""
    code = bytearray(rom[HOME_BYTES:])
    for entry, trap in TRANSFERS.items():
        code[entry : entry + 3] = b"\xc3" + trap.to_bytes(2, "little")
    for address in WAITS:
        code[address] = 0
    return bytes(code)


class TimexZ80(Z80):
    def __init__(self, rom: bytes) -> None:
        super().__init__(_booted(rom))
        self.banks = Banks(self.memory, _extension(rom))
        self.write_port = self.banks.write_port
        self._simulator.set_tracer(self)

    def read_port(self, registers: object, port: int) -> int:
        if port & 255 in self.banks.ports:
            return self.banks.read_port(registers, port)
        return super().read_port(registers, port)

    def on_stack(self, depth: int) -> int:
        address = super().on_stack(depth)
        return MOVED_FROM.get(address, address) if depth else address

    def jump(self, address: int) -> None:
        super().jump(MOVED.get(address, address))

    def run(self, start: int, traps: Traps) -> None:
        super().run(start, {MOVED[at]: traps[at] for at in traps if at in MOVED})
