"""The tangles that an HP-41 run can show."""

from __future__ import annotations

from transpile.fuzz.tangles import Events, Subroutines, Tangle, moves
from transpile.listing import Listing
from transpile.machines.rpn.hp41.listing import Focal
from transpile.runtime.rpn.hp41.programs import RETURN_LEVELS

CALLS, RETURNS = ("XEQ",), ("RTN", "END")


def _outruns_the_return_stack(listing: Listing, events: Events) -> bool:
    depth = 0
    for start, name, end in moves(events):
        depth = max(0, depth + (name in CALLS and start != end) - (name in RETURNS))
        if depth > RETURN_LEVELS:
            return True
    return False


def _jumps_indirectly(listing: Focal, events: Events) -> bool:
    return any(
        name in ("GTO", "XEQ") and listing.steps[start].instruction.indirect
        for start, name, _ in moves(events)
    )


TANGLES: dict[str, Tangle] = {
    "irreducible loop": Subroutines(CALLS, RETURNS).enters_a_loop_twice,
    "stop in a subroutine": Subroutines(CALLS, RETURNS).waits_in_a_subroutine,
    "computed jump": _jumps_indirectly,
    "more than six calls deep": _outruns_the_return_stack,
}
