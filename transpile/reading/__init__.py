"""From a file to its listings."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from transpile.listing import Listing
from transpile.machines.protocol import AnyMachine
from transpile.machines.registry import MACHINES
from transpile.reading.article import (
    NoListingError,
    Reading,
    listing_or_post,
    listings_in,
)
from transpile.reading.text import decode, load, source_of
from transpile.source import ListingError, Source

__all__ = [
    "NoListingError",
    "Reading",
    "attempt",
    "machine_of_suffix",
    "parse",
    "read",
    "read_all",
]


def parse(text: str, language: str, name: str = "<listing>") -> Listing:
    """The listing in a string."""
    listing: Listing = _machine(language).parser().parse(source_of(text, name))
    return listing


def read(path: str | PathLike[str], language: str | None = None) -> Listing:
    """The first listing in a file."""
    return next(_sound(attempt(path, language)))


def read_all(path: str | PathLike[str], language: str | None = None) -> list[Listing]:
    """Every listing in a file."""
    return list(_sound(attempt(path, language)))


def attempt(
    path: str | PathLike[str], language: str | None = None, *, loaded: bool = True
) -> list[Reading]:
    """Each listing in a file, or its fault. A fault of the whole file is raised.

    Without `loaded`, programs that an earlier one on a tape loads are left out.
    """
    file = Path(path)
    name, data = str(path), load(file)
    chosen = None if language is None else _machine(language)
    machine = _machine_of_binary(file, data)
    if machine and (binary := machine.binary_reader()):
        if chosen not in (None, machine):
            cause = f"this is a binary {machine.title} file, not {language}"
            raise Source(name, "").error(cause)
        return list(binary.read_binary(data, name, loaded))
    source = source_of(decode(data, name), name)
    if named := machine_of_suffix(file):
        return listing_or_post(source, chosen or named)
    return listings_in(source, chosen)


def machine_of_suffix(path: Path) -> AnyMachine | None:
    for machine in MACHINES.values():
        if path.suffix.lower() in machine.text_suffixes + machine.binary_suffixes:
            return machine
    return None


def _machine_of_binary(path: Path, data: bytes) -> AnyMachine | None:
    named = machine_of_suffix(path)
    if named and path.suffix.lower() in named.binary_suffixes:
        return named
    for machine in [named] if named else MACHINES.values():
        if (binary := machine.binary_reader()) and binary.is_binary(data):
            return machine
    return None


def _machine(language: str) -> AnyMachine:
    if language not in MACHINES:
        known = ", ".join(MACHINES)
        raise ValueError(f"unknown language {language!r}: choose from {known}")
    return MACHINES[language]


def _sound(readings: list[Reading]) -> Iterator[Listing]:
    for reading in readings:
        if isinstance(reading, ListingError):
            raise reading
        yield reading
