"""Faults to plant in the solver's own code."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.solver.lower.isolate": [
        ("L() and G() lose their order", "self.order_matters and", "False and"),
    ],
}
