"""A listing's text, places in it, and the one format of diagnostics."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from transpile.mojibake import with_advice
from transpile.runtime.text import printable

# A quoted line longer than this is cut down to the part around the caret.
QUOTE_WIDTH = 120


@dataclass(frozen=True, order=True)
class Place:
    """One step, instruction or statement of a listing."""

    index: int
    """Its rank in the listing; neighbours differ by one."""
    label: str = field(compare=False)
    """How the listing's reader would name it: "07" for a step, "100" for a line."""
    line: int = field(compare=False)
    """The line of `Source.text` that holds it, from 1."""
    position: tuple[int, ...] = field(default=(), compare=False)
    """What the machine's own error reports call it, if they name places."""
    column: int = field(default=1, compare=False)
    """Where it starts in its line, from 1."""


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning"]
    cause: str
    file: str
    line: int = 1
    column: int = 1
    quoted: str = ""

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}:{self.column}"
        heading = printable(f"{where}: {self.severity}: {self.cause}")
        if not self.quoted.strip():
            return heading
        caret = self.column - 1
        start = max(0, caret - QUOTE_WIDTH // 2) if caret >= QUOTE_WIDTH else 0
        quoted = self.quoted.replace("\t", " ").replace("\xa0", " ")
        shown = printable(quoted[start : start + QUOTE_WIDTH])
        return f"{heading}\n{shown}\n{' ' * len(printable(quoted[start:caret]))}^"


class ListingError(Exception):
    """A listing that cannot be read, or cannot be translated exactly."""

    def __init__(self, diagnostic: Diagnostic, *further: Diagnostic) -> None:
        super().__init__(diagnostic, *further)
        self.diagnostic = diagnostic
        self.diagnostics = (diagnostic, *further)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def suffix_of(name: str) -> str:
    """In lower case. Of a gzipped file, that of the one inside."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def raise_all(errors: Iterable[ListingError]) -> None:
    """Raises the errors as one, in the order of the listing, if there are any."""
    found = dict.fromkeys(each for error in errors for each in error.diagnostics)
    if found:
        raise ListingError(*sorted(found, key=lambda each: (each.line, each.column)))


@dataclass(frozen=True)
class Source:
    """Decoded text whose lines end in "\\n", under the name that messages give it."""

    name: str
    text: str
    escapes: str | None = field(default=None, kw_only=True)
    """The tool whose escapes the text uses, if the person has named it."""

    def error(self, cause: str, line: int = 1, column: int = 1) -> ListingError:
        quoted = self._line(line)
        cause = with_advice(cause, quoted, column - 1)
        return ListingError(Diagnostic("error", cause, self.name, line, column, quoted))

    def warning(self, cause: str, line: int = 1, column: int = 1) -> Diagnostic:
        return Diagnostic("warning", cause, self.name, line, column, self._line(line))

    def _line(self, number: int) -> str:
        return "".join(self.text.split("\n", number)[number - 1 : number])
