"""Telling a calculator's steps from prose. Its own parser knows the keys."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from transpile.listing import Listing
from transpile.machines.finding.lines import Line, is_prose
from transpile.machines.finding.runs import Kind, Row, Run
from transpile.machines.protocol import Parser
from transpile.source import ListingError, Source

_NUMBERED = re.compile(
    r"[\s|]*(\d{1,4})"
    r"(?:\s*[:|*♦▸►]\s*|(?<=\d\d)(?:-\s*| - +(?![;#(]))|[.)]?\s+)"
    r"(?=\S)(?!E-?\d)"
)
_COMMENT = re.compile(r"\s*(?:[;#@]|//)")
_REMARK = re.compile(r"\s(?:[;#@]|//)")
_GUTTER = re.compile(r"\t|\s{2,}")
_BULLET = re.compile(r"[-*+•] (?![;#@(]|//)\S.* \S")
_LIST_ITEM = re.compile(r"\s*\d[.)]")
# Worked examples, whose numbers are data: `12 ENTER`, `1 R/S  shows 7`.
_TYPED = re.compile(r"\s*[1-9]\d*\s+(?:R/S|ENTER|CHS).*|(?!\s*\d).*", re.IGNORECASE)
_NEXT_COLUMN = re.compile(r"\s{2,}\d\d+[:\s*♦▸►].*\S")
_STEP_NUMBER = re.compile(r"(?:^|\s{2,})(\d\d+)(?=[:\s*♦▸►]+\S)")
_FIGURES = re.compile(r"(?:[\s\d.,:|]|-\d)*")
LONGEST_STEP = 200
# Published listings skip a number now and then.
LARGEST_GAP = 3


def keystroke_rows(lines: Sequence[Line], parser: Parser[Listing]) -> list[Row]:
    """Each line's kind. What may be a step is left for the parser to judge."""
    is_step = functools.cache(functools.partial(_is_step, parser))
    rows = [_row(line, is_step) for line in lines]
    for index in [*_counting_along(rows), *_between_steps(rows), *_labels(rows)]:
        if rows[index].kind is Kind.PROSE:
            rows[index] = replace(rows[index], kind=Kind.DOUBTFUL)
    return rows


def _row(line: Line, is_step: Callable[[str], bool]) -> Row:
    if line.is_blank:
        return Row(line, Kind.BLANK)
    if _COMMENT.match(line.text):
        return Row(line, Kind.COMMENT)
    numbered = _NUMBERED.match(line.text)
    number = int(numbered[1]) if numbered else None
    keys = line.text[numbered.end() if numbered else 0 :].strip("| \t\xa0")
    if not numbered and _BULLET.match(keys):
        return Row(line, Kind.PROSE)
    return Row(line, _kind(keys, is_step), number)


def _kind(keys: str, is_step: Callable[[str], bool]) -> Kind:
    first_column = _GUTTER.split(keys, 1)[0]
    has_keys = _is_terse(first_column) and not _FIGURES.fullmatch(first_column)
    if has_keys and is_step(first_column):
        return Kind.STEP
    if _is_terse(keys):
        return Kind.STEP if is_step(_NEXT_COLUMN.sub("", keys)) else Kind.DOUBTFUL
    starts = (" ".join(keys.split()[:count]) for count in (1, 2))
    opens_with_a_key = any(start.isupper() and is_step(start) for start in starts)
    return Kind.DOUBTFUL if opens_with_a_key else Kind.PROSE


def _is_terse(keys: str) -> bool:
    unremarked = _REMARK.split(keys, 1)[0]
    return not (is_prose(unremarked) or _is_lead_in(unremarked))


def _counting_along(rows: Sequence[Row]) -> Iterator[int]:
    """The rows that are numbered in one series with some steps."""
    numbers = [(i, row.number) for i, row in enumerate(rows) if row.number is not None]
    for _, group in itertools.groupby(enumerate(numbers), lambda x: x[1][1] - x[0]):
        series = [index for _, (index, _) in group]
        if sum(rows[index].kind is Kind.STEP for index in series) > 1:
            yield from series


def _between_steps(rows: Sequence[Row]) -> Iterator[int]:
    """The rows that have steps above and below them, in one paragraph."""
    above = None
    for index, row in enumerate(rows):
        if row.kind is Kind.STEP:
            if above is not None and row.number not in (0, 1):
                yield from range(above, index)
            above = index
        elif row.kind is Kind.BLANK or _is_lead_in(row.line.text):
            above = None


def _labels(rows: Sequence[Row]) -> Iterator[int]:
    """The rows like `loop:` right between bare steps. They must not end the listing."""
    for index, row in enumerate(rows[1:-1], 1):
        beside = rows[index - 1], rows[index + 1]
        are_bare = all(r.kind is Kind.STEP and r.number is None for r in beside)
        if are_bare and _is_lead_in(row.line.text):
            yield index


def _is_lead_in(text: str) -> bool:
    return text.rstrip().endswith(":")


def _is_step(parser: Parser[Listing], keys: str) -> bool:
    if len(keys) > LONGEST_STEP:
        return False
    try:
        listing = parser.parse(Source("", keys))
    except ListingError:
        return False
    return bool(listing.places)


def counts_on(above: Run, below: Run, gap: int = LARGEST_GAP) -> bool:
    """Whether the step numbers below carry on from those above."""
    if not (above.numbers and below.numbers):
        return False
    last_row = next(row for row in reversed(above.rows) if row.number is not None)
    in_last_column = map(int, _STEP_NUMBER.findall(last_row.line.text)[-1:])
    ends = itertools.chain(above.numbers[-1:], in_last_column)
    return any(0 < below.numbers[0] - end <= gap for end in ends)


def both_unnumbered(above: Run, below: Run) -> bool:
    return not (above.numbers or below.numbers)


def is_figures(run: Run) -> bool:
    """Whether the run could as well be a table of numbers."""
    steps = (row for row in run.rows if row.kind is Kind.STEP)
    return all(_FIGURES.fullmatch(row.line.text) for row in steps)


def is_complete(run: Run) -> bool:
    """Whether the run is a program from its start, not a piece or some instructions."""
    if run.numbers:
        first = next(row for row in run.rows if row.number is not None)
        is_example = all(map(_TYPED.fullmatch, run.text.split("\n")))
        is_list = _LIST_ITEM.match(first.line.text)
        return min(run.numbers) <= 1 and not (is_example or is_list)
    # "10 STO 1" among bare keys is what a person types, not a step.
    return all(row.number is None for row in run.rows if row.kind is Kind.STEP)
