"""A line as the machine stores it. Text files and tapes are both read into these."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

Origin = tuple[int, int]
"""A line and a column of the source text."""


@dataclass(frozen=True)
class CodedLine:
    number: int
    codes: str
    """Up to and including the code of REM, if it has one."""
    origins: Sequence[Origin]
    """Where each code came from, and where the line ends."""
    remark: str = ""
    """What follows REM."""


class Refusal(Exception):
    """Why the machine would not take a line, and at which of its codes."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset
