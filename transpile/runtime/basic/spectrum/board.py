"""The Spectrum's memory, clock, keys and picture, as a console uses them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from transpile.runtime.basic.board import Board, Frame
from transpile.runtime.basic.spectrum.charset import encode, is_typable
from transpile.runtime.basic.spectrum.frames import lower_text, observe, screen_text
from transpile.runtime.basic.spectrum.memory import (
    BORDCR,
    FLAGS2,
    FRAMES,
    LAST_K,
    PIXELS,
    PRINTER_BUFFER,
    SEED,
    fresh_memory,
)
from transpile.runtime.basic.spectrum.picture import picture
from transpile.runtime.basic.spectrum.recording import png
from transpile.runtime.basic.variables import Variables


class SpectrumBoard(Board):
    name = "Spectrum"
    seed_address, clock_address = SEED, FRAMES
    idle_port = 191
    """What IN reads with no key down. An issue 2 machine gives 255."""

    def __init__(self) -> None:
        self.memory = fresh_memory()

    def tick(self, count: int) -> None:
        now = int.from_bytes(self.memory[FRAMES : FRAMES + 3], "little") + count
        self.memory[FRAMES : FRAMES + 3] = (now & 0xFFFFFF).to_bytes(3, "little")

    def has_keys_for(self, text: str) -> bool:
        return is_typable(text)

    def as_typed(self, text: str) -> str:
        """With caps lock, if it is on."""
        return encode(text.upper() if self.memory[FLAGS2] & 8 else text)

    def key_was_pressed(self, key: str) -> None:
        self.memory[LAST_K] = ord(key)

    def upper_text(self) -> str:
        return screen_text(self.memory)

    def lower_text(self) -> str:
        return lower_text(self.memory)

    def observe(self, variables: Variables) -> Frame:
        return observe(self.memory, variables)

    def appearance(self) -> Hashable:
        return bytes(self.memory[PIXELS:PRINTER_BUFFER]), self.memory[BORDCR]

    def terminal_lines(self, colour: bool, large: bool, flashing: bool) -> list[str]:
        return picture(self.memory[:], colour, large, flashing)

    def screenshot(self) -> bytes:
        return png(self.memory)

    def add_options(self, parser: Any) -> None:
        early = "IN reads 255 with no key down"
        parser.add_argument("--issue-2", action="store_true", help=early)

    def take_options(self, options: Any) -> None:
        if options.issue_2:
            self.idle_port = 255
