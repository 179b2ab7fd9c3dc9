"""From a file to its listings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path, PurePath

from transpile.listing import Listing
from transpile.machines.protocol import AnyMachine
from transpile.machines.registry import MACHINES, dialects_of
from transpile.reading.article import (
    NoListingError,
    Reading,
    listing_or_post,
    listings_in,
    parsed,
)
from transpile.reading.dialects import hinted_at, in_its_dialect, with_hints
from transpile.reading.files import ARCHIVE_SUFFIXES, File, members, opened
from transpile.reading.text import decode, source_of
from transpile.source import ListingError, Source

__all__ = [
    "NoListingError",
    "Reading",
    "attempt",
    "machine_of_suffix",
    "may_hold_listings",
    "parse",
    "read",
    "read_all",
]

ARTICLE_SUFFIX = ".txt"


def parse(
    text: str, language: str, name: str = "<listing>", *, escapes: str | None = None
) -> Listing:
    """The listing in a string."""
    return next(_sound([parsed(_machine(language), source_of(text, name, escapes))]))


def read(
    path: str | PathLike[str],
    language: str | None = None,
    *,
    escapes: str | None = None,
) -> Listing:
    """The first listing in a file."""
    return next(_sound(attempt(path, language, escapes=escapes)))


def read_all(
    path: str | PathLike[str],
    language: str | None = None,
    *,
    escapes: str | None = None,
) -> list[Listing]:
    """Every listing in a file."""
    return list(_sound(attempt(path, language, escapes=escapes)))


def attempt(
    path: str | PathLike[str],
    language: str | None = None,
    *,
    escapes: str | None = None,
    loaded: bool = True,
) -> list[Reading]:
    """Each listing in a file, or its fault. A fault of the whole file is raised.

    Without `loaded`, programs that an earlier one on a tape loads are left out.
    """
    chosen = None if language is None else _machine(language)
    file = opened(Path(path))
    if file.suffix == ".zip":
        return _in_archive(file, chosen, escapes, loaded)
    return _in_file(file, chosen, escapes, loaded)


def machine_of_suffix(path: PurePath) -> AnyMachine | None:
    return next(iter(_machines_of(path.suffix.lower())), None)


def may_hold_listings(path: PurePath) -> bool:
    """Whether the suffix is one that other files have too, such as an article's."""
    loose = (each for machine in MACHINES.values() for each in machine.loose_suffixes)
    return path.suffix.lower() in (ARTICLE_SUFFIX, *ARCHIVE_SUFFIXES, *loose)


def _machines_of(suffix: str) -> list[AnyMachine]:
    return [
        m for m in MACHINES.values() if suffix in m.text_suffixes + m.binary_suffixes
    ]


def _in_file(
    file: File, chosen: AnyMachine | None, escapes: str | None, loaded: bool
) -> list[Reading]:
    readings = _readings(file, chosen, escapes, loaded)
    if chosen:
        return readings
    text = "" if _machine_of_binary(file, None) else decode(file.data)
    # A hint is enough where the usual machine would not take the text.
    if all(isinstance(each, ListingError) for each in readings):
        for dialect in hinted_at(text):
            with suppress(ListingError):
                return list(_sound(_readings(file, dialect, escapes, loaded)))
    return [
        with_hints(each, file.suffix, text) if isinstance(each, Listing) else each
        for each in readings
    ]


def _readings(
    file: File, chosen: AnyMachine | None, escapes: str | None, loaded: bool
) -> list[Reading]:
    machine = _machine_of_binary(file, chosen)
    if machine and not chosen and dialects_of(machine):
        machine = in_its_dialect(machine, file.data)
    if machine and (binary := machine.binary_reader()):
        if chosen not in (None, machine):
            cause = f"this is a binary {machine.title} file, not {chosen.language}"
            raise Source(file.name, "").error(cause)
        listings: list[Reading] = [*binary.read_binary(file.data, file.name, loaded)]
        if not chosen and (other := machine.signs_in(file.data).written_by):
            raise Source(file.name, "").error(
                f"this file is from the {other}, which has other digits; "
                f"--language {machine.language} runs it as the {machine.title} would"
            )
        return listings
    source, named = (
        source_of(decode(file.data), file.name, escapes),
        _machines_of(file.suffix),
    )
    if "\0" in source.text:
        error = Source(file.name, "").error(
            "this is neither a known binary format nor text in UTF-8, Windows-1252 "
            "or UTF-16 with a byte order mark; text holds no NUL bytes"
        )
        raise error if named else NoListingError(error.diagnostic)
    machines = [chosen] if chosen else named or list(MACHINES.values())
    if not named:
        return listings_in(source, machines, insisted=bool(chosen))
    # A suffix such as .41 names one machine, but .bas any BASIC.
    insisted = bool(chosen) or named[0].language.endswith(file.suffix[1:])
    return listing_or_post(source, machines, insisted)


def _in_archive(
    archive: File, chosen: AnyMachine | None, escapes: str | None, loaded: bool
) -> list[Reading]:
    """Its files with a listing's suffix or, if it has none, those that may hold one."""

    def is_listing(path: PurePath) -> bool:
        machines = _machines_of(path.suffix.lower())
        return chosen in machines if chosen else bool(machines)

    def is_candidate(path: PurePath) -> bool:
        return may_hold_listings(path) and path.suffix.lower() not in ARCHIVE_SUFFIXES

    readings: list[Reading] = []
    for file in members(archive, is_listing) or members(archive, is_candidate):
        try:
            readings += _in_file(file, chosen, escapes, loaded)
        except NoListingError:
            continue
        except ListingError as error:
            readings.append(error)
    if not readings:
        error_of_all = Source(archive.name, "").error("no listing found in the archive")
        raise NoListingError(error_of_all.diagnostic)
    return readings


def _machine_of_binary(file: File, chosen: AnyMachine | None) -> AnyMachine | None:
    named = _machines_of(file.suffix)
    if chosen and file.suffix in chosen.binary_suffixes + chosen.loose_suffixes:
        return chosen
    if named and file.suffix in named[0].binary_suffixes:
        return named[0]
    for machine in [*filter(None, [chosen]), *(named or MACHINES.values())]:
        if (binary := machine.binary_reader()) and binary.is_binary(file.data):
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
