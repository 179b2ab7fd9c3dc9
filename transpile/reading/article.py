"""Finding the listings in a text whose name does not say what it holds.

Each machine's `recognise.find` offers what it takes for its own. This module settles
who is right, tells listings from fragments, and hands each its share of the prose.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from transpile.listing import Listing
from transpile.machines.finding.lines import (
    FRAGMENT,
    PLAIN,
    WHOLE,
    Excerpt,
    Find,
    Line,
    is_prose,
)
from transpile.machines.protocol import AnyMachine
from transpile.machines.registry import MACHINES
from transpile.reading.marks import Mark, Post, unmark
from transpile.source import ListingError, Source

Reading = Listing | ListingError
LONGEST_ARTICLE = 30_000
MOST_LISTINGS = 100


class NoListingError(ListingError):
    """The text holds nothing that looks like a listing."""


@dataclass(frozen=True)
class Claim:
    """A find, and the machines that it fits best."""

    find: Find
    machines: tuple[AnyMachine, ...]

    @property
    def first(self) -> Line:
        return self.find.lines[0]


def listings_in(source: Source, machine: AnyMachine | None) -> list[Reading]:
    """The listings in a text that may be an article, or one listing and no more."""
    post = unmark(source.text)
    if len(post.lines) > LONGEST_ARTICLE:
        raise source.error(f"an article may have at most {LONGEST_ARTICLE:,} lines")
    claims = _claims(post, [machine] if machine else list(MACHINES.values()))
    if _is_bare(post, claims):
        best = max(claims, key=lambda claim: claim.find.score)
        return [_read(best, source, source, "")]
    if claims := _without_fragments(claims, post):
        return _read_each(claims, post, source)
    if machine:
        whole = _parse(machine, source)
        if isinstance(whole, Listing) or not any(is_prose(x.text) for x in post.lines):
            return [whole]
    raise _nothing_found(source, machine)


def listing_or_post(source: Source, machine: AnyMachine) -> list[Reading]:
    """A text that is named as a listing. It is searched only if it marks its code."""
    whole = _parse(machine, source)
    if isinstance(whole, ListingError) and unmark(source.text).has_marks:
        return listings_in(source, machine)
    return [whole]


def _claims(post: Post, machines: Sequence[AnyMachine]) -> list[Claim]:
    """The machines' finds, in order. Of those that overlap, the surest stays."""
    offers = [
        Claim(find, (machine,))
        for machine in machines
        for find in machine.recogniser().find(post.lines)
    ]
    kept: list[Claim] = []
    owners: dict[Line, int] = {}
    for offer in sorted(offers, key=lambda offer: -offer.find.score):
        lines = [line for line in offer.find.lines if not line.is_blank]
        index = next((owners[line] for line in lines if line in owners), None)
        if index is None:
            owners.update(dict.fromkeys(lines, len(kept)))
            kept.append(offer)
        elif kept[index].find.score == offer.find.score:
            rivals = dict.fromkeys(kept[index].machines + offer.machines)
            kept[index] = Claim(kept[index].find, tuple(rivals))
    return sorted(kept, key=lambda claim: (claim.first.number, claim.first.block))


def _is_bare(post: Post, claims: Sequence[Claim]) -> bool:
    """Whether the text is one listing and no prose, so that no line may be left out."""
    if post.is_page or post.has_marks or not claims:
        return False
    if sum(c.find.weight >= PLAIN for c in claims) > 1:
        return False
    claimed = {line for claim in claims for line in claim.find.lines}
    rest = [line for line in post.lines if line not in claimed and not line.is_blank]
    is_assembled = any(line.offset for line in claimed)
    outweighed = len(rest) > sum(claim.find.score for claim in claims)
    return not (is_assembled or outweighed or any(is_prose(x.text) for x in rest))


