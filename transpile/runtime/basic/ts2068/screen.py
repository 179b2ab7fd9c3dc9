"""Printing, with the six codes that are keywords too, and the cursor codes mended."""

from __future__ import annotations

from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.spectrum.colours import OVER_ON
from transpile.runtime.basic.spectrum.items import BACKSPACE, RIGHT
from transpile.runtime.basic.spectrum.memory import P_FLAG
from transpile.runtime.basic.spectrum.screen import Screen

TIMEX_KEYWORDS = {
    "\x0c": "DELETE",
    "{": "ON ERR",
    "|": "STICK",
    "}": "SOUND",
    "~": "FREE",
    "\x7f": "RESET",
}
THEN_KEYWORD = "\xcb"


class TimexScreen(Screen):
    shows_keywords = True
    """For all six codes, as it does until something is printed. Else only for two."""

    def put_listed(self, line: str) -> None:
        """The codes show as keywords where a statement may start."""
        may_start, is_quoted = True, False
        for code in line:
            self.shows_keywords = may_start
            self.put(code)
            is_quoted ^= code == '"'
            if code == "\x0c" or (code > " " and code not in "0123456789{"):
                may_start = code == THEN_KEYWORD or (code == ":" and not is_quoted)
        self.put(NEWLINE)

    def _put_glyph(self, n: int) -> None:
        if n < 123 or n > 127 or not self._put_as_keyword(chr(n)):
            super()._put_glyph(n)

    def _put_as_keyword(self, letter: str) -> bool:
        is_keyword = letter in (TIMEX_KEYWORDS if self.shows_keywords else "|~")
        if is_keyword:
            self.put(" " * (not self.after_space) + TIMEX_KEYWORDS[letter] + " ")
        return is_keyword

    def _move(self, letter: str) -> None:
        room, line = self.memory[self.cursor], self.memory[self.cursor + 1]
        if letter == BACKSPACE and room == 33:
            self._place(*((33, line) if line == 24 else (2, line + 1)))
        elif letter == RIGHT:
            flags, self.memory[P_FLAG] = self.memory[P_FLAG], OVER_ON
            self._put_glyph(32)
            self.memory[P_FLAG] = flags
        elif not self._put_as_keyword(letter):
            super()._move(letter)
