"""Faults to plant in the HP-41's own code."""

from __future__ import annotations

from transpile.fuzz.generators.rpn.faults import PLANTS as FAMILY_PLANTS
from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    **FAMILY_PLANTS,
    "machines.rpn.hp41.lower.program": [
        ("ENTER^ leaves lift on", "name not in HOLD_LIFT", "True"),
    ],
    "machines.rpn.hp41.lower.flow": [
        ("the seventh return is kept", "self.deepest > RETURN_LEVELS", "False"),
    ],
}
