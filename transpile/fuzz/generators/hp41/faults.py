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
    "runtime/rpn/hp41/catalog.py": [
        (
            "CLX leaves lift on",
            'Effect.QUIET, "zero", lift=False',
            'Effect.QUIET, "zero"',
        ),
        ("X<=Y? is false for equals", 'operator.le, "x y"', 'operator.lt, "x y"'),
    ],
    "runtime/rpn/binary.py": [
        (
            "a tie is rounded to even",
            "Context(10, ROUND_HALF_UP",
            'Context(10, "ROUND_HALF_EVEN"',
        ),
    ],
    "runtime/rpn/hp41/calculator.py": [
        (
            "ISG goes on from zero",
            "[value + 1]\n            return False",
            "[value + 1]\n            return not value",
        ),
    ],
}
