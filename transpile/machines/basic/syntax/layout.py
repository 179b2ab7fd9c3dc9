"""Finding the numbered lines in a text, however it was wrapped and commented."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from transpile.machines.basic.syntax.coded import Origin
from transpile.machines.basic.syntax.tokenise import starts_statement
from transpile.source import Source

SCREEN_WIDTH = 32
# A copy of the screen shows the editor's cursor, ">", after one number.
NUMBERED = re.compile(r"\s*[0-9]+(?:>(?=[A-Z]{2}))?\s*")
BASIN_HEADER = re.compile(
    r"Check [0-9A-Fa-f]+\s*$|Auto [0-9]+\s*$|Var \S+: |# (End )?Run-time Variables"
)


@dataclass
class TextLine:
    text: str = ""
    origins: list[Origin] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """The `#` comments just above it."""

    def extend(self, text: str, line: int, column: int = 1) -> None:
        self.text += text
        self.origins += [(line, column + offset) for offset in range(len(text))]

    def rows(self) -> Iterator[tuple[int, str]]:
        """The pieces that it was joined from, each with its line of the source."""
        pairs = zip(self.origins, self.text, strict=True)
        for row, placed in itertools.groupby(pairs, lambda pair: pair[0][0]):
            yield row, "".join(character for _, character in placed)


@dataclass
class Layout:
    heading: list[TextLine] = field(default_factory=list)
    """What stands above the first numbered line, comments included."""
    lines: list[TextLine] = field(default_factory=list)


def lay_out(source: Source) -> Layout:
    # CP/M and DOS editors end a file with Ctrl-Z.
    rows = source.text.rstrip("\x1a\n").split("\n")
    first = next((n for n, row in enumerate(rows) if NUMBERED.match(row)), len(rows))
    layout = Layout()
    for number, row in enumerate(rows[:first], 1):
        if not BASIN_HEADER.match(row):
            layout.heading.append(TextLine())
            layout.heading[-1].extend(row, number)
    layout.lines = _join(rows[first:], first + 1)
    return layout


def _join(rows: list[str], first_number: int) -> list[TextLine]:
    as_on_screen = max(map(len, rows), default=0) == SCREEN_WIDTH
    lines: list[TextLine] = []
    comments: list[str] = []
    previous = ""
    for number, row in enumerate(rows, first_number):
        numbered = NUMBERED.match(row)
        certain = numbered and starts_statement(row[numbered.end() :])
        cut = as_on_screen and len(previous) == SCREEN_WIDTH
        if previous.endswith("\\") and not previous.endswith("\\\\"):
            lines[-1].text = lines[-1].text[:-1]
            lines[-1].origins.pop()
            lines[-1].extend(row, number)
        elif cut and not certain:
            lines[-1].extend(row, number)
        elif certain or (numbered and not _goes_on(row, previous, lines)):
            lines.append(TextLine(comments=comments))
            lines[-1].extend(row, number)
            comments = []
        elif row.lstrip().startswith("#"):
            comments.append(row.strip().lstrip("# "))
            row = ""
        elif row.strip():
            indent = _indent(row)
            lines[-1].extend(" ", number, max(indent, 1))
            lines[-1].extend(row[indent:], number, indent + 1)
        previous = row
    return lines


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def _goes_on(row: str, previous: str, lines: list[TextLine]) -> bool:
    """Whether a row that opens with a number belongs to the line above."""
    if lines and _indent(row) >= len(NUMBERED.findall(lines[-1].text)[0]):
        return True
    return previous.rstrip().endswith(",") and not re.search(
        r"(?i)\b(rem|l?print|input)\b", previous
    )
