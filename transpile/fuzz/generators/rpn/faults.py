"""Faults to plant in what the keystroke calculators share."""

from __future__ import annotations

from transpile.fuzz.plants import Plants

PLANTS: Plants = {
    "machines.rpn.lower.stack": [
        ("LASTx is never set", "values[source] != level", "level.name != 'lastx'"),
    ],
    "machines.rpn.lower.instructions": [
        ("ENTER leaves lift on", "set_lift(operation.lift)", "set_lift(True)"),
    ],
    "machines.rpn.lower.program": [
        (
            "a test skips two steps",
            "self.flow.skip(line)",
            "min(line + 3, len(self.flow.steps))",
        ),
    ],
    "machines.rpn.lower.counters": [
        (
            "a loop's counter is not stored again",
            "in counter.stores.items()",
            "in ()",
        ),
    ],
    "runtime/rpn/instructions.py": [
        ("a sum does not copy T down", 'BINARY = "azttx"', 'BINARY = "aztlx"'),
        ("a pair leaves LASTx", 'PAIR = "abztx"', 'PAIR = "abztl"'),
    ],
}
