"""The printer's buffer. No printer is attached, but LPRINT fills it even so."""

from __future__ import annotations

from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.zx81.display import COLUMNS, DisplayFile, Output
from transpile.runtime.basic.zx81.memory import FLAGS, PRBUFF


class PrinterBuffer(Output):
    """AT and TAB check the screen's rows, as they do in PRINT."""

    def __init__(self, display: DisplayFile) -> None:
        self.memory, self.display = display.memory, display
        self.column = 0

    def flush(self) -> None:
        self.memory[PRBUFF : PRBUFF + COLUMNS] = bytes(COLUMNS)
        self.column = 0

    def put(self, code: int) -> None:
        if self.column == COLUMNS:
            self.flush()
        self.memory[PRBUFF + self.column] = code
        self.column += 1
        if code:
            self.memory[FLAGS] &= 0xFE

    def new_line(self) -> None:
        self.flush()
        self.memory[FLAGS] &= 0xFE

    def at(self, row: int, column: int) -> None:
        self.display.check(row, column)
        self.column = column

    def tab(self, column: int) -> None:
        display, gap = self.display, column - self.column
        if gap < 0:
            self.flush()
        if display.row + (0 <= gap < display.column) >= display.rows_for_print:
            raise Report("5")
        self.column = column
        self.memory[FLAGS] |= 1

    def comma(self) -> None:
        self.put(0)
        self.column = 16 if self.column <= 16 else COLUMNS
        self.memory[FLAGS] |= 1
