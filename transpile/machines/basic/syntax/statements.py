"""Parsing coded lines into programs, and saying why a line is refused."""

from __future__ import annotations

import difflib
import functools
import itertools
import re
import string
from collections.abc import Collection, Iterable
from typing import Any

from lark import Lark, Token, UnexpectedToken

from transpile.machines.basic.spectrum.characters import (
    CODE_OF,
    STATEMENT_WORDS,
    spelled,
)
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import CodedLine, Refusal
from transpile.machines.basic.syntax.foreign import foreign_keyword
from transpile.machines.basic.syntax.scanner import Lexeme, scan
from transpile.machines.basic.syntax.tree import Statements
from transpile.machines.grammar import load_parser
from transpile.source import Place, Source

MOST_STATEMENTS = 127
END = "$END"


@functools.cache
def _grammar() -> tuple[Lark, dict[str, str]]:
    """The parser, and the name of the terminal for each keyword and symbol."""
    parser = load_parser("spectrum", lexer="basic", transformer=Statements())
    patterns = {
        each.name: re.compile(each.pattern.to_regexp()) for each in parser.terminals
    }
    words = itertools.product([*CODE_OF, *string.punctuation], patterns.items())
    return parser, {word: name for word, (name, it) in words if it.fullmatch(word)}


class LineParser:
    """Parses the lines of one listing, and numbers its places and its INKEY$s."""

    def __init__(self, source: Source, on_tape: bool = False) -> None:
        self.source = source
        self.on_tape = on_tape
        self._ranks = itertools.count()
        self._sites = itertools.count(1)

    def lines(self, coded: Iterable[CodedLine]) -> tuple[s.Line, ...]:
        return tuple(map(self._line, coded))

    def _line(self, line: CodedLine) -> s.Line:
        try:
            statements, offsets = self.statements(line)
        except Refusal as refusal:
            foreign = foreign_keyword(line.codes, self.on_tape)
            cause, offset = foreign or (refusal.cause, refusal.offset)
            where = line.origins[offset]
            if where[1] == 1 and not foreign:
                cause += "; this row has no number, so it goes on with that line"
            raise self.source.error(f"line {line.number}: {cause}", *where) from None
        places = tuple(
            Place(
                next(self._ranks),
                str(line.number),
                line.origins[offset][0],
                (line.number, rank + 1),
                column=line.origins[offset][1],
            )
            for rank, offset in enumerate(offsets)
        )
        return s.Line(line.number, tuple(statements), places)

    def statements(self, line: CodedLine) -> tuple[list[s.Statement], list[int]]:
        """The line's statements, and the offset at which each starts."""
        grammar, terminals = _grammar()
        parser: Any = grammar.parse_interactive("")
        lexemes = [*scan(line, self.on_tape), Lexeme(END, "", len(line.codes))]
        for lexeme in lexemes:
            kind = lexeme.kind or terminals.get(str(lexeme.value), "")
            if kind == "LPAR" and "_PROMPT" in parser.choices():
                kind = "_PROMPT"
            token = Token(kind, lexeme.value, lexeme.offset)
            if kind == terminals["INKEY$"]:
                token.line = next(self._sites)
            try:
                statements = parser.feed_token(token)
            except UnexpectedToken:
                wanted = {
                    word for word, n in terminals.items() if n in parser.choices()
                }
                cause = _explain(lexeme, wanted, line.codes)
                raise Refusal(cause, lexeme.offset) from None
        offsets = [lexemes[0].offset]
        for before, lexeme in itertools.pairwise(lexemes):
            if not before.kind and before.value in (":", "THEN"):
                offsets.append(lexeme.offset)
        if len(offsets) > MOST_STATEMENTS:
            cause = f"a line may have at most {MOST_STATEMENTS} statements"
            raise Refusal(cause, offsets[MOST_STATEMENTS])
        return statements, offsets


def _explain(found: Lexeme, wanted: Collection[str], codes: str) -> str:
    if "LET" in wanted:
        return _no_statement(found, codes[found.offset :])
    what = _describe(found)
    if "RND" in wanted and ":" not in wanted:
        return f"expected an expression, not {what}"
    if not wanted:
        hint = " (in capitals it is a keyword)" if what.isalpha() else ""
        return f"expected a variable's name, not {what}{hint}"
    if len(wanted) <= 2 and ":" not in wanted:
        return f"expected {' or '.join(map(repr, sorted(wanted)))}, not {what}"
    if found.kind == END or (not found.kind and found.value == ":"):
        if codes.count("(") > codes.count(")"):
            return "a bracket is not closed"
        return "the statement is not complete"
    return f"{what} cannot stand here"


def _no_statement(found: Lexeme, rest: str) -> str:
    is_name = found.kind.endswith("NAME")
    word = re.split(r"[^\w$]", rest, flags=re.ASCII)[0].upper()
    what = word if is_name else _describe(found)
    cause = f"a statement starts with a keyword, not {what}"
    if found.kind == "NUMERAL":
        return f"{cause}; a jump needs GO TO"
    if not is_name:
        return cause
    glued = [each for each in sorted(STATEMENT_WORDS) if word.startswith(each)]
    if glued and ("=" not in rest or glued[0] in ("LET", "IF", "FOR")):
        return f"{cause}; {glued[0]} needs a space after it"
    if near := difflib.get_close_matches(word, sorted(STATEMENT_WORDS), 1, 0.75):
        return f"{cause}; did you mean {near[0]}?"
    return f"{cause}; an assignment needs LET" if "=" in rest else cause


def _describe(found: Lexeme) -> str:
    if found.kind.endswith("NAME"):
        return f"the name {found.value}"
    if found.kind:
        nouns = {"NUMERAL": "a number", "TEXT": "a string", END: "the end of the line"}
        return nouns.get(found.kind, str(found.value))
    word = str(found.value)
    return word if len(word) > 1 else f"'{spelled(word)}'"
