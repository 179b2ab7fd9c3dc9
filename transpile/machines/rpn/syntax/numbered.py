"""Which numbered lines are steps. Instructions and examples have numbers too."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from transpile.machines.finding.lines import is_prose
from transpile.machines.rpn.syntax.cells import Cell, PrintedLine, spacing
from transpile.machines.rpn.syntax.columns import (
    Columns,
    NumberedLine,
    Style,
    opens_with_a_step,
)
from transpile.machines.rpn.syntax.notation import Notation, Role, T

# What a person types in a worked example, or is shown: `12 ENTER`, `1 R/S  shows 7`.
TYPED = re.compile(
    r"\s*[1-9][0-9]*(?:\s+(?:R/S|ENTER|STO(?!P)|CHS|XEQ).*|\.)$", re.IGNORECASE
)
_EXAMPLE = re.compile(
    r"\b(?:examples?|e\.g|try|test|usage|use|run|press|type|key in|keystrokes|input"
    r"|sample|instructions|beispiel|exemple|ejemplo)\b",
    re.IGNORECASE,
)
# Published listings skip a number now and then.
LARGEST_GAP = 2
_FRAMING = (Role.LABEL, Role.GLOBAL_LABEL, Role.END)


def numbering_style(bare: Sequence[Cell[Any]], notation: Notation[Any]) -> Style | None:
    """Decided by the lines that read one way only, unlike `23 02` and `1 E3`."""
    unexplained = [cell.line for cell in bare if not cell.is_sure]

    def votes(style: Style) -> list[NumberedLine]:
        lines = (NumberedLine.of(line, style) for line in unexplained)
        return [line for line in lines if line and opens_with_a_step(line, notation)]

    # A dash after most step numbers only sets them off. After a few, it subtracts.
    polls = {style: votes(style) for style in Style}
    best = max(
        Style, key=lambda s: (len(polls[s]), s is Style.DASH and len(polls[s]) > 2)
    )
    against = sum(
        cell.is_sure and cell.role is not Role.END and not best.head(cell.line.text)
        for cell in bare
    )
    if len(polls[best]) > against or any(_is_step_01(x) for x in polls[best]):
        return best
    if against:
        return None
    # No line reads, so that any sign will do.
    firsts = (NumberedLine.of(line, style) for line in unexplained for style in Style)
    return next((line.style for line in firsts if line and _is_step_01(line)), None)


def _is_step_01(line: NumberedLine) -> bool:
    return line.number == 1 and len(line.head[1]) > 1


def numbered_lines(lines: Sequence[PrintedLine], style: Style) -> list[NumberedLine]:
    """Those in the style, and those in another that fill a gap in the count."""
    styled = [NumberedLine.of(line, style) for line in lines]
    for index, line in enumerate(lines[1:], 1):
        above = styled[index - 1]
        if styled[index] or not above or style.head(line.text):
            continue
        if line.number > above.line.number + 1 and TYPED.match(line.text):
            continue
        below = next(filter(None, itertools.islice(styled, index, None)), None)
        for other in filter(None, (NumberedLine.of(line, each) for each in Style)):
            if above.number + 1 == other.number != (below and below.number):
                styled[index] = other
    return list(filter(None, styled))


@dataclass(frozen=True)
class Paragraph(Generic[T]):
    """Lines whose numbers count on, with no more between them than comments."""

    lines: list[Columns[T]]

    @property
    def cells(self) -> Iterator[Cell[T]]:
        return itertools.chain.from_iterable(self.lines)

    @property
    def first(self) -> Cell[T]:
        return self.lines[0][0]

    @property
    def last(self) -> Cell[T]:
        return self.lines[-1][0]

    @property
    def reads(self) -> bool:
        return any(cell.reads for cell in self.cells)

    @property
    def is_framed(self) -> bool:
        return any(cell.role in _FRAMING for cell in self.cells)

    @property
    def is_typed(self) -> bool:
        return all(TYPED.match(cell.line.text) for cell in self.cells)

    @property
    def is_padded(self) -> bool:
        return self.first.digits.startswith("0")


class Selection(Generic[T]):
    """The lines that are steps, or are meant to be, and those that could be either."""

    def __init__(self, lines: Sequence[PrintedLine], rows: Sequence[Columns[T]]):
        self.steps: list[Columns[T]] = []
        self.unclear: list[Cell[T]] = []
        self._lines = lines
        self._spacing = spacing([cells[0].line.number for cells in rows])
        self._numbers: set[int] = set()
        """Those that the current program has used."""
        self._is_closed = self._has_breaks = False
        self._paragraphs = paragraphs = self._in_paragraphs(rows)
        start = _start(paragraphs)
        self._width = len(paragraphs[start].first.digits)
        for index, paragraph in enumerate(paragraphs[start:], start):
            if index == start or self._belongs(index):
                self._take(paragraph)

    def _in_paragraphs(self, rows: Sequence[Columns[T]]) -> list[Paragraph[T]]:
        paragraphs = [Paragraph([rows[0]])]
        for (above, *_), cells in itertools.pairwise(rows):
            counts_on = above.role is not Role.END and (
                cells[0].number == above.number + 1
            )
            if not counts_on or self._is_apart(above, cells[0]):
                paragraphs.append(Paragraph([]))
            paragraphs[-1].lines.append(cells)
        return paragraphs

    def _between(self, above: Cell[T], below: Cell[T]) -> Sequence[PrintedLine]:
        return self._lines[above.line.number : below.line.number - 1]

    def _is_apart(self, above: Cell[T], below: Cell[T]) -> bool:
        between = self._between(above, below)
        blanks = sum(not line.text for line in between)
        return blanks >= self._spacing or any(line.is_content for line in between)

    def _take(self, paragraph: Paragraph[T]) -> None:
        if self._is_closed and paragraph.first.number - 1 not in self._numbers:
            self._numbers = set()
        if self.steps:
            self._has_breaks |= self._is_apart(self.steps[-1][0], paragraph.first)
        self.steps += paragraph.lines
        self._numbers.update(cell.number for cell in paragraph.cells)
        self._is_closed = any(cell.role is Role.END for cell in paragraph.cells)

    def _belongs(self, index: int) -> bool:
        paragraph, above = self._paragraphs[index], self.steps[-1][0]
        first = paragraph.first
        if not first.digits:  # an END that was printed without its number
            return not self._is_closed
        is_near = first.number not in self._numbers and any(
            first.number - gap in self._numbers for gap in range(1, LARGEST_GAP + 1)
        )
        if self._is_closed:
            goes_on = is_near and paragraph.reads and not paragraph.is_typed
            return goes_on or self._opens_a_program(index)
        if paragraph.is_framed or not self._is_apart(above, first):
            return True
        if len(first.digits) < self._width and not is_near:
            return False
        if is_near and self._is_carried_on(index):
            return True
        between = self._between(above, first)
        is_announced = any(_EXAMPLE.search(line.written) for line in between)
        if not paragraph.reads:
            is_example = is_announced and paragraph.is_typed
            return is_near and not is_prose(first.body) and not is_example
        is_after_prose = any(line.is_content for line in between)
        if paragraph.is_typed:
            is_single = len(paragraph.lines) == 1
            if is_announced or (is_after_prose and is_single and not is_near):
                if not self._is_carried_on(index):
                    return False
            elif is_after_prose or not (is_near and self._has_breaks):
                self.unclear.append(first)
                return False
        is_alone = len(paragraph.lines) == 1 and not self._is_carried_on(index)
        if (
            is_after_prose
            and not is_near
            and (is_alone or first.number in self._numbers)
        ):
            self.unclear.append(first)
            return False
        return True

    def _is_carried_on(self, index: int) -> bool:
        """Whether the next paragraph has steps that count on from this one."""
        return any(
            below.first.number == self._paragraphs[index].last.number + 1
            and below.reads
            and not below.is_typed
            for below in self._paragraphs[index + 1 : index + 2]
        )

    def _opens_a_program(self, index: int) -> bool:
        paragraph = self._paragraphs[index]
        if paragraph.is_framed or (paragraph.reads and paragraph.is_padded):
            return paragraph.is_framed or paragraph.first.number <= LARGEST_GAP
        return paragraph.first.number == 1 and self._is_carried_on(index)


def _start(paragraphs: Sequence[Paragraph[Any]]) -> int:
    """Keys above the first `01 LBL`, like `1 ENTER` above `01`, are instructions."""
    readable = [n for n, paragraph in enumerate(paragraphs) if paragraph.reads]
    framed = next((n for n in readable if paragraphs[n].is_framed), len(paragraphs))

    def likelihood(index: int) -> tuple[bool, ...]:
        paragraph = paragraphs[index]
        if paragraph.first.number > LARGEST_GAP:
            return (False,)
        is_labelled = index == framed and paragraph.first.number <= 1
        return True, is_labelled, paragraph.is_padded, not paragraph.is_typed

    start = max((n for n in readable if n <= framed), key=likelihood, default=0)
    while start and (number := paragraphs[start].first.number) > 1:
        if paragraphs[start - 1].last.number != number - 1:
            break
        start -= 1  # a faulty first step is no title
    return start
