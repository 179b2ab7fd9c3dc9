"""How one BASIC of the family differs from the others. Each listing carries its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.devices import Item
from transpile.runtime.basic.functions import Maths

if TYPE_CHECKING:
    from transpile.machines.basic.syntax.nodes import BasicProgram


@dataclass(frozen=True, kw_only=True)
class Characters:
    """A code is the one character, below 256, that stands for it in a string."""

    keyword_of: Mapping[str, str]
    """By code, spelled as the syntax tree spells it."""
    statement_words: frozenset[str]
    unicode_of: Mapping[str, str]
    """The shape of each code that is neither a keyword nor the same in ASCII."""

    @cached_property
    def code_of(self) -> Mapping[str, str]:
        """By keyword."""
        return {word: code for code, word in self.keyword_of.items()}


@dataclass(frozen=True, kw_only=True)
class LoopRules:
    """Where a FOR goes on if it has no turn to make."""

    next_must_start_line: bool
    report_without_next: str


@dataclass(frozen=True, kw_only=True)
class MemoryMap:
    """What the compiler knows of the machine's memory."""

    program_size: Callable[[BasicProgram], int]
    ramtop: int
    """Where it is when the machine is switched on."""
    room_below: Callable[[int, int], int]
    """The bytes left for variables, given RAMTOP and the size of the program."""
    is_modelled: Callable[[int, bool], bool]
    """Whether PEEK, or if told so POKE, does at an address what the machine does."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dialect:
    language: str
    title: str
    """For messages: "the Spectrum has no ..."."""
    characters: Characters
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

    @property
    def numbers(self) -> Maths:
        return self.computer.maths

    @property
    def has_colours(self) -> bool:
        return "INK" in self.items

    @property
    def leaves_spares(self) -> bool:
        """Whether STR$ and SCREEN$ can leave an item too many on the ROM's stack."""
        return self.computer.leaves_spares
