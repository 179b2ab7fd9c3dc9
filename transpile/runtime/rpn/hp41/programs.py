"""Where the labels and ENDs of program memory are, and how the machine finds them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.display import to_text
from transpile.runtime.rpn.hp41.messages import NONEXISTENT
from transpile.runtime.rpn.hp41.modules import (
    MODULE_FUNCTIONS,
    PRINTER_FUNCTIONS,
    PRINTER_PROGRAMS,
)
from transpile.runtime.rpn.hp41.number import AlphaData, Number, ind

RETURN_LEVELS = 6

Label = int | str
"""A local label's number (A is 102), or a global label's name."""


class ProgramMemory:
    """Lines count from 1 through all the programs."""

    def __init__(
        self,
        labels: Mapping[Label, Sequence[int]],
        ends: Sequence[int],
        largest_size: int,
        targets: Mapping[int, int] | None = None,
        memory_end: int | None = None,
        machine_code: Collection[str] = (),
    ) -> None:
        self.labels, self.ends = labels, ends
        self.largest_size = largest_size
        """How many data registers fit beside the programs."""
        self.targets = targets or {}
        """Where the direct jumps on these lines go, without a search."""
        self.memory_end = ends[-1] if memory_end is None else memory_end
        """The lines after this one lie in plug-in modules."""
        self.machine_code = machine_code
        """The names of those modules' other functions."""
        self.label_at = {line: label for label in labels for line in labels[label]}
        self._heads: dict[int, int] = {}
        for line in sorted(self.label_at):
            self._heads[line] = self._heads.get(line - 1, line)

    def head(self, line: int) -> int:
        """The first of the labels that stand together with this line's."""
        return self._heads.get(line, line)

    def program(self, line: int) -> range:
        """The lines of the program that holds this one."""
        rank = bisect_left(self.ends, line)
        return range(self.ends[rank - 1] + 1 if rank else 1, self.ends[rank] + 1)

    def after(self, line: int) -> int:
        """Where R/S goes on after a stop on this line."""
        return self.program(line).start if line in self.ends else line + 1

    def search(self, label: Label, start: int) -> int | None:
        """Global labels are sought from the end, local ones from `start` round."""
        lines = self.labels.get(label, [])
        if isinstance(label, str):
            return lines[-1] if lines else None
        program = self.program(start)
        own = [line for line in lines if line in program]
        return min(own, key=lambda line: (line < start, line), default=None)

    def find(self, label: Label, start: int) -> int:
        line = self.search(label, start)
        if line is None and label in self.machine_code:
            raise unsupported(f"the machine code of {label}")
        if line is None:
            raise MachineError(NONEXISTENT)
        return line

    def is_function(self, label: Label) -> bool:
        """Whether XEQ would run one of the CX's functions by this name."""
        is_taken = label in self.labels or label in self.machine_code
        return label in MODULE_FUNCTIONS and not is_taken

    def behind_printer(self) -> ProgramMemory:
        """Without the modules' labels that have a printer function's name."""
        names = PRINTER_FUNCTIONS.difference(PRINTER_PROGRAMS).intersection(self.labels)
        if not (hidden := {name for name in names if not self.is_in_memory(name)}):
            return self
        labels = {key: each for key, each in self.labels.items() if key not in hidden}
        rest = self.largest_size, self.targets, self.memory_end, self.machine_code
        return ProgramMemory(labels, self.ends, *rest)

    def is_in_memory(self, name: str) -> bool:
        return name in self.labels and self.labels[name][-1] <= self.memory_end


def label_in(value: Number | float) -> Label:
    """What a register means to GTO IND and XEQ IND."""
    if isinstance(value, AlphaData):
        return to_text(value.text)
    if (number := ind(value)) > 99:
        raise MachineError(NONEXISTENT)
    return number
