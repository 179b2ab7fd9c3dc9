"""The listings of a site, found and compiled as `build` would."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from transpile.build import BuildError, FileError, Project, Settings
from transpile.build.errors import Failure
from transpile.build.modules import module_names
from transpile.build.sources import SourceFile, passed_over, programs_of, source_files
from transpile.explain import Explanation, explain
from transpile.listing import Listing
from transpile.reading import NoListingError
from transpile.source import Diagnostic, ListingError
from transpile.web.folder import written_before

LONGEST_HEADLINE = 90


@dataclass(frozen=True)
class Exhibit:
    name: str
    """Its module's."""
    listing: Listing
    explanation: Explanation

    @property
    def headline(self) -> str:
        """The first line of the notes, if it is short enough for a title."""
        first = self.listing.notes.strip().partition("\n")[0].strip()
        return first if len(first) <= LONGEST_HEADLINE else ""


def gather(
    project: Project, paths: Sequence[Path], settings: Settings, site: Path
) -> tuple[list[Exhibit], list[Diagnostic]]:
    """With the warnings. All faults are raised together."""
    own = [*filter(Path.exists, project.sources), *project.listings]
    exhibits: dict[str, Exhibit] = {}
    faults: list[Failure] = []
    warnings: list[Diagnostic] = []
    earlier_site = written_before(site)
    for file in source_files(paths or own, project.output):
        if file.is_optional and os.path.realpath(file.path) in earlier_site:
            continue
        if file.why_passed_over:
            warnings.append(passed_over(file.path, file.why_passed_over))
            continue
        try:
            added = project.settings_of(file.path).with_added(settings)
            for exhibit in _exhibits_in(file, added):
                if rival := exhibits.get(exhibit.name):
                    cause = f"{rival.listing.source.name} would get the same page"
                    raise FileError(file.path, f"{cause}: rename one of them")
                exhibits[exhibit.name] = exhibit
                warnings += exhibit.explanation.translation.warnings
        except (FileError, ListingError) as fault:
            if file.is_optional and isinstance(fault, NoListingError):
                warnings.append(passed_over(file.path, "no listing found"))
            else:
                faults.append(fault)
    if paths and not (exhibits or faults):
        faults.append(FileError(paths[0], "no listing found"))
    if faults:
        raise BuildError(faults)
    return list(exhibits.values()), warnings


def _exhibits_in(file: SourceFile, settings: Settings) -> Iterator[Exhibit]:
    readings = programs_of(file.path, settings)
    names = module_names(file.path, len(readings))
    for name, reading in zip(names, readings, strict=True):
        if isinstance(reading, ListingError):
            raise reading
        yield Exhibit(name, reading, explain(reading, settings.options))
