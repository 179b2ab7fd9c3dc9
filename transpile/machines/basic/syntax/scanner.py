"""From a line's codes to the tokens of the grammar."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from transpile.machines.basic.syntax.coded import CodedLine
from transpile.machines.basic.syntax.nodes import Numeral
from transpile.machines.basic.syntax.notation import LINE_END, Notation

# The patterns are for plain codes. Outside strings, the ROM passes over spaces, and
# over control codes with their operands.
GAP = r"(?: [\x10-\x15]. | [\x16\x17].. | [\x00-\x0c\x0f\x18-\x20] )"
GAPS = re.compile(GAP, re.VERBOSE | re.DOTALL)
STRING = r'" (?: [^"] | "" )* "'
NAME = rf"[A-Za-z] (?: {GAP}* [A-Za-z0-9] )* (?: {GAP}* \$ )?"
SPELLED_NUMBER = re.compile(r"BIN[01]*|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
END, FLAW = "$END", "FLAW"


class Lexeme(NamedTuple):
    kind: str
    """END, FLAW, a terminal that the grammar declares, or empty for any other."""
    value: str | Numeral
    """For a flaw, its cause."""
    offset: int

    def is_mark(self, *marks: str) -> bool:
        return not self.kind and self.value in marks


@functools.cache
def _token(notation: Notation) -> re.Pattern[str]:
    return re.compile(
        rf"""
          (?P<gap> {GAP}+ )
        | (?P<TEXT> {STRING} )
        # Whatever the digits are, the ROM goes straight to the five bytes.
        | (?P<NUMERAL> [0-9.{notation.tokens["BIN"]}] [^\x0e\r]*+ ) \x0e .{{5}}
        | (?P<NAME> {NAME} )
        | (?P<spare> \x0e .{{5}} )   # after a parameter of DEF FN
        | .
        """,
        re.VERBOSE | re.DOTALL,
    )


def scan(line: CodedLine, notation: Notation) -> Iterator[Lexeme]:
    """The last is END."""
    plain = notation.plain(line.codes)
    for found in _token(notation).finditer(plain):
        offset, end = found.span()
        if found["TEXT"]:
            text = line.codes[offset + 1 : end - 1]
            quote = line.codes[offset]
            yield Lexeme("TEXT", notation.held(text.replace(quote * 2, quote)), offset)
        elif found["NUMERAL"]:
            text = GAPS.sub("", found["NUMERAL"]).replace(notation.tokens["BIN"], "BIN")
            text = text if SPELLED_NUMBER.fullmatch(text) else ""
            stored = line.codes[end - 5 : end].encode("latin-1")
            yield Lexeme("NUMERAL", Numeral(text, stored), offset)
        elif found["NAME"]:
            name = GAPS.sub("", found[0]).lower()
            yield Lexeme("STRING_NAME" if name[-1] == "$" else "NAME", name, offset)
        elif found[0] == LINE_END:
            yield Lexeme(END, "", offset)
            return
        elif found[0] == '"':
            yield Lexeme(FLAW, "this string has no closing quote", offset)
            break
        elif found[0] in "0123456789":
            yield Lexeme(FLAW, "this number lacks its five bytes", offset)
        elif found[0] == notation.tokens["REM"]:
            yield Lexeme("", "REM", offset)
            yield Lexeme("REMARK", line.remark, offset)
            break
        elif not found.lastgroup:
            yield Lexeme("", notation.word_of_token.get(found[0], found[0]), offset)
    else:
        yield Lexeme(FLAW, "the line does not end where its length says", len(plain))
    yield Lexeme(END, "", len(plain))
