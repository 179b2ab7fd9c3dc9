"""Finding listings that have one step a line, numbered or not, among prose."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from transpile.machines.finding.lines import FRAGMENT, PLAIN, SHORT, WHOLE, Find, Line

# How many steps make a run PLAIN and WHOLE. Line numbers are evidence in themselves.
PLAIN_NUMBERED, PLAIN_UNNUMBERED, WHOLE_STEPS = 3, 5, 10


class Kind(enum.Enum):
    STEP = enum.auto()
    DOUBTFUL = enum.auto()
    """A heading, a wrapped line or a mistyped step. The parser decides."""
    COMMENT = enum.auto()
    BLANK = enum.auto()
    PROSE = enum.auto()


@dataclass(frozen=True)
class Row:
    line: Line
    kind: Kind
    number: int | None = None
    """Its step or line number."""
    steps: int = 1
    """How many stand side by side in it, if it is a STEP."""


class Run:
    """Rows that belong together."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows: list[Row] = []
        self.steps = self._numbered_steps = 0
        self._numbers: list[int] = []
        self.extend(rows)

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.rows.append(row)
            steps = row.steps if row.kind is Kind.STEP else 0
            self.steps += steps
            if row.number is not None:
                self._numbered_steps += steps
                self._numbers.append(row.number)

    @property
    def numbers(self) -> Sequence[int]:
        """Its step numbers, unless half of its steps have none."""
        is_bare = self.steps and 2 * self._numbered_steps <= self.steps
        return [] if is_bare else self._numbers

    @property
    def last_step(self) -> str:
        steps = (row for row in reversed(self.rows) if row.kind is Kind.STEP)
        return next((row.line.text for row in steps), "")

    @property
    def text(self) -> str:
        return "\n".join(row.line.text for row in self.rows)

    def as_find(self, *, is_complete: bool = True) -> Find:
        """The run as a listing. One that is not complete has lost its start."""
        steps = self.steps
        if not is_complete:
            weight = PLAIN if self.numbers and steps >= WHOLE_STEPS else FRAGMENT
        elif steps >= (WHOLE_STEPS if self.numbers else 2 * WHOLE_STEPS):
            weight = WHOLE
        elif steps >= (PLAIN_NUMBERED if self.numbers else PLAIN_UNNUMBERED):
            weight = PLAIN
        else:
            weight = SHORT if steps > 1 else FRAGMENT
        return Find(tuple(row.line for row in self.rows), steps, weight)


Joins = Callable[[Run, Run], bool]


def find_runs(rows: Sequence[Row], follows: Joins, resumes: Joins) -> list[Run]:
    """The listings among the rows.

    `follows` says whether a paragraph of steps carries on the one above it, and
    `resumes` whether it does so after prose or in another code block.
    """
    runs: list[Run] = []
    for stretch in _stretches(rows):
        for index, run in enumerate(_join_paragraphs(stretch, follows)):
            if index == 0 and runs and resumes(runs[-1], run):
                runs[-1].extend(run.rows)
            else:
                runs.append(run)
    return runs


def _stretches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """What lies between prose and code marks."""
    for (is_prose, _), stretch in itertools.groupby(
        rows, lambda row: (row.kind is Kind.PROSE, row.line.block)
    ):
        if not is_prose:
            yield list(stretch)


def _join_paragraphs(rows: Sequence[Row], follows: Joins) -> list[Run]:
    runs: list[Run] = []
    between: list[Row] = []
    for paragraph in _paragraphs(rows):
        is_code = _is_mostly_steps(paragraph)
        may_join = runs and (
            is_code
            or paragraph.numbers
            or _is_spaced_alike(runs[-1], between, paragraph)
        )
        if may_join and follows(runs[-1], paragraph):
            runs[-1].extend(between + paragraph.rows)
        elif is_code:
            runs.append(Run(_comments(between[::-1])[::-1] + paragraph.rows))
        else:
            between += paragraph.rows
            continue
        between = []
    if runs:
        runs[-1].extend(_comments(between))
    return runs


def _paragraphs(rows: Iterable[Row]) -> Iterator[Run]:
    for _, paragraph in itertools.groupby(rows, lambda row: row.kind is Kind.BLANK):
        yield Run(paragraph)


def _is_mostly_steps(paragraph: Run) -> bool:
    if paragraph.numbers:
        return 2 * paragraph.steps >= len(paragraph.numbers)
    doubtful = sum(row.kind is Kind.DOUBTFUL for row in paragraph.rows)
    return paragraph.steps >= max(doubtful, 1)


def _is_spaced_alike(run: Run, between: Sequence[Row], paragraph: Run) -> bool:
    """In a double-spaced listing, a mistyped step is a paragraph by itself."""
    kinds = [row.kind for row in [*run.rows[-2:], *between[:2], *paragraph.rows]]
    return not run.numbers and kinds == [
        Kind.BLANK,
        Kind.STEP,
        Kind.BLANK,
        Kind.DOUBTFUL,
    ]


def _comments(rows: Iterable[Row]) -> list[Row]:
    """The comments that the rows start with."""
    asides = (Kind.COMMENT, Kind.BLANK)
    taken = list(itertools.takewhile(lambda row: row.kind in asides, rows))
    return taken if any(row.kind is Kind.COMMENT for row in taken) else []
