"""Listings that print several numbered steps side by side."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transpile.machines.rpn.hp25.syntax.layout import Row
from transpile.machines.rpn.hp25.syntax.steps import (
    LONGEST_STEP,
    trailing_codes,
    try_step,
)

LABEL = re.compile(r"(?<=[\s;])(0?[0-9]{1,2})(?:\s*:|[.)-]?(?=\s))")
MARKED_REMARK = re.compile(r"#|;|//|.*\([^)]*$")


class Cell(NamedTuple):
    """A step's number, and the offsets in its row of that number and of the step."""

    row: Row
    number: int
    start: int
    body: int
    end: int


def cells_of(rows: Sequence[Row]) -> Iterator[Cell]:
    first_column = {row.number for row in rows}
    top = [row for row in rows if row.number in (1, 2)]
    height = len(rows) if all(_goes_on_at(row, len(rows)) for row in top) else None
    for row in rows:
        cell = _first_cell(row)
        for label in _labels(cell):
            number = int(label[1])
            if number <= cell.number or number in first_column:
                continue
            if _starts_column(cell, label, is_due=number - cell.number == height):
                yield cell._replace(end=label.start())
                cell = Cell(row, number, label.start(), label.end(), cell.end)
        yield cell


def _first_cell(row: Row) -> Cell:
    assert row.label
    return Cell(row, row.number, row.label.start(1), row.label.end(), len(row.text))


def _labels(cell: Cell) -> Iterator[re.Match[str]]:
    return LABEL.finditer(cell.row.text, cell.body, LONGEST_STEP)


def _goes_on_at(row: Row, height: int) -> bool:
    """Whether the row has the step that a second column of that height would."""
    cell = _first_cell(row)
    labels = (label for label in _labels(cell) if int(label[1]) == row.number + height)
    return any(_starts_column(cell, label, is_due=True) for label in labels)


def _starts_column(cell: Cell, label: re.Match[str], is_due: bool) -> bool:
    """A number that is not due may as well be a remark's, or a keycode."""
    text = cell.row.text
    before = try_step(text[cell.body : label.start()].rstrip())
    if not before:
        return False
    words = text[label.end() :].replace(";", " ;").split()
    is_step = any(try_step(" ".join(words[:count])) for count in range(1, 5))
    if is_due and is_step:
        return True
    if MARKED_REMARK.match(before.remark):
        return False
    if label[0].endswith(":"):
        return True
    if not before.codes and trailing_codes(before.key, text[label.start() :]):
        return False
    is_apart = text[: label.start()].endswith("  ") and len(label[1]) > 1
    return (
        is_apart and cell.row.separator != ":" and (is_step or is_due and bool(words))
    )
