"""Where things lie in a ZX81's memory."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.font import font_rows

GLYPHS, END_OF_ROM, SYSTEM_VARIABLES, PROGRAM = 7680, 8192, 16384, 16509
END_OF_RAM = 32768
FLAGS, RAMTOP, D_FILE, DF_CC, VARS = 16385, 16388, 16396, 16398, 16400
E_LINE, DF_SZ, MARGIN, NXTLIN, SEED = 16404, 16418, 16424, 16425, 16434
FRAMES, COORDS, S_POSN, CDFLAG, PRBUFF = 16436, 16438, 16441, 16443, 16444
SPARE_BYTES = (16417, 16507, 16508)
WRITABLE = {
    *(RAMTOP, RAMTOP + 1, DF_SZ, *SPARE_BYTES),
    *range(SEED, COORDS + 2),
    *range(PRBUFF, PRBUFF + 32),
}
READABLE = WRITABLE | {*range(D_FILE, VARS + 2), MARGIN, S_POSN, S_POSN + 1, CDFLAG}
SLOW_MODE = 0xC0
FULL_DISPLAY = 1 + 24 * 33
# The variables end with one byte, and the ROM keeps some to spare.
RESERVED_BYTES = 60
# The most that the two stacks take at either end of the free memory.
STACK_BYTES = 128


def fresh_memory() -> bytearray:
    """With no display file yet, which follows the program."""
    memory = bytearray(65536)
    memory[GLYPHS:END_OF_ROM] = font_rows()
    put_word(memory, RAMTOP, END_OF_RAM)
    memory[DF_SZ], memory[MARGIN], memory[CDFLAG] = 2, 55, SLOW_MODE
    return memory


def stored_lines(memory: bytearray) -> Iterator[tuple[int, int, int]]:
    """Each line's number, and where its codes start and end, less the last."""
    end = PROGRAM
    while (start := end + 4) < get_word(memory, D_FILE):
        number, end = (
            int.from_bytes(memory[end : end + 2]),
            start + get_word(memory, end + 2),
        )
        yield number, start, end - 1


def is_modelled(address: int, writing: bool) -> bool:
    """As far as the address alone tells."""
    if address < SYSTEM_VARIABLES:
        return writing or GLYPHS <= address < END_OF_ROM
    if address < PROGRAM:
        return address in (WRITABLE if writing else READABLE)
    return address < END_OF_RAM
