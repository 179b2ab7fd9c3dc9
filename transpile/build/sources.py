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
from transpile.reading import Reading, attempt, machine_of_suffix

ARTICLE_SUFFIX = ".txt"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    is_optional: bool = False
    """A text file that merely lies in a source folder need hold no listing."""


def source_files(paths: Iterable[Path]) -> list[SourceFile]:
    """The files that are named and those in the folders that are, each once."""
    files: dict[str, SourceFile] = {}
    for path in paths:
        for file in _in_folder(path) if os.path.isdir(path) else [SourceFile(path)]:
            key = os.path.abspath(file.path)
            if key not in files or files[key].is_optional:
                files[key] = file
    return list(files.values())


def _in_folder(folder: Path) -> Iterator[SourceFile]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise FileError.of(error, "read the folder", folder) from None
    for path in paths:
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else _in_folder(path)
        elif machine_of_suffix(path):
            yield SourceFile(path)
        elif path.suffix.lower() == ARTICLE_SUFFIX and path.stem.upper() != "README":
            yield SourceFile(path, is_optional=True)


def programs_of(path: Path, settings: Settings) -> list[Reading]:
    """What gets a module: each listing of the file, with the linked files in it."""
    try:
        readings = attempt(path, settings.language, loaded=False)
    except OSError as error:
        raise FileError.of(error, "read it", path) from None
    if not settings.linked:
        return readings
    return [
        r if isinstance(r, ListingError) else _linked(r, settings.linked)
        for r in readings
    ]


def _linked(listing: Listing, paths: Iterable[Path]) -> Listing:
    # A listing that takes no others is refused before they are read in its language.
    can_link = MACHINES[listing.language].linker()
    return link(listing, [_library(p, listing.language) for p in paths if can_link])


def _library(path: Path, language: str) -> Listing:
    try:
        return read(path, None if machine_of_suffix(path) else language)
    except OSError as error:
        raise FileError.of(error, "read it", path) from None
