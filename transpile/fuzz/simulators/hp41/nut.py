"""The state of the HP-41's Nut processor, and its bus.

A register of 14 digits is one int with four bits a digit. Digit 0 is the lowest.
"""

from __future__ import annotations

from collections.abc import Iterable

from transpile.fuzz.simulators.hp41.devices import Lcd, PrinterPort, Timer
from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.machines.rpn.hp41.syntax.modules import (
    first_bank,
    page_records,
    words_of,
)

A, B, C, M, N, NOUGHT = range(6)
PAGE_WORDS = 4096
SWITCHED_PAGE = 5
PRINTER_PAGE, FIRST_PORT, PAGES = 6, 8, 16
# Through these words the system would run a module's machine code unasked.
POLLING_POINTS = slice(0xFF4, 0xFFB)

Pages = dict[tuple[int, int], list[int]]
"""The words of the ROM, by page and bank."""


def read_pages(mod: bytes) -> Pages:
    """Of a ROM whose pages have fixed places."""
    return {(page.position, page.bank): words_of(page) for page in page_records(mod)}


class Nut:
    def __init__(self, pages: Pages) -> None:
        self.pages, self.bank = pages, 1
        self.rom: list[int] = []
        for page in range(16):
            self.rom += pages.get((page, 1), [0] * PAGE_WORDS)
        self.registers = [0] * 6
        self.g = self.status = self.beeper = self.pc = self.cycles = 0
        self.pointers, self.selected = [0, 0], 0
        self.returns = [0] * 4
        self.carry, self.decimal, self.awake = True, False, True
        self.ram = dict.fromkeys([*range(0x10), *range(0x40, 0x200)], 0)
        self.address = self.peripheral = 0
        self.key, self.key_latched, self.key_released_at = 0, False, 0
        self.lcd, self.timer = Lcd(), Timer()
        self.printer_port = PrinterPort() if (PRINTER_PAGE, 1) in pages else None

    def plug_in(self, modules: Iterable[bytes]) -> None:
        """Each starts at a port of its own, which has two pages."""
        page = FIRST_PORT
        for module in modules:
            for words in first_bank(module):
                if page == PAGES:
                    raise NoOpinion("more modules than the four ports take")
                words[POLLING_POINTS] = [0] * len(words[POLLING_POINTS])
                self.rom[page * PAGE_WORDS : (page + 1) * PAGE_WORDS] = words
                page += 1
            page += page % 2

    def second_word(self) -> int:
        self.pc += 1
        self.cycles += 1
        return self.rom[self.pc - 1]

    def push(self, address: int) -> None:
        self.returns = [address, *self.returns[:3]]

    def pop(self) -> int:
        self.returns.append(0)
        return self.returns.pop(0)

    def put(self, value: int, digit: int, count: int) -> None:
        """Replaces `count` digits of C, from `digit` upward."""
        mask = (1 << 4 * count) - 1 << 4 * digit
        self.registers[C] = self.registers[C] & ~mask | value << 4 * digit & mask

    def address_in_c(self) -> int:
        return self.registers[C] >> 12 & 0xFFFF

    def set_bank(self, bank: int) -> None:
        if bank != self.bank:
            self.bank, start = bank, SWITCHED_PAGE * PAGE_WORDS
            self.rom[start : start + PAGE_WORDS] = self.pages[SWITCHED_PAGE, bank]

    def read(self, register: int) -> int:
        if self.peripheral == Lcd.ADDRESS and self.address not in self.ram:
            return self.lcd.read(register)
        if self.peripheral == Timer.ADDRESS:
            return self.timer.read(register)
        return self.ram.get(self.address, 0)

    def write(self, register: int | None) -> None:
        value = self.registers[C]
        if self.address in self.ram:
            self.ram[self.address] = value
        elif self.peripheral == Lcd.ADDRESS:
            self.lcd.write(register, value)
        elif self.peripheral == Timer.ADDRESS and register is not None:
            self.timer.write(register, value)
