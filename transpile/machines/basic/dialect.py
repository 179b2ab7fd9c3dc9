"""How one BASIC of the family differs from the others. Each listing carries its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from transpile.machines.basic.syntax.nodes import BasicListing, BasicProgram, Expression
from transpile.machines.basic.syntax.notation import Notation
from transpile.machines.basic.syntax.walk import Node
from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.devices import Item
from transpile.runtime.basic.functions import Maths
from transpile.runtime.positions import Position
from transpile.source import Diagnostic


@dataclass(frozen=True, kw_only=True)
class LoopRules:
    """Where a FOR goes on if it has no turn to make."""

    next_must_start_line: bool
    report_without_next: str


class Need(Enum):
    BYTES = auto()  # the program's own
    TAPE = auto()
    PROCESSOR = auto()
    BEGUN_STATEMENT = auto()  # it can tell whether the PRINT around it has begun


RangeOf = Callable[[Expression], tuple[float, float]]
"""The least and the most that it can be."""


class StatementJump(NamedTuple):
    method: str
    """That of `computer` which gives the `statement_code` to go on at, or 0."""
    operands: tuple[Expression, ...]
    landings: tuple[Position, ...]


@dataclass(frozen=True, kw_only=True)
class MemoryMap:
    """What the compiler knows of the machine's memory."""

    ramtop: Callable[[BasicListing], int]
    """Where it is when the program starts."""
    reserved: int
    """The bytes between the program and RAMTOP that variables cannot have."""
    needs: Callable[[BasicListing, Node, RangeOf], Iterable[Need]]
    """What a module must carry for this node, apart from the nodes inside it."""
    fittings: Callable[[BasicListing, Collection[Need]], dict[str, Any]]
    """The arguments for the board: plain values, tuples of them, and classes."""
    poked_jumps: Callable[[BasicProgram, Maths], Mapping[Position, StatementJump]] = (
        lambda *_: {}
    )
    go_sub_addresses: frozenset[int] = frozenset()
    """A program that names one of these may look at its open GO SUBs."""
    size_addresses: frozenset[int] = frozenset()
    """One that names one of these may measure its variables."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dialect:
    notation: Notation
    loops: LoopRules
    memory: MemoryMap
    computer: type[Computer]
    """What programs run on, both interpreted and translated."""
    runtime: str
    """The module with the names that only this dialect's translations use."""
    commands: Mapping[str, str]
    """The method of `computer` for each statement that only works a device."""
    items: Mapping[str, Callable[..., Item]]
    """What makes each item of PRINT that is not a value, by its keyword or mark."""
    functions: Mapping[str, str]
    """The method of `computer` for each function that reads a device."""
    cautions: Callable[[BasicListing], tuple[Diagnostic, ...]]
    """Warns of what a listing asks for and a translation cannot give well."""
    rom_routines: Mapping[int, str] = field(default_factory=dict)
    """The name of each that machine code may call, by address."""
    clear_restores_data: bool = False
    run_keeps_go_subs: bool = False
    resumes_at_next_line: bool = False
    """RETURN and a FOR with no turn go to a line, so report 0 after them names them."""
    offers_cont: bool = False
    """Whether a person can go on from a full screen, or from STOP, within one run."""

    @property
    def language(self) -> str:
        return self.notation.language

    @property
    def numbers(self) -> Maths:
        return self.computer.maths

    @property
    def is_ascii(self) -> bool:
        """Whether a string holds each character as `chr` of its code."""
        return not self.notation.characters

    @property
    def has_colours(self) -> bool:
        return "INK" in self.items

    @property
    def leaves_spares(self) -> bool:
        """Whether STR$ and SCREEN$ can leave an item too many on the ROM's stack."""
        return self.computer.leaves_spares
