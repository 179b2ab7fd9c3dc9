"""Temporary and permanent colours, kept where the ROM keeps them."""

from __future__ import annotations

from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.memory import (
    ATTR_P,
    ATTR_T,
    BORDCR,
    MASK_P,
    MASK_T,
    P_FLAG,
)

# Control codes
INK, PAPER, FLASH, BRIGHT, INVERSE, OVER, AT, TAB = range(16, 24)
# The temporary bits of P_FLAG. Each has its permanent twin one place higher.
OVER_ON, INVERSE_ON, INK_CONTRASTS, PAPER_CONTRASTS = 1, 4, 16, 64
TEMPORARY_FLAGS = 0b01010101


def _set_bits(memory: bytearray, address: int, mask: int, bits: int) -> None:
    memory[address] = memory[address] & ~mask | bits & mask


def set_colour(memory: bytearray, control: int, n: int) -> None:
    """Carries out INK n to OVER n for the rest of the statement."""
    if control in (INK, PAPER) and n <= 9:
        shift, flag = (0, INK_CONTRASTS) if control == INK else (3, PAPER_CONTRASTS)
        other_is_light = memory[ATTR_T] & 32 >> shift
        if n != 8:
            colour = n if n < 8 else 0 if other_is_light else 7
            _set_bits(memory, ATTR_T, 7 << shift, colour << shift)
        _set_bits(memory, MASK_T, 7 << shift, -(n >= 8))
        _set_bits(memory, P_FLAG, flag, -(n == 9))
    elif control in (FLASH, BRIGHT) and n in (0, 1, 8):
        bit = 128 if control == FLASH else 64
        _set_bits(memory, ATTR_T, bit, -(n == 1))
        _set_bits(memory, MASK_T, bit, -(n == 8))
    elif control in (INVERSE, OVER) and n <= 1:
        _set_bits(memory, P_FLAG, INVERSE_ON if control == INVERSE else OVER_ON, -n)
    else:
        raise Report("K")


def reset_colours(memory: bytearray, lower: bool) -> None:
    if lower:
        memory[ATTR_T], memory[MASK_T] = memory[BORDCR], 0
    else:
        memory[ATTR_T], memory[MASK_T] = memory[ATTR_P], memory[MASK_P]
    _set_bits(memory, P_FLAG, TEMPORARY_FLAGS, 0 if lower else memory[P_FLAG] >> 1)


def keep_colours(memory: bytearray) -> None:
    memory[ATTR_P], memory[MASK_P] = memory[ATTR_T], memory[MASK_T]
    _set_bits(memory, P_FLAG, TEMPORARY_FLAGS << 1, memory[P_FLAG] << 1)


def colour_cell(memory: bytearray, address: int) -> None:
    """Gives the attribute at this address the temporary colours."""
    kept, flags = memory[MASK_T], memory[P_FLAG]
    attribute = memory[ATTR_T]
    if kept:
        attribute = memory[address] & kept | attribute & ~kept
    if flags & PAPER_CONTRASTS:
        attribute = attribute & ~56 | (0 if attribute & 4 else 56)
    if flags & INK_CONTRASTS:
        attribute = attribute & ~7 | (0 if attribute & 32 else 7)
    memory[address] = attribute
