"""Lays lines out with their comments, and tracks where each place ends up."""

from __future__ import annotations

from collections.abc import Sequence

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


class Page:
    """The program part of a module, line by line."""

    def __init__(self, listing: Listing, *, exact_places: bool, wrap: bool) -> None:
        self.listing = listing
        self.exact_places, self.wrap = exact_places, wrap
        self.text: list[str] = []
        self.places: dict[int, tuple[Place, ...]] = {}
        """By the index of a line in `text`."""
        self._last_reference = ""

    def write(self, lines: Sequence[Line]) -> None:
        remarks = self.listing.remarks
        # A remark on the first statement of an endless loop goes above the loop.
        claims = [line.places for line in lines]
        for number in reversed(range(len(lines) - 1)):
            if lines[number].text == "while True:":
                claims[number] = claims[number + 1][:1]
        placed = place_remarks(remarks, claims)
        for number, line in enumerate(lines):
            self._statement(line, placed.get(number, []))
        last = placed.get(len(lines), ())
        if ending := [text for p in last for text in remark_lines(p, remarks[p], "")]:
            self.text += "", "", *ending

    def _statement(self, line: Line, remarked: list[Place]) -> None:
        if not line.text:
            self.text.append("")
            return
        texts = wrapped(line) if self.wrap else [INDENT * line.depth + line.text]
        comment, remarks = self._comment(line), self.listing.remarks
        own = [
            r for r in remarked if any(share_a_line(r, p) for p in self._cited(line))
        ]
        if comment and own and len(remarked) == 1:
            beside = f"{comment}: {flowing(remarks[remarked[0]])}"
            if len(texts) == 1 and len(f"{texts[0]}  {beside}") <= COLUMNS:
                comment, remarked = beside, []
        for place in remarked:
            self.text += remark_lines(place, remarks[place], INDENT * line.depth)
        if comment and (len(texts) > 1 or len(texts[0]) + 2 + len(comment) > COLUMNS):
            self.text.append(INDENT * line.depth + comment)
            comment = ""
        if line.places:
            numbers = range(len(self.text), len(self.text) + len(texts))
            self.places |= dict.fromkeys(numbers, line.places)
        self.text += [f"{texts[0]}  {comment}"] if comment else texts

    def _cited(self, line: Line) -> tuple[Place, ...]:
        if self.exact_places:
            return *line.places[-1:], *filter(None, line.connectives)
        return line.places

    def _comment(self, line: Line) -> str:
        if not line.depth:
            self._last_reference = ""
        text = reference(self._cited(line))
        if not text or text == self._last_reference or len(self.listing.places) == 1:
            return ""
        self._last_reference = text
        return f"# {text}"
