"""Faults to plant in the HP-25's own code."""

from __future__ import annotations

from transpile.fuzz.generators.rpn.faults import PLANTS as FAMILY_PLANTS
from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    **FAMILY_PLANTS,
    "machines.rpn.hp25.lower.program": [
        ("R/S resumes a step late", "self.stop(line + 1)", "self.stop(line + 2)"),
        ("minus zero is not negative", "minus_zero and name in SIGN_TESTS", "False"),
    ],
}
