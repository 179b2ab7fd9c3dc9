"""The tangles that an HP-25 run can show."""

from __future__ import annotations

from transpile.fuzz.tangles import Events, Subroutines, Tangle, moves
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS


def _jumps_into_a_number(listing: HP25Listing, events: Events) -> bool:
    return any(
        end not in (0, start + 1)
        and {listing.steps[end - 1].name, listing.steps[end].name} <= NUMBER_KEYS
        for start, _, end in moves(events)
    )


TANGLES: dict[str, Tangle] = {
    "irreducible loop": Subroutines().enters_a_loop_twice,
    "skip or jump into a number": _jumps_into_a_number,
}
