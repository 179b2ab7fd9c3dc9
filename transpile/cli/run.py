"""`transpile run`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from transpile.build import Settings
from transpile.cli.common import (
    PATH,
    escapes_option,
    language_option,
    number_option,
    open_listing,
    with_option,
)
from transpile.machines.registry import MACHINES


@click.command("run", context_settings={"ignore_unknown_options": True})
@click.argument("path", type=PATH, metavar="LISTING")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@language_option
@escapes_option
@with_option
@number_option
def command(
    path: Path,
    arguments: tuple[str, ...],
    language: str | None,
    escapes: str | None,
    linked: tuple[Path, ...],
    number: int,
) -> None:
    """Play a listing on the reference interpreter.

    ARGUMENTS go to the game, as they would to its module. To see which it takes:
    transpile run LISTING -- --help
    """
    if path.name.startswith("--") and not path.exists():
        raise click.UsageError("The game's own options come after the LISTING.")
    settings = Settings(language=language, escapes=escapes, linked=linked)
    listing, _ = open_listing(path, settings, number)
    interpreter = MACHINES[listing.language].interpreter()
    sys.exit(interpreter.play(listing, list(arguments)))
