"""What tells Sinclair BASIC listings from prose and from other languages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from transpile.machines.basic.syntax.words import STATEMENT
from transpile.machines.finding.lines import Find, Line, is_prose
from transpile.machines.finding.runs import Kind, Row, Run, find_runs

SCREEN_WIDTH = 32
_NUMBERED = re.compile(r"\s*(\d{1,4})(?![\d.,)])\s*")
# Comments for zmakebas, and the heading that BASin writes.
_ASIDE = re.compile(r"#|Check [0-9A-F]{8}|Auto \d|Var \w+\$?:")
# No sentence has these.
_SYNTAX = re.compile(r'\w\s*=|[$"]|\b(?:THEN|TO|AT|REM|PRINT|NEXT)\b')
_JUMP = re.compile(r"GO\s*(?:TO|SUB)\s*(\d{1,4})\b", re.IGNORECASE)
_CLOSED = re.compile(r"(?!.*THEN).*(?:STOP|GO\s*TO\s*\d+)\s*", re.IGNORECASE)


def find(lines: Sequence[Line]) -> list[Find]:
    runs = find_runs(list(_rows(lines)), _follows, _resumes)
    return [run.as_find() for run in runs]


def _rows(lines: Sequence[Line]) -> Iterator[Row]:
    above = Row(Line("", 0), Kind.BLANK)
    for line in lines:
        above = _row(line, above)
        yield above


def _row(line: Line, above: Row) -> Row:
    if line.is_blank:
        return Row(line, Kind.BLANK)
    numbered = _NUMBERED.match(line.text)
    number = int(numbered[1]) if numbered else None
    is_wordy = is_prose(line.text) and not _SYNTAX.search(line.text)
    statement = numbered and STATEMENT.match(line.text, numbered.end())
    word = statement[0] if statement else ""
    if word and (word.upper() == "REM" or word.isupper() or not is_wordy):
        return Row(line, Kind.STEP, number)
    if above.kind in (Kind.STEP, Kind.DOUBTFUL) and above.line.block == line.block:
        if numbered or _is_wrapped(above.line.text, line.text) or not is_wordy:
            return Row(line, Kind.DOUBTFUL, number)
    elif _ASIDE.match(line.text):
        return Row(line, Kind.COMMENT)
    elif numbered and not is_wordy:
        return Row(line, Kind.DOUBTFUL, number)
    return Row(line, Kind.PROSE)


def _is_wrapped(above: str, text: str) -> bool:
    is_cut = len(above) == SCREEN_WIDTH or above.endswith("\\") or above.count('"') % 2
    return bool(is_cut) or text[0].isspace() or text.startswith("#")


def _follows(above: Run, below: Run) -> bool:
    """Lines may be out of order, so only numbers used again start afresh."""
    if not below.steps:
        return below.numbers[0] > above.numbers[-1]
    return below.numbers[0] not in above.numbers or below.steps == 1


def _resumes(above: Run, below: Run) -> bool:
    """Magazines print a program in pieces, with an explanation after each."""
    if below.numbers[0] <= max(above.numbers):
        return False
    if not _CLOSED.fullmatch(above.last_step):
        return True
    lower_targets = map(int, _JUMP.findall(below.text))
    last_target = max(map(int, _JUMP.findall(above.text)), default=0)
    return last_target > max(above.numbers) or any(
        n in above.numbers for n in lower_targets
    )
