"""Listings with step numbers: their columns, and where they start and end."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from transpile.machines.rpn.hp41.listing import END, LONGEST_LISTING, TOO_LONG
from transpile.machines.rpn.hp41.syntax.lines import (
    MARKS,
    Misreading,
    Reading,
    read_line,
)
from transpile.runtime.rpn.hp41.instructions import Instruction
from transpile.source import Diagnostic, Source

# A listing keeps to one of these, so that "1. ENTER" beside "01 SIN" is prose.
STYLES = [
    re.compile(rf"\s*([0-9]{{1,4}})(?:{after})", re.IGNORECASE)
    for after in (rf"\s+\S|[{MARKS}]?LBL", r":\s*\S", r"[.)]\s+\S")
]
GUTTER = re.compile(r"\t|\s\s|\s\(")
MOST_WORDS = 7  # in a step: 01 * STO + IND ST X


class Row(NamedTuple):
    """A line that is neither blank nor a comment, or one column of it."""

    line: int
    text: str
    reading: Reading | Misreading
    number: int | None = None

    @property
    def instruction(self) -> Instruction | None:
        return self.reading.instruction if isinstance(self.reading, Reading) else None


def as_numbered(source: Source, plain: Sequence[Row]) -> list[Row] | None:
    """The rows read with step numbers, if more of them need that than do without."""
    unnumbered = [row for row in plain if row.instruction not in (None, END)]
    unread = {row.line for row in plain if not row.instruction}

    def votes(rows: Sequence[Row]) -> int:
        return sum(bool(row.instruction) and row.line in unread for row in rows)

    best = max((_in_style(source, plain, style) for style in STYLES), key=votes)
    against = sum(not STYLES[0].match(row.text) for row in unnumbered)
    return best if votes(best) > against else None


def _in_style(
    source: Source, plain: Sequence[Row], style: re.Pattern[str]
) -> list[Row]:
    cells: list[Row] = []
    for row in plain:
        cells += _cells(row, style)
        if len(cells) > LONGEST_LISTING:
            raise source.error(TOO_LONG, row.line)
    return cells


def _cells(row: Row, style: re.Pattern[str]) -> Iterator[Row]:
    """A further column starts with a higher step number, after a whole step."""
    if not (found := style.match(row.text)):
        yield row
        return
    text, number = row.text, int(found[1])
    while following := _next_column(text, number, style):
        left = text[: following.start()]
        yield Row(row.line, left, read_line(left, numbered=True), number)
        text, number = " " * len(left) + text[len(left) :], int(following[1])
    yield Row(row.line, text, _with_remark(text), number)


def _next_column(
    text: str, number: int, style: re.Pattern[str]
) -> re.Match[str] | None:
    for end in _word_ends(text):
        found = style.match(text, end)
        if found and int(found[1]) > number and _bare_step(text[:end]):
            return found
    return None


def _with_remark(text: str) -> Reading | Misreading:
    """Words that stand well apart from a step, or in brackets, need no comment mark."""
    whole = read_line(text, numbered=True)
    for end in [] if isinstance(whole, Reading) else reversed(_word_ends(text)):
        if GUTTER.match(text, end) and (step := _bare_step(text[:end])):
            remark = text[end:].strip()
            return whole if _may_be_code(remark) else step._replace(comment=remark)
    return whole


def _may_be_code(remark: str) -> bool:
    """An exponent, a faulty step of another column, or a step without its number."""
    if re.match(r"[Eeᴇ][-−]?\d|\d\d+\W+[A-Z]{2}", remark):
        return True
    first = re.split(r"\t|\s\s", remark)[0]
    return first.isupper() and isinstance(read_line(first, numbered=False), Reading)


def _word_ends(text: str) -> list[int]:
    words = itertools.islice(re.finditer(r"\S+", text), 1, MOST_WORDS)
    return [word.end() for word in words]


def _bare_step(text: str) -> Reading | None:
    reading = read_line(text, numbered=True)
    return reading if isinstance(reading, Reading) and not reading.comment else None


def numbered_steps(rows: Sequence[Row]) -> list[Row]:
    """From step 1 on, the rows with a number, and an END that was printed without."""
    chosen: list[Row] = []
    for row in _down_the_columns(rows):
        closes = row.instruction == END and chosen and chosen[-1].instruction != END
        if row.number is not None or closes:
            chosen.append(row)
    names = {n: row.instruction.name for n, row in enumerate(chosen) if row.instruction}
    first = _first_step(chosen, names)
    ends = [n for n, name in names.items() if name == "END"]
    closed = ends and not any(names[n] == "LBL" for n in names if n > ends[-1])
    return chosen[first : ends[-1] + 1 if closed else None]


def _first_step(rows: Sequence[Row], names: Mapping[int, str]) -> int:
    """Numbered keys above the first `01 LBL` are instructions for use."""
    framing = next((n for n in names if names[n] in ("LBL", "END")), None)
    if framing is not None and names[framing] == "LBL" and rows[framing].number == 1:
        return framing
    first = next((n for n in names if rows[n].number in (1, 2)), min(names))
    number = rows[first].number or 0
    while first and number > 1 and rows[first - 1].number == number - 1:
        first, number = first - 1, number - 1  # a faulty first step is no title
    return first


def _down_the_columns(rows: Sequence[Row]) -> Iterator[Row]:
    """A page ends where the first column stops counting on."""
    page: list[list[Row]] = []
    for _, group in itertools.groupby(rows, lambda row: row.line):
        cells = list(group)
        number = cells[0].number
        if number is None and cells[0].instruction != END:
            continue
        if page and number != (page[-1][0].number or 0) + 1:
            yield from _by_column(page)
            page = []
        page.append(cells)
    yield from _by_column(page)


def _by_column(page: Sequence[Sequence[Row]]) -> Iterator[Row]:
    return (cell for column in itertools.zip_longest(*page) for cell in column if cell)


def check_gaps(
    source: Source, rows: Sequence[Row], steps: Sequence[Row]
) -> Iterator[Diagnostic]:
    """Warns of numbers that are left out, and refuses what may be a step astray."""
    leftmost = {step.line: step for step in reversed(steps)}
    others = {row.line: row for row in rows if row.line not in leftmost}
    numbers = {step.number for step in steps}
    expected, above = 1, steps[0].line - 2
    for step in steps:
        if step.number != expected and step != leftmost[step.line]:
            cause = f"a further column starts here, but step {expected:02} comes next"
            raise source.error(cause, step.line, step.reading.column)
        if (step.number or 0) > expected:
            for row in filter(None, map(others.get, range(above + 1, step.line))):
                if not row.instruction and re.match(r"\s*[OIl]{0,2}\d", row.text):
                    cause = f"step {expected:02} is missing, and this is no whole step"
                    raise source.error(cause, row.line)
            if expected not in numbers:
                yield source.warning(f"step {expected:02} is missing", step.line)
        expected = 1 if step.instruction == END else (step.number or 0) + 1
        above = step.line
