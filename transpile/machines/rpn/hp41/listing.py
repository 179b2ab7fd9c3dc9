"""A parsed HP-41 listing: one or more programs, each closed by an END."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from transpile.listing import Listing
from transpile.runtime.rpn.hp41.programs import ProgramMemory
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Diagnostic, Source

END = Instruction("END")
LONGEST_LISTING = 20_000
TOO_LONG = f"a listing has at most {LONGEST_LISTING:,} lines"


class ListedStep(NamedTuple):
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


class Function(NamedTuple):
    """An entry in a module's table."""

    name: str
    start: int | None
    """The index of its label among the steps. None is machine code."""


@dataclass(frozen=True)
class Part:
    """One file, before linking. Its last step is an END, written or not."""

    source: Source
    steps: tuple[ListedStep, ...]
    warnings: tuple[Diagnostic, ...] = ()
    image: bytes = b""
    """The file, if it is a plug-in module."""
    functions: Mapping[tuple[int, int], Function] = field(default_factory=dict)
    """By XROM number, in the order in which the machine searches them for a name."""
    jumps: Mapping[int, int] = field(default_factory=dict)
    """From the index of a local jump to that of the step at its stored distance."""

    @property
    def is_module(self) -> bool:
        return bool(self.image)


@dataclass(frozen=True, kw_only=True)
class Focal(Listing):
    steps: tuple[ListedStep, ...]
    """One for each place: memory's, then the modules'. XROM of user code is XEQ."""
    programs: ProgramMemory = field(compare=False)
    parts: tuple[Part, ...]

    def at(self, line: int) -> Instruction:
        """Lines count from 1, through all the programs."""
        return self.steps[line - 1].instruction


def focal(listing: Listing) -> Focal:
    if not isinstance(listing, Focal):
        raise TypeError(f"{listing.source.name} is not an HP-41 listing")
    return listing
