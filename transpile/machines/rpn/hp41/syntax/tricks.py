"""Synthetic steps that reach past the registers into the operating system."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.instructions import OPERAND_LETTERS
from transpile.runtime.rpn.hp41.modules import word_list
from transpile.runtime.rpn.hp41.status import TRANSIENT
from transpile.runtime.rpn.instructions import Control, Instruction

# The program pointer, the memory's limits, and the maps of assigned keys.
SYSTEM_REGISTERS = ("b", "c", "e", "⊢")
LONGEST_HOLD = 100
# What the firmware runs without using a, P or Q for itself.
_SPARING = word_list(
    "+ - * / MOD % %CH CHS ABS INT FRC SIGN RND 1/X X^2 SQRT FACT LN LOG E^X 10^X PI"
    " LASTX ENTER^ CLX CLST X<>Y RDN R^ X=Y? X≠Y? X<Y? X<=Y? X>Y? X=0? X≠0? X<0? X<=0?"
    " X>0? RCL STO X<> ST+ ST- ST* ST/ ISG DSE SF CF FS? FC? FS?C FC?C FIX SCI ENG DEG"
    " RAD GRAD CLRG CLD TONE ASTO LBL GTO"
)
_TEXTS = word_list("TEXT APPEND ARCL CLA ASHF ALENG ATOX XTOA")
_TRIGONOMETRY = word_list("SIN COS TAN ASIN ACOS ATAN R-P P-R Y^X")
SPARING = {
    "a": {*_SPARING, *_TEXTS, *_TRIGONOMETRY, "NUMBER", "Σ+", "Σ-"},
    "P": {*_SPARING, *_TRIGONOMETRY},
    "Q": {*_SPARING, *_TEXTS},
}

Targets = Callable[[int], Sequence[int]]
"""From a line to those that a jump on it may lead to."""


def byte_tricks(steps: Sequence[Instruction], targets: Targets) -> dict[int, str]:
    """By line, why a step cannot be followed exactly."""
    tricks: dict[int, str] = {}
    for line, (name, operand, indirect) in enumerate(steps, 1):
        if _register(steps[line - 1]) in SYSTEM_REGISTERS:
            tricks[line] = f"the status register {operand}"
        elif isinstance(operand, int) and not indirect:
            if name in ("FIX", "SCI", "ENG") and operand > 15:
                tricks[line] = f"{name} {operand}"
            elif name == "ΣREG" and operand >= OPERAND_LETTERS["T"]:
                tricks[line] = "ΣREG among the status registers"
    for register in TRANSIENT:
        reading = [n for n, step in enumerate(steps, 1) if _reads(step, register)]
        held = set(_held(steps, register, targets)) if reading else set()
        for line in reading:
            if line not in held:
                tricks[line] = f"reading what the system leaves in register {register}"
    return tricks


def _register(step: Instruction) -> int | str | None:
    is_named = step.indirect or OPERATIONS[step.name].uses_register
    return step.operand if is_named else None


def _reads(step: Instruction, register: str) -> bool:
    is_overwritten = step.name in ("STO", "ASTO") and not step.indirect
    return _register(step) == register and not is_overwritten


def _held(
    steps: Sequence[Instruction], register: str, targets: Targets
) -> Iterator[int]:
    """The lines at which the register surely holds what the program stored there."""
    sources: dict[int, list[int]] = {}
    for line in range(1, len(steps) + 1):
        for target in targets(line):
            sources.setdefault(target, []).append(line)
    for line, step in enumerate(steps, 1):
        is_sure = OPERATIONS[steps[line - 2].name].control is not Control.TEST
        if is_sure and _register(step) == register and not _reads(step, register):
            end = line + 1
            while end - line < LONGEST_HOLD and _spares(steps[end - 1], register):
                end += 1
            # Nothing may jump into the stretch from outside it.
            while inward := [
                to
                for to in range(line + 1, end + 1)
                if to in sources and not line < sources[to][0] <= sources[to][-1] < end
            ]:
                end = inward[0] - 1
            yield from range(line + 1, end + 1)


def _spares(step: Instruction, register: str) -> bool:
    if step.name in ("LBL", "GTO"):  # names pass through Q, and keys start at letters
        return isinstance(step.operand, int) and step.operand < 100
    return step.name in SPARING[register]
