"""Telling a listing's steps from its title, headings and notes."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from transpile.machines.rpn.hp25.listing import EMPTY_STEP
from transpile.machines.rpn.hp25.syntax.steps import is_keys, try_step
from transpile.machines.rpn.syntax.register_notes import is_register_note
from transpile.runtime.console import suggestion
from transpile.runtime.rpn.hp25.keys import KEYS, folded

STEP_NUMBER = re.compile(r"\s*(0?[0-9]{1,2})(\s*:|[.)-](?![0-9])|(?=\s|$))")
STEP_OPENING = re.compile(r"(?i)[0-9]{2}(?: |$)|(?:[fg] )?(?:sto|rcl|gto)(?![a-z])")
TERSE = re.compile(r"(?:[fg] )?\S{1,6}(?: [0-9]+)?")
COMMENT = re.compile(r"\s*(#+|;+|//+) ?")
# Tables and code marks turn into blanks, and columns stay where they were.
DECORATION = str.maketrans(dict.fromkeys("|`│\xa0\u2007\u2009\u202f\u200b\ufeff", " "))
SPREADSHEET_ROW = re.compile(r"[0-9]{1,2}([,;])[0-9 ]*\1")
# `07 [f] [SQRT]` and `07 (14 02) f SQRT`. Elsewhere a bracket starts a remark.
BOXED_KEYS = re.compile(
    r"(\s*[0-9]*[:.]?\s*)((?:\[[^][]+\] ?)+|[({][0-9 ]+[)}](?=\s+\S))"
)
DASHED_NUMBER = re.compile(r"^(\s*[0-9]{1,3}\s*)[-–—](?=\s*\S)")
# HP's forms start with an empty step 00, beside which a second column has begun.
STEP_ZERO = re.compile(r"^[\s|]*0?00\W+(?=[2-4][0-9]\b|1[0-9]\b(?! 00))")
TYPED_WITH_A_NUMBER = re.compile(r"(?i)R/S|ENTER|STO|CHS")


@dataclass(frozen=True)
class Row:
    line: int
    written: str

    @cached_property
    def text(self) -> str:
        """With a tab as two blanks, since it always sets things apart."""
        plain = self.written.translate(DECORATION).replace("\\*", " *")
        if cells := SPREADSHEET_ROW.match(plain):
            # A spreadsheet drops the zero of the keycode 07.
            plain = re.sub("(?<=[,;])[0-9](?=[,;][0-9])", " ", plain, count=1)
            plain = plain.replace(cells[1], " ")
        if boxed := BOXED_KEYS.match(plain):
            keys = re.sub(r"[][(){}]", " ", boxed[2])
            plain = boxed[1] + keys + plain[boxed.end() :] if try_step(keys) else plain
        return re.sub("[–—‐‑]", "-", plain).replace("\t", "  ").rstrip()

    def column(self, offset: int) -> int:
        """Where an offset in `text` lies in the line as written, from 1."""
        column = 0
        while offset > 0:
            offset -= 2 if self.written[column : column + 1] == "\t" else 1
            column += 1
        return column + 1

    @cached_property
    def comment(self) -> str | None:
        mark = COMMENT.match(self.written)
        return self.written[mark.end() :] if mark else None

    @property
    def is_content(self) -> bool:
        return bool(self.text) and self.comment is None

    @cached_property
    def label(self) -> re.Match[str] | None:
        """The step number that it starts with, and the mark after that."""
        return STEP_NUMBER.match(self.text)

    @property
    def number(self) -> int:
        return int(self.label[1]) if self.label else 0

    @property
    def separator(self) -> str | None:
        return self.label[2].strip() if self.label else None

    @property
    def body(self) -> str:
        """What follows the step number. A printed form numbers its empty steps too."""
        return self.text[self.label.end() :].strip(" :") if self.label else ""

    @cached_property
    def is_numbered_step(self) -> bool:
        return bool(self.number and self.body and try_step(self.body))

    @cached_property
    def is_bare_step(self) -> bool:
        step = try_step(self.text) if self.is_content else None
        if not step or re.match(r"[0-9]{2}[\s:.]", step.remark):  # a further column
            return False
        return step.remark_apart and step.consistent


def rows_of(text: str) -> list[Row]:
    """A dash after most step numbers only sets them off. After a few, it subtracts."""
    lines = text.split("\n")
    dashed = sum(bool(DASHED_NUMBER.match(line)) for line in lines)
    numbered = sum(bool(re.match(r"\s*[0-9]", line)) for line in lines)
    if dashed > max(2, numbered / 2):
        lines = [DASHED_NUMBER.sub(r"\1 ", line) for line in lines]
    elif re.search(r"(?m)^\s*01\s", text):  # So `24.` is no number, but a point.
        lines = [re.sub(r"^(\s*[0-9]{2})(?=[-+*/.]\s*$)", r"\1 ", x) for x in lines]
    rows = (Row(number, line) for number, line in enumerate(lines, 1))
    return list(map(_without_step_zero, rows))


def _without_step_zero(row: Row) -> Row:
    blanked = STEP_ZERO.sub(lambda zero: " " * len(zero[0]), row.written)
    rest = Row(row.line, blanked)
    return rest if blanked != row.written and rest.is_numbered_step else row


def is_numbered(rows: list[Row]) -> bool:
    """Decided by the lines that read one way only: `23 02` reads both ways."""
    labelled = [row for row in rows if row.body and not row.is_bare_step]
    if any(row.text.lstrip().startswith("01") for row in labelled):
        return True
    bare = sum(row.is_bare_step and not row.is_numbered_step for row in rows)
    return sum(row.is_numbered_step for row in labelled) > bare


def numbered_rows(rows: list[Row]) -> list[Row]:
    """The lines that are steps, or are meant to be. Notes may have numbers too."""
    labelled = _without_asides([row for row in rows if row.number and row.body], rows)
    steps = [row for row in labelled if row.is_numbered_step] or labelled
    if any(row.text.lstrip().startswith("01") for row in steps):
        steps = [row for row in steps if row.label and len(row.label[1]) > 1]
    [(separator, _)] = Counter(row.separator for row in steps).most_common(1)
    steps = [row for row in steps if row.separator == separator]
    first, last = steps[0], steps[-1]

    def is_step(row: Row) -> bool:
        if row.line < first.line:
            meant = row.number < first.number
        elif row.line > last.line:
            meant = row.number > last.number
        else:
            return True
        return meant and (row.separator == separator or row.is_numbered_step)

    return list(filter(is_step, labelled))


def _without_asides(labelled: list[Row], rows: list[Row]) -> list[Row]:
    """Well below the listing, `24 May` is a date and `16 R/S` a worked example."""
    steps = itertools.pairwise(row for row in labelled if row.is_numbered_step)
    counting = [below for above, below in steps if below.number == above.number + 1]
    if not counting:
        return labelled
    last = counting[-1]
    prose = (row for row in rows[last.line :] if row.is_content and not row.label)
    lead_in = next((row.line for row in prose if re.search(r"\w", row.text)), len(rows))

    def is_aside(row: Row) -> bool:
        if row.line <= last.line + 1 or 0 < row.number - last.number <= 2:
            return False
        is_example = row.line > lead_in and TYPED_WITH_A_NUMBER.match(row.body)
        return bool(is_example) or not row.is_numbered_step

    return list(itertools.filterfalse(is_aside, labelled))


def stray_step(rows: list[Row], steps: list[Row]) -> tuple[Row, str] | None:
    """A step just outside the numbered ones, which no gap would give away, and why."""
    first, last = steps[0], steps[-1]
    spacing = (
        2 if all(b.line - a.line == 2 for a, b in itertools.pairwise(steps)) else 1
    )
    spacing = min(spacing, len(steps))
    for row in rows[: first.line - 1][-spacing:]:
        step = try_step(row.body) if row.label and not row.number else None
        is_in_line = row.text.find(row.body, 2) == first.text.find(first.body, 2)
        if step and is_in_line and step.key != EMPTY_STEP and step.remark_apart:
            return row, "step 00 cannot hold a key: number the steps from 01"
    for row in rows[last.line : last.line + spacing]:
        number, _, rest = row.text.strip().partition(" ")
        is_damaged = re.fullmatch(r"\S?\S?[0-9]\S?", number) and try_step(rest)
        if row.is_content and not row.label and (row.is_bare_step or is_damaged):
            return row, "this step has no sound number; start a note with #"
    return None


def bare_rows(rows: list[Row]) -> list[Row]:
    """All from the first line that may be a step to the last, comments aside."""
    content = [row for row in rows if row.is_content]
    steps = {row.line for row in content if row.is_bare_step}
    likely = [
        row.line for row in content if row.line in steps or _may_be_step(row, steps)
    ]
    return [row for row in content if likely and likely[0] <= row.line <= likely[-1]]


def _may_be_step(row: Row, steps: set[int]) -> bool:
    """A mistyped step must be reported, not taken for a title or a note."""
    text = re.split(r"  |\s[#;(]|\s//", row.text.strip())[0]
    if is_register_note(row.text) or not re.search(r"\w", text) or text.endswith(":"):
        return False
    words = text.split()
    follows = row.line - 1 in steps
    adjoins = follows or row.line + 1 in steps
    if not steps and is_keys(text):
        return True
    if STEP_OPENING.match(text):
        return adjoins or len(words) <= 3
    if adjoins and try_step(row.text) and (len(words) <= 2 or not words[0].istitle()):
        return True
    if len(words) > 3:
        return False
    if steps and suggestion(folded(text), KEYS, likeness=0.8):
        return True
    if follows:
        return len(words) <= 2
    return (adjoins or not steps) and bool(TERSE.fullmatch(text)) and not text.istitle()
