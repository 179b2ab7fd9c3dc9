"""The Nut processor's instruction set: a function for each of the 1,024 words."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from transpile.fuzz.simulators.hp41.arithmetic import Opcode, arithmetic
from transpile.fuzz.simulators.hp41.devices import PrinterPort, Timer
from transpile.fuzz.simulators.hp41.nut import A, C, M, N, Nut

# How opcodes number the digits and the status bits. 15 means something else.
DIGITS = (3, 4, 5, 10, 8, 6, 11, 14, 2, 9, 7, 13, 1, 12, 0, 14)
OTHER = 15
# The bits of a transfer's operand. Both together exchange.
STORES, RECALLS = 1, 2
# Orders to the printer.
SEND_BYTE, READ_STATUS, TEST_VALID, TEST_POWER = 0x007, 0x03A, 0x043, 0x083


def _short_jump(word: int) -> Opcode:
    wanted, offset = word >> 2 & 1, (word >> 3 & 63) - (word >> 3 & 64) - 1

    def jump(cpu: Nut) -> None:
        if cpu.carry == wanted:
            cpu.pc += offset

    return jump


def _long_jump(word: int) -> Opcode:
    def jump(cpu: Nut) -> None:
        second = cpu.second_word()
        target, calls = word >> 2 | second >> 2 << 8, not second & 2
        # A call into an empty page returns at once.
        if cpu.carry == second & 1 and (cpu.rom[target] or not calls):
            if calls:
                cpu.push(cpu.pc)
            cpu.pc = target

    return jump


def _clear_status(n: int, cpu: Nut) -> None:
    cpu.status &= ~(255 if n == OTHER else 1 << DIGITS[n])


def _set_status(n: int, cpu: Nut) -> None:
    if n == OTHER:
        cpu.key_latched &= cpu.cycles < cpu.key_released_at
    else:
        cpu.status |= 1 << DIGITS[n]


def _test_status(n: int, cpu: Nut) -> bool:
    return cpu.key_latched if n == OTHER else cpu.status >> DIGITS[n] & 1 == 1


def _step_pointer(cpu: Nut, step: int) -> None:
    cpu.pointers[cpu.selected] = (cpu.pointers[cpu.selected] + step) % 14


def _load_digit(n: int, cpu: Nut) -> None:
    cpu.put(n, cpu.pointers[cpu.selected], 1)
    _step_pointer(cpu, -1)


def _test_pointer(n: int, cpu: Nut) -> bool:
    if n == OTHER:
        _step_pointer(cpu, -1)
        return False
    return cpu.pointers[cpu.selected] == DIGITS[n]


def _set_pointer(n: int, cpu: Nut) -> None:
    if n == OTHER:
        _step_pointer(cpu, 1)
    else:
        cpu.pointers[cpu.selected] = DIGITS[n] % 14


def _transfer(n: int, cpu: Nut) -> None:
    match n >> 2:
        case 0:
            cpu.g = _transfer_byte(n, cpu, cpu.pointers[cpu.selected], cpu.g)
        case 1:
            _transfer_word(n, cpu, M)
        case 2:
            low = cpu.status & 255
            cpu.status ^= low ^ cpu.beeper if n & RECALLS else 0
            cpu.beeper = low if n & STORES else cpu.beeper
        case _:
            low = cpu.status & 255
            cpu.status ^= low ^ _transfer_byte(n, cpu, 0, low)


def _transfer_word(n: int, cpu: Nut, other: int) -> None:
    r = cpu.registers
    r[other], r[C] = r[C if n & STORES else other], r[other if n & RECALLS else C]


def _transfer_byte(n: int, cpu: Nut, digit: int, held: int) -> int:
    """Between two digits of C and a byte that is held elsewhere. Gives the new one."""
    c = cpu.registers[C]
    byte = c >> 4 * digit & 255 if digit < 13 else c >> 48 & 0xF0 | c & 15
    if n & RECALLS and digit < 13:
        cpu.put(held, digit, 2)
    elif n & RECALLS:
        cpu.put(held, 0, 1)
        cpu.put(held >> 4, 13, 1)
    return byte if n & STORES else held


def _control(n: int, cpu: Nut) -> bool:
    match n:
        case 13 | 14 | 15 if n == 15 or cpu.carry == (n == 13):
            cpu.pc = cpu.pop()
        case 9 | 10:
            cpu.decimal = n == 10
        case 2 | 3:
            cpu.selected = n - 2
        case 0:
            cpu.pop()
        case 1:  # It sleeps, and wakes with a carry if the display was off.
            cpu.awake, cpu.pc = cpu.key_latched, 0
            cpu.set_bank(1)
            return not cpu.lcd.lit
        case 4:
            return cpu.pointers[0] == cpu.pointers[1]
        case 6:
            cpu.registers[:3] = 0, 0, 0
        case 7:
            cpu.pc = cpu.address_in_c()
        case 8:
            cpu.put(cpu.key, 3, 2)
        case 11 | 12:
            cpu.lcd.lit = n == 12 and not cpu.lcd.lit
    return False


def _bus(n: int, cpu: Nut) -> None:
    r = cpu.registers
    match n:
        case 4:
            cpu.put(cpu.second_word(), 0, 3)
        case 9:
            cpu.address = r[C] & 0x3FF
            cpu.peripheral *= cpu.peripheral != Timer.ADDRESS
        case 0 | 1 | 2 | 3:
            _transfer_word(n, cpu, N)
        case 12:
            cpu.put(cpu.rom[cpu.address_in_c()], 0, 3)
        case 5:
            cpu.push(cpu.address_in_c())
        case 6:
            cpu.put(cpu.pop(), 3, 4)
        case 8:
            cpu.pc = cpu.pc & 0xFF00 | cpu.key
        case 11:
            cpu.write(None)
        case 13:
            r[C] |= r[A]
        case 14:
            r[C] &= r[A]
        case 15:
            cpu.peripheral = r[C] & 255


def _write_register(n: int, cpu: Nut) -> None:
    cpu.address = cpu.address & ~15 | n
    cpu.write(n)


def _read_register(n: int, cpu: Nut) -> None:
    if n:
        cpu.address = cpu.address & ~15 | n
    cpu.registers[C] = cpu.read(n)


def _rotate(n: int, cpu: Nut) -> None:
    c, bits = cpu.registers[C], 4 * DIGITS[n]
    cpu.registers[C] = c >> bits | (c & (1 << bits) - 1) << 56 - bits


def _switch_bank(n: int, cpu: Nut) -> None:
    if n in (4, 6) and cpu.pc >> 12 in (3, 5):
        cpu.set_bank(n // 2 - 1)


def _to_peripheral(n: int, cpu: Nut) -> bool:
    """The words that follow are for it, up to an odd one."""
    port, word = cpu.printer_port if n == PrinterPort.ADDRESS else None, 0
    while not word & 1:
        word = cpu.second_word()
        if port and word == SEND_BYTE:
            port.receive(cpu.registers[C] & 255)
        elif port and word == READ_STATUS:
            cpu.registers[C] = port.status() << 40
    return bool(port) and word in (TEST_VALID, TEST_POWER)


def _nothing(n: int, cpu: Nut) -> None:
    """Tests of flags that only an absent peripheral could raise."""


GROUPS: tuple[Callable[[int, Nut], bool | None], ...] = (
    *(_switch_bank, _clear_status, _set_status, _test_status),
    *(_load_digit, _test_pointer, _transfer, _set_pointer),
    *(_control, _to_peripheral, _write_register, _nothing),
    *(_bus, _nothing, _read_register, _rotate),
)


def _miscellaneous(word: int) -> Opcode:
    return partial(GROUPS[word >> 2 & 15], word >> 6)


CLASSES = _miscellaneous, _long_jump, arithmetic, _short_jump
OPCODES = [CLASSES[word & 3](word) for word in range(1024)]
