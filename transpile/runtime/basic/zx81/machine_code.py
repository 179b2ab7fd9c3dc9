"""USR: the Z80 in a ZX81, with Python in place of a few of the ROM's routines."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NoReturn

from transpile.runtime.basic.reports import REPORTS, Report, unsupported
from transpile.runtime.basic.timing import takes
from transpile.runtime.basic.words import get_word
from transpile.runtime.basic.zx81.charset import END_OF_ROW
from transpile.runtime.basic.zx81.machine import ZX81
from transpile.runtime.basic.zx81.memory import (
    END_OF_RAM,
    FRAMES,
    PROGRAM,
    STACK_BYTES,
    SYSTEM_VARIABLES,
    VARS,
)
from transpile.runtime.z80.processor import Z80
from transpile.runtime.z80.registers import (
    BC,
    CLOCK,
    IY,
    SP,
    A,
    B,
    C,
    get_pair,
    set_pair,
)

TICKS_A_MILLISECOND = 3250
# Where the ROM goes on to stack BC.
WAY_BACK = 0x1520
STACK_IN_USE = 24


class Processor(Z80):
    def __init__(self, zx: ZX81) -> None:
        super().__init__(zx.memory)
        self.zx, self.stack = zx, range(0)
        self.writes_watched[:] = b"\1" * 65536

    def call_from_basic(self, address: int) -> int:
        r, free = self.registers, self.zx.free_memory()
        bottom = free.stop + STACK_BYTES - STACK_IN_USE
        self.stack = range(free.stop, bottom)
        self.reads_watched[:] = b"\1" * 65536
        for known in range(PROGRAM, get_word(self.memory, VARS)), free:
            self.reads_watched[known.start : known.stop] = bytes(len(known))
        self.writes_watched[:] = b"\1" * 65536
        self.writes_watched[free.start : bottom] = bytes(max(bottom - free.start, 0))
        for pair, value in (BC, address), (IY, SYSTEM_VARIABLES), (SP, bottom):
            set_pair(r, pair, value)
        r[A], self.pc = address & 255, address
        self.push_word(WAY_BACK)
        while self.execute_untraced(TICKS_A_MILLISECOND):
            self._a_millisecond_passes()
        if get_pair(r, SP) != bottom:
            self._give_up("it returns with the stack moved")
        return get_pair(r, BC)

    @takes(0.001)
    def _a_millisecond_passes(self) -> None:
        self.zx.while_code_runs()

    def _give_up(self, cause: str) -> NoReturn:
        unsupported(f"machine code ({cause})")

    def on_enter(self, address: int) -> int | None:
        if address == WAY_BACK:
            return None
        if address in ROM_ROUTINES:
            ROM_ROUTINES[address][1](self)
            self.registers[CLOCK] += 100
            return self.pop_word()
        if not self.zx.is_readable(address) or address < SYSTEM_VARIABLES:
            self._give_up(f"it runs at address {address}, which is not modelled")
        return address

    def on_read(self, address: int) -> int:
        if address == FRAMES:
            return self.zx.peek(address)
        if address not in self.stack and not self.zx.is_readable(address):
            self._give_up(f"it reads address {address}, which is not modelled")
        return self.memory[address]

    def on_write(self, address: int, byte: int) -> None:
        if not self.zx.is_writable(address, byte):
            self._give_up(f"it writes to address {address}, which is not modelled")
        if SYSTEM_VARIABLES <= address < END_OF_RAM:
            self.memory[address] = byte

    def on_in(self, port: int, next_address: int) -> NoReturn:
        self._give_up("it reads a port")

    def on_out(self, port: int, byte: int) -> NoReturn:
        self._give_up("it writes to a port")

    def on_halt(self) -> NoReturn:
        self._give_up("it waits for an interrupt")

    def print_a(self) -> None:
        code, display = self.registers[A], self.zx.display
        if code & 64 and code != END_OF_ROW:
            self._give_up(f"it puts CHR$ {code} on the screen")
        display.new_line() if code == END_OF_ROW else display.put(code)

    def report(self) -> NoReturn:
        number = self.read_byte(self.pop_word()) + 1 & 255
        if f"{number:X}" not in REPORTS:
            self._give_up(f"it gives report {number}")
        raise Report(f"{number:X}")

    def print_at(self) -> None:
        self.zx.display.at(self.registers[B], self.registers[C])


ROM_ROUTINES: Mapping[int, tuple[str, Callable[[Processor], object]]] = {
    0: ("START", lambda z80: z80.zx.new()),
    8: ("ERROR", Processor.report),
    16: ("PRINT-A", Processor.print_a),
    2293: ("PRINT-AT", Processor.print_at),
    2602: ("CLS", lambda z80: z80.zx.cls()),
    3086: ("SCROLL", lambda z80: z80.zx.scroll()),
    3875: ("FAST", lambda z80: z80.zx.fast()),
    3883: ("SLOW", lambda z80: z80.zx.slow()),
}
