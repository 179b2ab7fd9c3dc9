"""The HP-25's keys, their spellings, and reading a line of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from transpile.runtime.console import unknown_key
from transpile.runtime.rpn.hp25.calculator import PROGRAM_STEPS
from transpile.runtime.rpn.hp25.catalog import OPERATIONS
from transpile.runtime.rpn.instructions import Instruction

LAST_STEP = PROGRAM_STEPS
# A keycode, then the key alone, after f and after g.
KEYBOARD = """\
00  0      ->H.MS  ->H
01  1      INT     FRAC
02  2      SQRT    x^2
03  3      y^x     ABS
04  4      SIN     ASIN
05  5      COS     ACOS
06  6      TAN     ATAN
07  7      LN      e^x
08  8      LOG     10^x
09  9      ->R     ->P
21  x<>y   mean    %
22  Rv     s       1/x
25  Σ+     Σ-      _
31  ENTER  _       _
32  CHS    PRGM    DEG
33  EEX    REG     RAD
34  CLx    STK     GRD
41  -      x<y     x<0
51  +      x>=y    x>=0
61  *      x!=y    x!=0
71  /      x=y     x=0
73  .      LASTx   PI
74  R/S    PAUSE   NOP"""
# The keys that take an operand: their keycodes, and how many operands there are.
OPERAND_KEYS = {
    "GTO": ((13,), LAST_STEP + 1),
    "FIX": ((14, 11), 10),
    "SCI": ((14, 12), 10),
    "ENG": ((14, 13), 10),
    "STO": ((23,), 8),
    "RCL": ((24,), 8),
    "STO -": ((23, 41), 8),
    "STO +": ((23, 51), 8),
    "STO *": ((23, 61), 8),
    "STO /": ((23, 71), 8),
}
SYMBOLS = str.maketrans(
    {"×": "*", "÷": "/", "→": "->", "≠": "!=", "≥": ">=", "∑": "Σ"}
    | dict.fromkeys("−–—‐‑", "-")
)
NUMBER = r"(-?)([0-9]+\.?[0-9]*|\.[0-9]+)(?:E([-+]?)([0-9]{1,2}))?"
UNFINISHED = r"[FG]?(CLEAR|LAST|FIX|SCI|ENG)?|GTO|RCL|STO[-+*X/]?"


class Key(NamedTuple):
    """One whole operation, as a program step holds it."""

    name: str
    operand: int
    codes: tuple[int, ...]

    @property
    def instruction(self) -> Instruction:
        return Instruction(self.name, self.operand if self.name in OPERAND_KEYS else "")

    def __str__(self) -> str:
        if self.name not in OPERAND_KEYS:
            return self.name
        return f"{self.name} {self.operand:0{2 if self.name == 'GTO' else 1}}"


def folded(spelling: str) -> str:
    """The form in which spellings are looked up."""
    joined = "".join(spelling.split()).upper().removesuffix("?")
    return joined if joined.isascii() else joined.translate(SYMBOLS)


def key_spellings() -> Iterator[tuple[str, Key]]:
    for code, *shifts in map(str.split, KEYBOARD.split("\n")):
        for prefix, name in zip(((), (14,), (15,)), shifts, strict=True):
            if name != "_":
                key = Key(name, 0, (*prefix, int(code)))
                others = OPERATIONS[name].spellings if name in OPERATIONS else ""
                yield from ((spelling, key) for spelling in (name, *others.split()))
    for name, (codes, count) in OPERAND_KEYS.items():
        names = dict.fromkeys((name, name.replace("*", "x")))
        for operand in range(count):
            key = Key(name, operand, (*codes, operand))
            for each in names:
                yield f"{each} {operand:02}", key
                if name != "GTO":
                    yield f"{each} {operand}", key


def key_table() -> dict[str, Key]:
    """A shifted key may drop its prefix, unless a plain key is spelled the same."""
    table: dict[str, Key] = {}
    prefixes = {14: "F", 15: "G"}
    for spelling, key in key_spellings():
        table.setdefault(plain := folded(spelling), key)
        if prefix := prefixes.get(key.codes[0]):
            table[prefix + plain] = key
    return table


KEYS = key_table()
# No step can hold these.
STEPPING_KEYS = {"SST": Key("SST", 0, (11,)), "BST": Key("BST", 0, (12,))}


def read_keys(line: str) -> list[Key]:
    """The keys of an input line. A number stands for the keys that enter it."""
    keys: list[Key] = []
    pending = ""
    for word in line.split():
        pending = f"{pending} {word}".lstrip()
        spelling = folded(pending)
        if number := re.fullmatch(NUMBER, spelling):
            keys += number_keys(*number.groups(""))
        elif key := KEYS.get(spelling) or STEPPING_KEYS.get(spelling):
            keys.append(key)
        elif spelling and re.fullmatch(UNFINISHED, spelling):
            continue
        else:
            break
        pending = ""
    if pending:
        short_jump = re.fullmatch("GTO([0-9])", folded(pending))
        names = sorted({*map(str, KEYS.values()), *STEPPING_KEYS})
        known = [f"GTO 0{short_jump[1]}"] if short_jump else names
        raise unknown_key(pending, known)
    return keys


def number_keys(sign: str, digits: str, exponent_sign: str, exponent: str) -> list[Key]:
    names = [*digits] + ["CHS"] * (sign == "-")
    if exponent:
        names += ["EEX", *exponent] + ["CHS"] * (exponent_sign == "-")
    return [KEYS[name] for name in names]
