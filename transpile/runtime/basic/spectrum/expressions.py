"""Reading an expression at run time, for VAL and for INPUT of a number."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from transpile.runtime.basic.spectrum.charset import KEYWORDS
from transpile.runtime.basic.spectrum.numbers import literal
from transpile.runtime.basic.spectrum.reports import Report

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


class Step(NamedTuple):
    """One step of an expression in postfix order."""

    action: str
    detail: Any = None
    operands: int = 0


def tokenise(typed: str) -> str:
    """A typed expression, with its keywords as the machine's codes."""
    codes = {word.replace(" ", ""): chr(165 + n) for n, word in enumerate(KEYWORDS)}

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

    def __init__(self, text: str, kind: str) -> None:
        self.lexemes = re.finditer(LEXEME, text.partition("\r")[0])
        self.steps: list[Step] = []
        self._advance()
        self._require(self._expression() == kind and not self.word)

    def _advance(self) -> None:
        found = next(self.lexemes)
        self.sort = str(found.lastgroup)
        self.word = found[self.sort]
        if self.sort == "mark" and self.word >= chr(165):
            self.word = KEYWORDS[ord(self.word) - 165]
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
            self.steps.append(Step("operator", (sign, kinds[0] == "$"), 2))
        return kind

    def _number(self) -> None:
        self._require(self._expression() == "n")

    def _operand(self) -> str:
        sort, word = self.sort, self.word
        self._require(bool(word))
        self._advance()
        if word == "+":
            return self._operand()
        if word in SIGNATURES:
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
            self.steps.append(Step("slice", None, 1 + self._subscripts(kind, most=1)))
        return kind

    def _constant(self, sort: str, word: str) -> str:
        if sort == "text":
            self.steps.append(Step("constant", word[1:-1].replace('""', '"')))
            return "$"
        digits = word.replace(" ", "").replace("\xc4", "BIN")
        self._require(sort == "numeral" and not re.search("[-+]{2}", digits))
        self.steps.append(Step("constant", literal(digits)))
        return "n"

    def _function(self, name: str) -> str:
        operands, result = SIGNATURES[name].split(":")
        if operands == "nn":
            self._require(self._skip("("))
            self._number()
            self._require(self._skip(","))
            self._number()
            self._require(self._skip(")"))
        elif operands:
            kind = self._expression({"NOT": 4, "-": 9}.get(name, 16))
            self._require(kind == operands or name == "USR")
        self.steps.append(Step("function", name, len(operands)))
        return result

    def _variable(self, name: str) -> str:
        kind = "$" if name.endswith("$") else "n"
        if len(name.removesuffix("$")) == 1 and self._skip("("):
            self.steps.append(Step("array" if kind == "n" else "string", name))
            self.steps.append(Step("slice", None, 1 + self._subscripts(kind)))
        else:
            self.steps.append(Step("number" if kind == "n" else "string", name))
            self.steps.append(Step("slice", None, 1))
        return kind

    def _subscripts(self, kind: str, most: int = 255) -> int:
        """Reads up to the closing bracket. A string's last subscript may be a span."""
        for count in range(1, most + 1):
            open_start = kind == "$" and self.word in ("TO", ")")
            if open_start:
                self.steps.append(Step("constant", None))
            else:
                self._number()
            if kind == "$" and (self._skip("TO") or open_start):
                has_last = self.word != ")"
                if has_last:
                    self._number()
                self.steps.append(Step("function", "TO", 1 + has_last))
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
        self.steps.append(Step("find", name))
        while not self._skip(")"):
            self._require(not count or self._skip(","))
            self._expression()
            self.steps.append(Step("argument", (name, count), 1))
            count += 1
        self.steps.append(Step("call", (name, count)))
        return "$" if name.endswith("$") else "n"
