"""`transpile build`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from transpile.build import Project, Report, Settings, State, build, find_project
from transpile.build.compiling import usable_cores
from transpile.build.git import Index
from transpile.build.sources import SourceFile
from transpile.cli.common import DIFFERENT, PATH, settings_options, warn
from transpile.runtime.text import printable

MANY_FILES = 5


@click.command("build")
@click.argument("listings", nargs=-1, type=PATH, metavar="[LISTING]...")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where the modules go.")
@click.option("--check", is_flag=True, help="Write nothing; name what is out of date.")
@click.option("--diff", is_flag=True, help="As --check, and show what would change.")
@click.option(
    "--tracked",
    is_flag=True,
    help="Take only listings that git tracks; fail while a module is not added.",
)
@click.option(
    "--shared-runtime",
    is_flag=True,
    help="Write each machine's runtime once, as a file that its modules import.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=usable_cores,
    metavar="N",
    help="Compile in up to N processes. One for each core by default.",
)
@settings_options
def command(
    listings: tuple[Path, ...],
    output: Path | None,
    check: bool,
    diff: bool,
    tracked: bool,
    shared_runtime: bool,
    jobs: int,
    settings: Settings,
) -> None:
    """Write a Python module for each listing.

    A LISTING is a program, a tape, a saved article, or a folder of them. With none,
    build what [tool.transpile] in pyproject.toml names: by default, sources/ to
    generated/.
    """
    project = find_project()
    project = replace(project, output=output or project.output)
    only_check = check or diff
    index = Index() if tracked else None
    report = build(
        project,
        listings,
        settings=replace(settings, shared_runtime=shared_runtime),
        check=only_check,
        track=_track,
        jobs=jobs,
        ignore=index.lacks if index else None,
    )
    warn(report.warnings)
    if only_check:
        _show_outdated(report, diff)
    else:
        _show_written(report)
    if index and (forgotten := index.forgotten(_files_needed(project, report))):
        for path in forgotten:
            click.echo(printable(f"untracked: {path} (add it with git add)"))
        sys.exit(DIFFERENT)
    if not report.outdated:
        count = len(report.modules)
        click.echo(f"{count} module{' is' if count == 1 else 's are'} up to date")
    elif only_check:
        sys.exit(DIFFERENT)


def _files_needed(project: Project, report: Report) -> list[Path]:
    """Without these, a fresh checkout would fail the check."""
    linked = [path for each in project.listings.values() for path in each.linked]
    modules = [module.path for module in report.modules if module.path.exists()]
    return [*project.listings, *linked, *modules]


def _track(files: Sequence[SourceFile]) -> Iterable[SourceFile]:
    if len(files) < MANY_FILES or not sys.stderr.isatty():
        return files
    from rich.console import Console
    from rich.progress import track

    return track(files, "Compiling", console=Console(stderr=True), transient=True)


def _show_outdated(report: Report, diff: bool) -> None:
    for module in report.outdated:
        click.echo(printable(f"{module.state}: {module.path}"))
        for line in module.diff() if diff else ():
            colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
            click.secho(printable(line), fg=colour)


def _show_written(report: Report) -> None:
    for module in report.outdated:
        if module.state == State.ORPHANED:
            advice = "no listing of the project makes this module; delete it"
            click.echo(printable(f"{module.path}: warning: {advice}"), err=True)
        else:
            machine = f", for the {module.machine}" if module.machine else ""
            click.echo(printable(f"wrote {module.path}{machine}"))
