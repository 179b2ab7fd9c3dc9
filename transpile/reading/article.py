"""Finding the listings in a text whose name does not say what it holds.

Each machine's `recognise.find` offers what it takes for its own. This module settles
who is right, tells listings from fragments, and hands each its share of the prose.
"""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from transpile.machines.protocol import AnyMachine, Recogniser
from transpile.machines.registry import MACHINES
from transpile.reading.dialects import in_its_dialect
from transpile.reading.marks import Mark, Post
from transpile.reading.posts import unmark
from transpile.reading.titles import Mention, is_named, meant_machines
from transpile.source import ListingError, Source

Reading = Listing | ListingError
LONGEST_ARTICLE = 30_000
MOST_LISTINGS = 100
TITLE_LINES = 3
# A machine that the title names wins with this share of the best score.
FAIR_SHARE = 0.75


class NoListingError(ListingError):
    """The text holds nothing that looks like a listing."""


@dataclass(frozen=True)
class Claim:
    """A find, and the machines that it fits best."""

    find: Find
    machines: tuple[AnyMachine, ...]
    runners_up: tuple[Claim, ...] = ()
    """What other machines made of the same lines, nearly as well."""
    foreign: Mention | None = None
    """The post says that it is for a machine that has no language here."""

    @property
    def first(self) -> Line:
        return self.find.lines[0]


def listings_in(
    source: Source, machines: Sequence[AnyMachine], insisted: bool
) -> list[Reading]:
    """The listings in a text that may be an article, or one listing and no more.

    Unless the language is insisted on, the post's own words name the machine.
    """
    post = unmark(source.text)
    if len(post.lines) > LONGEST_ARTICLE:
        raise source.error(f"an article may have at most {LONGEST_ARTICLE:,} lines")
    claims = _claims(post, machines)
    is_bare = _is_bare(post, claims)
    if is_bare:
        claims = [max(claims, key=lambda claim: claim.find.score)]
    else:
        claims = _without_fragments(claims, post)
    if len(claims) > MOST_LISTINGS:
        raise source.error(f"an article may hold at most {MOST_LISTINGS} listings")
    if not insisted:
        claims = [_as_titled(claim, post) for claim in claims]
    if is_bare:
        return [_read(claims[0], source, source, "")]
    if claims:
        return _read_each(claims, post, source)
    meant = [] if insisted else meant_machines(_title(post.lines), [], machines)
    if isinstance(meant, Mention):
        raise NoListingError(_foreign(meant, source).diagnostic)
    if len(machines) == 1:
        whole = parsed(machines[0], source)
        if isinstance(whole, Listing) or not any(is_prose(x.text) for x in post.lines):
            return [whole]
    raise _nothing_found(source, machines)


def listing_or_post(
    source: Source, machines: Sequence[AnyMachine], insisted: bool
) -> list[Reading]:
    """A text that is named as a listing. It is searched only if it marks or quotes."""
    post = unmark(source.text)
    machine = machines[0]
    if not insisted:
        claims = _claims(post, machines) if len(post.lines) <= LONGEST_ARTICLE else []
        if best := max(claims, key=lambda claim: claim.find.score, default=None):
            best = _as_titled(best, post)
            if best.foreign:
                raise _foreign(best.foreign, source)
            machine = best.machines[0]
        else:
            titled = meant_machines(_title(post.lines), [], machines)
            named = [] if isinstance(titled, Mention) else titled
            machine = in_its_dialect(machine, source.text, named)
    whole = parsed(machine, source)
    is_post = post.has_marks or post.quoted
    if is_post and (isinstance(whole, ListingError) or _quotes_code(post, machine)):
        return listings_in(source, [machine], insisted)
    return [whole]


def _quotes_code(post: Post, machine: AnyMachine) -> bool:
    """A parser may take quoted lines for notes, or their marks for signs."""
    finds = machine.recogniser().find(post.lines) if post.quoted else []
    best = max(finds, key=lambda find: find.score, default=None)
    return bool(best and any(line.number in post.quoted for line in best.lines))


def _title(lines: Sequence[Line]) -> list[Line]:
    """The first lines of the first paragraph."""
    written = itertools.dropwhile(lambda line: line.is_blank, lines)
    paragraph = itertools.takewhile(lambda line: not line.is_blank, written)
    return list(itertools.islice(paragraph, TITLE_LINES))


