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
    "runtime/rpn/hp25/catalog.py": [
        (
            "% drops the stack",
            'percent, "y x", Effect.UNARY',
            'percent, "y x", Effect.BINARY',
        ),
        ("x>=y is false for equals", 'operator.ge, "x y"', 'operator.gt, "x y"'),
        ("NOP sets stack lift", "Effect.NONE, lift=None", "Effect.NONE"),
    ],
    "runtime/rpn/hp25/arithmetic.py": [
        ("a difference keeps a digit more", "a.adjusted() - 12", "a.adjusted() - 13")
    ],
}
