"""The memory map, and the memory of a machine that has just been switched on."""

from __future__ import annotations

from transpile.runtime.basic.spectrum.font import FONT
from transpile.runtime.basic.words import put_word

GLYPHS, PIXELS, ATTRIBUTES, PRINTER_BUFFER = 15616, 16384, 22528, 23296
SYSTEM_VARIABLES, CHANNEL_TABLE, PROGRAM, FIRST_UDG = 23552, 23734, 23755, 65368

INVERSES = bytes(range(255, -1, -1))

# System variables, under the manual's names.
LAST_K, REPDEL, STRMS, CHARS, RASP, ERR_NR = 23560, 23561, 23568, 23606, 23608, 23610
TV_FLAG, ERR_SP, MODE, NEWPPC, NSPPC, PPC = 23612, 23613, 23617, 23618, 23620, 23621
SUBPPC, BORDCR, VARS, CHANS, PROG, NXTLIN = 23623, 23624, 23627, 23631, 23635, 23637
E_LINE, WORKSP, STKBOT, STKEND, OLDPPC = 23641, 23649, 23651, 23653, 23662
FLAGS2, DF_SZ, SEED, FRAMES, UDG, COORDS = 23658, 23659, 23670, 23672, 23675, 23677
P_POSN, PR_CC, DF_CC, DFCCL, S_POSN, SPOSNL = 23679, 23680, 23684, 23686, 23688, 23690
SCR_CT, ATTR_P, MASK_P, ATTR_T, MASK_T = 23692, 23693, 23694, 23695, 23696
P_FLAG, SPARE_WORD, RAMTOP = 23697, 23728, 23730
# The low byte of the upper screen's print routine. Loaders aim it at a RET.
PRINT_ROUTINE, PRINTS, IS_SILENT = 23739, 244, 111
# Bits of FLAGS2.
PRINTER_IN_USE, CAPS_LOCK, ON_KEYBOARD_CHANNEL = 2, 8, 16
# A stream's word in STRMS holds one of these, or 0. The streams start at -3.
LOWER, UPPER, PRINTER = 1, 6, 16
FIRST_STREAMS, STREAM_0 = (LOWER, UPPER, 11, LOWER, LOWER, UPPER, PRINTER), STRMS + 6
# The stream for CLS and for the names that LOAD prints.
SYSTEM_STREAM = STRMS + 2

# The system variables that memory holds as the ROM would.
KEPT_VARIABLES = {
    *(*range(LAST_K, REPDEL + 2), *range(STRMS, ERR_NR + 1), MODE, NSPPC, BORDCR),
    *(VARS, VARS + 1, CHANS, CHANS + 1, PROG, PROG + 1, FLAGS2, DF_SZ, PRINT_ROUTINE),
    *(*range(OLDPPC, OLDPPC + 3), *range(SEED, PR_CC + 2), *range(S_POSN, P_FLAG + 1)),
    *range(SPARE_WORD, CHANNEL_TABLE),
}


def fresh_memory() -> bytearray:
    memory = bytearray(65536)
    memory[GLYPHS:PIXELS] = FONT
    memory[FIRST_UDG:] = FONT[8 * (ord("A") - 32) : 8 * (ord("V") - 32)]
    memory[LAST_K : REPDEL + 2] = 13, 35, 5
    memory[STRMS : STRMS + 2 * len(FIRST_STREAMS) : 2] = FIRST_STREAMS
    memory[RASP], memory[DF_SZ], memory[P_POSN] = 64, 2, 33
    memory[BORDCR] = memory[ATTR_P] = 56
    memory[ERR_NR] = memory[NSPPC] = 255
    put_word(memory, CHARS, GLYPHS - 8 * 32)
    put_word(memory, CHANS, CHANNEL_TABLE)
    put_word(memory, UDG, FIRST_UDG)
    put_word(memory, PR_CC, PRINTER_BUFFER)
    put_word(memory, RAMTOP, FIRST_UDG - 1)
    put_word(memory, RAMTOP + 2, 65535)
    return memory


def cell_address(row: int, column: int) -> int:
    """Of a cell's top byte. Each of the other seven is 256 further on."""
    return PIXELS + (row & 24) * 256 + (row & 7) * 32 + column


def cell_pixels(memory: bytes | bytearray, row: int, column: int) -> bytes:
    address = cell_address(row, column)
    return bytes(memory[address : address + 2048 : 256])


def inverted(pixels: bytes | bytearray) -> bytes:
    return bytes(pixels).translate(INVERSES)
