"""From a keystroke listing's text to its steps, remarks and notes.

A line is a step, or plainly prose, or an error.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from transpile.machines.rpn.syntax import checks
from transpile.machines.rpn.syntax.bare import bare_steps
from transpile.machines.rpn.syntax.cells import COMMENT_MARK, HEADING, Cell, PrintedLine
from transpile.machines.rpn.syntax.columns import (
    Columns,
    Style,
    down_the_columns,
    in_columns,
)
from transpile.machines.rpn.syntax.notation import NotAStep, Notation, Role, T, Written
from transpile.machines.rpn.syntax.numbered import (
    TYPED,
    Selection,
    numbered_lines,
    numbering_style,
)
from transpile.machines.rpn.syntax.register_notes import is_register_note
from transpile.source import Diagnostic, ListingError, Source, raise_all

MOST_SLIPS = 50


@dataclass(frozen=True)
class FoundStep(Generic[T]):
    step: T
    digits: str
    """Its number as written, if the listing has them."""
    line: int
    column: int
    """Where its cell starts, from 1."""
    key_column: int
    remarks: tuple[str, ...]
    """The comments right above it, then the one beside it."""
    doubt: str


class FoundSteps(NamedTuple, Generic[T]):
    steps: list[FoundStep[T]]
    notes: str
    warnings: list[Diagnostic]


def read_steps(source: Source, notation: Notation[T]) -> FoundSteps[T]:
    """Raises every slip of the listing at once."""
    texts = source.text.split("\n")
    if len(texts) > notation.most_lines + 1:
        raise _too_long(source, notation, notation.most_lines + 1)
    lines = [PrintedLine.of(n, text, notation) for n, text in enumerate(texts, 1)]
    bare = [Cell.bare(line, notation) for line in lines if line.is_content]
    findings: list[Diagnostic] = []
    if style := numbering_style(bare, notation):
        cells, findings = _numbered_steps(source, lines, bare, style, notation)
    else:
        cells = bare_steps(bare, notation)
    if not cells:
        raise source.error(f"there are no {notation.title} program steps in it")
    if notation.last_address:
        addressed = checks.check_addresses(source, cells, notation)
        findings += itertools.islice(addressed, MOST_SLIPS)
    findings += itertools.islice(_slips(source, cells), MOST_SLIPS)
    raise_all(ListingError(each) for each in findings if each.severity == "error")
    notes, comments = _prose(lines, cells)
    steps = [
        _found(cell, cell.reading, comments.pop(cell.line.number, []))
        for cell in cells
        if isinstance(cell.reading, Written)
    ]
    return FoundSteps(steps, notes, sorted(findings, key=lambda each: each.line))


def _too_long(source: Source, notation: Notation[T], line: int) -> ListingError:
    cause = f"an {notation.title} listing has at most {notation.most_lines:,} lines"
    return source.error(cause, line)


def _numbered_steps(
    source: Source,
    lines: Sequence[PrintedLine],
    bare: Sequence[Cell[T]],
    style: Style,
    notation: Notation[T],
) -> tuple[list[Cell[T]], list[Diagnostic]]:
    rows: list[Columns[T]] = [[cell] for cell in bare if cell.role is Role.END]
    count = 0
    for row in in_columns(numbered_lines([x.line for x in bare], style), notation):
        rows.append(row)
        if (count := count + len(row)) > notation.most_lines:
            raise _too_long(source, notation, row[0].line.number)
    rows.sort(key=lambda row: row[0].line.number)
    selection = Selection(lines, rows)
    cells = list(down_the_columns(selection.steps))
    zeros = [cell for cell in cells if cell.digits and not cell.number]
    if not (steps := [cell for cell in cells if cell.number or not cell.digits]):
        return [], []
    taken = {cell.line.number for cell in cells}
    others = [cell for cell in bare if cell.line.number not in taken]
    findings = [
        *checks.check_step_zero(source, zeros, steps[0]),
        *checks.check_others(source, steps, others, notation),
        *_unclear(source, selection.unclear),
    ]
    for first, *_ in rows:
        is_alike = len(first.digits) >= len(steps[0].digits) and first.number
        is_left = first.line.number not in taken and first.reads
        if is_left and is_alike and not TYPED.match(first.line.text):
            findings.append(checks.passed_over(source, first))
    if notation.last_address:
        return sorted(steps, key=lambda cell: cell.number), findings
    return steps, [*findings, *checks.check_gaps(source, steps, others)]


def _unclear(source: Source, cells: Iterable[Cell[T]]) -> Iterator[Diagnostic]:
    for cell in cells:
        cause = (
            f"this could be step {cell.number:02} or a note: put it right below the "
            "other steps, or start it with #"
        )
        yield source.error(cause, cell.line.number, cell.start + 1).diagnostic


def _slips(source: Source, cells: Iterable[Cell[T]]) -> Iterator[Diagnostic]:
    for cell in cells:
        if isinstance(slip := cell.reading, NotAStep):
            column = cell.body_start + slip.offset + 1
            yield source.error(slip.cause, cell.line.number, column).diagnostic


def _found(cell: Cell[T], written: Written[T], comments: list[str]) -> FoundStep[T]:
    return FoundStep(
        written.step,
        cell.digits,
        cell.line.number,
        cell.start + 1,
        cell.body_start + written.start + 1,
        tuple(filter(None, [*comments, _unmarked(cell.remark)])),
        written.doubt,
    )


def _prose(
    lines: Sequence[PrintedLine], cells: Sequence[Cell[T]]
) -> tuple[str, dict[int, list[str]]]:
    """The notes, and by line the comments above each step but the first."""
    starts = sorted({cell.line.number for cell in cells})
    notes: list[str] = []
    comments: dict[int, list[str]] = {}
    for line in lines:
        rank = bisect.bisect_left(starts, line.number)
        if line.number in starts[rank : rank + 1] or _is_form(line):
            continue
        mark = COMMENT_MARK.match(line.written)
        text = line.written[mark.end() if mark else 0 :].replace("\xa0", " ").rstrip()
        if 0 < rank < len(starts) and (mark or not is_register_note(text)):
            comments.setdefault(starts[rank], []).append(text)
        else:
            notes += [""] * (rank > 0 and line.number == starts[-1] + 1) + [text]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(notes)).strip("\n"), comments


def _is_form(line: PrintedLine) -> bool:
    """Whether it is a table's heading or rule, or the number of an empty step."""
    if line.is_comment or not line.written.strip():
        return False
    is_number = re.fullmatch(r"\s*[0-9]{1,2}[\s:.)]*", line.text)
    return bool(is_number or not line.text or HEADING.fullmatch(line.text))


def _unmarked(remark: str) -> str:
    if mark := COMMENT_MARK.match(remark):
        return remark[mark.end() :].strip()
    remark = " ".join(remark.lstrip(": ").replace("()", "").split())
    bracketed = re.fullmatch(r"\(([^()]*)\)", remark)
    return bracketed[1] if bracketed else remark
