"""Faults to plant in the solver's own code."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.solver.lower.isolate": [
        ("L() and G() lose their order", "self.order_matters and", "False and"),
    ],
    "runtime/solver/arithmetic.py": [
        ("a tie is rounded up", "decimal.ROUND_HALF_EVEN", "decimal.ROUND_HALF_UP"),
        (
            "results have 13 digits",
            "new_context(12, 999_999",
            "new_context(13, 999_999",
        ),
    ],
    "grammars/hp17b.lark": [
        ("2^3^2 is 512", "power POWER exponent", "atom POWER factor")
    ],
}
