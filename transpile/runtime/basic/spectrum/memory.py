"""The memory map, as far as a translation has one."""

from __future__ import annotations

from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.words import put_word

GLYPHS, PIXELS, ATTRIBUTES, PRINTER_BUFFER = 15616, 16384, 22528, 23296
SYSTEM_VARIABLES, PROGRAM, FIRST_UDG = 23552, 23755, 65368

# System variables, under the manual's names.
LAST_K, REPDEL, CHARS, RASP, MODE, BORDCR = 23560, 23561, 23606, 23608, 23617, 23624
FLAGS2, DF_SZ, SEED, FRAMES, UDG, COORDS = 23658, 23659, 23670, 23672, 23675, 23677
S_POSN, SPOSNL, SCR_CT, ATTR_P, MASK_P = 23688, 23690, 23692, 23693, 23694
ATTR_T, MASK_T, P_FLAG, SPARE_WORD, RAMTOP = 23695, 23696, 23697, 23728, 23730
# The low byte of the upper screen's print routine. Loaders aim it at a RET.
PRINT_ROUTINE, PRINTS, IS_SILENT = 23739, 244, 111

MODELLED = {
    *(LAST_K, REPDEL, REPDEL + 1, *range(CHARS, RASP + 2), BORDCR, DF_SZ),
    *(*range(SEED, COORDS + 2), SCR_CT, ATTR_P, MASK_P, SPARE_WORD, SPARE_WORD + 1),
}
READABLE = MODELLED | {*range(S_POSN, SPOSNL + 2), *range(RAMTOP, RAMTOP + 4)}
WRITABLE = MODELLED | {MODE, FLAGS2, ATTR_T, MASK_T, P_FLAG, PRINT_ROUTINE}


def is_modelled(address: int, writing: bool = False, program_size: int = 0) -> bool:
    """Whether PEEK, or POKE, does at this address what it does on the machine."""
    if address < SYSTEM_VARIABLES:
        return writing or address >= GLYPHS
    known = WRITABLE if writing else READABLE
    return address in known or address > PROGRAM + program_size


def room_below(ramtop: int, program_size: int) -> int:
    """No more than this many bytes are left for variables."""
    return ramtop - PROGRAM - program_size


def fresh_memory() -> bytearray:
    memory = bytearray(65536)
    memory[GLYPHS:PIXELS] = FONT
    memory[FIRST_UDG:] = FONT[8 * (ord("A") - 32) : 8 * (ord("V") - 32)]
    memory[LAST_K : REPDEL + 2] = 13, 35, 5
    memory[RASP], memory[DF_SZ] = 64, 2
    memory[BORDCR] = memory[ATTR_P] = 56
    put_word(memory, CHARS, GLYPHS - 8 * 32)
    put_word(memory, UDG, FIRST_UDG)
    set_ramtop(memory, FIRST_UDG - 1)
    put_word(memory, RAMTOP + 2, 65535)
    return memory


def set_ramtop(memory: bytearray, address: int) -> None:
    put_word(memory, RAMTOP, address)
    memory[address] = 0x3E  # marks the end of the GO SUB stack


def cell_address(row: int, column: int) -> int:
    """Of a cell's top byte. Each of the other seven is 256 further on."""
    return PIXELS + (row & 24) * 256 + (row & 7) * 32 + column


def cell_pixels(memory: bytes | bytearray, row: int, column: int) -> bytes:
    address = cell_address(row, column)
    return bytes(memory[address : address + 2048 : 256])


def inverted(pixels: bytes | bytearray) -> bytes:
    return bytes(byte ^ 255 for byte in pixels)
