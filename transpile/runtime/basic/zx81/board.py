"""The ZX81's memory, clock, keys and picture, as a console uses them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from transpile.runtime.basic.board import Board, Frame
from transpile.runtime.basic.png import Raster
from transpile.runtime.basic.variables import Variables, variables_in_frame
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.charset import CODES, text_of
from transpile.runtime.basic.zx81.display import COLUMNS, ROWS, DisplayFile, rows_in
from transpile.runtime.basic.zx81.memory import (
    DF_SZ,
    FRAMES,
    PROGRAM,
    SEED,
    fresh_memory,
)
from transpile.runtime.basic.zx81.picture import screen_lines, screen_raster

UPPER_ROWS = 22
# The cursor keys are the digits below their arrows, which is what games look for.
DIGIT_OF_ARROW = str.maketrans("\x08\x0a\x0b\x09", "5678")


class ZX81Board(Board):
    name = "ZX81"
    seed_address, clock_address = SEED, FRAMES
    idle_release_counts = False

    def __init__(
        self,
        stored: bytes = b"",
        saved: Iterable[tuple[int, bytes]] = (),
        processor: Callable[[Any], Any] | None = None,
    ) -> None:
        """Takes the program's bytes, and by address what else its file hands on."""
        self.memory, self.processor = fresh_memory(), processor
        self.bottom_row = b""
        """The report that a person sees there while the machine waits."""
        self.answer = b""
        """What INPUT shows, in the second row below those for PRINT."""
        self.has_saved = False
        self.memory[PROGRAM : PROGRAM + len(stored)] = stored
        DisplayFile(self.memory).start_at(PROGRAM + len(stored))
        for address, data in saved:
            self.memory[address : address + len(data)] = data

    def set_up(self, seed: int, frames: int | None) -> None:
        put_word(self.memory, SEED, seed)
        put_word(self.memory, FRAMES, 65535 if frames is None else frames)

    def tick(self, count: int) -> None:
        """The clock counts down, and keeps its top bit."""
        if count:
            put_word(
                self.memory, FRAMES, get_word(self.memory, FRAMES) - count | 0x8000
            )

    def has_keys_for(self, text: str) -> bool:
        return all(ord(letter) in CODES for letter in self._in_capitals(text))

    def as_typed(self, text: str) -> str:
        return self._in_capitals(text).translate(DIGIT_OF_ARROW)

    def _in_capitals(self, text: str) -> str:
        capitals = (each.upper() if each.isascii() else each for each in text)
        return "".join(capitals).replace("^", "**")

    def upper_text(self) -> str:
        return self._text(self._rows()[:UPPER_ROWS]).rstrip("\n")

    def lower_text(self) -> str:
        return self._text(rows_in(self.memory)[UPPER_ROWS:]).strip("\n")

    def _rows(self) -> list[bytes]:
        rows = [bytes(row) for row in rows_in(self.memory[:])] + [b""] * ROWS
        if self.answer:
            rows[ROWS + 1 - self.memory[DF_SZ]] = self.answer[-COLUMNS:]
        return rows[:ROWS]

    def _text(self, rows: Iterable[bytes | bytearray]) -> str:
        return "\n".join(text_of(row).rstrip(" ") for row in rows)

    def observe(self, variables: Variables) -> Frame:
        return {"text": self.upper_text(), **variables_in_frame(variables)}

    def appearance(self) -> Hashable:
        return self._shown()

    def _shown(self) -> tuple[bytes, ...]:
        rows = self._rows()
        rows[-1] = self.bottom_row or rows[-1]
        return tuple(row[:COLUMNS].ljust(COLUMNS, b"\0") for row in rows)

    def terminal_lines(self, colour: bool, large: bool, flashing: bool) -> list[str]:
        return screen_lines(self._shown(), colour, large)

    def parting_words(self) -> str:
        return "SAVE has kept nothing: no recorder is attached." * self.has_saved

    def raster(self, flashing: bool) -> Raster:
        return screen_raster(self._shown())