def _without_fragments(claims: Sequence[Claim], post: Post) -> list[Claim]:
    enough = WHOLE if post.has_marks else PLAIN
    listings, fragments = [], []
    written = sum(not line.is_blank for line in post.lines)
    leaders: dict[int, Claim] = {}
    for claim in sorted(claims, key=lambda claim: -min(claim.find.weight, PLAIN)):
        leaders.setdefault(claim.first.block, claim)
    for claim in claims:
        block, weight = claim.first.block, claim.find.weight
        mark = post.blocks[block]
        is_marked = mark is Mark.CODE or (
            mark is Mark.CODE_FIRST and claim is leaders[block]
        )
        if weight >= enough or (is_marked and weight > FRAGMENT):
            listings.append(claim)
        elif is_marked or 2 * claim.find.score >= written:
            fragments.append(claim)
    # A reply often quotes the listing that it answers.
    by_text: dict[str, Claim] = {}
    for claim in listings or fragments[:1]:
        words = " ".join(line.text for line in claim.find.lines).split()
        by_text.setdefault(" ".join(words), claim)
    return list(by_text.values())


def _read_each(claims: Sequence[Claim], post: Post, article: Source) -> list[Reading]:
    if len(claims) > MOST_LISTINGS:
        raise article.error(f"an article may hold at most {MOST_LISTINGS} listings")
    return [
        _read(claim, Excerpt.of(article, claim.find.lines), article, notes)
        for claim, notes in zip(claims, _share_prose(claims, post), strict=True)
    ]


def _share_prose(claims: Sequence[Claim], post: Post) -> list[str]:
    """Each listing's notes: the prose that leads up to it, and any after the last.

    Where prose lies between two listings, only its last paragraph is sure to belong to
    the second. The rest goes to the first, which it more often explains.
    """
    code = {line.number for claim in claims for line in claim.find.lines}
    starts = [_lead_in(claim, post, code) for claim in claims[1:]]
    notes = []
    for start, end in zip([0, *starts], [*starts, len(post.lines)], strict=True):
        prose = (x.text.rstrip() for x in post.lines[start:end] if x.number not in code)
        text = textwrap.dedent("\n".join(prose).replace("\xa0", " "))
        notes.append(re.sub(r"\n{3,}", "\n\n", text).strip("\n"))
    return notes


def _lead_in(claim: Claim, post: Post, code: set[int]) -> int:
    """Where a listing's own prose starts: at its block, and one paragraph more."""
    first = claim.first
    rows = list(enumerate(post.lines))
    index = next(i for i, line in rows if line.number == first.number)
    if post.blocks[first.block] is not Mark.PROSE:
        index = next(i for i, line in rows if line.block == first.block)
    while index and post.lines[index - 1].is_blank:
        index -= 1
    while index and not (above := post.lines[index - 1]).is_blank:
        if above.number in code:
            break
        index -= 1
    return index


def _read(claim: Claim, source: Source, article: Source, notes: str) -> Reading:
    if claim.find.fault:
        cause, line = claim.find.fault
        return article.error(cause, line.number, line.offset + 1)
    readings = {machine: _parse(machine, source, notes) for machine in claim.machines}
    fitting = [m for m in readings if isinstance(readings[m], Listing)]
    named = [m for m in fitting if _is_named(m, article.text)]
    best = named or fitting or [claim.machines[0]]
    if len(best) > 1:
        options = " or ".join(f"--language {machine.language}" for machine in best)
        titles = " or the ".join(machine.title for machine in best)
        cause = f"this listing could be for the {titles}: say which with {options}"
        return article.error(cause, claim.first.number, claim.first.offset + 1)
    return readings[best[0]]


def _is_named(machine: AnyMachine, text: str) -> bool:
    return bool(re.search(machine.title.replace("-", r"\W?"), text, re.IGNORECASE))


def _parse(machine: AnyMachine, source: Source, notes: str = "") -> Reading:
    try:
        listing: Listing = machine.parser().parse(source, notes)
    except ListingError as error:
        return error
    return listing


def _nothing_found(source: Source, machine: AnyMachine | None) -> NoListingError:
    if not source.text.strip():
        cause = "no listing found: the file is empty"
    elif machine:
        cause = f"no listing found: the text prints no {machine.title} program"
    else:
        cause = (
            "no listing found: the text prints no program that can be recognised; "
            "if it is one, name its language with --language"
        )
    return NoListingError(Source(source.name, "").error(cause).diagnostic)
