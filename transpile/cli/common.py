"""What the subcommands share: options, choosing a listing, and reporting errors."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from transpile import Listing, ListingError, Options
from transpile.build import BuildError, FileError, Settings, find_project
from transpile.build.sources import programs_of
from transpile.machines.registry import MACHINES
from transpile.source import Diagnostic

DIFFERENT, FAULTY = 1, 2
# As a shell reports a process that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


class _Path(click.Path):
    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Any:
        # An unset shell variable must not stand for the current folder.
        if value == "":
            self.fail("the path is empty", param, ctx)
        return super().convert(value, param, ctx)


# Files are checked where they are opened, so that one run can report every fault.
PATH = _Path(path_type=Path, readable=False)


def _names(
    _context: click.Context, _option: click.Parameter, pairs: Sequence[str]
) -> dict[str, str]:
    names = {}
    for pair in pairs:
        key, _, name = (part.strip() for part in pair.rpartition("="))
        if not (key and name):
            raise click.BadParameter(f"{pair!r} should look like R2=score")
        names[key] = name
    return names


def _entries(
    _context: click.Context, _parameter: click.Parameter, words: tuple[str, ...]
) -> tuple[int | str, ...]:
    """Quotes make a name of a number."""
    return tuple(
        int(word) if re.fullmatch("[0-9]{1,9}", word) else word.strip('"')
        for word in words
    )


language_option = click.option(
    "--language",
    type=click.Choice(list(MACHINES), case_sensitive=False),
    help="The language, where the suffix and the content leave it open.",
)
escapes_option = click.option(
    "--escapes",
    metavar="TOOL",
    help="Whose escapes a BASIC text uses, where it leaves that open; or none.",
)
with_option = click.option(
    "--with",
    "linked",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Link in the HP-41 programs of this file. Repeatable.",
)
number_option = click.option(
    "--number",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Which listing of an article or a tape to take. The first by default.",
)
_entry_option = click.option(
    "--entry",
    "entries",
    multiple=True,
    callback=_entries,
    metavar="N|NAME",
    help="Translate a start at this step or numeric label, or only what this HP-41 "
    "program reaches. Repeatable.",
)
_name_option = click.option(
    "--name",
    "names",
    multiple=True,
    callback=_names,
    metavar="R2=score",
    help="Name a register, label or routine. Repeatable.",
)


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how to compile; the command gets one `settings`."""

    @language_option
    @escapes_option
    @_entry_option
    @_name_option
    @with_option
    @functools.wraps(command)
    def with_settings(**given: Any) -> None:
        keys = ("language", "escapes", "entries", "names", "linked")
        settings = Settings(**{key: given.pop(key) for key in keys})
        command(settings=settings, **given)

    return with_settings


def open_listing(
    path: Path, settings: Settings, number: int = 1
) -> tuple[Listing, Options]:
    """One listing of the file as `build` would take it. Its warnings are printed."""
    settings = find_project().settings_of(path).with_added(settings)
    readings = programs_of(path, settings)
    if number > len(readings):
        cause = f"there is no listing {number}: the file holds {len(readings)}"
        raise FileError(path, cause)
    listing = readings[number - 1]
    if isinstance(listing, ListingError):
        raise listing
    warn(listing.warnings)
    return listing, settings.options


def warn(warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        click.echo(warning, err=True)


@contextlib.contextmanager
def reported_errors() -> Iterator[None]:
    """Turn whatever a user can cause into a message and an exit status."""
    try:
        try:
            yield
        finally:
            click.echo(nl=False)  # Flushes, so that a full disk is reported here.
    except (BuildError, FileError, ListingError) as error:
        click.echo(error, err=True)
        sys.exit(FAULTY)
    except KeyboardInterrupt:
        click.echo("\ninterrupted", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        _discard_output()
        click.echo(
            FileError.of(error, "go on", error.filename or "transpile"), err=True
        )
        sys.exit(FAULTY)


def _discard_output() -> None:
    """Python flushes again as it exits, which would fail again."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
