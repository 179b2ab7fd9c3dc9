"""Saying why the grammar refuses a line."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection

from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.scanner import END, Lexeme
from transpile.machines.basic.syntax.words import STATEMENT_WORDS

NO_EXPRESSION = "expected an expression"


def explain(
    found: Lexeme, wanted: Collection[str], codes: str, notation: Notation
) -> str:
    """`wanted` has the keywords and marks that could stand there, ":" for the end."""
    plain = notation.plain(codes)
    what = _describe(found)
    if found.is_mark(":") and not notation.has_colons:
        return f"the {notation.title} takes one statement a line"
    if "LET" in wanted:
        keywords = sorted(STATEMENT_WORDS.intersection(notation.keywords.values()))
        return _no_statement(found, plain[found.offset :], keywords)
    if "RND" in wanted and ":" not in wanted:
        return f"{NO_EXPRESSION}, not {what}"
    if not wanted:
        hint = " (in capitals it is a keyword)" if what.isalpha() else ""
        return f"expected a variable's name, not {what}{hint}"
    if len(wanted) <= 2 and ":" not in wanted:
        return f"expected {' or '.join(map(repr, sorted(wanted)))}, not {what}"
    if found.kind == END or found.is_mark(":"):
        if plain.count("(") > plain.count(")"):
            return "a bracket is not closed"
        return "the statement is not complete"
    return f"{what} cannot stand here"


def _no_statement(found: Lexeme, rest: str, keywords: list[str]) -> str:
    is_name = found.kind.endswith("NAME")
    word = re.split(r"[^\w$]", rest, flags=re.ASCII)[0].upper()
    what = word if is_name else _describe(found)
    cause = f"a statement starts with a keyword, not {what}"
    if found.kind == "NUMERAL":
        return f"{cause}; a jump needs GO TO"
    if not is_name:
        return cause
    glued = [each for each in keywords if word.startswith(each)]
    if glued and ("=" not in rest or glued[0] in ("LET", "IF", "FOR")):
        return f"{cause}; {glued[0]} needs a space after it"
    if near := difflib.get_close_matches(word, keywords, 1, 0.75):
        return f"{cause}; did you mean {near[0]}?"
    return f"{cause}; an assignment needs LET" if "=" in rest else cause


def _describe(found: Lexeme) -> str:
    if found.kind.endswith("NAME"):
        return f"the name {found.value}"
    if found.kind:
        nouns = {"NUMERAL": "a number", "TEXT": "a string", END: "the end of the line"}
        return nouns.get(found.kind, str(found.value))
    word = str(found.value)
    if not word.isprintable():
        return f"CHR$ {ord(word) % 256}"
    return word if len(word) > 1 else f"'{word}'"
