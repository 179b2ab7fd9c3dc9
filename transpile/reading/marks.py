"""A post's lines, and the blocks that it marks as code."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field, replace

from transpile.machines.finding.lines import Line


class Mark(enum.Enum):
    PROSE = enum.auto()
    CODE = enum.auto()
    CODE_FIRST = enum.auto()
    """After `Code:`. Where the code ends was lost when the post was saved as text."""


@dataclass
class Post:
    """An article's lines without the marks, and what each block is marked as."""

    is_page: bool
    """It was HTML, so that its lines are not the file's."""
    lines: list[Line] = field(default_factory=list)
    blocks: list[Mark] = field(default_factory=lambda: [Mark.PROSE])
    quoted: set[int] = field(default_factory=set)
    """The numbers of the lines that a reply quotes with `>`."""

    @property
    def has_marks(self) -> bool:
        return any(mark is not Mark.PROSE for mark in self.blocks)

    def add(self, *lines: Line) -> None:
        self.lines += (replace(line, block=len(self.blocks) - 1) for line in lines)
