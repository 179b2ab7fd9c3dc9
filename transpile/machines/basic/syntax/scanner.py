"""From a line's codes to the tokens of the grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from transpile.machines.basic.spectrum.characters import CODE_OF, KEYWORD_OF
from transpile.machines.basic.syntax.coded import CodedLine, Refusal
from transpile.machines.basic.syntax.foreign import MICRODRIVE
from transpile.machines.basic.syntax.nodes import INTERFACE_1, Numeral

# Outside strings, the ROM passes over spaces and control codes with their operands.
GAP = r"(?: [\x10-\x15]. | [\x16\x17].. | [\x00-\x0d\x0f\x18-\x20] )"
STORED = rf"(?: {GAP}* \x0e (?P<stored> .{{5}} ) )?"
TOKEN = re.compile(
    rf"""
      (?P<gap> {GAP}+ )
    | (?P<TEXT> " (?: [^"] | "" )* " )
    | (?P<NUMERAL> {CODE_OF["BIN"]} (?: {GAP}* [01] )*
        | (?: [0-9]+ (?: {GAP}* \. (?: {GAP}* [0-9] )* )? | \. (?: {GAP}* [0-9] )+ )
          (?: {GAP}* [eE] {GAP}* [-+]? {GAP}* [0-9]+ )?
      ) {STORED}
    | (?P<NAME> [A-Za-z] (?: {GAP}* [A-Za-z0-9] )* (?: {GAP}* \$ )? )
    | (?P<spare> \x0e .{{5}} )   # after a parameter of DEF FN
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
GAPS = re.compile(GAP, re.VERBOSE | re.DOTALL)
MICRODRIVE_STATEMENT = re.compile(rf'(?s)(?:{MICRODRIVE})(?:"[^"]*"|\x0e.{{5}}|[^:])*')


class Lexeme(NamedTuple):
    kind: str
    """A terminal that the grammar declares, or empty for a keyword or a symbol."""
    value: str | Numeral
    offset: int


def scan(line: CodedLine, on_tape: bool) -> Iterator[Lexeme]:
    end = 0
    while found := TOKEN.match(line.codes, end):
        offset, end = found.span()
        if on_tape and (foreign := MICRODRIVE_STATEMENT.match(line.codes, offset)):
            yield Lexeme("INTERFACE_1", INTERFACE_1, offset)
            end = foreign.end()
        elif found["TEXT"]:
            yield Lexeme("TEXT", found[0][1:-1].replace('""', '"'), offset)
        elif found["NUMERAL"]:
            text = GAPS.sub("", found["NUMERAL"]).replace(CODE_OF["BIN"], "BIN")
            stored = found["stored"].encode("latin-1") if found["stored"] else None
            yield Lexeme("NUMERAL", Numeral(text, stored), offset)
        elif found["NAME"]:
            name = GAPS.sub("", found[0]).lower()
            yield Lexeme("STRING_NAME" if name[-1] == "$" else "NAME", name, offset)
        elif found[0] == '"':
            raise Refusal("this string has no closing quote", offset)
        elif not found.lastgroup:
            yield Lexeme("", KEYWORD_OF.get(found[0], found[0]), offset)
            if found[0] == CODE_OF["REM"]:
                yield Lexeme("REMARK", line.remark, offset)
