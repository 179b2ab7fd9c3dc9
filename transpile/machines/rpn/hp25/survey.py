"""The steps that no run reaches, and the GTOs that lead out of the listing."""

from __future__ import annotations

from transpile.analysis.graphs import reachable
from transpile.listing import Options
from transpile.machines.rpn.hp25.listing import EMPTY_STEP, HP25Listing
from transpile.machines.rpn.hp25.lower.flow import HP25Flow
from transpile.machines.survey import Survey


def survey(listing: HP25Listing, options: Options) -> Survey:
    starts = [1, *filter(None, options.entries)]
    reached = reachable(starts, HP25Flow(listing, options.entries).graph.onward)
    steps = dict(zip(listing.places, listing.steps, strict=True))
    return Survey(
        noun="step",
        unreachable={place for place in steps if place.index + 1 not in reached},
        why_unreachable="no path leads here from step 01, only a GTO from the keyboard",
        inert={place for place, key in steps.items() if key == EMPTY_STEP},
        missing={
            place: f"there is no step {key.operand:02}; empty memory stops the program"
            for place, key in steps.items()
            if key.name == "GTO" and key.operand > len(steps)
        },
    )
