"""A program as it lies in memory and on tape: its lines, then its variables."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import LINE_HEAD, CodedLine
from transpile.machines.basic.syntax.notation import Notation
from transpile.runtime.basic.arithmetic import five_bytes
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.saved import Damage, saved_in

PAST_THE_LINES = 0x40


def saved_lines(stored: bytes, notation: Notation) -> Iterator[CodedLine]:
    """As the ROM steps through them. It runs a line to its end, whatever the length."""
    offset = 0
    while offset + LINE_HEAD < len(stored) and stored[offset] < PAST_THE_LINES:
        start = offset + LINE_HEAD
        number = int.from_bytes(stored[offset : offset + 2], "big")
        end = start + int.from_bytes(stored[offset + 2 : start], "little")
        codes = stored[start:end].decode("latin-1")
        if notation.line_end not in codes:
            # The length is too short, and leads to no further line.
            end = len(stored)
            codes = stored[start:].decode("latin-1")
        yield CodedLine(number, codes, (), "", offset)
        offset = end


def saved_variables(stored: bytes, notation: Notation) -> Iterator[s.SavedVariable]:
    code_of_a = ord(notation.code_of_shape["a"])
    for each in saved_in(stored, code_of_a, notation.plain, notation.has_colons):
        name = each.name.removesuffix("()")
        is_text = name.endswith("$")
        held = (
            notation.held(each.contents.decode("latin-1")) if is_text else each.contents
        )
        if each.loop:
            yield s.SavedLoop(name, each.contents, *each.loop)
        elif each.sizes:
            yield s.SavedArray(name, each.sizes, held)
        else:
            yield s.SavedScalar(name, held)


def sound_variables(
    stored: bytes, notation: Notation
) -> tuple[tuple[s.SavedVariable, ...], str]:
    """Those before any damage, as the ROM would still find them, and a warning."""
    found: list[s.SavedVariable] = []
    try:
        found.extend(saved_variables(stored, notation))
    except Damage as damage:
        return tuple(found), f"only {len(found)} saved variables can be read: {damage}"
    return tuple(found), ""


def number_bytes(maths: Maths, digits: str) -> bytes | None:
    try:
        return five_bytes(maths.literal(digits).value)
    except Report:
        return None
