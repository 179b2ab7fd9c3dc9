"""A listing cut into steps, its Python cut into lines, and what stands for what."""

from __future__ import annotations

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from transpile.emit.module import Translation
from transpile.listing import Listing
from transpile.machines.survey import Survey
from transpile.runtime.text import printable
from transpile.source import Place

# A place this close to the one before it belongs to the same stretch of the listing.
NEAR = 4


@dataclass(eq=False)
class Piece:
    """The text of one step or statement, or else a whole line of prose."""

    line: int
    text: str
    place: Place | None = None
    name: str = ""
    """Its label; with the statement's rank if the label has several: "100:2"."""
    code: list[int] = field(default_factory=list)
    """The numbers of the lines of Python that stand for it."""
    unreachable: bool = False
    misses_target: bool = False


@dataclass(frozen=True)
class Code:
    number: int
    """In the module that `build` writes."""
    text: str
    places: tuple[Place, ...]


class Correspondence:
    def __init__(
        self, listing: Listing, translation: Translation, survey: Survey
    ) -> None:
        self.noun = survey.noun
        self.pieces = list(_cut(listing))
        """In the order of the text, which may have several columns of steps."""
        found = {piece.place: piece for piece in self.pieces}
        self.steps = {place: found[place] for place in listing.places}
        self.code = _code(translation, survey.inert)
        for place, name in zip(listing.places, _names(listing.places), strict=True):
            piece = self.steps[place]
            piece.name = name
            piece.unreachable = (
                place in survey.unreachable and place not in survey.inert
            )
            piece.misses_target = place in survey.missing
        for line in self.code:
            for place in {*line.places, *translation.implied.get(line.number, ())}:
                self.steps[place].code.append(line.number)

    def has_labels(self) -> bool:
        """Whether the text itself has the numbers that the Python's comments cite."""
        numbered = sum(
            bool(re.match(rf"\W*0*{int(place.label)}(?!\d)", piece.text))
            for place, piece in self.steps.items()
        )
        return 2 * numbered > len({place.label for place in self.steps})

    def stretches(self) -> Iterator[tuple[list[Piece], list[Code]]]:
        """Both sides, each in its own order, cut wherever they can start level."""
        pieces = list(self._in_running_order())
        rows = {piece.place: row for row, piece in enumerate(pieces)}
        meetings = _longest_rise(
            [
                (rows[_opening(line.places)], row)
                for row, line in enumerate(self.code)
                if line.places
            ]
        )
        cuts = [(0, 0), *meetings, (len(pieces), len(self.code))]
        for (left, right), (left_end, right_end) in itertools.pairwise(cuts):
            yield pieces[left:left_end], self.code[right:right_end]

    def _in_running_order(self) -> Iterator[Piece]:
        """The steps, each followed by any prose that lies between it and another."""
        prose: dict[Piece, list[Piece]] = defaultdict(list)
        last = None
        for piece in self.pieces:
            if piece.place:
                last = piece
            elif last and piece.text:
                prose[last].append(piece)
        for piece in self.steps.values():
            yield piece
            yield from prose[piece] if piece is not last else ()


def _cut(listing: Listing) -> Iterator[Piece]:
    on_line = defaultdict(list)
    for place in listing.places:
        on_line[place.line].append(place)
    for number, text in enumerate(
        listing.source.text.removesuffix("\n").split("\n"), 1
    ):
        places = on_line[number]
        # A step that the machine adds, such as a last END, has no text of its own.
        starts = [
            place.column - 1 if place.column > before.column else len(text)
            for before, place in itertools.pairwise(places)
        ]
        cuts = [len(_plain(text[:start])) for start in (0, *starts, len(text))]
        spans = itertools.pairwise(cuts)
        for place, (start, end) in itertools.zip_longest(places, spans):
            yield Piece(number, _plain(text)[start:end], place)


def _plain(text: str) -> str:
    return printable(text.replace("\xa0", " ").expandtabs())


def _names(places: Sequence[Place]) -> Iterator[str]:
    for label, group in itertools.groupby(places, key=lambda place: place.label):
        count = len(list(group))
        yield from (f"{label}:{n + 1}" if count > 1 else label for n in range(count))


def _code(translation: Translation, inert: Collection[Place]) -> list[Code]:
    """A comment that only cites steps stands for what the line below does."""
    texts = translation.text.split("\n")
    code: list[Code] = []
    places: tuple[Place, ...] = ()
    for number in reversed(translation.program_lines):
        text = texts[number - 1]
        found = translation.places.get(number, ())
        if found or not text.lstrip().startswith("#"):
            # A line's own place is its last. A remark before it was only passed over.
            passed = {place for place in found[:-1] if place not in inert}
            places = tuple(sorted(passed.union(found[-1:])))
        code.append(Code(number, printable(text), places))
    return code[::-1]


def _opening(places: Sequence[Place]) -> Place:
    """Where the last stretch of them starts; earlier ones only lent it values."""
    pairs = itertools.pairwise(places)
    starts = [later for earlier, later in pairs if later.index - earlier.index > NEAR]
    return starts[-1] if starts else places[0]


def _longest_rise(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """As many of the pairs as can be kept with their first numbers rising."""
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect.bisect_left(ends, pair[0], key=lambda end: end[0])
        if length == len(ends) or ends[length][0] > pair[0]:
            before[pair] = ends[length - 1] if length else None
            ends[length : length + 1] = [pair]
    rise = ends[-1:]
    while rise and (previous := before[rise[-1]]):
        rise.append(previous)
    return rise[::-1]
