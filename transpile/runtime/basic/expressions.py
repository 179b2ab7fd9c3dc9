"""Reading an expression at run time, for VAL and for INPUT of a number."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from transpile.runtime.basic.numbers import Arithmetic
from transpile.runtime.basic.reports import Report

# The types of the operands, a colon, and the type of the result: "n" or "$".
SIGNATURES = {
    **dict.fromkeys(("SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP"), "n:n"),
    **dict.fromkeys(("INT", "SQR", "SGN", "ABS", "PEEK", "IN", "NOT", "-"), "n:n"),
    **dict.fromkeys(("CODE", "VAL", "LEN", "USR"), "$:n"),
    "RND": ":n",
    "PI": ":n",
    "INKEY$": ":$",
    "STR$": "n:$",
    "CHR$": "n:$",
    "VAL$": "$:$",
    "POINT": "nn:n",
    "ATTR": "nn:n",
    "SCREEN$": "nn:$",
}
COMPARISONS = dict.fromkeys(("=", "<>", "<", ">", "<=", ">="), 5)
PRIORITIES = {"OR": 2, "AND": 3, **COMPARISONS, "+": 6, "-": 6, "*": 8, "/": 8, "^": 10}
LEXEME = r"""(?sx) (?:[\x18-\ ]|[\x10-\x15].|[\x16\x17]..)* (?:
    (?P<numeral> (?:[0-9]+(?:\.[\ 0-9]*)?|\.\ *[0-9][\ 0-9]*)(?:[eE][-+\ ]*[0-9]+)?
      | \xc4[\ 01]*)
  | (?P<text> "(?:[^"]|"")*") | (?P<name> [A-Za-z](?:\ *\$|[\ A-Za-z0-9]*))
  | (?P<mark> .|\Z))"""
TYPED = r"""(?ix) (?P<text>"[^"]*"?) | [0-9.]+(?:e[-+]?[0-9]+)?
  | <= | >= | <> | go\ *(?:to|sub)\b | def\ *fn | (?P<word>[a-z]+\$?)"""


class Term(NamedTuple):
    """One part of an expression in postfix order."""

    action: str
    detail: Any = None
    operands: int = 0


class Vocabulary(NamedTuple):
    """What one ROM takes an expression to be made of."""

    keywords: Mapping[str, str]
    """By code."""
    signatures: Mapping[str, str]
    numbers: Arithmetic


def tokenise(typed: str, keywords: Mapping[str, str]) -> str:
    """A typed expression, with its keywords as the machine's codes."""
    codes = {word.replace(" ", ""): key for key, word in keywords.items()}

    def token(found: re.Match[str]) -> str:
        word = found[0]
        in_name = typed[found.end() : found.end() + 1].isdigit() and word.isalpha()
        if in_name and not word.isupper():
            return word
        return codes.get(word.upper().replace(" ", ""), word)

    outside_text = r'("[^"]*"?)|(?<![A-Za-z0-9 ]) +| +(?![A-Za-z0-9 ])'
    return re.sub(outside_text, r"\1", re.sub(TYPED, token, typed))


class ExpressionReader:
    """Checks syntax and types as the ROM does. Anything wrong is report C."""

    def __init__(self, text: str, kind: str, vocabulary: Vocabulary) -> None:
        self.keywords, self.signatures, self.numbers = vocabulary
        self.lexemes = re.finditer(LEXEME, text.partition("\r")[0])
        self.terms: list[Term] = []
        self._advance()
        self._require(self._expression() == kind and not self.word)

    def _advance(self) -> None:
        found = next(self.lexemes)
        self.sort = str(found.lastgroup)
        self.word = found[self.sort]
        if self.sort == "mark":
            self.word = self.keywords.get(self.word, self.word)
        elif self.sort == "name":
            self.word = self.word.replace(" ", "").lower()

    def _skip(self, mark: str) -> bool:
        if self.word != mark:
            return False
        self._advance()
        return True

    def _require(self, condition: bool) -> None:
        if not condition:
            raise Report("C")

    def _expression(self, above: int = 0) -> str:
        kind = self._operand()
        while PRIORITIES.get(self.word, 0) > above:
            sign, priority = self.word, PRIORITIES[self.word]
            self._advance()
            kinds = kind + self._expression(priority)
            on_strings = kinds == "$$" and (sign == "+" or sign in COMPARISONS)
            self._require(kinds == "nn" or on_strings or (kinds, sign) == ("$n", "AND"))
            kind = "n" if sign in COMPARISONS else kind
            self.terms.append(Term("operator", (sign, kinds[0] == "$"), 2))
        return kind

    def _number(self) -> None:
        self._require(self._expression() == "n")

    def _operand(self) -> str:
        sort, word = self.sort, self.word
        self._require(bool(word))
        self._advance()
        if word == "+":
            return self._operand()
        if word in self.signatures:
            kind = self._function(word)
        elif word == "FN":
            kind = self._defined_function()
        elif word == "(":
            kind = self._expression()
            self._require(self._skip(")"))
        elif sort == "name":
            kind = self._variable(word)
        else:
            kind = self._constant(sort, word)
        while kind == "$" and self._skip("("):
            self.terms.append(Term("slice", None, 1 + self._subscripts(kind, most=1)))
        return kind

    def _constant(self, sort: str, word: str) -> str:
        if sort == "text":
            self.terms.append(Term("constant", word[1:-1].replace('""', '"')))
            return "$"
        digits = word.replace(" ", "").replace("\xc4", "BIN")
        self._require(sort == "numeral" and not re.search("[-+]{2}", digits))
        self.terms.append(Term("constant", self.numbers.literal(digits)))
        return "n"

    def _function(self, name: str) -> str:
        operands, result = self.signatures[name].split(":")
        if operands == "nn":
            self._require(self._skip("("))
            self._number()
            self._require(self._skip(","))
            self._number()
            self._require(self._skip(")"))
        elif operands:
            kind = self._expression({"NOT": 4, "-": 9}.get(name, 16))
            self._require(kind == operands or name == "USR")
        self.terms.append(Term("function", name, len(operands)))
        return result

    def _variable(self, name: str) -> str:
        kind = "$" if name.endswith("$") else "n"
        if len(name.removesuffix("$")) == 1 and self._skip("("):
            self.terms.append(Term("array" if kind == "n" else "string", name))
            self.terms.append(Term("slice", None, 1 + self._subscripts(kind)))
        else:
            self.terms.append(Term("number" if kind == "n" else "string", name))
            self.terms.append(Term("slice", None, 1))
        return kind

    def _subscripts(self, kind: str, most: int = 255) -> int:
        """Reads up to the closing bracket. A string's last subscript may be a span."""
        for count in range(1, most + 1):
            open_start = kind == "$" and self.word in ("TO", ")")
            if open_start:
                self.terms.append(Term("constant", None))
            else:
                self._number()
            if kind == "$" and (self._skip("TO") or open_start):
                has_last = self.word != ")"
                if has_last:
                    self._number()
                self.terms.append(Term("function", "TO", 1 + has_last))
            elif self._skip(","):
                continue
            self._require(self._skip(")"))
            return count
        raise Report("C")

    def _defined_function(self) -> str:
        name, count = self.word, 0
        self._require(self.sort == "name" and len(name.removesuffix("$")) == 1)
        self._advance()
        self._require(self._skip("("))
        self.terms.append(Term("find", name))
        while not self._skip(")"):
            self._require(not count or self._skip(","))
            self._expression()
            self.terms.append(Term("argument", (name, count), 1))
            count += 1
        self.terms.append(Term("call", (name, count)))
        return "$" if name.endswith("$") else "n"
