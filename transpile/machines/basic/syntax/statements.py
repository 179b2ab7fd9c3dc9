"""Parsing coded lines into statements."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
import string
from collections.abc import Iterable, Iterator
from typing import Any

from lark import Lark, Token, UnexpectedToken

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import CodedLine, Refusal
from transpile.machines.basic.syntax.foreign import foreign_habit
from transpile.machines.basic.syntax.mistakes import NO_EXPRESSION, explain
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.scanner import FLAW, Lexeme, scan
from transpile.machines.basic.syntax.tree import Statements
from transpile.machines.basic.syntax.words import STATEMENT_WORDS
from transpile.machines.basic.syntax.workspace import with_unknown_free
from transpile.machines.grammar import load_parser
from transpile.source import Diagnostic, ListingError, Place, Source

MOST_STATEMENTS = 127
STRAY_LINE = 16383
Parsed = tuple[list[s.Statement], list[int]]
"""A line's statements, and the offset at which each starts."""


@functools.cache
def _grammar() -> Lark:
    return load_parser("basic", lexer="basic", transformer=Statements())


@functools.cache
def _terminals(notation: Notation) -> dict[str, str]:
    """The name of the terminal for each keyword and mark."""
    patterns = {
        each.name: re.compile(each.pattern.to_regexp()) for each in _grammar().terminals
    }
    words = [*notation.code_of_word, *string.punctuation]
    pairs = itertools.product(words, patterns.items())
    usual = {word: name for word, (name, pattern) in pairs if pattern.fullmatch(word)}
    return {**usual, **notation.terminals}


class LineParser:
    """Parses the lines of one listing, and numbers its places and its INKEY$s."""

    def __init__(self, source: Source, notation: Notation) -> None:
        self.source = source
        self.notation = notation
        self.errors: list[ListingError] = []
        self.warnings: list[Diagnostic] = []
        self._ranks = itertools.count()
        self._sites = itertools.count(1)

    def typed_lines(self, coded: Iterable[CodedLine]) -> Iterator[s.Line]:
        """Those that the editor would take. Each of the others adds to `errors`."""
        for line in coded:
            try:
                yield self._placed(line, self.statements(line))
            except Refusal as refusal:
                self.errors.append(self.source.error(*self._describe(line, refusal)))

    def loaded_lines(self, coded: Iterable[CodedLine]) -> Iterator[s.Line]:
        """LOAD checks nothing, so a fault adds to `warnings` and counts if reached."""
        for line in coded:
            lexemes = list(scan(line, self.notation))
            for faults in itertools.count():
                try:
                    yield self._placed(line, self._parse(lexemes, line))
                    break
                except Refusal as refusal:
                    if not faults:
                        cause, *origin = self._describe(line, refusal)
                        cause += "; the program stops if it gets here"
                        self.warnings.append(self.source.warning(cause, *origin))
                    is_last = faults >= MOST_STATEMENTS or not self.notation.has_colons
                    lexemes = _with_stop(lexemes, refusal, is_last)

    def stray_end(self, last: CodedLine) -> s.Line:
        """What stands for the bytes that a false length leads to."""
        row, column = last.origin(len(last.codes))
        cause = (
            f"line {last.number}: its length is false; "
            "the program stops if it goes on to a later line"
        )
        self.warnings.append(self.source.warning(cause, row, column))
        place = Place(next(self._ranks), str(last.number), row, (STRAY_LINE, 1), column)
        return s.Line(STRAY_LINE, (s.Command(s.FAULTY),), (place,), last.offset)

    def statements(self, line: CodedLine) -> Parsed:
        return self._parse(list(scan(line, self.notation)), line)

    def _describe(self, line: CodedLine, refusal: Refusal) -> tuple[str, int, int]:
        habit = foreign_habit(line.codes, self.notation)
        cause, offset = habit or (refusal.cause, refusal.offset)
        row, column = line.origin(offset)
        if column == 1 and row > line.origin(0)[0] and not habit:
            cause += "; this row has no number, so it goes on with that line"
        return f"line {line.number}: {cause}", row, column

    def _placed(self, line: CodedLine, parsed: Parsed) -> s.Line:
        statements, offsets = parsed
        places = tuple(
            Place(next(self._ranks), str(line.number), row, (line.number, rank), column)
            for rank, (row, column) in enumerate(map(line.origin, offsets), 1)
        )
        if "FREE" in self.notation.code_of_word:
            statements = [*map(with_unknown_free, statements)]
        return s.Line(line.number, tuple(statements), places, line.offset)

    def _parse(self, lexemes: list[Lexeme], line: CodedLine) -> Parsed:
        terminals = _terminals(self.notation)
        parser: Any = _grammar().parse_interactive("")
        for lexeme in lexemes:
            if lexeme.kind == FLAW:
                raise Refusal(str(lexeme.value), lexeme.offset)
            kind = lexeme.kind or terminals.get(str(lexeme.value), "")
            if kind == "LPAR" and "_PROMPT" in parser.choices():
                kind = "_PROMPT"
            needs_left = lexeme.is_mark("+") and not self.notation.unary_plus
            if needs_left and terminals["RND"] in parser.choices():
                cause = f"the {self.notation.title} takes + only between two operands"
                raise Refusal(cause, lexeme.offset)
            token = Token(kind, lexeme.value, lexeme.offset)
            if kind == terminals["INKEY$"]:
                token.line = next(self._sites)
            try:
                statements = parser.feed_token(token)
            except UnexpectedToken:
                choices = parser.choices()
                wanted = {word for word, name in terminals.items() if name in choices}
                wanted |= {":"} if "COLON" in choices else set()
                cause = explain(lexeme, wanted, line.codes, self.notation)
                raise Refusal(cause, lexeme.offset) from None
        offsets = [lexemes[index].offset for index in _starts(lexemes)]
        if len(offsets) > MOST_STATEMENTS:
            cause = f"a line may have at most {MOST_STATEMENTS} statements"
            raise Refusal(cause, offsets[MOST_STATEMENTS])
        return statements, offsets


