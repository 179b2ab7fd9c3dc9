"""Compile historic listings to exact, readable, standalone Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.reading import parse, read, read_all
from transpile.source import ListingError

__all__ = [
    "Listing",
    "ListingError",
    "Options",
    "interpret",
    "link",
    "parse",
    "read",
    "read_all",
    "runtime_file",
    "to_python",
]


def to_python(
    listing: Listing,
    entries: Iterable[int | str] = (),
    *,
    names: Mapping[str, str] | None = None,
    shared_runtime: bool = False,
) -> str:
    """The source of a formatted module, standalone unless it is to share a runtime."""
    # Imported here so that reading and interpreting need nothing of the compiler.
    from transpile.compiler import translate

    options = Options.of(entries, names or {})
    return translate(listing, options, shared_runtime=shared_runtime).text


def runtime_file(listing: Listing) -> tuple[str, str]:
    """The name and source of the file that modules of this language can share."""
    from transpile.compiler import lower
    from transpile.emit.shared import shared_runtime

    shared = shared_runtime(listing.language, lower(listing, Options()).runtime)
    return f"{shared.name}.py", shared.text


def link(listing: Listing, others: Iterable[Listing]) -> Listing:
    """One listing that also holds the others, whose labels it can then call."""
    libraries = list(others)
    linker = MACHINES[listing.language].linker()
    strangers = [part for part in libraries if part.language != listing.language]
    if linker and not strangers:
        return linker.link(listing, libraries)
    part = strangers[0] if linker else listing
    titles = " or ".join(m.title for m in MACHINES.values() if m.linker())
    cause = f"only {titles} listings can be linked, and this is {part.language}"
    raise part.source.error(cause)


def interpret(
    listing: Listing, inputs: Iterable[str], **setup: Any
) -> list[dict[str, Any]]:
    """The frames that the reference interpreter shows for the inputs."""
    return MACHINES[listing.language].run_interpreter(listing, inputs, **setup)
