"""Step numbers, and the columns in which numbered steps stand side by side."""

from __future__ import annotations

import enum
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from transpile.machines.rpn.syntax.cells import GUTTER, Cell, PrintedLine
from transpile.machines.rpn.syntax.notation import Notation, T

MOST_WORDS = 6  # in a step: * STO + IND ST X
WIDEST_COLUMN, WIDEST_TABLE = 200, 20_000
_MARKED_REMARK = re.compile(r"[#;@]|//|.*\([^)]*$")
_COLUMN_START = re.compile(r"(?<=[\s;])[0-9]")

Item = TypeVar("Item")
Columns = Sequence[Cell[T]]
"""The cells of one line."""


class Style(enum.Enum):
    """What sets off a step number. A listing keeps to one, and its notes to another."""

    BLANK = r"\s+|$|(?=\S?\s?LBL)|(?<=\d\d)(?=[-+*/.]$)"
    COLON = r"\s*:[\s:]*"
    POINT = r"[.)](?![0-9])\s*"
    DASH = r"\s*[-–—]\s*"

    def __init__(self, after: str) -> None:
        self.head = re.compile(rf"\s*([0-9]{{1,4}})(?:{after})", re.IGNORECASE).match


class NumberedLine(NamedTuple):
    line: PrintedLine
    style: Style
    head: re.Match[str]

    @classmethod
    def of(cls, line: PrintedLine, style: Style) -> NumberedLine | None:
        """A printed form numbers its empty steps too. They do not count."""
        head = style.head(line.text)
        return cls(line, style, head) if head and head.end() < len(line.text) else None

    @property
    def number(self) -> int:
        return int(self.head[1])

    def further_heads(self, start: int) -> Iterator[re.Match[str]]:
        for digit in _COLUMN_START.finditer(
            self.line.text, start, start + WIDEST_COLUMN
        ):
            head = self.style.head(self.line.text, digit.start())
            if head and head.end() < len(self.line.text):
                yield head


def opens_with_a_step(numbered: NumberedLine, notation: Notation[Any]) -> bool:
    text, start = numbered.line.text, numbered.head.end()
    further = itertools.islice(numbered.further_heads(start), MOST_WORDS)
    ends = itertools.chain([len(text)], (head.start() for head in further))
    return any(notation.step_in(text[start:end]) for end in ends)


def counting_on(
    items: Iterable[Item], number: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """The stretches in which the numbers go up by one. Each is a page of columns."""
    for _, page in itertools.groupby(enumerate(items), lambda x: number(x[1]) - x[0]):
        yield [item for _, item in page]


def in_columns(
    lines: Iterable[NumberedLine], notation: Notation[T]
) -> Iterator[Columns[T]]:
    for page in counting_on(lines, lambda line: line.number):
        first_column = range(page[0].number, page[-1].number + 1)
        is_tabular = all(_goes_on(line, len(page), notation) for line in page[:2])
        is_keyed = len(page) == len(page[0].head[1]) == 1  # as in `1 ENTER 2 +`
        height = len(page) if is_tabular and not is_keyed else 0
        for line in page:
            yield list(_cells(line, first_column, height, notation))


def down_the_columns(lines: Iterable[Columns[T]]) -> Iterator[Cell[T]]:
    for page in counting_on(lines, lambda cells: cells[0].number):
        for column in itertools.zip_longest(*page):
            yield from filter(None, column)


def _cells(
    numbered: NumberedLine, first_column: range, height: int, notation: Notation[T]
) -> Iterator[Cell[T]]:
    line, head = numbered.line, numbered.head

    def starts_column(further: re.Match[str]) -> bool:
        distance = int(further[1]) - int(head[1])
        if distance <= 0 or int(further[1]) in first_column:
            return False
        return _starts_column(numbered, head, further, distance == height, notation)

    while len(line.text) <= WIDEST_TABLE and (
        further := next(filter(starts_column, numbered.further_heads(head.end())), None)
    ):
        yield Cell.numbered(line, head, further.start(), notation)
        head = further
    yield Cell.numbered(line, head, len(line.text), notation)


def _goes_on(numbered: NumberedLine, height: int, notation: Notation[Any]) -> bool:
    """Whether the line has the step that a second column of that height would."""
    return any(
        _starts_column(numbered, numbered.head, further, True, notation)
        for further in numbered.further_heads(numbered.head.end())
        if int(further[1]) == numbered.number + height
    )


def _starts_column(
    numbered: NumberedLine,
    head: re.Match[str],
    further: re.Match[str],
    is_due: bool,
    notation: Notation[Any],
) -> bool:
    """A number that is not due may as well be a remark's, or a keycode."""
    text = numbered.line.text
    left, right = text[head.end() : further.start()], text[further.end() :]
    if int(head[1]) == 0 and not re.search(r"\w", left):  # HP's forms start so
        return is_due
    words = right.replace(";", " ;").split(maxsplit=MOST_WORDS)
    starts = (" ".join(words[:count]) for count in range(1, MOST_WORDS + 1))
    is_step = any(map(notation.step_in, starts))
    is_apart = bool(GUTTER.search(left[-2:])) and len(further[1]) > 1
    whole = notation.step_in(text[head.end() :])
    if not (before := notation.step_in(left)):  # a slip hides no further column
        return is_due and is_apart and not whole
    if _MARKED_REMARK.match(left[before.remark_start :].lstrip()):
        return is_due and is_step and (is_apart or left.rstrip().endswith(";"))
    if (is_due and is_step) or numbered.style is Style.COLON:
        return True
    is_keycode = whole and whole.remark_start > len(left)
    return is_apart and not is_keycode and (is_step or is_due)
