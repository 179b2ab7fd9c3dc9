"""A line as the machine stores it. Text files and tapes are both read into these."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass

Origin = tuple[int, int]
"""A line and a column of the source text."""

LINE_HEAD = 4
"""The bytes before a line's codes: its number, and its length."""


@dataclass(frozen=True)
class CodedLine:
    number: int
    codes: str
    """With the five bytes after each number, and with the code that ends a line."""
    origins: Sequence[Origin]
    """Where each code came from. The last stands for all further ones."""
    remark: str = ""
    """What follows REM, for people to read."""
    offset: int = 0
    """Of its number, in the stored program."""

    def origin(self, offset: int) -> Origin:
        return self.origins[min(offset, len(self.origins) - 1)]

    @property
    def stored(self) -> bytes:
        head = struct.pack(">H", self.number) + struct.pack("<H", len(self.codes))
        return head + self.codes.encode("latin-1")


class Refusal(Exception):
    """Why the machine would not take a line, and at which of its codes."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset
