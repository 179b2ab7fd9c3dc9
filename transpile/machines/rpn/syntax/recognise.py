"""Finding keystroke listings among prose. The calculator's notation knows the keys."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from transpile.machines.finding.lines import Line, is_prose
from transpile.machines.finding.runs import Kind, Row, Run
from transpile.machines.rpn.syntax.cells import GUTTER, Cell, PrintedLine
from transpile.machines.rpn.syntax.columns import NumberedLine, Style, in_columns
from transpile.machines.rpn.syntax.notation import Notation
from transpile.machines.rpn.syntax.numbered import TYPED

_REMARK = re.compile(r"\s(?:[;#@]|//)")
_BULLET = re.compile(r"[-*+•] (?![;#@(]|//)\S.* \S")
_LIST_ITEM = re.compile(r"\s*\d[.)]")
_STEP_NUMBER = re.compile(r"(?:^|\s{2,})(\d\d+)(?=[:\s*♦▸►]+\S)")
_FIGURES = re.compile(r"(?:[\s\d.,:|]|-\d)*")
LONGEST_LINE = 1000
# Published listings skip a number now and then.
LARGEST_GAP = 3


def keystroke_rows(lines: Sequence[Line], notation: Notation[Any]) -> list[Row]:
    """Each line's kind. What may be a step is left for the parser to judge."""
    rows = [_row(line, notation) for line in lines]
    for index in [*_counting_along(rows), *_between_steps(rows), *_labels(rows)]:
        if rows[index].kind is Kind.PROSE:
            rows[index] = replace(rows[index], kind=Kind.DOUBTFUL)
    return rows


def _row(line: Line, notation: Notation[Any]) -> Row:
    if line.is_blank:
        return Row(line, Kind.BLANK)
    printed = PrintedLine.of(line.number, line.text[:LONGEST_LINE], notation)
    if printed.is_comment:
        return Row(line, Kind.COMMENT)
    keys = printed.text.strip()
    if not (readings := _as_numbered(printed, notation)):
        return Row(line, Kind.PROSE if _BULLET.match(keys) else _kind(keys, notation))
    for cells in readings:
        if (kind := _kind(cells[0].body, notation)) is Kind.STEP:
            break
    is_run_on = cells[-1].number - cells[0].number == len(cells) - 1
    return Row(line, kind, cells[0].number, steps=len(cells) if is_run_on else 1)


def _as_numbered(
    line: PrintedLine, notation: Notation[Any]
) -> list[Sequence[Cell[Any]]]:
    """Its cells in each style that fits, unless its digits start a number: `1 E3`."""
    if re.match(r"\s*(?:\d+\s+E-?\d|\d[-–—])", line.text):
        return []
    fitting = filter(None, (NumberedLine.of(line, style) for style in Style))
    return [cells for each in fitting for cells in in_columns([each], notation)]


def _kind(keys: str, notation: Notation[Any]) -> Kind:
    def is_step(text: str) -> bool:
        return bool(notation.step_in(text, numbered=False))

    first_column = GUTTER.split(keys, 1)[0]
    has_keys = _is_terse(first_column) and not _FIGURES.fullmatch(first_column)
    if has_keys and is_step(first_column):
        return Kind.STEP
    if _is_terse(keys):
        is_coded = (step := notation.step_in(keys)) and not re.search(
            r"[^\W\d]", keys[step.remark_start :]
        )
        return Kind.STEP if is_coded or is_step(keys) else Kind.DOUBTFUL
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
    return text.rstrip().endswith(":") and len(text.strip()) > 1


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
        numbered = (row for row in run.rows if row.number is not None)
        is_example = all(TYPED.match(row.line.text) for row in numbered)
        is_list = _LIST_ITEM.match(first.line.text)
        return min(run.numbers) <= 1 and not (is_example or is_list)
    # "10 STO 1" among bare keys is what a person types, not a step.
    return all(row.number is None for row in run.rows if row.kind is Kind.STEP)


def with_lead_in(run: Run, lines: Sequence[Line]) -> Run:
    """With the prose above last steps that may be an example, to judge them by."""
    rows = [row for row in run.rows if row.number is not None]
    typed = list(itertools.takewhile(lambda r: TYPED.match(r.line.text), rows[::-1]))
    if not typed or len(typed) == len(rows):
        return run
    above, below = rows[-len(typed) - 1], typed[-1]
    between = lines[lines.index(above.line) + 1 : lines.index(below.line)]
    return Run(
        [
            *run.rows[: run.rows.index(above) + 1],
            *(Row(line, Kind.PROSE) for line in between),
            *run.rows[run.rows.index(below) :],
        ]
    )
