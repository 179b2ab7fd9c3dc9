"""A program's lines as they lie in memory: a number, a length and the codes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from transpile.runtime.basic.jumps import PAST_ALL_LINES

# A hidden number, a string, a REM with its text, or what ends a statement.
LINE_PARTS = rb'(?s)\x0e.{5}|"[^"\r]*"|\xea(?P<remark>.*)|(?P<end>[:\xcb])'
# After each parameter of a DEF FN, the ROM keeps the latest argument.
ARGUMENT_SLOT = rb"(?s)(?<=[A-Za-z$])\x0e.{5}"


class StoredLine(NamedTuple):
    number: int
    start: int
    end: int
    remark: int
    """Where the text after a REM starts, or else the end."""
    separators: bytes
    """The colon or THEN before each statement but the first."""


def lines_in(text: bytes) -> Iterator[StoredLine]:
    start, parts = 0, re.compile(LINE_PARTS)
    while start + 4 <= len(text):
        number = int.from_bytes(text[start : start + 2])
        if number >= PAST_ALL_LINES:
            return
        length = int.from_bytes(text[start + 2 : start + 4], "little")
        remark = end = min(start + 4 + length, len(text))
        separators = b""
        for found in parts.finditer(text, start + 4, end):
            separators += found["end"] or b""
            remark = found.start("remark") if found.lastgroup == "remark" else remark
        yield StoredLine(number, start, end, remark, separators)
        start = end


def merged_lines(old: bytes, new: bytes) -> bytes:
    """Each new line goes before the first that is not less, or replaces its equal."""
    lines = [(line.number, old[line.start : line.end]) for line in lines_in(old)]
    for line in lines_in(new):
        later = (n for n, (number, _) in enumerate(lines) if number >= line.number)
        index = next(later, len(lines))
        replaces = index < len(lines) and lines[index][0] == line.number
        lines[index : index + replaces] = [(line.number, new[line.start : line.end])]
    return b"".join(codes for _, codes in lines)


def same_statements(one: bytes, other: bytes) -> bool:
    """Whether two programs differ at most in what running them can change."""

    def statements(text: bytes) -> list[bytes]:
        lines = (text[line.start : line.remark] for line in lines_in(text))
        return [line[:4] + re.sub(ARGUMENT_SLOT, b"", line[4:]) for line in lines]

    return statements(one) == statements(other)
