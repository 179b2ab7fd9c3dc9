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
from transpile.machines.debugger import Debugger
from transpile.machines.registry import MACHINES


@click.command("run", context_settings={"ignore_unknown_options": True})
@click.argument("path", type=PATH, metavar="LISTING")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@language_option
@escapes_option
@with_option
@number_option
@click.option(
    "--break",
    "breakpoints",
    type=int,
    multiple=True,
    metavar="N",
    help="Hold the run before this step or line.",
)
@click.option("--step", is_flag=True, help="Hold the run before it starts.")
@click.option("--trace", is_flag=True, help="Show each place as it runs.")
def command(
    path: Path,
    arguments: tuple[str, ...],
    language: str | None,
    escapes: str | None,
    linked: tuple[Path, ...],
    number: int,
    breakpoints: tuple[int, ...],
    step: bool,
    trace: bool,
) -> None:
    """Play and debug a listing on the reference interpreter.

    ARGUMENTS go to the game, as they would to its module. To see which it takes:
    transpile run LISTING -- --help
    """
    if path.name.startswith("--") and not path.exists():
        raise click.UsageError("The game's own options come after the LISTING.")
    settings = Settings(language=language, escapes=escapes, linked=linked)
    listing, _ = open_listing(path, settings, number)
    debugger = Debugger(listing)
    debugger.tracing = trace
    if step:
        debugger.hold_next()
    try:
        debugger.breakpoints.update(*map(debugger.numbered, breakpoints))
    except ValueError as mistake:
        raise click.BadParameter(str(mistake), param_hint="--break") from None
    interpreter = MACHINES[listing.language].interpreter()
    sys.exit(interpreter.play(listing, list(arguments), debugger=debugger))
