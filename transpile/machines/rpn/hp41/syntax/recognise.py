"""What tells HP-41 listings from prose and from other languages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from transpile.machines.finding.lines import PLAIN, Find, Line
from transpile.machines.finding.runs import Run, find_runs
from transpile.machines.rpn.hp41.syntax.notation import NOTATION
from transpile.machines.rpn.syntax.recognise import (
    both_unnumbered,
    counts_on,
    is_complete,
    is_figures,
    keystroke_rows,
    with_lead_in,
)

_DEFINED = re.compile(r'LBL\s*["“](.+?)["”]', re.IGNORECASE)
_CALLED = re.compile(r'(?:XEQ|GTO)\s*["“](.+?)["”]', re.IGNORECASE)
_LOCAL = re.compile(r"(?i:LBL)\s*(\w+)")
_JUMP = re.compile(r"(?i:XEQ|GTO)\s*(\w+)")
_ENDED = re.compile(r"[\s\d:.]*END\b", re.IGNORECASE)


def find(lines: Sequence[Line]) -> list[Find]:
    runs = find_runs(keystroke_rows(lines, NOTATION), _follows, _resumes)
    return [_as_find(with_lead_in(run, lines)) for run in runs if not is_figures(run)]


def _as_find(run: Run) -> Find:
    found = run.as_find(is_complete=is_complete(run))
    is_framed = _DEFINED.search(run.text) and _ENDED.match(run.last_step)
    return replace(found, weight=max(found.weight, PLAIN)) if is_framed else found


def _follows(above: Run, below: Run) -> bool:
    """Programs with no prose between them are one listing, as they are in a file."""
    if above.numbers and below.numbers and _DEFINED.search(below.text):
        return True
    if both_unnumbered(above, below):
        return not _ENDED.match(above.last_step) or bool(_DEFINED.search(below.text))
    return counts_on(above, below)


def _resumes(above: Run, below: Run) -> bool:
    if _ENDED.match(above.last_step):
        return _needs(above, below) or _needs(below, above)
    if both_unnumbered(above, below) and not _DEFINED.search(below.text):
        labels = set(_LOCAL.findall(below.text)) - set(_LOCAL.findall(above.text))
        return bool(
            _ENDED.match(below.last_step) or labels & set(_JUMP.findall(above.text))
        )
    return counts_on(above, below, gap=1)


def _needs(caller: Run, other: Run) -> bool:
    """Whether the other has labels that the caller lacks, and none that it has."""
    own, others = (set(_DEFINED.findall(run.text)) for run in (caller, other))
    is_alike = bool(caller.numbers) == bool(other.numbers)
    called = set(_CALLED.findall(caller.text))
    return is_alike and bool(called & others) and not own & others
