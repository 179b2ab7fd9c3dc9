"""A parsed HP-41 listing: one or more programs, each closed by an END."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from transpile.listing import Listing
from transpile.machines.rpn.hp41.syntax.codes import size_in_bytes
from transpile.machines.rpn.hp41.syntax.notes import names_in
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.runtime.rpn.hp41.catalog import NOT_BUILT
from transpile.runtime.rpn.hp41.programs import Label, ProgramMemory
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Diagnostic, Place, Source

END = Instruction("END")
LONGEST_LISTING = 20_000
TOO_LONG = f"a listing has at most {LONGEST_LISTING:,} lines"
MEMORY_REGISTERS = 320


class Step(NamedTuple):
    """An instruction, and where it was found."""

    instruction: Instruction
    source: Source
    line: int
    column: int = 1
    number: str = ""
    """Its line number, if the listing has them."""
    remark: str = ""

    def warning(self, cause: str) -> Diagnostic:
        return self.source.warning(cause, self.line, self.column)


@dataclass(frozen=True, kw_only=True)
class Focal(Listing):
    steps: tuple[Step, ...]
    """One for each place. The last is an END, whether it was written or not."""
    reading_warnings: tuple[Diagnostic, ...]
    """Those of the warnings that linking cannot change."""

    @functools.cached_property
    def programs(self) -> ProgramMemory:
        return _programs([step.instruction for step in self.steps])

    def at(self, line: int) -> Instruction:
        """Lines count from 1, through all the programs."""
        return self.steps[line - 1].instruction


def focal(listing: Listing) -> Focal:
    if not isinstance(listing, Focal):
        raise TypeError(f"{listing.source.name} is not an HP-41 listing")
    return listing


def assemble(
    source: Source,
    steps: Sequence[Step],
    notes: str = "",
    warnings: Sequence[Diagnostic] = (),
    lines: Sequence[int] = (),
) -> Focal:
    """`lines` are those of the steps in `source`, if they come from several files."""
    steps, lines = list(steps), list(lines or (step.line for step in steps))
    if steps[-1].instruction != END:
        steps.append(Step(END, steps[-1].source, steps[-1].line))
        lines.append(lines[-1])
    places = tuple(
        Place(index, label, lines[index], (index + 1,), column=steps[index].column)
        for index, label in enumerate(_numbers(steps))
    )
    remarks = {place: step.remark for place, step in zip(places, steps, strict=True)}
    return Focal(
        language="hp41",
        source=source,
        places=places,
        notes=notes,
        remarks={place: remark for place, remark in remarks.items() if remark},
        names=names_in("\n".join([notes, *remarks.values()])),
        warnings=(*warnings, *_unresolved(steps)),
        steps=tuple(steps),
        reading_warnings=tuple(warnings),
    )


def _numbers(steps: Sequence[Step]) -> Iterator[str]:
    number = 0
    for step in steps:
        number = int(step.number) if step.number else number + 1
        yield f"{number:02}"
        if step.instruction == END:
            number = 0


def _programs(instructions: Sequence[Instruction]) -> ProgramMemory:
    labels: dict[Label, list[int]] = {}
    ends = []
    for line, (name, operand, _) in enumerate(instructions, 1):
        if name == "LBL":
            labels.setdefault(operand, []).append(line)
        elif name == "END":
            ends.append(line)
    registers = (size_in_bytes(instructions) + 6) // 7
    return ProgramMemory(labels, ends, max(MEMORY_REGISTERS - registers, 0))


def _unresolved(steps: Sequence[Step]) -> Iterator[Diagnostic]:
    programs = _programs([step.instruction for step in steps])
    for line, step in enumerate(steps, 1):
        name, operand, indirect = step.instruction
        if name == "XEQ" and not indirect and programs.is_function(operand):
            name = str(operand)
        if name in NOT_BUILT:
            yield step.warning(f"{name} is not supported: the program stops there")
        elif name == "XROM":
            yield step.warning(f"{operand} is in no module of the CX: NONEXISTENT")
        elif name in ("GTO", "XEQ") and not (
            indirect or programs.search(operand, line)
        ):
            label = spelled(Instruction("LBL", operand))
            hint = _hint(operand, programs)
            yield step.warning(f"{label} is missing: NONEXISTENT{hint}")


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
