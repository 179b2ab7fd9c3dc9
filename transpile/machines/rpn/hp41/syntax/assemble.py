"""From files to one machine: programs go into memory, and modules into the ports."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from transpile.listing import Listing
from transpile.machines.rpn.hp41.listing import (
    END,
    Focal,
    Function,
    ListedStep,
    Part,
    focal,
)
from transpile.machines.rpn.hp41.syntax import xroms
from transpile.machines.rpn.hp41.syntax.cautions import cautions
from transpile.machines.rpn.hp41.syntax.codes import size_in_bytes
from transpile.machines.rpn.hp41.syntax.notes import names_in
from transpile.machines.rpn.hp41.syntax.tricks import byte_tricks
from transpile.runtime.rpn.hp41.modules import (
    EXTENDED_FUNCTIONS,
    PRINTER,
    PRINTER_FUNCTIONS,
    TIME,
)
from transpile.runtime.rpn.hp41.programs import Label, ProgramMemory
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Place, Source

MEMORY_REGISTERS = 320


def link(listing: Listing, others: Sequence[Listing]) -> Listing:
    """The others follow the listing, as if read in after it. It keeps its notes."""
    parts = [part for each in (listing, *others) for part in focal(each).parts]
    return assemble(parts, listing.notes)


def assemble(given: Sequence[Part], notes: str = "") -> Focal:
    parts = sorted(given, key=lambda part: part.is_module)
    if parts[0].is_module:  # The machine starts in its memory, even an empty one.
        empty = Source(given[0].source.name, ".END.\n")
        parts.insert(0, Part(empty, (ListedStep(END, empty, 1),)))
    steps, programs = _Linker(parts).linked()
    texts = [part.source.text.removesuffix("\n") + "\n" for part in parts]
    offsets = itertools.accumulate((text.count("\n") for text in texts), initial=0)
    lines = [
        offset + step.line
        for part, offset in zip(parts, offsets, strict=False)
        for step in part.steps
    ]
    places = tuple(
        Place(index, label, lines[index], (index + 1,), column=steps[index].column)
        for index, label in enumerate(_numbers(steps))
    )
    remarks = {place: step.remark for place, step in zip(places, steps, strict=True)}
    source = given[0].source
    return Focal(
        language="hp41",
        source=Source(source.name, "".join(texts)) if parts[1:] else source,
        places=places,
        notes=notes,
        remarks={place: remark for place, remark in remarks.items() if remark},
        names=names_in("\n".join([notes, *remarks.values()])),
        warnings=tuple(cautions(parts, steps, programs)),
        linked=tuple(part.source.name for part in given[1:]),
        steps=tuple(steps),
        programs=programs,
        parts=tuple(given),
    )


def _numbers(steps: Sequence[ListedStep]) -> Iterator[str]:
    number = 0
    for step in steps:
        number = int(step.number) if step.number else number + 1
        yield f"{number:02}"
        if step.instruction == END:
            number = 0


class _Linker:
    """Finds what each XROM and each name means. Lines count through all the parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.steps = [step for part in parts for step in part.steps]
        self.functions: dict[xroms.Xrom, Function] = {}
        self.named: dict[str, Function] = {}
        self.targets: dict[int, int] = {}
        self.memory_end, first = 0, 1
        for part in parts:
            self._add(part, first)
            first += len(part.steps)

    def _add(self, part: Part, first: int) -> None:
        self.memory_end += 0 if part.is_module else len(part.steps)
        self.targets |= {first + at: first + to for at, to in part.jumps.items()}
        for number, (name, start) in part.functions.items():
            function = Function(name, None if start is None else first + start)
            if not _is_built_in(number, function):
                self.functions.setdefault(number, function)
                # The time module lies below the ports, so its names are found first.
                if xroms.PRESENT.get(name, number)[0] != TIME:
                    self.named.setdefault(name, function)

    def linked(self) -> tuple[list[ListedStep], ProgramMemory]:
        written = [step.instruction for step in self.steps]
        size = size_in_bytes(written[: self.memory_end])
        labels = self._labels(written)
        machine_code = [
            name
            for name, function in self.named.items()
            if function.start is None and name not in labels and 0 < len(name) <= 7
        ]
        programs = ProgramMemory(
            labels,
            [line for line, each in enumerate(written, 1) if each == END],
            max(MEMORY_REGISTERS - (size + 6) // 7, 0),
            memory_end=self.memory_end,
            machine_code=machine_code,
        )
        resolved = [self._resolved(n, x, programs) for n, x in enumerate(written, 1)]
        programs.targets = {
            line: target
            for line, target in sorted(self.targets.items())
            if programs.search(resolved[line - 1].operand, line) != target
            or resolved[line - 1].operand in PRINTER_FUNCTIONS
        }
        tricks = byte_tricks(resolved, lambda n: _targets(n, resolved[n - 1], programs))
        for line, trick in tricks.items():
            resolved[line - 1] = Instruction("UNSUPPORTED", trick)
        steps = zip(self.steps, resolved, strict=True)
        return [step._replace(instruction=each) for step, each in steps], programs

    def _labels(self, written: Sequence[Instruction]) -> dict[Label, list[int]]:
        """A module's global label counts only if its table lists it, after memory's."""
        listed = {function.start for function in self.named.values()}
        labels: dict[Label, list[int]] = {}
        for line, (name, label, _) in enumerate(written, 1):
            if name != "LBL":
                continue
            if line <= self.memory_end or isinstance(label, int):
                labels.setdefault(label, []).append(line)
            elif line in listed:
                labels.setdefault(label, []).insert(0, line)
        return labels

    def _resolved(
        self, line: int, written: Instruction, programs: ProgramMemory
    ) -> Instruction:
        name, operand, indirect = written
        if name == "XEQ" and not indirect and operand in programs.machine_code:
            return _machine_code(str(operand))
        word = str(operand) if name == "XROM" else name
        if label := xroms.name_in(word):
            function = self.named.get(label)
            if not function and (
                label in programs.labels or not xroms.number_of(label)
            ):
                return Instruction("XEQ", label)
            word = label
        else:
            function = self.named.get(word) if word in xroms.ABSENT else None
        number = xroms.number_of(word)
        if not (
            function := function or (self.functions.get(number) if number else None)
        ):
            if name != "XROM":
                return written
            return (
                Instruction(word) if word in xroms.PRESENT else Instruction(name, word)
            )
        if function.start is None:
            return _machine_code(function.name or word)
        self.targets[line] = function.start
        return Instruction("XEQ", function.name)


def _is_built_in(number: xroms.Xrom, function: Function) -> bool:
    """Whether the machine here has it, so that an image of its module adds nothing."""
    if number[0] in (EXTENDED_FUNCTIONS, TIME):
        return True
    is_known = function.start is None and function.name in xroms.PRESENT
    return is_known and (number[0] == PRINTER or number == xroms.PRESENT[function.name])


def _machine_code(name: str) -> Instruction:
    return Instruction("UNSUPPORTED", f"the machine code of {name}")


def _targets(line: int, step: Instruction, programs: ProgramMemory) -> list[int]:
    if step.name not in ("GTO", "XEQ"):
        return []
    if step.indirect:
        return [each for each in programs.program(line) if each in programs.label_at]
    target = programs.targets.get(line) or programs.search(step.operand, line)
    return [target] if target else []
