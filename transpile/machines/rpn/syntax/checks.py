"""What the step numbers say about steps that are missing, doubled or astray."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from transpile.machines.rpn.syntax.cells import Cell, spacing
from transpile.machines.rpn.syntax.notation import Notation, Role
from transpile.machines.rpn.syntax.register_notes import is_register_note
from transpile.source import Diagnostic, Source

AnyCell = Cell[Any]

# As a scanner misreads it, or with no blank after it: `O4`, `l2`, `0-3`, `04SQRT`.
_DAMAGED_NUMBER = re.compile(r"(?:\S{0,2}[0-9]\S?|[OIl]{2})\s+|[OIl0-9]{1,3}[0-9]")
_MISREAD_DIGITS = re.compile(r"(?:[OIl]+[0-9]+|0[0-9]*[OIlSB])\W|0[0-9]+[A-Z]")


def _error(source: Source, cause: str, cell: AnyCell) -> Diagnostic:
    return source.error(cause, cell.line.number, cell.start + 1).diagnostic


def check_addresses(
    source: Source, steps: Sequence[AnyCell], notation: Notation[Any]
) -> Iterator[Diagnostic]:
    """Where jumps go by step number, each number must stand once."""
    expected, last = 1, notation.last_address or 0
    for step in steps:
        number = step.number or expected
        if number > last:
            cause = (
                f"step {number} does not fit: the {notation.title} holds {last} steps"
            )
            yield _error(source, cause, step)
            return
        if number < expected:
            cause = f"step {number:02} is given twice; start a note with #"
            yield _error(source, cause, step)
        elif number > expected:
            cause = f"step {expected:02} is missing before step {number:02}"
            yield _error(source, cause, step)
        expected = number + 1
    for step in steps:
        if step.digits and re.match(rf"0?{expected:02}[\s.)-]", step.remark):
            cause = f"this is neither step {expected:02} nor a remark after #"
            yield _error(source, cause, step)


def check_gaps(
    source: Source, steps: Sequence[AnyCell], others: Sequence[AnyCell]
) -> Iterator[Diagnostic]:
    """Warns of numbers that are left out, and refuses what may be a step astray."""
    by_line = {cell.line.number: cell for cell in others}
    numbers = {step.number for step in steps}
    expected, above = 1, steps[0].line.number - 3
    for step in steps:
        line = step.line.number
        if step.number != expected and step.line.text[: step.start].strip():
            cause = f"a further column starts here, but step {expected:02} comes next"
            yield source.error(cause, line, step.body_start + 1).diagnostic
        elif step.number > expected or not step.digits:
            between = filter(None, map(by_line.get, range(above + 1, line)))
            astray = [
                cell
                for cell in between
                if cell.is_sure or re.match(r"[OIl]{0,2}\d", cell.body)
            ]
            for cell in astray:
                cause = f"step {expected:02} is missing, and this is no whole step"
                yield _error(source, cause, cell)
            if step.digits and not astray and expected not in numbers:
                yield source.warning(f"step {expected:02} is missing", line)
        expected, above = 1 if step.role is Role.END else step.number + 1, line


def check_step_zero(
    source: Source, zeros: Sequence[AnyCell], first: AnyCell
) -> Iterator[Diagnostic]:
    for cell in zeros:
        is_in_line = cell.body_start == first.body_start or cell.role is not Role.NONE
        if cell.is_sure and is_in_line and cell.role is not Role.FILLER:
            cause = "step 00 cannot hold a key: number the steps from 01"
            yield _error(source, cause, cell)


def check_others(
    source: Source,
    steps: Sequence[AnyCell],
    others: Sequence[AnyCell],
    notation: Notation[Any],
) -> Iterator[Diagnostic]:
    """A step below the last number leaves no gap that would give it away."""
    lines = sorted({step.line.number for step in steps})
    is_open = steps[-1].role is not Role.END
    below = next((cell for cell in others if cell.line.number > lines[-1]), None)
    if below and is_open and not is_register_note(below.body):
        adjoins = below.line.number - lines[-1] <= spacing(lines)
        if _has_damaged_number(below, notation, adjoins) or (
            adjoins and below.is_sure and not below.body.isdigit()
        ):
            cause = "this step has no sound number; start a note with #"
            yield _error(source, cause, below)
    for cell in others:
        is_among = lines[0] < cell.line.number < lines[-1]
        if is_among and cell.is_sure and not cell.body.isdigit():
            yield passed_over(source, cell)


def passed_over(source: Source, cell: AnyCell) -> Diagnostic:
    cause = "this reads as a step, but is outside the numbering: taken as prose"
    return source.warning(cause, cell.line.number)


def after_damaged_number(text: str, adjoins: bool) -> str:
    """What follows such a number. Away from the steps, it must be plainly misread."""
    number = _DAMAGED_NUMBER.match(text)
    is_likely = adjoins or _MISREAD_DIGITS.match(text)
    return text[number.end() :] if number and is_likely else ""


def _has_damaged_number(cell: AnyCell, notation: Notation[Any], adjoins: bool) -> bool:
    if _MISREAD_DIGITS.match(cell.body):
        return True
    rest = after_damaged_number(cell.body, adjoins)
    return bool(rest and notation.step_in(rest))
