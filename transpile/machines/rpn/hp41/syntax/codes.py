"""The byte codes of instructions, and what their operand bytes mean."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from transpile.machines.rpn.hp41.syntax.xroms import by_number
from transpile.runtime.rpn.hp41.instructions import OPERAND_LETTERS, REGISTER_NAMES
from transpile.runtime.rpn.hp41.modules import MODULES
from transpile.runtime.rpn.instructions import Instruction

NUMBER_KEYS = dict(enumerate("0123456789.E-", 0x10))
ONE_BYTE_ROWS = (
    "+ - * / X<Y? X>Y? X<=Y? Σ+ Σ- HMS+ HMS- MOD % %CH P-R R-P",
    "LN X^2 SQRT Y^X CHS E^X LOG 10^X E^X-1 SIN COS TAN ASIN ACOS ATAN DEC",
    "1/X ABS FACT X≠0? X>0? LN1+X X<0? X=0? INT FRC D-R R-D HMS HR RND OCT",
    "CLΣ X<>Y PI CLST R^ RDN LASTX CLX X=Y? X≠Y? SIGN X<=0? MEAN SDEV AVIEW CLD",
    "DEG RAD GRAD ENTER^ STOP RTN BEEP CLA ASHF PSE CLRG AOFF AON OFF PROMPT ADV",
)
ONE_BYTE = dict(enumerate(" ".join(ONE_BYTE_ROWS).split(), 0x40))
PREFIX_ROWS = {
    0x90: "RCL STO ST+ ST- ST* ST/ ISG DSE VIEW ΣREG ASTO ARCL FIX SCI ENG TONE",
    0xA8: "SF CF FS?C FC?C FS? FC?",
    0xCE: "X<> LBL",
}
PREFIXES = {
    code: name
    for first, row in PREFIX_ROWS.items()
    for code, name in enumerate(row.split(), first)
}
LETTERS = {code: letter for letter, code in OPERAND_LETTERS.items()}
SHORT_FORMS = {"LBL": 15, "RCL": 16, "STO": 16}


class Unreadable(ValueError):
    """An instruction that is refused. The reader adds its place."""


def with_operand(name: str, code: int, indirect: bool) -> Instruction:
    """From the operand's byte, without its IND bit."""
    if name == "LBL" and indirect:
        raise Unreadable("a label cannot be indirect")
    if (indirect or name in REGISTER_NAMES) and code >= OPERAND_LETTERS["T"]:
        return Instruction(name, LETTERS[code], indirect)
    return Instruction(name, code, indirect)


def from_xrom(module: int, function: int) -> Instruction:
    name = dict(enumerate(MODULES.get(module, []))).get(function, "-")
    if name == "-":
        return Instruction("XROM", by_number(module, function))
    return Instruction(name)


def size_in_bytes(instructions: Sequence[Instruction]) -> int:
    names = [instruction.name for instruction in instructions]
    nulls = sum(pair == ("NUMBER", "NUMBER") for pair in itertools.pairwise(names))
    return nulls + sum(map(_size, instructions))


def _size(instruction: Instruction) -> int:
    name, operand, indirect = instruction
    if indirect:
        return 2
    if isinstance(operand, int):
        if name == "XEQ" or name == "GTO" and operand > 14:
            return 3
        return 1 if operand < SHORT_FORMS.get(name, 0) else 2
    heads = {
        "NUMBER": 0,
        "TEXT": 1,
        "APPEND": 2,
        "GTO": 2,
        "XEQ": 2,
        "END": 3,
        "LBL": 4,
    }
    if name in heads:
        return heads[name] + len(operand)
    return 1 if name in ONE_BYTE.values() else 2
