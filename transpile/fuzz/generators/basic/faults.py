"""Faults to plant in the BASICs' own code."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.basic.analysis.loops": [
        ("NEXT misses a changed counter", "ASSIGNED.get(name, 0)", "0"),
    ],
    "machines.basic.analysis.ranges": [
        ("a quotient counts as whole", "right[:2]], False)", "right[:2]], whole)"),
    ],
}
