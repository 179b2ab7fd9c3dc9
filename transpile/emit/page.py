"""Lays lines out with their comments, and tracks where each place ends up."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from transpile.emit.prose import (
    COLUMNS,
    flowing,
    place_remarks,
    reference,
    remark_lines,
    share_a_line,
)
from transpile.emit.statements import INDENT, Line
from transpile.emit.wrapping import wrapped
from transpile.listing import Listing
from transpile.source import Place

LEAPS = ("break", "continue", "return")


class Page:
    """The program part of a module, line by line."""

    def __init__(self, listing: Listing, *, exact_places: bool, wrap: bool) -> None:
        self.listing = listing
        self.exact_places, self.wrap = exact_places, wrap
        self.always_cited: Collection[Place] = ()
        self.text: list[str] = []
        self.places: dict[int, tuple[Place, ...]] = {}
        """By the index of a line in `text`."""
        self.implied: dict[int, tuple[Place, ...]] = {}
        self._written: set[Place] = set()
        """The jumps and returns that have a line of their own."""
        self._last_reference = ""
        self._last_cited: tuple[Place, ...] = ()

    def write(self, lines: Sequence[Line]) -> None:
        remarks = self.listing.remarks
        # A remark on the first statement of an endless loop goes above the loop.
        claims = [line.places + line.sources for line in lines]
        for number in reversed(range(len(lines) - 1)):
            if lines[number].text == "while True:":
                claims[number] = claims[number + 1][:1]
        placed = place_remarks(remarks, claims)
        self._written = {p for line in lines if line.text in LEAPS for p in line.places}
        for number, line in enumerate(lines):
            self._statement(line, placed.get(number, []))
        if last := [p for p in placed.get(len(lines), ()) if flowing(remarks[p])]:
            self.text += "", ""
            self._remarks(last, "")

    def _add(self, texts: list[str], places: tuple[Place, ...]) -> None:
        if places:
            numbers = range(len(self.text), len(self.text) + len(texts))
            self.places |= dict.fromkeys(numbers, places)
        self.text += texts

    def _remarks(self, places: list[Place], indent: str) -> None:
        for place in places:
            remark = self.listing.remarks[place]
            self._add(remark_lines(place, remark, indent), (place,))

    def _statement(self, line: Line, remarked: list[Place]) -> None:
        if not line.text:
            self.text.append("")
            return
        texts = wrapped(line) if self.wrap else [INDENT * line.depth + line.text]
        comment, remarks = self._comment(line), self.listing.remarks
        own = [
            r for r in remarked if any(share_a_line(r, p) for p in self._cited(line))
        ]
        places = line.places
        if comment and own and len(remarked) == 1:
            beside = f"{comment}: {flowing(remarks[remarked[0]])}"
            if len(texts) == 1 and len(f"{texts[0]}  {beside}") <= COLUMNS:
                comment, places, remarked = beside, (*places, *remarked), []
        self._remarks(remarked, INDENT * line.depth)
        if comment and (len(texts) > 1 or len(texts[0]) + 2 + len(comment) > COLUMNS):
            self.text.append(INDENT * line.depth + comment)
            comment = ""
        if implied := tuple(p for p in line.implies if p not in self._written):
            self.implied[len(self.text)] = implied
        self._add([f"{texts[0]}  {comment}"] if comment else texts, places)

    def _cited(self, line: Line) -> tuple[Place, ...]:
        if self.exact_places:
            return *line.places[-1:], *filter(None, line.connectives)
        return line.places

    def _comment(self, line: Line) -> str:
        if not line.depth:
            self._last_reference = ""
        cited = self._cited(line)
        if line.text in LEAPS and set(cited) <= set(self._last_cited):
            return ""  # The test above has named this jump.
        text, self._last_cited = reference(cited), cited or self._last_cited
        is_needless = text == self._last_reference or len(self.listing.places) == 1
        if not text or (is_needless and not any(p in self.always_cited for p in cited)):
            return ""
        self._last_reference = text
        return f"# {text}"
