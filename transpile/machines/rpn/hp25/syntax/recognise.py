"""What tells HP-25 listings from prose and from other languages."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from transpile.machines.finding.lines import WHOLE, Find, Line
from transpile.machines.finding.runs import Kind, Row, Run, find_runs
from transpile.machines.rpn.hp25.syntax.notation import NOTATION
from transpile.machines.rpn.syntax.recognise import (
    both_unnumbered,
    counts_on,
    is_complete,
    is_figures,
    keystroke_rows,
    with_lead_in,
)

_DUMP_ROW = re.compile(r"\s*(?:[0-9a-f]{2},\s*){13}[0-9a-f]{2},?\s*", re.IGNORECASE)
_KEYCODES = re.compile(r"\s*[0-7]\d(?:\s+[0-7]\d){0,2}\s*")
_PREFIXED = re.compile(r"(?<!\S)(?:1[345]|2[34])\s[0-7]\d(?!\S)")
# On an HP-41 a jump needs a label, and a label is no HP-25 step.
_JUMP = re.compile(r"\bGTO\s*\d", re.IGNORECASE)
_LABEL = re.compile(r"LBL\s*[\d\"]", re.IGNORECASE)


def find(lines: Sequence[Line]) -> list[Find]:
    if dump := tuple(line for line in lines if _DUMP_ROW.fullmatch(line.text)):
        return [Find(dump, len(dump), WHOLE)]
    rows = list(_with_bare_keycodes(keystroke_rows(lines, NOTATION)))
    return [
        _as_find(with_lead_in(run, lines))
        for run in find_runs(rows, _follows, _resumes)
        if not is_figures(run) or _PREFIXED.search(run.text)
    ]


def _with_bare_keycodes(rows: Sequence[Row]) -> Iterator[Row]:
    """`23 02` is a whole step, not step 23, unless its neighbours count along."""
    for are_codes, group in itertools.groupby(
        rows, lambda row: row.line.is_blank or bool(_KEYCODES.fullmatch(row.line.text))
    ):
        alike = list(group)
        codes = [row for row in alike if are_codes and not row.line.is_blank]
        counting = sum(
            below.number == above.number + 1
            for above, below in itertools.pairwise(codes)
            if above.number is not None
        )
        are_bare = len(codes) > 2 and 2 * counting < len(codes)
        for row in alike:
            yield (
                Row(row.line, Kind.STEP) if are_bare and not row.line.is_blank else row
            )


def _follows(above: Run, below: Run) -> bool:
    return counts_on(above, below) or both_unnumbered(above, below)


def _resumes(above: Run, below: Run) -> bool:
    return counts_on(above, below, gap=1)


def _as_find(run: Run) -> Find:
    found = run.as_find(is_complete=is_complete(run))
    jumps_to_a_step = _JUMP.search(run.text) and not _LABEL.search(run.text)
    return replace(found, score=found.score + 1) if jumps_to_a_step else found
