"""What every parsed listing has, and the choices a user can make in compiling it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from transpile.source import Diagnostic, Place, Source


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A parsed program. Each machine's subclass adds its steps or statements."""

    language: str
    source: Source
    """For a binary file, the text is the program as the machine would list it."""
    places: tuple[Place, ...]
    """Every step, instruction or statement, in order."""
    notes: str = ""
    """The prose around the program: its title and instructions."""
    remarks: Mapping[Place, str] = field(default_factory=dict)
    """Comments that belong to one place."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the notes call registers and routines: {"R2": "score"}."""
    warnings: tuple[Diagnostic, ...] = ()
    linked: tuple[str, ...] = ()
    """The names of the further files that it holds."""


@dataclass(frozen=True, kw_only=True)
class Options:
    entries: tuple[int, ...] = ()
    """Further steps, numeric labels or lines at which the translation can start."""
    programs: tuple[str, ...] = ()
    """If there are any, only what these global labels reach is translated."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Names that override the listing's own."""

    @classmethod
    def of(cls, entries: Iterable[int | str], names: Mapping[str, str]) -> Options:
        """From entries as a user gives them: numbers, and the names of programs."""
        given = list(entries)
        numbers = tuple(each for each in given if isinstance(each, int))
        programs = tuple(each for each in given if isinstance(each, str))
        return cls(entries=numbers, programs=programs, names=names)
