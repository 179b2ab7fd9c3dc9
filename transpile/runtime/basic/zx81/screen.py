"""PRINT, PLOT and INPUT on the ZX81."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Self

from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import NEWLINE, Item, Stream
from transpile.runtime.basic.jumps import PAST_ALL_LINES
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.zx81.board import ZX81Board
from transpile.runtime.basic.zx81.charset import (
    CHARACTERS,
    END_OF_ROW,
    QUOTE_IMAGE,
    codes_of,
)
from transpile.runtime.basic.zx81.display import COLUMNS, DisplayFile
from transpile.runtime.basic.zx81.items import AT, COMMA, TAB
from transpile.runtime.basic.zx81.memory import DF_SZ, FLAGS, stored_lines
from transpile.runtime.positions import Locator

CURSOR, LINE_CURSOR = "Ｌ", "＞"
ZERO_CODE = CHARACTERS.index("0")
STORED_NUMBER = rb"(?s)\x7e.{5}"


class Editor:
    """The line that a person types at an INPUT."""

    def __init__(self, board: ZX81Board, kind: str) -> None:
        self.board, self.kind, self.refused = board, kind, ""

    def show(self, typed: str) -> None:
        quote = '"' * (self.kind == "string")
        self.board.bottom_row = codes_of(quote + typed + CURSOR + quote)

    def refuse(self, typed: str, codes: str) -> None:
        self.refused = typed


class Screen(Computer):
    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        assert isinstance(console.board, ZX81Board)
        self.board = console.board
        self.display = DisplayFile(self.memory)
        self.printer_column = 0
        self.to_printer = False

    def write(self, *items: Item) -> Self:
        self.put_items(items)
        return self

    def print(self, *items: Item, end: str = NEWLINE) -> None:
        super().print(*items, end=end)
        self.to_printer = False

    def abandon_statement(self) -> None:
        self.to_printer = False

    def put_items(self, items: Iterable[Item]) -> None:
        display = self.display
        for item in items:
            if isinstance(item, Report):
                raise item
            if isinstance(item, Stream):
                self.to_printer = True
            elif self.to_printer:
                self._put_on_paper(
                    item if isinstance(item, str) else self.maths.str_(item)
                )
            elif not isinstance(item, str):
                display.write(codes_of(self.maths.str_(item)))
            elif item == NEWLINE:
                display.new_line()
            elif item == COMMA:
                display.comma()
            elif item.startswith(AT):
                display.at(ord(item[1]), ord(item[2]))
            elif item.startswith(TAB):
                display.tab(ord(item[1]))
            else:
                display.write(codes_of(item))

    def _put_on_paper(self, item: str) -> None:
        """No printer is attached, but AT and TAB check the screen's rows even so."""
        display, column = self.display, self.printer_column
        if item.startswith(AT):
            row, column = map(ord, item[1:])
            display.check(row, column)
        elif item.startswith(TAB):
            gap, column = ord(item[1]) - column, ord(item[1])
            if display.row + (0 <= gap < display.column) >= display.rows_for_print:
                raise Report("5")
        elif item == COMMA:
            column = 16 if column % COLUMNS < 16 else COLUMNS
        else:
            column = 0 if item == NEWLINE else (column + len(item)) % COLUMNS
        self.printer_column = column

    def list_(self, line: Numeric = 0) -> None:
        first, display = whole(line) % PAST_ALL_LINES, self.display
        for number, start, end in stored_lines(self.memory):
            if number >= first:
                mark = LINE_CURSOR if number == first else " "
                thousands = CHARACTERS[ZERO_CODE + number // 1000]
                digits = f"{thousands}{number % 1000:03}".lstrip("0") or "0"
                display.write(codes_of(digits.rjust(4) + mark))
                self.memory[FLAGS] |= 1  # no space before the first keyword
                codes = re.sub(STORED_NUMBER, b"", self.memory[start:end])
                if END_OF_ROW in codes:
                    unsupported("LIST of a line that holds CHR$ 118")
                display.write(codes.replace(bytes([QUOTE_IMAGE]), codes_of('""')))
                display.new_line()

    def cls(self) -> None:
        self.console.before_clearing()
        self.display.clear()

    def reset_screen(self) -> None:
        """As the editor does before each command."""
        self.memory[DF_SZ] = 2
        self.cls()

    def scroll(self) -> None:
        self.console.before_row_is_lost()
        self.display.scroll()

    def plot(self, x: Numeric, y: Numeric) -> None:
        self.set_pixel(x, y, black=True)

    def unplot(self, x: Numeric, y: Numeric) -> None:
        self.set_pixel(x, y, black=False)

    def set_pixel(self, x: Numeric, y: Numeric, black: bool) -> None:
        self.display.plot(abs(signed_byte(x)), abs(signed_byte(y)), black)

    def copy(self) -> None:
        """No printer is attached."""

    def prompt(self, *items: Item) -> Self:
        return self

    def input(self, *items: Item) -> None:
        return

    def edit(self, items: tuple[Item, ...], kind: str, quoted: bool = False) -> Editor:
        self.display.clear_lower()
        return Editor(self.board, kind)

    def accept(self, editor: Editor, text: str) -> None:
        self.board.bottom_row = b""
        self.memory[DF_SZ] = 2

    def input_string(self, *items: Item, more: bool = False) -> str:
        return super().input_string().replace('"', CHARACTERS[QUOTE_IMAGE])
