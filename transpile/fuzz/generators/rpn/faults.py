"""Faults to plant in what the keystroke calculators share."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.rpn.lower.stack": [
        ("LASTx takes the result", "(result, self.x)", "(result, result)"),
    ],
}
