"""Recognising tangled control flow in what the interpreter really did."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from transpile.analysis.graphs import cycles
from transpile.fuzz.limits import Event
from transpile.listing import Listing
from transpile.machines.basic.syntax import nodes as basic
from transpile.machines.basic.syntax.walk import programs_in, statements_of
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp41.listing import Focal
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS
from transpile.runtime.rpn.hp41.layout import RETURN_LEVELS

CALLS = frozenset({"XEQ", "GO SUB"})
RETURNS = frozenset({"RTN", "END", "RETURN"})

Events = Sequence[Event]


def tangles_in(listing: Listing, events: Events) -> frozenset[str]:
    tests = TANGLES[listing.language]
    return frozenset(name for name, test in tests.items() if test(listing, events))


def _moves(events: Events) -> Iterator[tuple[int, str, int]]:
    """From which place and instruction to which place, with no wait between."""
    for event, following in itertools.pairwise(events):
        if event and following:
            yield event[0].index, event[1], following[0].index


def _enters_a_loop_twice(listing: Listing, events: Events) -> bool:
    """Whether some loop was entered at two places. A call counts as one step."""
    onward: dict[int, set[int]] = defaultdict(set)
    calls = {event[0].index for event in events if event and event[1] in CALLS}
    for start, name, end in set(_moves(events)):
        if name not in RETURNS and start != end:
            onward[start].add(start + 1 if start in calls else end)
    loops = cycles(list(onward), onward.__getitem__)
    while loops:
        loop = set(loops.pop())
        entries = loop & set().union(*(onward[n] for n in onward.keys() - loop))
        if len(entries) > 1:
            return True
        loops += cycles(loop - (entries or {min(loop)}), onward.__getitem__)
    return False


def _jumps_into_a_number(listing: HP25Listing, events: Events) -> bool:
    return any(
        end not in (0, start + 1)
        and {listing.steps[end - 1].name, listing.steps[end].name} <= NUMBER_KEYS
        for start, _, end in _moves(events)
    )


def _waits_in_a_subroutine(listing: Listing, events: Events) -> bool:
    """Whether a call that was made before a wait was returned from after it."""
    pending: set[int] = set()
    waited: set[int] = set()
    for event, following in itertools.pairwise(events):
        if event is None:
            waited |= pending
        elif event[1] in CALLS:
            pending.add(event[0].index + 1)
            waited.discard(event[0].index + 1)
        elif event[1] in RETURNS and following:
            if following[0].index in waited:
                return True
            pending.discard(following[0].index)
    return False


def _outruns_the_return_stack(listing: Listing, events: Events) -> bool:
    depth = 0
    for start, name, end in _moves(events):
        depth = max(0, depth + (name in CALLS and start != end) - (name in RETURNS))
        if depth > RETURN_LEVELS:
            return True
    return False


def _jumps_indirectly(listing: Focal, events: Events) -> bool:
    return any(
        name in ("GTO", "XEQ") and listing.steps[start].instruction.indirect
        for start, name, _ in _moves(events)
    )


def _statements(
    listing: basic.SpectrumListing, events: Events, *keywords: str
) -> Iterator[Any]:
    """Those with these keywords, in the order in which they ran."""
    programs = programs_in([listing.program, *listing.tape])
    at = dict(itertools.chain.from_iterable(map(statements_of, programs)))
    return (at[event[0]] for event in events if event and event[1] in keywords)


def _computes_a_line(listing: basic.SpectrumListing, events: Events) -> bool:
    jumps = _statements(listing, events, "GO TO", "GO SUB")
    return any(not isinstance(jump.arguments[0], basic.Numeral) for jump in jumps)


def _crosses_loops(listing: basic.SpectrumListing, events: Events) -> bool:
    """FOR i, FOR j, NEXT i, NEXT j."""
    begun: list[str] = []
    overtaken: set[str] = set()
    for statement in _statements(listing, events, "FOR", "NEXT"):
        name = statement.name
        if isinstance(statement, basic.For):
            begun = [*(other for other in begun if other != name), name]
            overtaken.discard(name)
        elif name in overtaken:
            return True
        elif name in begun:
            overtaken.update(begun[begun.index(name) + 1 :])
    return False


TANGLES: dict[str, dict[str, Callable[[Any, Events], bool]]] = {
    "hp25": {
        "irreducible loop": _enters_a_loop_twice,
        "skip or jump into a number": _jumps_into_a_number,
    },
    "hp41": {
        "irreducible loop": _enters_a_loop_twice,
        "stop in a subroutine": _waits_in_a_subroutine,
        "computed jump": _jumps_indirectly,
        "more than six calls deep": _outruns_the_return_stack,
    },
    "hp17b": {},
    "spectrum": {
        "irreducible loop": _enters_a_loop_twice,
        "wait in a subroutine": _waits_in_a_subroutine,
        "computed jump": _computes_a_line,
        "crossed FOR loops": _crosses_loops,
    },
}
