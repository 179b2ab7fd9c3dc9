"""Making a listing of parsed programs: its notes, its remarks and its warnings."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of
from transpile.source import Diagnostic, Place, Source

STOPS = "the program stops if it gets here"


def assemble(
    source: Source,
    dialect: Dialect,
    program: s.BasicProgram,
    tape: Sequence[s.BasicProgram] = (),
    heading: str = "",
    comments: Mapping[Place, str] | None = None,
) -> s.BasicListing:
    """The REMs that open the program join the heading in the notes."""
    programs = [program, *tape]
    placed = [each for program in programs for each in statements_of(program)]
    rems = {place: rem.text for place, rem in placed if isinstance(rem, s.Rem)}
    places = tuple(place for place, _ in placed)
    opening = [
        rems.pop(place) for place in itertools.takewhile(rems.__contains__, places)
    ]
    for place, comment in (comments or {}).items():
        rems[place] = f"{comment}\n{rems.get(place, '')}".strip()
    return s.BasicListing(
        language=dialect.language,
        dialect=dialect,
        source=source,
        places=places,
        notes="\n\n".join(filter(None, [heading.strip(), "\n".join(opening).strip()])),
        remarks={place: text for place, text in sorted(rems.items()) if text},
        program=program,
        tape=tuple(tape),
    )


def with_warnings(
    listing: s.BasicListing, doubts: Sequence[Diagnostic]
) -> s.BasicListing:
    return replace(listing, warnings=(*doubts, *listing.dialect.cautions(listing)))


def warnings_at(
    listing: s.BasicListing, found: Iterable[tuple[Place, str, str]]
) -> tuple[Diagnostic, ...]:
    """Each has a statement, the keyword in it to point at, and a cause."""
    rows = listing.source.text.upper().split("\n")
    warnings = (
        listing.source.warning(
            f"line {place.label}: {cause}",
            place.line,
            rows[place.line - 1].find(keyword, place.column - 1) + 1 or place.column,
        )
        for place, keyword, cause in found
    )
    return tuple(dict.fromkeys(warnings))
