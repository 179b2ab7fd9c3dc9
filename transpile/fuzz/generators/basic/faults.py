"""Faults to plant in the BASICs' own code."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.basic.analysis.loops": [
        ("NEXT misses a changed counter", "if assigned else UN", "if False else UN"),
    ],
    "machines.basic.analysis.ranges": [
        ("a quotient counts as whole", "right.ends], False)", "right.ends], whole)"),
    ],
}
