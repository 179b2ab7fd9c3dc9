"""The 82143A printer's buffer and paper: 24 cells of seven dot columns to a line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

CELL, LINE_WIDTH, BUFFER_BYTES = 7, 168, 43
GRAPHICS = "▒"
# What the printer makes of the codes that are no ASCII to it.
PRINTED_SHAPES = dict(enumerate("♦×x←αβΓ↓Δσ♦λµ∡τΦΘΩδÅåÄäÖöÜüÆæ≠£▒")) | dict(
    zip(b"^`{}\x7f", "↑⊤π→⊢", strict=True)
)


class Mode(NamedTuple):
    is_wide: bool = False
    is_lower_case: bool = False
    takes_columns: bool = False


Marks = tuple[tuple[str, int], ...]
"""What one byte prints: characters, each with its width in dot columns."""


class Printer:
    """Its state is never changed in place, so that a shallow copy keeps it."""

    def __init__(self, put_out: Callable[[str], object]) -> None:
        self.put_out = put_out
        self.buffer: tuple[Marks, ...] = ()
        self.mode = Mode()
        self.was_at_right = False

    def duplicate(self) -> Printer:
        twin = Printer(self.put_out)
        vars(twin).update(vars(self))
        return twin

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.mode = mode
            self._receive(())

    def add_text(self, text: str) -> None:
        for character in text:
            if "\x80" <= character <= "\xff":
                code = ord(character) & 127
                character = {0x7E: "Σ", 0x1D: "≠", 0x0D: "∡"}.get(code, chr(code))
            is_lowered = self.mode.is_lower_case and character.isascii()
            self._add([character.lower() if is_lowered else character], CELL)

    def add_column(self, dots: int) -> None:
        self._add([GRAPHICS if dots else " "], 1)

    def skip_cells(self, count: int) -> None:
        self._add(" " * count, CELL)

    def skip_columns(self, count: int) -> None:
        self.skip_cells(count // CELL)
        self.skip_dots(count % CELL)

    def skip_dots(self, count: int) -> None:
        self._add(" " * count, 1)

    def end_line(self, at_right: bool) -> None:
        """Of a text that takes several lines, only the last is justified."""
        self.was_at_right = at_right
        self._print(at_right)
        while any(self.buffer):
            self._print(at_right)
        self.buffer = ()

    def flush(self) -> None:
        if self.buffer:
            self.end_line(self.was_at_right)

    def _add(self, characters: Iterable[str], width: int) -> None:
        width *= 2 if self.mode.is_wide else 1
        self._receive(tuple((character, width) for character in characters))

    def _receive(self, marks: Marks) -> None:
        self.buffer += (marks,)
        if len(self.buffer) == BUFFER_BYTES:
            self._print(at_right=False)

    def _print(self, at_right: bool) -> None:
        """As much of the buffer as fits on a line."""
        placed, column = [], 0
        while self.buffer:
            marks, *rest = self.buffer
            if marks and column + marks[0][1] > LINE_WIDTH:
                break
            self.buffer = (marks[1:], *rest) if marks[1:] else tuple(rest)
            for character, width in marks[:1]:
                placed.append((column, character))
                column += width
        margin = LINE_WIDTH - column if at_right and not self.buffer else 0
        cells = {(margin + at) // CELL: mark for at, mark in placed if mark != " "}
        line = "".join(cells.get(n, " ") for n in range(LINE_WIDTH // CELL))
        self.put_out(line.rstrip(" "))
