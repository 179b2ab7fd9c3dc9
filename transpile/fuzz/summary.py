"""What a campaign did and did not reach, in words."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from transpile.fuzz.campaign import Tally
from transpile.fuzz.judge import AGREES
from transpile.listing import Listing
from transpile.machines.registry import MACHINES
from transpile.runtime.text import printable
from transpile.source import Place

WIDTH, INDENT = 88, 18

Row = tuple[str, str]


def summary(title: str, noun: str, tally: Tally, more: Iterable[Row] = ()) -> str:
    agreeing = tally.compared - tally.differing
    heading = f"{title}: {agreeing:,} of {tally.tried:,} {noun}"
    rows = [
        ("differ", f"{tally.differing:,}" if tally.differing else ""),
        ("passed over", _counts(tally.passed_over)),
        ("firmware", f"agrees on {tally.firmware[AGREES]:,}" * bool(tally.firmware)),
        ("no opinion on", _counts(tally.firmware_lacks)),
        *(more if tally.compared else ()),
    ]
    return "\n".join([printable(heading), *(_row(*row) for row in rows if row[1])])


def instruction_rows(language: str, tally: Tally) -> Iterator[Row]:
    yield from _ending_rows(tally)
    generator = MACHINES[language].generator()
    known = generator.INSTRUCTIONS
    missed = sorted(known - tally.names)
    yield "executed", f"{len(known) - len(missed)} of {len(known)} instructions"
    yield "never executed", ", ".join(missed)
    yield "tangles", _counts({name: tally.tangles[name] for name in generator.TANGLES})


def place_rows(listing: Listing, tally: Tally) -> Iterator[Row]:
    yield from _ending_rows(tally)
    reached = sum(place.index in tally.places for place in listing.places)
    yield "reached", f"{reached:,} of {len(listing.places):,} places"
    runs = itertools.groupby(listing.places, lambda place: place.index in tally.places)
    missed = [list(run) for is_reached, run in runs if not is_reached]
    yield "never reached", ", ".join(_span(listing, run[0], run[-1]) for run in missed)


def _ending_rows(tally: Tally) -> Iterator[Row]:
    yield "end in an error", f"{tally.errors:,}"
    if runs := tally.stepped[True] + tally.stepped[False]:
        yield "on the stepper", f"{tally.stepped[True] / runs:.0%}, wholly or in part"


def _span(listing: Listing, first: Place, last: Place) -> str:
    names = dict.fromkeys(_name(listing, place) for place in (first, last))
    return "-".join(names)


def _name(listing: Listing, place: Place) -> str:
    """Its label, with what tells it from other places of that label."""
    namesakes = [other for other in listing.places if other.label == place.label]
    if len(namesakes) == 1:
        return place.label
    if namesakes[0].line == namesakes[-1].line:
        return f"{place.label}:{namesakes.index(place) + 1}"
    return f"{place.label} (line {place.line})"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())


def _row(label: str, text: str) -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=f"  {label} ".ljust(INDENT + 1),
        subsequent_indent=" " * (INDENT + 1),
        break_on_hyphens=False,
    )
