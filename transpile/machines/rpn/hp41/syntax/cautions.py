"""Warnings about the steps at which a linked listing would stop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from transpile.machines.rpn.hp41.listing import ListedStep, Part
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.machines.rpn.hp41.syntax.xroms import why_absent
from transpile.runtime.rpn.hp41.catalog import NOT_BUILT
from transpile.runtime.rpn.hp41.modules import PRINTER_FUNCTIONS, PRINTER_PROGRAMS
from transpile.runtime.rpn.hp41.programs import Label, ProgramMemory
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Diagnostic

WANTS_PRINTER = "this program prints: play it with --printer, or it stops there"


def cautions(
    parts: Sequence[Part], steps: Sequence[ListedStep], programs: ProgramMemory
) -> Iterator[Diagnostic]:
    for part in parts:
        yield from part.warnings
    yield from _hidden(steps, programs)
    # A module can call one function hundreds of times, so each cause is given once.
    first_steps: dict[str, ListedStep] = {}
    for line, step in enumerate(steps, 1):
        for cause in _causes(line, step.instruction, programs):
            first_steps.setdefault(cause, step)
    yield from (step.warning(cause) for cause, step in first_steps.items())


def _hidden(
    steps: Sequence[ListedStep], programs: ProgramMemory
) -> Iterator[Diagnostic]:
    for label, lines in programs.labels.items():
        found = steps[lines[-1] - 1]
        for step in (steps[line - 1] for line in lines if isinstance(label, str)):
            if step.source is not found.source:
                name = spelled(step.instruction)
                yield step.warning(
                    f"{name} is hidden by the one in {found.source.name}"
                )


def _causes(line: int, step: Instruction, programs: ProgramMemory) -> Iterator[str]:
    name, operand, indirect = step
    if line in programs.targets or indirect:
        return
    if name == "XEQ" and programs.is_function(operand):
        name = str(operand)
    if name in PRINTER_FUNCTIONS:
        yield WANTS_PRINTER
    if name in PRINTER_PROGRAMS:
        yield f"{name} is a program in the printer's ROM: --with 82143a.mod links it in"
    elif name in NOT_BUILT or name == "UNSUPPORTED":
        what = name if name in NOT_BUILT else operand
        yield f"{what} is not supported: the program stops there"
    elif name == "XROM":
        yield f"{why_absent(str(operand))}: NONEXISTENT"
    elif name in ("GTO", "XEQ") and not programs.search(operand, line):
        label = spelled(Instruction("LBL", operand))
        yield f"{label} is missing: NONEXISTENT{_hint(operand, programs)}"


def _hint(missing: Label, programs: ProgramMemory) -> str:
    """Quotes and case tell labels apart, and a local one is seen in one program."""

    def likeness(label: Label) -> str:
        return spelled(Instruction("LBL", label)).replace('"', "").upper()

    if missing in programs.labels:
        return "; a local label cannot be reached past an END"
    for label in programs.labels:
        if likeness(label) == likeness(missing):
            return f"; {spelled(Instruction('LBL', label))} is another label"
    return "; --with FILE links it in" if isinstance(missing, str) else ""
