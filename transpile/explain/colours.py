"""Telling the parts of a line of Python apart, for both views to colour."""

from __future__ import annotations

from collections.abc import Iterator

from pygments.lexers.python import PythonLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    is_token_subtype,
)

KINDS = {
    "comment": Comment,
    "keyword": Keyword,
    "connective": Operator.Word,
    "function": Name.Function,
    "number": Number,
    "string": String,
}
_LEXER = PythonLexer(ensurenl=False)


def tokens(line: str) -> Iterator[tuple[str, str]]:
    """The line in parts, each with a key of `KINDS` or with ""."""
    for token, text in _LEXER.get_tokens(line):
        kinds = (kind for kind in KINDS if is_token_subtype(token, KINDS[kind]))
        yield next(kinds, ""), text


def tokens_by_line(text: str) -> list[list[tuple[str, str]]]:
    """For a whole file, in which a string may run over several lines."""
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, token in tokens(text.removesuffix("\n")):
        first, *others = token.split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, part)] for part in others]
    return lines
