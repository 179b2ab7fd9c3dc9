"""Lines cut from an article, which remember where they stood."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from transpile.source import Diagnostic, ListingError, Source

_WORD = r"[^\W\d_]{2,}"
_WORDS_IN_A_ROW = re.compile(rf"\b{_WORD}(?:[,;]?\s+{_WORD}){{2}}")
_LEAD_IN = re.compile(rf"\b{_WORD}\s+{_WORD}[.:!?]\s*$")
_GREETING_OR_RULE = re.compile(r"\s*(?:[A-Z][a-z]+[!,.]|[-=*_~]{3,})\s*")
_QUOTED = re.compile('["“„][^"“”]*(?:["“”]|$)')


@dataclass(frozen=True)
class Line:
    text: str
    number: int
    """The line of the file, from 1."""
    offset: int = 0
    """How many characters of that line come before the text."""
    block: int = 0
    """Counts the code marks above it. Each mark starts a new block."""

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    def cut(self, start: int, end: int | None = None) -> Line:
        return replace(self, text=self.text[start:end], offset=self.offset + start)


@dataclass(frozen=True)
class Find:
    """Lines that a machine takes for one of its listings."""

    lines: tuple[Line, ...]
    score: int
    """How many of them are surely in its language."""
    weight: int
    """FRAGMENT, SHORT, PLAIN or WHOLE."""
    fault: tuple[str, Line] | None = None
    """Why the listing cannot be put together, and where."""


# What a find needs beside its own looks to count as a listing:
FRAGMENT = 0  # a code block, in a post that has nothing better
SHORT = 1  # a code block
PLAIN = 2  # a code block, if the post marks any
WHOLE = 3  # nothing


@dataclass(frozen=True)
class Excerpt(Source):
    """Some lines of an article. Diagnostics point into the article itself."""

    article: Source
    origins: tuple[Line, ...]

    @classmethod
    def of(cls, article: Source, lines: Sequence[Line]) -> Excerpt:
        text = "".join(f"{line.text}\n" for line in lines)
        return cls(article.name, text, article, tuple(lines), escapes=article.escapes)

    def error(self, cause: str, line: int = 1, column: int = 1) -> ListingError:
        return self.article.error(cause, *self._origin(line, column))

    def warning(self, cause: str, line: int = 1, column: int = 1) -> Diagnostic:
        return self.article.warning(cause, *self._origin(line, column))

    def _origin(self, line: int, column: int) -> tuple[int, int]:
        if line > len(self.origins):
            line, column = len(self.origins), len(self.origins[-1].text) + 1
        origin = self.origins[line - 1]
        return origin.number, origin.offset + column


def is_prose(text: str) -> bool:
    """Whether the text, outside quotes, is running words rather than keys or names."""
    unquoted = _QUOTED.sub("", text)
    in_words = _WORDS_IN_A_ROW.search(unquoted) or _LEAD_IN.search(unquoted)
    is_sentence = in_words and not unquoted.isupper()
    return bool(is_sentence or _GREETING_OR_RULE.fullmatch(text))
