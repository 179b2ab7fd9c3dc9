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
from transpile.runtime.basic.zx81.display import DisplayFile
from transpile.runtime.basic.zx81.items import AT, COMMA, TAB
from transpile.runtime.basic.zx81.memory import DF_SZ, FLAGS, stored_lines
from transpile.runtime.basic.zx81.printer import PrinterBuffer
from transpile.runtime.positions import Locator

CURSOR, LINE_CURSOR = "Ｌ", "＞"
ZERO_CODE = CHARACTERS.index("0")
STORED_NUMBER = rb"(?s)\x7e.{5}"


class Editor:
    """The line that a person types at an INPUT."""

    def __init__(self, board: ZX81Board, kind: str) -> None:
        self.board, self.kind, self.refused = board, kind, ""
        self.show("")

    def show(self, typed: str) -> None:
        quote = '"' * (self.kind == "string")
        self.board.answer = codes_of(quote + typed + CURSOR + quote)

    def refuse(self, typed: str, codes: str) -> None:
        self.refused = typed


class Screen(Computer):
    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        assert isinstance(console.board, ZX81Board)
        self.board = console.board
        self.display = DisplayFile(self.memory)
        self.printer = PrinterBuffer(self.display)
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
        for item in items:
            output = self.printer if self.to_printer else self.display
            if isinstance(item, Report):
                raise item
            if isinstance(item, Stream):
                self.to_printer = True
            elif not isinstance(item, str):
                output.write(codes_of(self.maths.str_(item)))
            elif item == NEWLINE:
                output.new_line()
            elif item == COMMA:
                output.comma()
            elif item.startswith(AT):
                output.at(ord(item[1]), ord(item[2]))
            elif item.startswith(TAB):
                output.tab(ord(item[1]))
            else:
                output.write(codes_of(item))

    def str_(self, x: Numeric) -> str:
        """The ROM prints the digits to get them. In LPRINT they go to the printer."""
        digits = self.maths.str_(x)
        if self.to_printer:
            self.printer.write(codes_of(digits))
            return ""
        self.memory[FLAGS] &= 0xFE
        return digits

    def llist(self, line: Numeric = 0) -> None:
        first = whole(line) % PAST_ALL_LINES
        if any(number >= first for number, _, _ in stored_lines(self.memory)):
            self.printer.new_line()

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

    def begin_command(self) -> None:
        self.memory[DF_SZ] = 2
        if self.printer.column:
            self.printer.flush()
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
        self.printer.flush()

    def prompt(self, *items: Item) -> Self:
        return self

    def input(self, *items: Item) -> None:
        return

    def edit(self, items: tuple[Item, ...], kind: str, quoted: bool = False) -> Editor:
        self.display.clear_lower()
        return Editor(self.board, kind)

    def accept(self, editor: Editor, text: str) -> None:
        self.board.answer = b""
        self.memory[DF_SZ] = 2
        self.memory[FLAGS] &= 0xFE  # Showing the answer gave keywords their space back.

    def input_string(self, *items: Item, more: bool = False) -> str:
        return super().input_string().replace('"', CHARACTERS[QUOTE_IMAGE])
