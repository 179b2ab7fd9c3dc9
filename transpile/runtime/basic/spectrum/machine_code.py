"""USR: the Z80 in a Spectrum, with Python in place of the ROM's routines."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NoReturn

from transpile.runtime.basic.reports import unsupported
from transpile.runtime.basic.spectrum.addresses import (
    CALCULATOR_BYTES,
    STACK_AT_TIMES,
    STACK_IN_USE,
)
from transpile.runtime.basic.spectrum.memory import (
    ERR_NR,
    ERR_SP,
    GLYPHS,
    OLDPPC,
    PIXELS,
    SYSTEM_VARIABLES,
)
from transpile.runtime.basic.spectrum.rom import NEED_NO_IY, ROM_ROUTINES, Rom
from transpile.runtime.basic.timing import takes
from transpile.runtime.z80.registers import (
    BC,
    CLOCK,
    HL,
    INTERRUPTS_ON,
    IY,
    SECOND_SET,
    SP,
    VECTOR,
    A,
    get_pair,
    set_pair,
)

TICKS_A_MILLISECOND, TICKS_A_FRAME = 3500, 69888
# The ROM would jump by these later, in the midst of the translation.
STEERING_BYTES = {ERR_SP, ERR_SP + 1, *range(OLDPPC, OLDPPC + 3)}


class Processor(Rom):
    routines: ClassVar[Mapping[int, tuple[str, Callable[[Any], object]]]] = ROM_ROUTINES
    # Where the code returns to, and what the ROM's calculator keeps in HL'.
    way_back, calculator_place = 11563, 10072
    paced_to = 0

    def call_from_basic(self, address: int) -> int:
        r, bottom = self.registers, self.zx.stack_start() - STACK_IN_USE
        self._watch_memory(bottom)
        for pair, value in (
            (BC, address),
            (HL, self.way_back),
            (IY, ERR_NR),
            (SP, bottom),
        ):
            set_pair(r, pair, value)
        set_pair(r, HL + SECOND_SET, self.calculator_place)
        r[A], r[VECTOR], r[INTERRUPTS_ON], self.pc = address & 255, 63, 1, address
        self.push_word(self.way_back)
        while self.execute_untraced(TICKS_A_MILLISECOND) or self._stand_in_for_rom():
            while r[CLOCK] >= self.paced_to + TICKS_A_MILLISECOND:
                self._a_millisecond_passes()
        if get_pair(r, SP) != bottom:
            self._give_up("it returns with the stack moved")
        if get_pair(r, HL + SECOND_SET) != self.calculator_place:
            self._give_up("it returns with HL' changed")
        return get_pair(r, BC)

    def _watch_memory(self, stack: int) -> None:
        zx, reads, writes = self.zx, self.reads_watched, self.writes_watched
        reads[:] = writes[:] = zx.unknown
        if zx.has_text:
            writes[zx.program_start : zx.variables_start()] = zx.statement_bytes
        for start, end in (
            (GLYPHS, PIXELS),
            (SYSTEM_VARIABLES, zx.program_start),
            (zx.variables_start(), zx.calculator_start() + CALCULATOR_BYTES),
            (stack + STACK_IN_USE - STACK_AT_TIMES, zx.stack_top),
        ):
            reads[start:end] = writes[start:end] = b"\1" * len(reads[start:end])

    @takes(0.001)
    def _a_millisecond_passes(self) -> None:
        self.paced_to += TICKS_A_MILLISECOND
        self.zx.while_code_runs()

    def _stand_in_for_rom(self) -> bool:
        """Tells whether the code goes on."""
        if self.pc == self.way_back:
            return False
        if self.pc not in self.routines:
            self._give_up("a part of the ROM that is not modelled")
        routine = self.routines[self.pc][1]
        if get_pair(self.registers, IY) != ERR_NR and routine not in NEED_NO_IY:
            self._give_up("a ROM routine, called with IY changed")
        routine(self)
        self.pc = self.pop_word()
        self.registers[CLOCK] += 10
        return True

    def _give_up(self, cause: str) -> NoReturn:
        unsupported(f"machine code at address {self.pc} ({cause})")

    def on_enter(self, address: int) -> int | None:
        if address < PIXELS:
            return None
        self.zx.byte_at(address, "machine code")
        return address

    def on_read(self, address: int) -> int:
        return self.zx.byte_at(address, "machine code's reading")

    def on_write(self, address: int, byte: int) -> None:
        if address in STEERING_BYTES and byte != self.on_read(address):
            unsupported(f"machine code's writing at address {address} (a hook)")
        self.zx.put_byte(address, byte, "machine code's writing")
        if address >= self.zx.variables_start():
            self.reads_watched[address] = self.writes_watched[address] = 0

    def on_in(self, port: int, next_address: int) -> int:
        return self.zx.read_port(port, next_address)

    def on_halt(self) -> None:
        self.registers[CLOCK] += -self.registers[CLOCK] % TICKS_A_FRAME

    def on_interrupt_mode(self, mode: int) -> None:
        if mode == 2:
            vectors = self.registers[VECTOR] << 8
            unsupported(f"machine code's IM 2 (interrupts through address {vectors})")
