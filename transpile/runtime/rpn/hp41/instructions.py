"""The names of instructions and operands, and how else people spell them."""

from __future__ import annotations

import re

from transpile.runtime.rpn.hp41.assignments import UNNAMED
from transpile.runtime.rpn.hp41.catalog import OPERATIONS

REGISTER_NAMES = {name for name, each in OPERATIONS.items() if each.uses_register}
OPERAND_NAMES = {
    name for name, each in OPERATIONS.items() if "operand" in each.takes
} - UNNAMED | {*REGISTER_NAMES, "LBL"}
PLAIN_NAMES = OPERATIONS.keys() - OPERAND_NAMES - UNNAMED

# What the operand bytes from 102 on are called.
OPERAND_LETTERS = dict(zip("ABCDEFGHIJTZYXLMNOPQ⊢abcde", range(102, 128), strict=True))
KEY_LABELS = {OPERAND_LETTERS[letter]: letter for letter in "ABCDEFGHIJabcde"}

SYMBOL_SPELLINGS = {
    r"\s": "",
    r"↑|\*\*": "^",
    "→": "->",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "÷": "/",
    "[−–—]": "-",
    "∑|SIGMA|^SIG(?=REG)|^S(?=REG|[-+]$)|(?<=^CL)S$": "Σ",
    r"(?<=^X)(#|!=|<>|NE)(?=.+\?$)": "≠",
    "^STO(?=[-+*/]$)": "ST",
}
OWN_SPELLINGS = {
    word: name for name, each in OPERATIONS.items() for word in each.spellings.split()
}


def own_spelling(name: str) -> str:
    name = name.upper()
    if name in OPERATIONS or name.isdecimal():
        return name
    for pattern, symbol in SYMBOL_SPELLINGS.items():
        name = re.sub(pattern, symbol, name)
    return OWN_SPELLINGS.get(name, name)
