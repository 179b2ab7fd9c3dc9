"""Which files a build reads, and the listings in them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from transpile import Listing, ListingError, link, read
from transpile.build.errors import FileError
from transpile.build.project import Settings
from transpile.machines.registry import MACHINES
from transpile.reading import Reading, attempt, machine_of_suffix, may_hold_listings
from transpile.source import Diagnostic


@dataclass(frozen=True)
class SourceFile:
    path: Path
    is_optional: bool = False
    """An article or an archive that lies in a source folder need hold no listing."""
    why_passed_over: str = ""


def source_files(paths: Iterable[Path], output: Path) -> list[SourceFile]:
    """The files that are named and those in the folders that are, each once."""
    files: dict[str, SourceFile] = {}
    for path in paths:
        found = _in_folder(path, output) if os.path.isdir(path) else [SourceFile(path)]
        for file in found:
            key = os.path.abspath(file.path)
            if key not in files or files[key].is_optional:
                files[key] = file
    return list(files.values())


def passed_over(path: Path, why: str) -> Diagnostic:
    return Diagnostic("warning", f"{why}, so it is passed over", str(path))


def _in_folder(folder: Path, output: Path) -> Iterator[SourceFile]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise FileError.of(error, "read the folder", folder) from None
    is_output = os.path.realpath(folder) == os.path.realpath(output)
    for path in paths:
        is_listing, suffix = machine_of_suffix(path), path.suffix.lower()
        if path.name == "__pycache__" or (is_output and suffix == ".py"):
            continue
        if path.name.startswith("."):
            if is_listing:
                yield SourceFile(path, True, "this file is hidden")
        elif path.is_dir() and path.is_symlink():
            yield SourceFile(path, True, "this is a link to a folder")
        elif path.is_dir():
            yield from _in_folder(path, output)
        elif is_listing:
            yield SourceFile(path)
        elif path.stem.upper() == "README":
            yield SourceFile(path, True, "this is a README")
        elif may_hold_listings(path):
            yield SourceFile(path, is_optional=True)
        else:
            yield SourceFile(path, True, "its name has no listing's suffix")


def programs_of(path: Path, settings: Settings) -> list[Reading]:
    """What gets a module: each listing of the file, with the linked files in it."""
    try:
        readings = attempt(
            path, settings.language, escapes=settings.escapes, loaded=False
        )
    except OSError as error:
        raise FileError.of(error, "read it", path) from None
    if not settings.linked:
        return readings
    return [
        r if isinstance(r, ListingError) else _linked(r, settings.linked)
        for r in readings
    ]


def _linked(listing: Listing, paths: Iterable[Path]) -> Listing:
    language = listing.language if MACHINES[listing.language].linker() else None
    return link(listing, [_library(path, language) for path in paths])


def _library(path: Path, language: str | None) -> Listing:
    try:
        named = machine_of_suffix(path)
        return read(path, None if named and named.language != language else language)
    except OSError as error:
        raise FileError.of(error, "read it", path) from None
