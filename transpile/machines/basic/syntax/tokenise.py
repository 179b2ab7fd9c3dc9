"""From a line of text to the codes that the machine would store for it."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from transpile.machines.basic.syntax.coded import Refusal
from transpile.machines.basic.syntax.notation import Escapes, Notation
from transpile.machines.basic.syntax.scanner import GAP, GAPS, NAME, STRING
from transpile.machines.basic.syntax.words import TYPOGRAPHY

OTHER_SPELLINGS = {"RANDOMISE": "RANDOMIZE", "≤": "<=", "≥": ">=", "≠": "<>", "↑": "^"}
NAME_OR_NUMBER = re.compile(
    r"[a-z][a-z0-9]*|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE | re.ASCII
)
DIGITS = rf"""
    (?: [0-9]+ (?: {GAP}* \. (?: {GAP}* [0-9] )* )? | \. (?: {GAP}* [0-9] )+ )
    (?: {GAP}* [eE] {GAP}* [-+]? {GAP}* [0-9]+ )?"""
PARAMETER = re.compile(r"(?<=[(,])[A-Za-z]\$?(?=[,)])")


class Typed(NamedTuple):
    codes: str
    offsets: list[int]
    """Where in the text each code starts, up to REM."""
    remark: str


@dataclass(frozen=True)
class Tokeniser:
    notation: Notation
    escapes: Escapes
    variables: frozenset[str] = frozenset()
    """Words that are keywords only in capitals."""

    def typed(self, text: str) -> Typed:
        """The codes of the keys that a person would press."""
        codes: list[str] = []
        offsets: list[int] = []
        for piece, start, end in self._pieces(text.translate(TYPOGRAPHY)):
            codes.append(piece)
            offsets += [min(start + n, end - 1) for n in range(len(piece))]
            if piece == self.notation.code_of_word["REM"]:
                remark = text[end:].translate(TYPOGRAPHY).removeprefix(" ")
                codes.append(self.characters(remark, stand_in="?"))
                return Typed("".join(codes), offsets, text[end:].strip())
        return Typed("".join(codes), offsets, "")

    def stored(self, text: str) -> Typed:
        """With what the editor adds: five bytes for each number and FN parameter."""
        codes, offsets, remark = self.typed(text)
        plain = self.notation.plain(codes[: len(offsets)])
        pieces: list[str] = []
        places: list[int] = []
        done = 0
        for start, end, value in self._values(plain):
            if value is None:
                raise Refusal("this number is too big", offsets[start])
            hidden = self.notation.number_mark + value.decode("latin-1")
            pieces += codes[done:end], hidden
            places += offsets[done:end] + [offsets[end - 1]] * len(hidden)
            done = end
        return Typed("".join(pieces) + codes[done:], places + offsets[done:], remark)

    def _values(self, plain: str) -> Iterator[tuple[int, int, bytes | None]]:
        for found in _valued(self.notation).finditer(plain):
            if found["heading"]:
                for name in PARAMETER.finditer(plain, *found.span()):
                    yield *name.span(), bytes(5)
            elif found["digits"] and not found["given"]:
                digits = GAPS.sub("", found[0])
                digits = digits.replace(self.notation.tokens["BIN"], "BIN")
                yield *found.span(), self.notation.number_bytes(digits)

    def _pieces(self, text: str) -> Iterator[tuple[str, int, int]]:
        notation = self.notation
        words, _ = _spellings(notation)
        end, previous = 0, ""
        while (start := _after_spaces(text, end)) < len(text):
            is_spaced = start > end
            word = words.match(text, start)
            if text[start] == '"':
                piece, end = self._string(text, start)
            elif word and (keyword := self._keyword(word, previous)):
                piece, end = keyword, word.end()
            elif found := NAME_OR_NUMBER.match(text, start):
                piece = "".join(notation.code_of_shape[letter] for letter in found[0])
                end = found.end()
                if is_spaced and notation.spaces_in_names and previous[-1:].isalnum():
                    yield " ", start - 1, start
            else:
                piece, end = self._character(text, start)
            yield piece, start, end
            if (plain := notation.plain(piece)) > " ":
                previous = plain

    def _keyword(self, word: re.Match[str], previous: str) -> str:
        _, codes = _spellings(self.notation)
        code = codes.get(word[0].upper().replace(" ", ""), "")
        opens_statement = previous in ("", ":", self.notation.tokens["THEN"])
        if word[0].isupper() or not word[0].isalpha() or opens_statement:
            return code
        after_operand = previous[0] in '0123456789.)"'
        glued = word.string[word.end() : word.end() + 1].isdigit()
        is_name = not after_operand and (glued or word[0].lower() in self.variables)
        return "" if is_name else code

    def _string(self, text: str, start: int) -> tuple[str, int]:
        quote = self.notation.code_of_shape['"']
        inside: list[str] = []
        position = start + 1
        while position < len(text):
            if text.startswith('""', position):
                codes, position = quote, position + 2
            elif text[position] == '"':
                return quote + "".join(inside) + quote, position + 1
            else:
                codes, position = self._character(text, position)
            inside.append(codes.replace(quote, self.notation.quote_in_string))
        raise Refusal("this string has no closing quote", start)

    def characters(self, text: str, stand_in: str = "") -> str:
        """The codes of a remark or a value, with a stand-in for what has none."""
        codes = []
        position = 0
        while position < len(text):
            try:
                piece, position = self._character(text, position)
            except Refusal:
                if not stand_in:
                    raise
                piece, position = self.notation.code_of_shape[stand_in], position + 1
            codes.append(piece)
        return "".join(codes)

    def _character(self, text: str, position: int) -> tuple[str, int]:
        if escape := self.escapes.pattern.match(text, position):
            return self.escapes.codes(escape), escape.end()
        if code := self.notation.code_of_shape.get(text[position]):
            return code, position + 1
        cause = f"the {self.notation.title} has no character {text[position]!r}"
        raise Refusal(cause, position)


def _after_spaces(text: str, position: int) -> int:
    while text[position : position + 1] == " ":
        position += 1
    return position


@functools.cache
def _spellings(notation: Notation) -> tuple[re.Pattern[str], Mapping[str, str]]:
    """What may be a keyword, and the code for each spelling without its spaces."""
    codes = notation.code_of_word
    listed = {word: code for code, word in notation.keywords.items()}
    others = {each: codes[it] for each, it in OTHER_SPELLINGS.items() if it in codes}
    spellings = {**codes, **listed, **others}
    patterns = [
        re.escape(word).replace(r"\ ", " *") + "(?![a-z])" * word.startswith("GO")
        for word in spellings
        if not word.rstrip("$").isalpha()
    ]
    if "FN" in codes:
        patterns.append(r"FN(?=[a-z]\$?\()")
    words = re.compile("|".join([*patterns, r"[a-z]+\$?"]), re.IGNORECASE | re.ASCII)
    return words, {word.replace(" ", ""): code for word, code in spellings.items()}


@functools.cache
def _valued(notation: Notation) -> re.Pattern[str]:
    """Finds numbers and the headings of DEF FN, and steps over all else with digits."""
    tokens = notation.tokens
    point = r"| \. (?: E [-+]? [0-9]+ )?" if notation.lone_point else ""
    return re.compile(
        rf"""{GAP}+ | {STRING} | {NAME} | \x0e .{{5}}
        | (?P<heading> {tokens["DEF FN"]} [^)=:]* \) )
        | (?P<digits> {tokens["BIN"]} (?: {GAP}* [01] )* | {DIGITS} {point} )
          (?P<given> \x0e .{{5}} )?
        """,
        re.VERBOSE | re.DOTALL,
    )
