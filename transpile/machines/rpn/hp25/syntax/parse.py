"""From the text of an HP-25 listing, in any of its spellings, to its steps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp25.syntax.columns import cells_of
from transpile.machines.rpn.hp25.syntax.dump import is_dump, list_dump
from transpile.machines.rpn.hp25.syntax.layout import (
    Row,
    bare_rows,
    is_numbered,
    numbered_rows,
    rows_of,
    stray_step,
)
from transpile.machines.rpn.hp25.syntax.steps import (
    REMARK_MARKS,
    NotAStep,
    WrittenStep,
    is_keys,
    read_step,
    spelled_codes,
)
from transpile.machines.rpn.syntax.register_notes import (
    is_register_note,
    register_names,
)
from transpile.runtime.rpn.hp25.keys import LAST_STEP
from transpile.runtime.rpn.hp25.machine import REGISTERS
from transpile.source import Diagnostic, ListingError, Place, Source

MOST_LINES = 2000
HEADING = re.compile(
    r"(?:\W|\b(?:line|step|code|keycodes?|keys?|entry|display|comments?|remarks?|00)\b)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FoundStep:
    number: int
    row: Row
    offset: int
    written: WrittenStep


def parse(source: Source, notes: str = "") -> HP25Listing:
    """`notes` is the prose of an article that the listing was cut from."""
    if is_dump(source.text):
        source = list_dump(source)
    if source.text.count("\n") >= MOST_LINES:
        raise source.error(f"an HP-25 listing has at most {MOST_LINES} lines")
    rows = rows_of(source.text)
    numbered = is_numbered(rows)
    found = _numbered_steps(source, rows) if numbered else _bare_steps(source, rows)
    _check_numbers(source, found)
    places = tuple(_place(step) for step in found)
    own_notes, remarks = _notes_and_remarks(rows, found)
    notes = "\n\n".join(filter(None, (notes.strip(), own_notes)))
    names = register_names(notes)
    return HP25Listing(
        language="hp25",
        source=source,
        places=places,
        notes=notes,
        remarks={places[number - 1]: remark for number, remark in remarks.items()},
        names={r: name for r, name in names.items() if r.lower() in REGISTERS},
        warnings=tuple(_warnings(source, found)),
        steps=tuple(step.written.key for step in found),
    )


def _numbered_steps(source: Source, rows: list[Row]) -> list[FoundStep]:
    steps = numbered_rows(rows)[: LAST_STEP + 1]
    found = [
        FoundStep(number, row, start, _read(source, row, body, end))
        for row, number, start, body, end in cells_of(steps)
    ]
    if stray := stray_step(rows, steps):
        raise source.error(stray[1], stray[0].line)
    for step in found:
        if re.match(rf"0?{len(found) + 1:02}[\s.)-]", step.written.remark):
            cause = f"this is neither step {len(found) + 1:02} nor a remark after #"
            raise _fault(source, cause, step.row, step.offset)
    return sorted(found, key=lambda step: step.number)


def _bare_steps(source: Source, rows: list[Row]) -> list[FoundStep]:
    found = []
    for number, row in enumerate(bare_rows(rows)[: LAST_STEP + 1], 1):
        written = _read(source, row, 0, len(row.text))
        if not written.remark_apart or _has_more_keys(row, written):
            cause = "write one step a line, and start a remark with #"
            raise _fault(source, cause, row, written.remark_offset)
        indent = len(row.text) - len(row.text.lstrip())
        found.append(FoundStep(number, row, indent, written))
    return found


def _has_more_keys(row: Row, written: WrittenStep) -> bool:
    """As in `RCL 1   RCL 2` and `RCL 1; RCL 2`, but not in `RCL 1 ; x`."""
    remark = written.remark
    is_glued = not row.text[: written.remark_offset].endswith(" ")
    if remark.startswith(";") and (is_glued or ";" in remark.lstrip(";")):
        return is_keys(remark.replace(";", " "))
    return not remark.startswith(REMARK_MARKS) and is_keys(remark)


def _read(source: Source, row: Row, start: int, end: int) -> WrittenStep:
    try:
        return read_step(row.text[start:end].rstrip())
    except NotAStep as fault:
        raise _fault(source, fault.cause, row, start + fault.offset) from None


def _fault(source: Source, cause: str, row: Row, offset: int) -> ListingError:
    return source.error(cause, row.line, row.column(offset))


def _check_numbers(source: Source, found: list[FoundStep]) -> None:
    if not found:
        raise source.error("there are no HP-25 program steps in it")
    for expected, step in enumerate(found, 1):
        if step.number < expected:
            cause = f"step {step.number:02} is given twice; start a note with #"
        elif step.number > LAST_STEP:
            cause = f"step {step.number} does not fit: the HP-25 holds 49 steps"
        elif step.number > expected:
            cause = f"step {expected:02} is missing before step {step.number:02}"
        else:
            continue
        raise _fault(source, cause, step.row, step.offset)


def _place(step: FoundStep) -> Place:
    """Register arithmetic has its register in its position: see `Calculator`."""
    number, key = step.number, step.written.key
    position = (number, key.operand) if key.name.startswith("STO ") else (number,)
    line, column = step.row.line, step.row.column(step.offset)
    return Place(number - 1, f"{number:02}", line, position, column=column)


def _notes_and_remarks(
    rows: list[Row], found: list[FoundStep]
) -> tuple[str, dict[int, str]]:
    """A comment between steps belongs to the next one. All other prose is notes."""
    starts = {step.row.line: step.number for step in reversed(found)}
    notes: list[str] = []
    remarks: dict[int, list[str]] = {step.number: [] for step in found}
    for row in rows:
        prose = (row.written if row.comment is None else row.comment).rstrip()
        is_empty_step = row.label and not row.body
        if row.line in starts or is_empty_step or HEADING.fullmatch(prose):
            continue
        following = [line for line in starts if line > row.line]
        if row.comment and 0 < len(following) < len(starts):
            remarks[starts[min(following)]].append(prose.strip())
        else:
            notes.append(prose.replace("\xa0", " "))
    for step in found:
        remark = _unmarked(step.written.remark)
        (notes if is_register_note(remark) else remarks[step.number]).append(remark)
    joined = {number: "; ".join(filter(None, rest)) for number, rest in remarks.items()}
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(notes)).strip("\n")
    return text, {number: remark for number, remark in joined.items() if remark}


def _unmarked(remark: str) -> str:
    remark = " ".join(remark.lstrip("#;/: ").replace("()", "").split())
    bracketed = re.fullmatch(r"\(([^()]*)\)", remark)
    return bracketed[1] if bracketed else remark


def _warnings(source: Source, found: list[FoundStep]) -> Iterator[Diagnostic]:
    for step in found:
        if not step.written.consistent:
            key, codes = step.written.key, spelled_codes(step.written.codes)
            cause = (
                f"step {step.number:02}: the keycodes {codes} are not those of {key}"
                f" ({spelled_codes(key.codes)}); the mnemonic counts"
            )
            yield source.warning(cause, step.row.line, step.row.column(step.offset))
