"""A listing's lines, and the cells in them: each holds one step, or is meant to."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic

from transpile.machines.rpn.syntax.notation import NotAStep, Notation, Role, T, Written

COMMENT_MARK = re.compile(r"\s*(?:;+|#+|@|//+) ?")
GUTTER = re.compile(r"\t|\s\s")
_HEADING_WORD = (
    r"\b(?:line|step|code|keycodes?|keys?|entry|display|comments?|remarks?)\b"
)
HEADING = re.compile(rf"(?:\W|{_HEADING_WORD}|\b00\b)+", re.IGNORECASE)
# A table that lost its line ends in copying starts with its headings.
_RUN_IN_HEADING = re.compile(
    rf"(?:\W*{_HEADING_WORD}){{2,}}\W+(?=0?01\b)", re.IGNORECASE
)
_BLANKS = str.maketrans(dict.fromkeys("\xa0\u2007\u2009\u202f\u200b\ufeff", " "))
_TABLE_ROW = re.compile(r"\s*[0-9]*\s*[|│](?!-\s*[\"“'])|\s*`|[^\"“”'‘’ᵀ⊤^]*$")
_TEXT_OR_RULING = re.compile(r'((?:\|-)?["“„][^"“”]*["“”])|[|│`]|\\(?=\*)')


@dataclass(frozen=True)
class PrintedLine:
    number: int
    """Its line in the source, from 1."""
    written: str
    text: str
    """With blanks for table rules and the like, so that columns stay in place."""

    @classmethod
    def of(cls, number: int, written: str, notation: Notation[Any]) -> PrintedLine:
        text = written.translate(_BLANKS)
        if _TABLE_ROW.match(text):
            text = _TEXT_OR_RULING.sub(lambda found: found[1] or " ", text)
        if heading := _RUN_IN_HEADING.match(text):
            text = " " * heading.end() + text[heading.end() :]
        return cls(number, written, notation.tidied(text).rstrip())

    @property
    def is_comment(self) -> bool:
        return bool(COMMENT_MARK.match(self.written))

    @property
    def is_content(self) -> bool:
        return bool(self.text) and not self.is_comment


@dataclass(frozen=True)
class Cell(Generic[T]):
    """A line, or one column of it."""

    line: PrintedLine
    start: int
    digits: str
    """Its step number as written, if it has one."""
    body_start: int
    body: str
    reading: Written[T] | NotAStep

    @classmethod
    def bare(cls, line: PrintedLine, notation: Notation[T]) -> Cell[T]:
        body = line.text.lstrip()
        start = len(line.text) - len(body)
        return cls(line, start, "", start, body, notation.attempt(body, False))

    @classmethod
    def numbered(
        cls, line: PrintedLine, head: re.Match[str], end: int, notation: Notation[T]
    ) -> Cell[T]:
        """`head` has matched the step number and what sets it off."""
        body = line.text[head.end() : end].rstrip()
        reading = notation.attempt(body, True)
        return cls(line, head.start(1), head[1], head.end(), body, reading)

    @property
    def number(self) -> int:
        return int(self.digits or 0)

    @property
    def reads(self) -> bool:
        return isinstance(self.reading, Written)

    @property
    def is_sure(self) -> bool:
        """Whether it is a step beyond doubt, with no further column for a remark."""
        is_clear = isinstance(self.reading, Written) and not self.reading.doubt
        return is_clear and not re.match(r"[0-9]{2}[\s:.]", self.remark)

    @property
    def role(self) -> Role:
        return self.reading.role if isinstance(self.reading, Written) else Role.NONE

    @property
    def remark(self) -> str:
        if isinstance(self.reading, NotAStep):
            return ""
        return self.body[self.reading.remark_start :].strip()


def spacing(lines: Sequence[int]) -> int:
    """How far apart neighbouring steps stand: 2 in a double-spaced listing."""
    distances = [below - above for above, below in itertools.pairwise(lines)]
    return 2 if distances and min(distances) > 1 else 1
