"""The tangles that a BASIC run can show."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from transpile.fuzz.tangles import Events, Subroutines, Tangle
from transpile.machines.basic.syntax import nodes as basic
from transpile.machines.basic.syntax.walk import statements_of

SUBROUTINES = Subroutines(calls=("GO SUB",), returns=("RETURN",))


def _statements(
    listing: basic.BasicListing, events: Events, *keywords: str
) -> Iterator[Any]:
    """Those with these keywords, in the order in which they ran."""
    programs = listing.programs
    at = dict(itertools.chain.from_iterable(map(statements_of, programs)))
    return (at[event[0]] for event in events if event and event[1] in keywords)


def _computes_a_line(listing: basic.BasicListing, events: Events) -> bool:
    jumps = _statements(listing, events, "GO TO", "GO SUB")
    return any(not isinstance(jump.arguments[0], basic.Numeral) for jump in jumps)


def _crosses_loops(listing: basic.BasicListing, events: Events) -> bool:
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


TANGLES: dict[str, Tangle] = {
    "irreducible loop": SUBROUTINES.enters_a_loop_twice,
    "wait in a subroutine": SUBROUTINES.waits_in_a_subroutine,
    "computed jump": _computes_a_line,
    "crossed FOR loops": _crosses_loops,
}
