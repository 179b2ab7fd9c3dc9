"""The lines that BASin writes above a listing: its start, and its variables."""

from __future__ import annotations

import math
import re
import struct

from transpile.machines.basic.spectrum.escapes import BASIN, nearest_bytes
from transpile.machines.basic.syntax.coded import Refusal
from transpile.machines.basic.syntax.notation import Notation, Preamble
from transpile.machines.basic.syntax.saved import saved_variables
from transpile.machines.basic.syntax.tokenise import Tokeniser
from transpile.machines.basic.syntax.words import LABEL, opens_line
from transpile.runtime.basic import saved
from transpile.source import ListingError, Source

IGNORED = re.compile(r"\s*(?:Check [0-9A-Fa-f]{1,8}|# (?:End )?Run-time Variables)\s*")
AUTO = re.compile(r"\s*Auto +([0-9]{1,5}|@\w+)\s*")
VAR = re.compile(r"\s*Var +([A-Za-z][A-Za-z0-9 ]*)(\$?): *(.*)")
VALUE = re.compile(r"(Num|Str)(FOR|Array)?(?:\(([0-9, ]{1,200})\))? *= *(.*?)\s*")
# Two spaces, which it writes where there is no start line.
NO_START = 8224
LAST_START = 16383


def preamble(source: Source, notation: Notation) -> Preamble:
    rows, start, stored = set(), "", b""
    errors: list[ListingError] = []
    for number, row in enumerate(source.text.split("\n"), 1):
        if opens_line(row) or LABEL.match(row):
            break
        if auto := AUTO.fullmatch(row):
            start = auto[1]
        elif var := VAR.fullmatch(row):
            try:
                stored += _variable(var[1].replace(" ", "").lower(), var[3], notation)
            except (ValueError, OverflowError, struct.error, Refusal):
                cause = f"BASin would not write this as the value of {var[1]}{var[2]}"
                errors.append(source.error(cause, number, var.start(3) + 1))
        elif not IGNORED.fullmatch(row):
            continue
        rows.add(number)
    if start.isdigit() and (int(start) == NO_START or int(start) > LAST_START):
        start = ""
    if not start:
        # The program is RUN, which clears the variables.
        return Preamble(frozenset(rows))
    variables = tuple(saved_variables(stored, notation))
    return Preamble(frozenset(rows), start, variables, stored, tuple(errors))


def _variable(name: str, text: str, notation: Notation) -> bytes:
    """As it lies in memory."""
    if not (found := VALUE.fullmatch(text)):
        raise ValueError(text)
    kind, form, shape, value = found.groups()
    first, *rest = name.encode()
    if rest and (kind, form) != ("Num", None):
        raise ValueError(name)
    numbers = [] if kind == "Str" else [float(item) for item in value.split(",")]
    if form == "FOR":
        *values, line, statement = numbers
        place = struct.pack("<HB", int(line), int(statement))
        body = struct.pack("5s5s5s", *map(nearest_bytes, values)) + place
        return _first_byte(saved.IS_COUNTER, first) + body
    if kind == "Str":
        if len(value) < 2 or value[0] + value[-1] != '""':
            raise ValueError(value)
        codes = Tokeniser(notation, BASIN).characters(value[1:-1].replace('""', '"'))
        body, size = codes.encode("latin-1"), 1
    else:
        body, size = b"".join(map(nearest_bytes, numbers)), 5
    if form == "Array":
        sizes = [int(each) for each in (shape or "").split(",")]
        if not body or len(body) != size * math.prod(sizes):
            raise ValueError(value)
        body = struct.pack(f"<B{len(sizes)}H", len(sizes), *sizes) + body
        tag = saved.IS_STRINGS if kind == "Str" else saved.IS_NUMBERS
    elif kind == "Str":
        tag = saved.IS_STRING
    elif len(numbers) != 1:
        raise ValueError(value)
    elif rest:
        long_name = bytes([*rest[:-1], rest[-1] | 128])
        return _first_byte(saved.IS_LONG_NAME, first) + long_name + body
    else:
        return _first_byte(saved.IS_NUMBER, first) + body
    return _first_byte(tag, first) + struct.pack("<H", len(body)) + body


def _first_byte(tag: int, letter: int) -> bytes:
    return bytes([tag << 5 | letter & 31])
