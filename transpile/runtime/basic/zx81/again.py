"""CONT after a full screen, which runs the whole line again.

The line is a PRINT or a PLOT behind any number of IFs, and so changes no variable. The
translation cannot be entered there again. The line is evaluated from its stored codes
instead, as VAL would evaluate it, and what is left of the translated PRINT is ignored.
A port may have been edited, so it prints the same items again instead, or has a loop
over `tries` where they may differ.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, Self

from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import NEWLINE, Item
from transpile.runtime.basic.numbers import Numeric
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.zx81.charset import (
    CHARACTERS,
    KEYWORD_OF_CODE,
    codes_of,
    text_of,
)
from transpile.runtime.basic.zx81.items import COMMA, at, tab
from transpile.runtime.basic.zx81.memory import COORDS, SEED, stored_lines
from transpile.runtime.basic.zx81.screen import Screen
from transpile.runtime.positions import Locator, Position, PythonLine

TOKENS = {word: CHARACTERS[code] for code, word in KEYWORD_OF_CODE.items()}
# A string, a name, or a number with CHR$ 126 and its five bytes.
STORED_OPERAND = '(?s)"[^"]*"|[A-Z][A-Z0-9]*|[0-9.][^\ue07e]*\ue07e(.{5})'


class Continuing(Screen):
    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        self.after_line: bytearray | None = None
        """SEED and FRAMES, once the running line has been run again to its end."""
        self._items: list[Item] = []
        """Those of the running PRINT."""
        self._turns: int | None = None
        """How many more `tries` is to give."""
        self._sites: dict[int, list[Hashable]] = {}
        self._sites_again: Iterator[Hashable] = iter(())

    def tries(self) -> Iterator[int]:
        """Gives one turn, and another after each CONT."""
        try:
            self._turns = 1
            while self._turns:
                self._turns -= 1
                yield 0
        finally:
            self._turns = None

    def write(self, *items: Item) -> Self:
        if self.after_line is None:
            self._items += items
            try:
                self.put_items(items)
            except Report as report:
                self._go_on_after(report, partial(self._put_again, self._items[:]))
                if self._turns or not self.runs_a_port:
                    self.after_line = self.memory[SEED:COORDS]
        return self

    def _put_again(self, items: list[Item]) -> None:
        self._items = items[:]
        self.put_items(items)

    def print(self, *items: Item, end: str = NEWLINE) -> None:
        super().print(*items, end=end)
        self._items.clear()
        if self.after_line is not None:
            self.memory[SEED:COORDS], self.after_line = self.after_line, None

    def str_(self, x: Numeric) -> str:
        return super().str_(x) if self.after_line is None else self.maths.str_(x)

    def set_pixel(self, x: Numeric, y: Numeric, black: bool) -> None:
        try:
            super().set_pixel(x, y, black)
        except Report as report:
            self._go_on_after(report, partial(super().set_pixel, x, y, black))

    def list_(self, line: Numeric = 0) -> None:
        try:
            super().list_(line)
        except Report as report:
            self._go_on_after(report, partial(super().list_, line))

    def abandon_statement(self) -> None:
        super().abandon_statement()
        self.after_line = None
        self._items.clear()

    def held_key(self, site: Hashable) -> str:
        """An INKEY$ is the same one when its line is run again."""
        place = self.locator.current() or (0,)
        sites = self._sites.setdefault(place[0], [])
        site = (site == 0 and next(self._sites_again, None)) or (place, site)
        if site not in sites:
            sites.append(site)
        is_ignored = self.after_line is not None
        return self.console.held if is_ignored else self.console.read_key(site)

    def continues(self, report: Report) -> bool:
        """Shows the report, and tells whether the person answers CONT."""
        place = self.locator.current()
        if not place or isinstance(place, PythonLine):
            return False
        text = f"{report.code}/{self.line_of(place)}".removesuffix("/")
        self.board.bottom_row = codes_of(f"{text}  C TO CONT")
        try:
            is_wanted = self.console.continues(text)
        finally:
            self.board.bottom_row = b""
        if is_wanted:
            self.abandon_statement()
            self.begin_command()
        return is_wanted

    def line_of(self, place: Position) -> str:
        return str(place[0])

    def _go_on_after(self, report: Report, same_again: Callable[[], None]) -> None:
        while report.code == "5" and self.continues(report):
            if self._turns is not None:
                self._turns = 1
                return None
            try:
                if self.runs_a_port:
                    return same_again()
                return self._run_again((self.locator.current() or (0,))[0])
            except Report as again:
                report = again
            finally:
                self._sites_again = iter(())
        raise report

    def _run_again(self, number: int) -> None:
        lines = stored_lines(self.memory)
        start, end = next(line[1:] for line in lines if line[0] == number)
        text, scope = self._with_names_for_numbers(text_of(self.memory[start:end]))
        self._sites_again = iter(self._sites.get(number, [])[:])
        *tests, statement = _parted(text, TOKENS["THEN"])[::2]
        if not all(self._value(test[1:], scope) for test in tests):
            return
        if statement[0] in (TOKENS["PLOT"], TOKENS["UNPLOT"]):
            x, y = (self._value(it, scope) for it in _parted(statement[1:], ",")[::2])
            super().set_pixel(x, y, black=statement[0] == TOKENS["PLOT"])
            return
        if statement[0] == TOKENS["LIST"]:
            super().list_(self._value(statement[1:] or "0", scope))
            return
        self.to_printer = statement[0] == TOKENS["LPRINT"]
        pieces = iter(parts := _parted(statement[1:], ";,"))
        for piece in pieces:
            if piece.startswith(TOKENS["AT"]):
                row, _ = self._value(piece[1:], scope), next(pieces)
                self.put_items([at(row, self._value(next(pieces), scope))])
            elif piece.startswith(TOKENS["TAB"]):
                self.put_items([tab(self._value(piece[1:], scope))])
            elif piece not in ("", ";"):
                self.put_items([COMMA if piece == "," else self._value(piece, scope)])
        if parts[-1] or len(parts) == 1:
            self.put_items([NEWLINE])

    def _with_names_for_numbers(self, text: str) -> tuple[str, Variables]:
        """The five bytes of a number count, and VAL would read its digits."""
        scope, prefix = Variables(), "N" * (text.count("N") + 2)

        def named(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            name = f"{prefix}{found.start()}"
            vars(scope)[name.lower()] = self.maths.from_bytes(codes_of(found[1]))
            return name

        return re.sub(STORED_OPERAND, named, text), scope

    def _value(self, text: str, scope: Variables) -> Any:
        try:
            terms = self._read_expression(text, "n")
        except Report:
            terms = self._read_expression(text, "$")
        return self._evaluate(terms, scope)[-1]


def _parted(text: str, marks: str) -> list[str]:
    """What lies between the marks, and each mark, outside strings and brackets."""
    parts, depth = [""], 0
    for piece in re.findall('"[^"]*"|[^ ]', text):
        depth += (piece == "(") - (piece == ")")
        if not depth and piece in list(marks):
            parts += piece, ""
        else:
            parts[-1] += piece
    return parts
