"""skoolkit's Z80 simulator, made to stop at chosen ROM addresses.

Interrupts are off and nothing else comes back to Python, so BASIC runs at the speed
of C.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Mapping
from typing import Any

from transpile.fuzz.simulators.opinions import TOO_SLOW, NoOpinion
from transpile.runtime.basic.words import get_word

# The simulator's registers.
A, F, B, C, DE, IX, SP, PC, CLOCK = 0, 1, 2, 3, 4, 8, 12, 24, 25
RST_0 = 0xC7
# Ten minutes of the machine's time.
MOST_CYCLES = 600 * 3_500_000

Traps = Mapping[int, Callable[[], None]]
Start = tuple[bytes, tuple[int, ...]]
"""The memory and the registers of a machine that is ready."""


@functools.cache
def skoolkit() -> Any:
    # An optional dependency, and one without type annotations.
    return importlib.import_module("skoolkit")


class Z80:
    """A trap is a ROM byte replaced by RST 0, which stops the simulator at address 0.

    Its handler may jump or stop. If it does neither, the real instruction runs.
    """

    border = 0
    """The simulator wants this of its tracer."""

    def __init__(self, start: Start) -> None:
        self.rom, registers = start
        self._simulator = skoolkit().CSimulator(list(self.rom))
        self._simulator.set_tracer(self)
        self.memory: bytearray = self._simulator.memory
        self.registers: list[int] = self._simulator.registers
        for number, value in enumerate(registers):
            self.registers[number] = value
        self._stopped = False
        self.on_port: Callable[[int], int] = lambda port: 255

    @property
    def bc(self) -> int:
        return self.pair(B)

    def pair(self, high: int) -> int:
        return self.registers[high] << 8 | self.registers[high + 1]

    def read_port(self, registers: object, port: int) -> int:
        """The simulator calls this for IN."""
        byte = self.on_port(port)
        if self._stopped:  # it goes on, so a trap is laid after the instruction
            self.memory[self.registers[PC] + 2 & 0xFFFF] = RST_0
        return byte

    def on_stack(self, depth: int) -> int:
        return get_word(self.memory, self.registers[SP] + 2 * depth & 0xFFFF)

    def put(self, address: int, data: bytes) -> None:
        self.memory[address : address + len(data)] = data

    def jump(self, address: int) -> None:
        self.registers[PC] = address

    def stop(self) -> None:
        self._stopped = True

    def run(self, start: int, traps: Traps) -> None:
        """Until a handler calls `stop`."""
        for address in traps:
            self.memory[address] = RST_0
        deadline = self.registers[CLOCK] + MOST_CYCLES
        self.jump(start)
        self._stopped = False
        while not self._stopped:
            self._simulator.trace(None, 0, 0, deadline, False, *[None] * 5)
            if not self._stopped:
                self._handle(traps)
        for address in traps:
            self.memory[address] = self.rom[address]

    def _handle(self, traps: Traps) -> None:
        if self.registers[PC] != 0:
            raise NoOpinion(TOO_SLOW)
        address = self.on_stack(0) - 1
        if address not in traps:
            raise NoOpinion("a reset")
        self.registers[SP] += 2
        self.jump(address)
        traps[address]()
        if not self._stopped and self.registers[PC] == address:
            self.memory[address] = self.rom[address]
            self._simulator.run()
            self.memory[address] = RST_0
