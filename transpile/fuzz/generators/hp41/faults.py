"""Faults to plant in the HP-41's own code."""

from __future__ import annotations

from transpile.fuzz.generators.rpn.faults import PLANTS as FAMILY_PLANTS
from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    **FAMILY_PLANTS,
    "machines.rpn.hp41.lower.routines": [
        (
            "the seventh return is kept",
            "above[r] + below[r] - 1 > RETURN_LEVELS",
            "False",
        ),
    ],
}
