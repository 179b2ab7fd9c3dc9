"""The line that a person types at an INPUT, as the lower screen echoes it."""

from __future__ import annotations

from contextlib import suppress

from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.colours import FLASH
from transpile.runtime.basic.spectrum.memory import CAPS_LOCK, FLAGS2, LOWER, SPOSNL
from transpile.runtime.basic.spectrum.screen import Screen


class Editor:
    def __init__(self, screen: Screen, kind: str, quoted: bool = False) -> None:
        self.screen = screen
        self.kind = kind
        self.quote = '"' if quoted else ""
        self.start = self.furthest = self._cursor()
        self.refused = ""

    def show(self, typed: str) -> None:
        """Echoes an unfinished line, with the flashing cursor."""
        letter = "C" if self.screen.memory[FLAGS2] & CAPS_LOCK else "L"
        self._echo(typed, f"{chr(FLASH)}\x01{letter}{chr(FLASH)}\x00")

    def finish(self, typed: str) -> None:
        """Echoes the answer, and leaves the print position after it."""
        self._echo(typed, "")

    def refuse(self, typed: str, codes: str) -> None:
        self.show(f"{codes}?")
        self.finish("")
        self.refused = typed

    def _echo(self, typed: str, cursor: str) -> None:
        screen, quote = self.screen, self.quote
        screen.select(LOWER)
        self._go_to(self.start)
        screen.after_space = True
        # A line that is too long for the screen is taken all the same.
        with suppress(Report):
            screen.put(quote + typed.replace(quote, 2 * quote) + cursor + quote)
        end = self._cursor()
        with suppress(Report):
            while self._cursor() > self.furthest:
                screen.put(" ")
        self.furthest = end
        self._go_to(end)

    def _cursor(self) -> tuple[int, int]:
        """The line and room, so that what comes later on the screen is smaller."""
        return self.screen.memory[SPOSNL + 1], self.screen.memory[SPOSNL]

    def _go_to(self, cursor: tuple[int, int]) -> None:
        self.screen.memory[SPOSNL + 1], self.screen.memory[SPOSNL] = cursor
