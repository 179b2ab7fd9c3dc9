"""Telling a row of BASIC from a row of prose, by the names that the listing uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.words import (
    bare_code,
    opens_line,
    starts_statement,
)
from transpile.machines.finding.lines import is_prose

WORDS_ONLY = re.compile(r"[-(\s]*[^\W\d_](?:[\w\s,'!?-]|\.(?!\d))*[:)]?\s*")
RULE = re.compile(r"\s*[-=*_~+.]{3,}[-=*_~+.\s]*")
SYNTAX = re.compile(r'\w\s*=|\w\$|[;:]\s*"|"\s*[;:]')
MISTYPED_NUMBER = re.compile(r"\s*(?=\S*\d)[0-9OoIlS]{1,4}\s+(?=\S)")
NAME = re.compile(r"(?<![\w.])[a-z][a-z0-9 ]*\$?", re.IGNORECASE | re.ASCII)


class ProseJudge:
    def __init__(
        self, rows: Sequence[str], notation: Notation, parses: Callable[[str], bool]
    ) -> None:
        self.parses = parses
        words = {*notation.keywords.values(), *notation.code_of_word, "RANDOMISE"}
        spelled = (re.escape(word) for word in words if word[0].isalpha())
        keywords = "|".join(sorted(spelled, reverse=True)).replace(r"\ ", " *")
        self.keyword = re.compile(rf"(?i)(?<![a-z])(?:{keywords})(?:(?<=\W)|(?![a-z]))")
        code = [row for row in rows if opens_line(row) or SYNTAX.search(row)]
        self._known = self._names("\n".join(code))

    def _names(self, text: str) -> set[str]:
        parted = self.keyword.sub(",", bare_code(text))
        return {name.replace(" ", "").lower() for name in NAME.findall(parted)}

    def invents_name(self, before: str, more: str) -> bool:
        """Whether adding to a line's last statement gives a name that no line has."""
        return not self._names(before + more) <= self._known | self._names(before)

    def is_basic(self, row: str) -> bool:
        """Names may hold spaces, so "Run for your life" would parse."""
        text = re.sub(r"@\w+", "0", row.strip())
        if not starts_statement(text) or not self.parses(text):
            return False
        is_capitals = text.split()[0].isupper()
        return is_capitals or not (self.is_wordy(text) and self.invents_name("", text))

    def is_wordy(self, row: str) -> bool:
        """Whether it has the looks of prose, whatever its words."""
        is_sentence = is_prose(row) and not SYNTAX.search(row)
        return bool(is_sentence or WORDS_ONLY.fullmatch(row) or RULE.fullmatch(row))

    def has_mistyped_number(self, row: str) -> bool:
        number = MISTYPED_NUMBER.match(row)
        return number is not None and self.is_basic(row[number.end() :])