def _starts(lexemes: list[Lexeme]) -> list[int]:
    ends = (index for index, each in enumerate(lexemes) if each.is_mark(":", "THEN"))
    return [0, *(index + 1 for index in ends)]


def _with_stop(lexemes: list[Lexeme], refusal: Refusal, is_last: bool) -> list[Lexeme]:
    """The line, with what the ROM would do in place of the faulty statement."""
    starts = _starts(lexemes)
    rank = bisect.bisect(starts, refusal.offset, key=lambda n: lexemes[n].offset) - 1
    start = starts[min(rank, MOST_STATEMENTS - 1)]
    colons = [n - 1 for n in starts if n > start and lexemes[n - 1].is_mark(":")]
    is_last = is_last or rank >= MOST_STATEMENTS or not colons
    rest = lexemes[-1:] if is_last else lexemes[colons[0] :]
    first = lexemes[start]
    sound = [each for each in lexemes[start:] if each.offset < refusal.offset]
    if first.is_mark("DEF FN"):
        # Running it does nothing.
        return [*lexemes[:start], *rest]
    depth = sum(each.is_mark("(") - each.is_mark(")") for each in sound)
    if first.is_mark("DATA") and not depth and sound and sound[-1].is_mark(","):
        # READ takes the items before it, and then gives report C as VAL "" does.
        nonsense = [("", "VAL"), ("TEXT", "")]
        sound += (Lexeme(*each, refusal.offset - 1) for each in nonsense)
        return [*lexemes[:start], *sound, *rest]
    has_no_effect = not first.is_mark(*STATEMENT_WORDS) or (
        len(sound) == 1 and refusal.cause.startswith(NO_EXPRESSION)
    )
    stop = Lexeme("STOPPAGE", s.NONSENSE if has_no_effect else s.FAULTY, first.offset)
    return [*lexemes[:start], stop, *rest]
