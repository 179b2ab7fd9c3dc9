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
    "runtime/basic/arithmetic.py": [
        ("a quotient is not rounded", "excess - 1) + 1 >> 1", "excess - 1) >> 1"),
        (
            "-65536 is an ordinary sum",
            "-65536 else float(small)",
            "None else float(small)",
        ),
    ],
    "runtime/basic/expressions.py": [("VAL takes AND with OR", '"AND": 3', '"AND": 2')],
    "grammars/basic.lark": [
        ("-2^2 is 4", '"-" power', '"-" operand'),
        ("NOT a=b denies only a", '"NOT" comparison', '"NOT" sum'),
    ],
}
