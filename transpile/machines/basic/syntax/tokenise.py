"""From a line of text to the codes that the machine would store for it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from transpile.machines.basic.spectrum.characters import (
    CODE_OF,
    ESCAPE,
    KEYWORD_OF,
    STATEMENT_WORDS,
    code_of,
    unescape,
)
from transpile.machines.basic.syntax.coded import Refusal

# What word processors and web pages make of plain characters.
PLAIN = str.maketrans("\t\xa0\u2009\u202f“”„‘’‐‑–—−", '    """\'\'-----')
SPELLINGS = {word.replace(" ", ""): code for word, code in CODE_OF.items()}
SPELLINGS |= {"RANDOMISE": CODE_OF["RANDOMIZE"]}
SPELLINGS |= {"≤": CODE_OF["<="], "≥": CODE_OF[">="], "≠": CODE_OF["<>"]}

WORD = re.compile(
    r"<=|>=|<>|[≤≥≠]|GO *(?:TO|SUB)(?![a-z])|DEF *FN|FN(?=[a-z]\$?\()"
    r"|(?:OPEN|CLOSE) *#|[a-z]+\$?",
    re.IGNORECASE | re.ASCII,
)
NAME_OR_NUMBER = re.compile(
    r"[a-z][a-z0-9]*|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE | re.ASCII
)
INPUT_TARGET = r"(?im)\bINPUT\b(?:[^:\n]*[;,'])? *(?!rnd\b|pi\b)([a-z]+) *(?::|$)"
BEFORE_STATEMENT = ("", ":", CODE_OF["THEN"])


def assigned_words(text: str) -> frozenset[str]:
    """The words that a listing assigns to. Some may look like keywords: `ink`."""
    code = re.sub(
        r'"[^"\n]*"|\bREM\b.*', "", text.translate(PLAIN), flags=re.IGNORECASE
    )
    words = re.findall(r"\bLET +([a-z]+) *=", code, re.IGNORECASE)
    words += re.findall(INPUT_TARGET, code)
    for targets in re.findall(r"\bREAD ([^:\n]*)", code, re.IGNORECASE):
        words += targets.replace(" ", "").split(",")
    return frozenset(word.lower() for word in words)


def starts_statement(text: str) -> bool:
    word = WORD.match(text.translate(PLAIN))
    return word is not None and KEYWORD_OF.get(_spelled(word[0])) in STATEMENT_WORDS


def tokenise(text: str, variables: frozenset[str]) -> tuple[str, list[int], str]:
    """The codes up to REM, where in the text each starts, and the remark."""
    codes: list[str] = []
    offsets: list[int] = []
    for piece, start, end in _pieces(text.translate(PLAIN), variables):
        codes.append(piece)
        offsets += [min(start + n, end - 1) for n in range(len(piece))]
        if piece == CODE_OF["REM"]:
            return "".join(codes), offsets, text[end:].strip()
    return "".join(codes), offsets, ""


def _pieces(text: str, variables: frozenset[str]) -> Iterator[tuple[str, int, int]]:
    start = 0
    previous = ""
    while start < len(text):
        word = WORD.match(text, start)
        if text[start] == '"':
            piece, end = _string(text, start)
        elif word and _is_keyword(word, previous, variables):
            piece, end = _spelled(word[0]), word.end()
        elif found := NAME_OR_NUMBER.match(text, start):
            piece, end = found[0], found.end()
        else:
            piece, end = _character(text, start)
        yield piece, start, end
        start = end
        if piece > " ":
            previous = piece


def _spelled(word: str) -> str:
    return SPELLINGS.get(word.upper().replace(" ", ""), "")


def _is_keyword(word: re.Match[str], previous: str, variables: frozenset[str]) -> bool:
    if not _spelled(word[0]):
        return False
    if word[0].isupper() or not word[0].isalpha() or previous in BEFORE_STATEMENT:
        return True
    after_operand = previous[0] in '0123456789.)"'
    glued = word.string[word.end() : word.end() + 1].isdigit()
    return after_operand or not (glued or word[0].lower() in variables)


def _string(text: str, start: int) -> tuple[str, int]:
    end = text.find('"', start + 1)
    if end < 0:
        raise Refusal("this string has no closing quote", start)
    inside = []
    position = start + 1
    while position < end:
        codes, position = _character(text, position)
        inside.append(codes.replace('"', '""'))
    return f'"{"".join(inside)}"', end + 1


def _character(text: str, position: int) -> tuple[str, int]:
    if escape := ESCAPE.match(text, position):
        return unescape(escape), escape.end()
    code = code_of(text[position])
    if code is None:
        raise Refusal(f"the Spectrum has no character {text[position]!r}", position)
    return code, position + 1
