"""Faults to plant in the HP-25's own code."""

from __future__ import annotations

from transpile.fuzz.generators.rpn.faults import PLANTS as FAMILY_PLANTS
from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    **FAMILY_PLANTS,
    "machines.rpn.hp25.lower.program": [
        ("a test skips two steps", "arrival.step + 2", "arrival.step + 3"),
        ("R/S resumes a step late", "resume=step + 1", "resume=step + 2"),
    ],
    "machines.rpn.hp25.lower.minus_zero": [
        ("minus zero is not negative", "'<=' if minus_zero.value else '<'", "'<'"),
    ],
}
