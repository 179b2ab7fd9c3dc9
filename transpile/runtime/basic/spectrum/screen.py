"""Printing: the upper screen, the lower screen, and the printer."""

from __future__ import annotations

from typing import Protocol

from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.spectrum.charset import KEYWORDS, block_pixels
from transpile.runtime.basic.spectrum.colours import (
    AT,
    INK,
    INVERSE_ON,
    OVER_ON,
    TAB,
    colour_cell,
    reset_colours,
    set_colour,
)
from transpile.runtime.basic.spectrum.items import BACKSPACE, COMMA, RIGHT
from transpile.runtime.basic.spectrum.memory import (
    ATTR_P,
    ATTR_T,
    ATTRIBUTES,
    BORDCR,
    CHARS,
    COORDS,
    DF_SZ,
    FLAGS2,
    GLYPHS,
    IS_SILENT,
    LOWER,
    ON_KEYBOARD_CHANNEL,
    P_FLAG,
    P_POSN,
    PIXELS,
    PR_CC,
    PRINT_ROUTINE,
    PRINTER,
    PRINTER_BUFFER,
    PRINTER_IN_USE,
    PRINTS,
    S_POSN,
    SCR_CT,
    SPOSNL,
    SYSTEM_STREAM,
    SYSTEM_VARIABLES,
    UDG,
    UPPER,
    cell_address,
    inverted,
)
from transpile.runtime.basic.timing import takes
from transpile.runtime.basic.words import get_word, put_word

CURSORS = {UPPER: S_POSN, LOWER: SPOSNL, PRINTER: P_POSN}


class Surroundings(Protocol):
    def ask_to_scroll(self) -> None: ...

    def shape_at(self, address: int) -> bytes | bytearray:
        """The eight bytes there, if they are known."""

    def take_paper(self) -> None:
        """The printer's buffer is about to be printed."""


