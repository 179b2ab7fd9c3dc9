"""The display file: 24 rows of codes in memory, each closed by CHR$ 118.

A row has no more codes than have been printed on it, unless CLS has filled it. So rows
grow and shrink, and all that follows them moves.
"""

from __future__ import annotations

from abc import ABC, abstractmethod

from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.timing import takes
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.charset import (
    END_OF_ROW,
    KEYWORD_OF_CODE,
    QUESTION_MARK,
    QUOTE,
    QUOTE_IMAGE,
    codes_of,
)
from transpile.runtime.basic.zx81.memory import (
    COORDS,
    D_FILE,
    DF_CC,
    DF_SZ,
    FLAGS,
    RAMTOP,
    S_POSN,
    VARS,
)

ROWS, COLUMNS = 24, 32
ROW_END = bytes([END_OF_ROW])
FIRST_SPACED_KEYWORD = 216
# With less memory than 3¼K, CLS leaves the rows empty.
LEAST_RAMTOP_FOR_FULL_ROWS = 0x4D00


def rows_in(memory: bytearray) -> list[bytearray]:
    start, end = get_word(memory, D_FILE), get_word(memory, VARS)
    return memory[start + 1 : end].split(ROW_END)[:-1]


class Output(ABC):
    """What spells codes out, on the screen or for the printer."""

    memory: bytearray

    @abstractmethod
    def put(self, code: int) -> None:
        """A code that has a shape."""

    def write(self, codes: bytes) -> None:
        for code in codes:
            if not code & 64:
                self.put(code)
            elif code in KEYWORD_OF_CODE:
                self._keyword(code)
            else:
                self.put(QUOTE if code == QUOTE_IMAGE else QUESTION_MARK)

    def _keyword(self, code: int) -> None:
        word = KEYWORD_OF_CODE[code]
        is_word = word[0].isalpha()
        if is_word and code >= FIRST_SPACED_KEYWORD and not self.memory[FLAGS] & 1:
            self.put(0)
        self.write(codes_of(word))
        if is_word and code >= 128:
            self.memory[FLAGS] |= 1
            self.put(0)


class DisplayFile(Output):
    """The print position is kept where the ROM keeps it, for programs to PEEK."""

    def __init__(self, memory: bytearray) -> None:
        self.memory = memory

    @property
    def row(self) -> int:
        return ROWS - self.memory[S_POSN + 1]

    @property
    def column(self) -> int:
        return COLUMNS + 1 - self.memory[S_POSN]

    @property
    def rows_for_print(self) -> int:
        return ROWS - self.memory[DF_SZ]

    def start_at(self, address: int) -> None:
        put_word(self.memory, D_FILE, address)
        put_word(self.memory, VARS, address)
        self.clear()

    @takes(0.04)
    def clear(self) -> None:
        start, end = get_word(self.memory, D_FILE), get_word(self.memory, VARS)
        self._replace(start, end, ROW_END + self._blank_row() * ROWS)
        self.move(0, 0)

    def clear_lower(self) -> None:
        first = self.rows_for_print
        if not 0 < first <= ROWS - 2:
            unsupported("INPUT after this POKE 16418, which crashes the machine")
        row, column = self.row, self.column
        blank = self._blank_row() * (ROWS - first)
        self._replace(self._start_of(first), get_word(self.memory, VARS), blank)
        if first <= row < ROWS:
            self.move(row, column)

    def _blank_row(self) -> bytes:
        is_full = get_word(self.memory, RAMTOP) >= LEAST_RAMTOP_FOR_FULL_ROWS
        return bytes(COLUMNS * is_full) + ROW_END

    def _replace(self, start: int, end: int, codes: bytes) -> None:
        memory = self.memory
        rest = codes + memory[end : get_word(memory, VARS)]
        memory[start : start + len(rest)] = rest
        put_word(memory, VARS, start + len(rest))

    def _start_of(self, row: int) -> int:
        address = get_word(self.memory, D_FILE) + 1
        for _ in range(row):
            address = self.memory.index(END_OF_ROW, address) + 1
        return address

    def move(self, row: int, column: int) -> None:
        """A short row is filled with spaces up to the column."""
        memory = self.memory
        start = self._start_of(row)
        if column:
            end = memory.index(END_OF_ROW, start)
            if end < start + column:
                self._replace(end, end, bytes(start + column - end))
        memory[S_POSN], memory[S_POSN + 1] = COLUMNS + 1 - column, ROWS - row
        put_word(memory, DF_CC, start + column)

    def at(self, row: int, column: int) -> None:
        self.check(row, column)
        self.move(row, column)

    def check(self, row: int, column: int) -> None:
        if row >= ROWS:
            raise Report("B")
        if row >= self.rows_for_print:
            raise Report("5")
        if column >= COLUMNS:
            raise Report("B")

    def tab(self, column: int) -> None:
        row = self.row + (column < self.column)
        if row >= self.rows_for_print:
            raise Report("5")
        self.move(row, column)
        self.memory[FLAGS] |= 1

    def comma(self) -> None:
        self.put(0)
        self.move(self.row, 16 if self.column <= 16 else COLUMNS)
        self.memory[FLAGS] |= 1

    def new_line(self) -> None:
        self._check_row()
        self.move(self.row + 1, 0)
        self.memory[FLAGS] |= 1

    def _check_row(self) -> None:
        if self.column == 0 and self.row in (self.rows_for_print, ROWS):
            raise Report("5")

    @takes(0.0004)
    def put(self, code: int) -> None:
        memory = self.memory
        self._check_row()
        address = get_word(memory, DF_CC)
        if memory[address] == END_OF_ROW and memory[S_POSN] == 1:
            self.move(self.row + 1, 0)
            self._check_row()
            address += 1
        if memory[address] == END_OF_ROW:
            self._replace(address, address, b"\0")
        memory[address] = code
        put_word(memory, DF_CC, address + 1)
        memory[S_POSN] -= 1
        if code:
            # Bit 0 says that a keyword needs no space before it.
            memory[FLAGS] &= 0xFE

    @takes(0.015)
    def scroll(self) -> None:
        last = self.rows_for_print
        if not 0 < last < ROWS:
            unsupported("SCROLL after this POKE 16418, which crashes the machine")
        end = self._start_of(last)
        self._replace(end, end, ROW_END)
        self._replace(self._start_of(0), self._start_of(1), b"")
        self.move(last - 1, 0)

    @takes(0.004)
    def plot(self, x: int, y: int, black: bool) -> None:
        self.memory[COORDS], self.memory[COORDS + 1] = x, y
        if y > 43:
            raise Report("B")
        self.at(21 - y // 2, x // 2)
        code = self.memory[get_word(self.memory, DF_CC)]
        # A bit for each quarter. The codes from 128 are those with the last one set.
        quarters = 0 if code & 127 > 7 else code ^ 0x8F if code > 127 else code
        bit = 1 << x % 2 + 2 * (1 - y % 2)
        quarters = quarters | bit if black else quarters & ~bit
        self.put(quarters ^ 0x8F if quarters > 7 else quarters)