def _as_titled(claim: Claim, post: Post) -> Claim:
    """The comments that a listing starts with count as prose above it."""
    start = next((x for x in claim.find.lines if not _is_heading(x.text)), claim.first)
    above = post.lines[: post.lines.index(start)] if start in post.lines else []
    rivals = {m: each for each in (*claim.runners_up, claim) for m in each.machines}
    meant = meant_machines(_title(above), _title(above[::-1]), rivals)
    if isinstance(meant, Mention):
        return replace(claim, foreign=meant)
    best = [machine for machine in meant if machine in claim.machines] or meant[:1]
    claim = replace(rivals[best[0]], machines=tuple(best)) if best else claim
    code = {line.number for line in claim.find.lines if line.text.lstrip()[:1] != "#"}
    prose = [line for line in post.lines if line.number not in code]
    text = "\n".join(line.text for line in claim.find.lines)
    usual = dict.fromkeys(m.dialect_of or m.language for m in claim.machines)
    settled = (in_its_dialect(MACHINES[each], text, best, prose) for each in usual)
    return replace(claim, machines=tuple(settled))


def _is_heading(text: str) -> bool:
    """Whether it may be a title that a find has taken in, rather than its code."""
    return not re.match(r"\s*\d+\W|[^#;]*[=\"]", text) and (
        len(text.split()) != 1 or bool(re.search(r"\d\d", text))
    )


def _claims(post: Post, machines: Sequence[AnyMachine]) -> list[Claim]:
    """The machines' finds, in order. Of those that overlap, the surest stays."""
    sharing: dict[Recogniser, list[AnyMachine]] = {}
    for machine in machines:
        sharing.setdefault(machine.recogniser(), []).append(machine)
    offers = [
        Claim(find, tuple(alike))
        for recogniser, alike in sharing.items()
        for find in recogniser.find(post.lines)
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
            kept[index] = replace(kept[index], machines=tuple(rivals))
        elif offer.find.score >= FAIR_SHARE * kept[index].find.score - 1:
            runners_up = (*kept[index].runners_up, offer)
            kept[index] = replace(kept[index], runners_up=runners_up)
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
    # A reply often quotes the listing that it answers, or a part of it.
    by_text: dict[str, Claim] = {}
    for claim in listings or fragments[:1]:
        words = " ".join(line.text for line in claim.find.lines).split()
        by_text.setdefault(" ".join(words), claim)
    return [
        claim
        for text, claim in by_text.items()
        if claim.first.number not in post.quoted
        or not any(text in other and text != other for other in by_text)
    ]


def _read_each(claims: Sequence[Claim], post: Post, article: Source) -> list[Reading]:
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
    if claim.foreign:
        return _foreign(claim.foreign, article)
    if claim.find.fault:
        cause, line = claim.find.fault
        return article.error(cause, line.number, line.offset + 1)
    readings = {machine: parsed(machine, source, notes) for machine in claim.machines}
    fitting = [m for m in readings if isinstance(readings[m], Listing)]
    named = [m for m in fitting if is_named(m, article.text)]
    best = named or fitting or [claim.machines[0]]
    if len(best) > 1:
        options = " or ".join(f"--language {machine.language}" for machine in best)
        titles = " or the ".join(machine.title for machine in best)
        cause = f"this listing could be for the {titles}: say which with {options}"
        return article.error(cause, claim.first.number, claim.first.offset + 1)
    return readings[best[0]]


def _foreign(mention: Mention, article: Source) -> ListingError:
    cause = (
        f"this is for the {mention.name}, which is not supported; if the listing is "
        "in one of the languages, name that with --language"
    )
    line = mention.line
    return article.error(cause, line.number, line.offset + mention.column + 1)


def parsed(machine: AnyMachine, source: Source, notes: str = "") -> Reading:
    try:
        listing: Listing = machine.parser().parse(source, notes)
    except ListingError as error:
        return error
    return listing


def _nothing_found(source: Source, machines: Sequence[AnyMachine]) -> NoListingError:
    if not source.text.strip():
        cause = "no listing found: the file is empty"
    elif len(machines) == 1:
        cause = f"no listing found: the text prints no {machines[0].title} program"
    else:
        cause = (
            "no listing found: the text prints no program that can be recognised; "
            "if it is one, name its language with --language"
        )
    return NoListingError(Source(source.name, "").error(cause).diagnostic)
