"""How a dialect writes its programs down: in the machine's codes, and in text files."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from transpile.machines.basic.syntax.nodes import SavedVariable
from transpile.source import ListingError, Source

NUMBER_MARK, LINE_END = "\x0e", "\r"
"""In plain codes: what leads a number's five bytes, and what ends a line."""
PRIVATE_USE = 0xE000
# The tree spells each keyword as the Spectrum does.
MEANINGS = {
    "GOTO": "GO TO",
    "GOSUB": "GO SUB",
    "RAND": "RANDOMIZE",
    "CONT": "CONTINUE",
    "**": "^",
}


@dataclass(frozen=True)
class Escapes:
    """One tool's way to write the characters that ASCII lacks."""

    name: str
    pattern: re.Pattern[str]
    codes: Callable[[re.Match[str]], str]


class Preamble(NamedTuple):
    """What an editor writes above the listing."""

    rows: frozenset[int] = frozenset()
    """The lines of the source that it takes up."""
    start: str = ""
    """The line number or label at which the program starts itself."""
    variables: tuple[SavedVariable, ...] = ()
    stored_variables: bytes = b""
    errors: tuple[ListingError, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Notation:
    """A code is the one character, below 256, that stands for a byte in a string."""

    language: str
    title: str
    """For messages: "the Spectrum has no ..."."""
    keywords: Mapping[str, str]
    """By code, as the machine lists them."""
    terminals: Mapping[str, str] = field(default_factory=dict)
    """The grammar's terminal for each keyword or mark that is used in its own way."""
    shapes: Mapping[str, str]
    """The Unicode character for each code that has one."""
    lookalikes: Mapping[str, str] = field(default_factory=dict)
    """The code for further characters that people type."""
    characters: str = ""
    """What a string of the tree holds for each code, if not the code itself."""
    quote_in_string: str
    number_mark: str
    line_end: str
    spaces_in_names: bool
    """Whether the machine stores them."""
    lone_point: bool = False
    """Whether "." is a number."""
    unary_plus: bool = True
    number_bytes: Callable[[str], bytes | None]
    """What the ROM makes of digits such as "1.5E3", or None if they are too big."""
    program_address: int
    room: int
    """The most bytes that a program can have."""
    escapes: Sequence[Escapes]
    settle_escapes: Callable[[Source], Escapes]
    preamble: Callable[[Source, Notation], Preamble] = lambda *_: Preamble()

    @property
    def has_colons(self) -> bool:
        """Whether a line may have several statements."""
        return self.terminals.get(":") != ""

    @cached_property
    def code_of_word(self) -> Mapping[str, str]:
        """By keyword, as the tree spells it."""
        return {MEANINGS.get(word, word): code for code, word in self.keywords.items()}

    @cached_property
    def code_of_shape(self) -> Mapping[str, str]:
        codes = {shape: code for code, shape in self.shapes.items()}
        return {**codes, **self.lookalikes}

    def held(self, codes: str) -> str:
        """As the value of a string."""
        return codes.translate(self.characters) if self.characters else codes

    def plain(self, codes: str) -> str:
        """The same number of characters, which read alike in every dialect.

        Letters and marks are in ASCII, and each keyword is one of `tokens`.
        """
        return codes.translate(self._plain)

    @cached_property
    def _plain(self) -> Mapping[int, str]:
        table = {code: chr(PRIVATE_USE + code) for code in range(32, 256)}
        table |= {ord(code): shape for code, shape in self.shapes.items()}
        table |= {ord(code): chr(PRIVATE_USE + ord(code)) for code in self.keywords}
        return table | {
            ord(self.number_mark): NUMBER_MARK,
            ord(self.line_end): LINE_END,
        }

    @cached_property
    def tokens(self) -> Mapping[str, str]:
        """Each keyword in plain codes. One that the dialect lacks occurs in no line."""
        tokens = {word: self.plain(code) for word, code in self.code_of_word.items()}
        return defaultdict(lambda: chr(PRIVATE_USE + 256), tokens)

    @cached_property
    def word_of_token(self) -> Mapping[str, str]:
        return {self.plain(code): word for word, code in self.code_of_word.items()}

    def spelled(self, codes: str) -> str:
        """Codes as the text of a string, which reads back the same."""
        return "".join(
            (
                f"\\{{{ord(code)}}}"
                if code not in self.shapes
                else self.shapes[code].replace("\\", "\\\\")
            )
            for code in codes
        )

    def readable(self, codes: str) -> str:
        """Codes as words for people: keywords are spelled out and controls left out."""
        if "\x10" not in self.shapes:
            codes = re.sub("(?s)[\x10-\x15].|[\x16\x17]..", "", codes)
        words = (
            self.shapes.get(code)
            or (f" {self.keywords[code]} " if code in self.keywords else "")
            for code in codes
        )
        return "".join(words).strip()
