"""Where a computed GO TO, GO SUB or RUN goes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from transpile.runtime.basic.numbers import Numeric, whole
from transpile.runtime.basic.reports import Report

PAST_THE_END = 10000
LAST_LINE_NUMBER = 61439
STATEMENTS_A_LINE = 1000
PAST_ALL_LINES, NO_START_LINE = 16384, 32768
# LOAD gives this plus its first line, for a program that has saved itself.
SAVED_GAME = 100_000


def statement_code(line: int, statement: int) -> int:
    """One number for both: 30:2 is 30002."""
    return line * STATEMENTS_A_LINE + statement


def line_number(x: Numeric) -> int:
    number = whole(x, LAST_LINE_NUMBER)
    if number >= 32768:
        # The ROM takes it for the line being edited, which has no such statement.
        raise Report("N", (0, 255))
    return number


def line_at(x: Numeric, lines: Sequence[int]) -> int:
    """The first of the lines that is not below x."""
    index = bisect_left(lines, line_number(x))
    return lines[index] if index < len(lines) else PAST_THE_END
