"""Cutting an equation into the grammar's tokens.

Nothing multiplies by implication, so it is always known whether an operand or an
operator is due. That tells the times sign X from the letter.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from lark import Token

from transpile.machines.grammar import load_parser
from transpile.machines.solver.syntax.mistakes import Slips, foreign_sign
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS
from transpile.mojibake import MOJIBAKE, advice_on
from transpile.runtime.console import suggestion

SIGNS = (
    *("LPAR", "RPAR", "COLON", "PLUS", "MINUS", "TIMES", "DIVIDE", "POWER"),
    *("UNEQUAL", "AT_MOST", "AT_LEAST", "LESS", "GREATER", "EQUALS"),
)
SPECIAL_FORMS = "IF", "LET", "GET", "SOLVING", "SIGMA", "LIST_FUNCTION"
ENDS_OPERAND = frozenset({"NUMBER", "NAME", "CONSTANT", "RPAR"})
BLANKS = re.compile(r"\s*")
LONGEST_RUN = 200


@functools.cache
def pattern(terminal: str) -> re.Pattern[str]:
    return re.compile(load_parser("hp17b").get_terminal(terminal).pattern.to_regexp())


def spelled(word: str, *terminals: str) -> str | None:
    """Which of the terminals the word is."""
    return next((name for name in terminals if pattern(name).fullmatch(word)), None)


def function_terminal(word: str) -> str | None:
    """What the word is when a bracket follows it."""
    if special := spelled(word, *SPECIAL_FORMS):
        return special
    function = FUNCTIONS.get(word.upper())
    return "FUNCTION" if function and function.arity else None


class Scanner:
    """Reads `code`: the source's text with its notes and comments blanked out.

    After a slip it reads on. A call of what is no function is of the kind UNKNOWN.
    """

    def __init__(self, code: str, slips: Slips) -> None:
        self.slips = slips
        self.garbled = {found.start(): found[0] for found in MOJIBAKE.finditer(code)}
        code = MOJIBAKE.sub(lambda found: "_" * len(found[0]), code)
        self.code = code
        self.slash_is_letter = "÷" in code
        self.position = self.line_start = 0
        self.line = 1

    def tokens(self) -> Iterator[Token]:
        operator_due = False
        while self._skip_blanks():
            kind, text = self._operator() if operator_due else self._operand()
            for offset in range(len(text) if self.garbled else 0):
                if sign := self.garbled.get(self.position + offset):
                    self._slip(advice_on(sign), offset)
            yield Token(kind, text, self.position, self.line, self._column())
            self.position += len(text)
            operator_due = kind in ENDS_OPERAND

    def _skip_blanks(self) -> bool:
        blanks = self._match(BLANKS, self.position)
        if "\n" in blanks:
            self.line += blanks.count("\n")
            self.line_start = self.position + blanks.rindex("\n") + 1
        self.position += len(blanks)
        return self.position < len(self.code)

    def _operator(self) -> tuple[str, str]:
        word = self._match(pattern("NAME"), self.position)
        if connective := spelled(word, "AND", "OR", "XOR"):
            return connective, word
        if word.upper() == "X" and spelled(self._after(word), "PLUS", "MINUS"):
            self._slip(
                "nothing multiplies by implication: write ×X for the variable,"
                " or put a blank after the times sign X"
            )
            return "TIMES", word
        number = self._match(pattern("NUMBER"), self.position)
        return self._sign() or (("NUMBER", number) if number else ("NAME", word or "."))

    def _operand(self) -> tuple[str, str]:
        if number := self._match(pattern("NUMBER"), self.position):
            return "NUMBER", number
        run = self._run()
        if not run:
            if sign := self._sign():
                return sign
            self._slip("a point needs a digit beside it")
            return "NAME", "."
        if any(self.position + offset in self.garbled for offset in range(len(run))):
            return "UNKNOWN" if self._next_sign(run) == "(" else "NAME", run
        if misfit := foreign_sign(run):
            offset, cause = misfit
            self._slip(cause, offset)
            return "NAME", run
        if spelled(run, "NOT") and self._starts_test(run):
            return "NOT", run
        word = self._before_lower_case_x(run)
        if self._next_sign(word) == "(":
            if terminal := function_terminal(word):
                return terminal, word
            if not (factor := self._before_bracket(word)):
                self._slip(_no_function(word))
                return "UNKNOWN", word
            word = factor
        return spelled(word, "CONSTANT") or "NAME", word

    def _sign(self) -> tuple[str, str] | None:
        for kind in SIGNS:
            if text := self._match(pattern(kind), self.position):
                return kind, text
        return None

    def _run(self) -> str:
        """All up to the next blank or operator sign."""
        ahead = self.code[self.position : self.position + LONGEST_RUN]
        if self.slash_is_letter and not ahead.startswith("/"):
            # A name does not end in a slash: P/(A) and P/ A divide.
            ahead = re.sub(r"/(?=[^\s(])", "_", ahead)
        found = pattern("NAME").match(ahead)
        return self.code[self.position : self.position + found.end()] if found else ""

    def _starts_test(self, word: str) -> bool:
        """Whether NOT is the connective here, and no variable."""
        following = self._next_sign(word)
        return following == "(" or (
            self._after(word).isspace() and following not in "+×*÷/^=<>≠≤≥:)"
        )

    def _before_lower_case_x(self, run: str) -> str:
        """PMTxUSPV and AxB are products, but Vx and tax are names."""
        found = re.search("[A-ZΣ][^x]*x", run)
        if not found or re.search("[a-wyz]", run):
            return run
        if found.end() < len(run) or self._next_sign(run) == "(":
            return run[: found.end() - 1]
        return run

    def _before_bracket(self, run: str) -> str:
        """A word before a bracket that is no function must be a product, like AX(."""
        for times in re.finditer("(?<=.)[Xx]", run):
            rest = run[times.end() :]
            if not rest or function_terminal(rest):
                return run[: times.start()]
        return ""

    def _match(self, regex: re.Pattern[str], start: int) -> str:
        found = regex.match(self.code, start)
        return found[0] if found else ""

    def _after(self, word: str) -> str:
        end = self.position + len(word)
        return self.code[end : end + 1]

    def _next_sign(self, word: str) -> str:
        """The first character after the word that is no blank."""
        end = self.position + len(word)
        end += len(self._match(BLANKS, end))
        return self.code[end : end + 1]

    def _column(self) -> int:
        return self.position - self.line_start + 1

    def _slip(self, cause: str, offset: int = 0) -> None:
        column = self._column() + offset
        self.slips.add(cause, Token("", "", self.position, self.line, column))


def _no_function(word: str) -> str:
    if spelled(word, "CONSTANT"):
        return f"{word} takes no brackets; to multiply, write {word}×("
    if "," in word and function_terminal(word.rpartition(",")[2]):
        return "colons separate arguments, not commas"
    hint = suggestion(word, [*FUNCTIONS, "IF", "SIGMA"]) or "."
    return f"unknown function '{word[:20]}'{hint} To multiply, write {word[:20]}×("
