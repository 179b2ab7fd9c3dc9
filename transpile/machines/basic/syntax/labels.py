"""Numbering a listing that has `@labels`, or no line numbers at all."""

from __future__ import annotations

import re

from transpile.machines.basic.syntax.rows import TextLine
from transpile.machines.basic.syntax.words import LABEL, NUMBERED, STRING_OR_REMARK
from transpile.source import ListingError, Source

FIRST_NUMBER = 10
USE = re.compile(r"(?<!\\)@(\w+)")
JUMP_BY_NUMBER = re.compile(r"(?i)(?<![a-z])(?:GO *TO|GO *SUB|RUN|RESTORE) *[1-9]")


class Numbering:
    """Gives each of `lines` a number, and puts numbers in place of the labels."""

    def __init__(self, source: Source, texts: list[TextLine], step: int | None) -> None:
        """Without a step, the lines have their numbers."""
        self.source = source
        self.lines: list[TextLine] = []
        self.labels: dict[str, str] = {}
        self.errors: list[ListingError] = []
        waiting: list[str] = []
        comments: list[str] = []
        number = FIRST_NUMBER
        for line in texts:
            comments += line.comments
            if label := LABEL.match(line.text):
                if label[1] in self.labels or label[1] in waiting:
                    self._refuse(f"there are two labels @{label[1]}", line, 0)
                waiting.append(label[1])
                line.replace(0, label.end(), "")
            if not line.text.strip():
                continue
            if step:
                line.replace(0, 0, f"{number} ")
                number += step
            if numbered := NUMBERED.match(line.text):
                self.labels |= dict.fromkeys(waiting, numbered[1])
                line.comments, comments, waiting = comments, [], []
                self.lines.append(line)
            else:
                self._refuse("this statement has no line number", line, 0)
        self.labels |= dict.fromkeys(waiting, str(number if step else 10000))
        for line in self.lines:
            self._resolve(line, is_lost=bool(step) and not self.labels)

    def _resolve(self, line: TextLine, is_lost: bool) -> None:
        """As in zmakebas and BASin, a label counts in a string too: VAL "@top"."""
        code = STRING_OR_REMARK.sub(lambda found: " " * len(found[0]), line.text)
        if is_lost and (jump := JUMP_BY_NUMBER.search(code)):
            cause = "this names a line, and the lines have no numbers"
            self._refuse(cause, line, jump.start())
        for use in reversed(list(USE.finditer(line.text))):
            if use[1] in self.labels:
                line.replace(*use.span(), self.labels[use[1]])
            elif code[use.start()] == "@" and (self.labels or is_lost):
                self._refuse(f"there is no label {use[0]}", line, use.start())
                line.replace(*use.span(), "0")

    def _refuse(self, cause: str, line: TextLine, offset: int) -> None:
        self.errors.append(self.source.error(cause, *line.origins[offset]))
