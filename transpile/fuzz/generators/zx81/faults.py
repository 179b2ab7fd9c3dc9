"""Faults to plant in the ZX81's own code."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.basic.lower.expressions": [
        ("strings compare as in ASCII", "node.operator in ORDERINGS", "False"),
    ],
}