class Screen:
    """Positions are kept in memory as the ROM keeps them, counted backward.

    `room` is 33 at the left edge and 1 once a row is full; `line` is 24 at the top.
    """

    def __init__(self, memory: bytearray, surroundings: Surroundings) -> None:
        self.memory, self.surroundings = memory, surroundings
        self.opened = self.channel = UPPER
        """The channel that was opened last, and the one that output now goes to."""
        self.cursor = S_POSN
        self.skew = 0
        """By how many bytes a POKE has set DF CC apart from the print position."""
        self.after_space = False
        # For each channel, a control code with the operands that it has had so far.
        self.pending: dict[int, list[int]] = {UPPER: [], LOWER: [], PRINTER: []}
        self.clear_all()

    def select(self, channel: int) -> None:
        self.opened = self.channel = channel
        if channel == LOWER:
            self.memory[FLAGS2] |= ON_KEYBOARD_CHANNEL
        else:
            self.memory[FLAGS2] &= ~ON_KEYBOARD_CHANNEL
        self.cursor = CURSORS[channel]
        if channel != PRINTER:
            reset_colours(self.memory, channel == LOWER)

    def turn(self, lower: bool) -> None:
        """Sends the output of either screen's channel to this part."""
        if self.channel != PRINTER:
            self.channel, self.cursor = (LOWER, SPOSNL) if lower else (UPPER, S_POSN)

    def print_address(self) -> int:
        """DF CC"""
        room, line = self.memory[S_POSN], self.memory[S_POSN + 1]
        return cell_address(24 - line, 33 - room) + self.skew

    def print_from(self, address: int) -> None:
        self.skew += address - self.print_address()

    @takes(0.05)
    def clear_all(self) -> None:
        self.clear_screen()
        self.clear_lower()

    def clear_screen(self) -> None:
        memory = self.memory
        put_word(memory, COORDS, 0)
        if memory[SYSTEM_STREAM] not in (UPPER, PRINTER):
            unsupported("CLS with the system's stream changed")
        # If it has been sent to the printer, the ROM resets the printer's position.
        self.select(memory[SYSTEM_STREAM])
        self._blank(range(24), memory[ATTR_P if self.channel == UPPER else BORDCR])
        self.pending[self.channel].clear()
        if self.channel == UPPER:
            memory[PRINT_ROUTINE] = PRINTS
        memory[SCR_CT] = 1
        self._place(33, 24)

    def clear_last_rows(self, count: int) -> None:
        colours = self.memory[BORDCR if self.channel == LOWER else ATTR_P]
        self._blank(range(24 - count, 24), colours)

    def clear_lower(self) -> None:
        memory = self.memory
        if not 2 <= memory[DF_SZ] <= 24:
            unsupported(f"clearing a lower screen of {memory[DF_SZ]} rows")
        self._blank(range(24 - memory[DF_SZ], 22), memory[ATTR_P])
        self._blank(range(22, 24), memory[BORDCR])
        memory[DF_SZ], memory[SPOSNL], memory[SPOSNL + 1] = 2, 33, 23
        self.pending[LOWER].clear()
        self.select(LOWER)

    def end_input(self) -> None:
        memory = self.memory
        if memory[DF_SZ] >= memory[S_POSN + 1]:
            memory[S_POSN], memory[S_POSN + 1] = 33, memory[DF_SZ]
            self.skew = 0
        memory[SCR_CT] = 25 - memory[S_POSN + 1]
        self.clear_lower()

    def empty_printer_buffer(self) -> None:
        self.memory[PRINTER_BUFFER:SYSTEM_VARIABLES] = bytes(256)
        self.memory[FLAGS2] &= ~PRINTER_IN_USE
        self.memory[PR_CC] = 0
        # After COPY the ROM may reset the wrong position, to below the screen.
        self._place(33, 0)

    def feed_paper(self) -> None:
        self.surroundings.take_paper()
        self.empty_printer_buffer()

    def put(self, text: str) -> None:
        if self.memory[PRINT_ROUTINE] != PRINTS and self.opened == UPPER:
            if self.memory[PRINT_ROUTINE] == IS_SILENT:
                return
            unsupported("printing through another part of the ROM")
        pending = self.pending[self.opened]
        for letter in text:
            n = ord(letter)
            if pending or INK <= n <= TAB:
                pending.append(n)
                if len(pending) == (2 if pending[0] < AT else 3):
                    control, *operands = pending
                    pending.clear()
                    self._control(control, *operands)
            elif 32 <= n < 128 or 144 <= n < 165:
                self._put_glyph(n)
            elif n >= 165:
                self._put_keyword(n - 165)
            elif n >= 128:
                self._put_cell(block_pixels(n - 128))
            else:
                self._move(letter)

    def put_listed(self, line: str) -> None:
        """The codes of a program's line, after its number."""
        self.put(line + NEWLINE)

    def _control(self, control: int, first: int, second: int = 0) -> None:
        if control == TAB:
            self._space_to(first)
        elif control != AT:
            set_colour(self.memory, control, first)
        elif second > 31 or (first > 22 and self.channel != PRINTER):
            raise Report("B")
        elif self.channel == LOWER:
            self._place(33 - second, self._make_room(24 - first))
        elif self.channel == UPPER and 23 - first < self.memory[DF_SZ]:
            raise Report("5")
        else:
            self._place(33 - second, 24 - first)

    def _move(self, letter: str) -> None:
        room, line = self.memory[self.cursor], self.memory[self.cursor + 1]
        if letter == NEWLINE and self.channel == PRINTER:
            self.feed_paper()
        elif letter == NEWLINE:
            self._place(33, self._make_room(line) - 1)
        elif letter == COMMA:
            self._space_to(room - 2 & 16)
        elif letter == BACKSPACE and room < 33:
            self._place(room + 1, line)
        elif letter == BACKSPACE:
            # The ROM guards the wrong row: it will not go back into the top one.
            self._place(*((33, line) if line == 23 else (2, line + 1)))
        elif letter == RIGHT:
            # The ROM colours the cell, and then forgets to store the new position.
            flags, self.memory[P_FLAG] = self.memory[P_FLAG], OVER_ON
            self._put_glyph(32)
            if 1 < room < 33:
                self._place(room, line)
            else:
                self._place(33, self.memory[self.cursor + 1])
            self.memory[P_FLAG] = flags
        else:
            self._put_glyph(ord("?"))

    def _space_to(self, column: int) -> None:
        self.put(" " * (column + self.memory[self.cursor] - 1 & 31))

    def _put_keyword(self, index: int) -> None:
        word = KEYWORDS[index]
        if index >= 32 and word[0].isalpha() and not self.after_space:
            word = f" {word}"
        self.put(f"{word} " if index >= 3 and word[-1] not in "=>#" else word)

    def _put_glyph(self, n: int) -> None:
        memory = self.memory
        start = get_word(memory, CHARS) if n < 128 else get_word(memory, UDG) - 8 * 144
        address = start + 8 * n & 0xFFFF
        self.after_space = n == 32
        if GLYPHS <= address < PRINTER_BUFFER:
            self._put_cell(memory[address : address + 8])
        else:
            self._put_cell(self.surroundings.shape_at(address))

    @takes(0.0006)
    def _put_cell(self, pixels: bytes | bytearray) -> None:
        if self.channel == PRINTER:
            return self._put_on_paper(pixels)
        memory, cursor = self.memory, self.cursor
        room, line = memory[cursor], memory[cursor + 1]
        if room == 1:
            room, line = 33, line - 1
        if room == 33:
            line = self._make_room(line)
            self.skew *= cursor != S_POSN
        row = (48 - memory[DF_SZ] if cursor == SPOSNL else 24) - line
        if not 0 <= row < 24:
            unsupported("printing outside the screen")
        address = cell_address(row, 33 - room)
        if self.skew and cursor == S_POSN:
            address += self.skew
            if not PIXELS <= address < ATTRIBUTES or address & 0x700:
                unsupported("printing between the cells of the screen")
        cell = slice(address, address + 2048, 256)
        if memory[P_FLAG] & (INVERSE_ON | OVER_ON):
            pixels = self._combined(pixels, memory[cell])
        memory[cell] = pixels
        colour_cell(memory, ATTRIBUTES + (address >> 3 & 0x300 | address & 255))
        memory[cursor], memory[cursor + 1] = room - 1, line
        return None

    def _combined(self, pixels: bytes | bytearray, old: bytearray) -> bytes | bytearray:
        if self.memory[P_FLAG] & INVERSE_ON:
            pixels = inverted(pixels)
        if self.memory[P_FLAG] & OVER_ON:
            pixels = bytes(a ^ b for a, b in zip(pixels, old, strict=True))
        return pixels

    def _put_on_paper(self, pixels: bytes | bytearray) -> None:
        """Programs aim PR CC at the screen, for tall letters."""
        memory = self.memory
        if memory[P_POSN] == 1:
            self.feed_paper()
        start = get_word(memory, PR_CC)
        if not PIXELS <= start < SYSTEM_VARIABLES or not memory[P_POSN]:
            unsupported(f"printing at address {start}")
        rows = [start & 0xFF00 | start + 32 * n & 255 for n in range(8)]
        shape = self._combined(pixels, bytearray(memory[at] for at in rows))
        for address, byte in zip(rows, shape, strict=True):
            memory[address] = byte
        put_word(memory, PR_CC, start + 1)
        memory[P_POSN] -= 1
        memory[FLAGS2] |= PRINTER_IN_USE

    def _place(self, room: int, line: int) -> None:
        self.memory[self.cursor] = room
        if self.channel == PRINTER:
            put_word(self.memory, PR_CC, PRINTER_BUFFER + 33 - room)
        else:
            self.memory[self.cursor + 1] = line
            self.skew *= self.channel == LOWER

    def _make_room(self, line: int) -> int:
        """Scrolls if this line is not on the screen, and gives the line to use."""
        memory = self.memory
        if line < (2 if self.channel == LOWER else max(1, memory[DF_SZ])):
            raise Report("5")
        if self.channel == LOWER:
            while line + memory[DF_SZ] < 25:
                self._grow_lower()
        elif line == memory[DF_SZ]:
            self._scroll_upper()
            return memory[DF_SZ] + 1
        return line

    def _grow_lower(self) -> None:
        memory = self.memory
        memory[DF_SZ] += 1
        in_the_way = memory[DF_SZ] >= memory[S_POSN + 1]
        memory[S_POSN + 1] += in_the_way
        self.scroll_up(0 if in_the_way else max(0, 24 - memory[DF_SZ]))
        self._blank(range(23, 24), memory[BORDCR])

    @takes(0.04)
    def _scroll_upper(self) -> None:
        memory = self.memory
        memory[SCR_CT] = memory[SCR_CT] - 1 & 255
        if not memory[SCR_CT]:
            memory[SCR_CT] = 24 - memory[DF_SZ]
            colours = memory[ATTR_T : P_FLAG + 1]
            self.select(LOWER)
            self.put("scroll?")
            self.surroundings.ask_to_scroll()
            self.clear_lower()
            self.select(UPPER)
            memory[ATTR_T : P_FLAG + 1] = colours
        self.scroll_up(0)
        self.clear_last_rows(1)
        self.swap_last_colours()

    def swap_last_colours(self) -> None:
        """The lower screen has moved up too, and only its colours are put back."""
        memory, last = self.memory, ATTRIBUTES + 32 * 23
        freed = last - 32 * memory[DF_SZ]
        rows = slice(freed, freed + 32), slice(last, last + 32)
        memory[rows[0]], memory[rows[1]] = [memory[last]] * 32, [memory[freed]] * 32

    @takes(0.04)
    def scroll_up(self, top: int) -> None:
        memory = self.memory
        for third in range(top & 24, 24, 8):
            # Within a third, the rows of each pixel line follow one another.
            first, last = cell_address(max(top, third), 0), cell_address(third + 7, 0)
            for y in range(0, 2048, 256):
                memory[first + y : last + y] = memory[first + y + 32 : last + y + 32]
                if third < 16:
                    below = cell_address(third + 8, 0) + y
                    memory[last + y : last + y + 32] = memory[below : below + 32]
        start, end = ATTRIBUTES + 32 * top, ATTRIBUTES + 32 * 23
        memory[start:end] = memory[start + 32 : end + 32]

    def _blank(self, rows: range, attribute: int) -> None:
        memory, zeros, colours = self.memory, bytes(32), bytes([attribute]) * 32
        for row in rows:
            first = cell_address(row, 0)
            for address in range(first, first + 2048, 256):
                memory[address : address + 32] = zeros
            memory[ATTRIBUTES + 32 * row : ATTRIBUTES + 32 * row + 32] = colours
