"""`transpile port`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from transpile import Listing
from transpile.build import FileError, Settings
from transpile.build.modules import module_names, read_module, write
from transpile.cli.common import (
    DIFFERENT,
    PATH,
    number_option,
    open_listing,
    settings_options,
    warn,
)
from transpile.fuzz.ports import Check, check_port
from transpile.port.draft import Numbers
from transpile.port.porting import Port, make_port
from transpile.runtime.text import printable

SESSIONS = 25


@click.command("port")
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="LISTING...")
@click.option(
    "-o",
    "--output",
    type=PATH,
    default=".",
    metavar="DIR",
    help="Where the ports go. The current folder by default.",
)
@click.option("--floats", is_flag=True, help="Compute with plain float and math.")
@click.option(
    "--sessions",
    type=click.IntRange(min=0),
    default=SESSIONS,
    metavar="N",
    help=f"Check each port on up to N random sessions. {SESSIONS} by default.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Draw other sessions.")
@number_option
@settings_options
def command(
    paths: tuple[Path, ...],
    output: Path,
    floats: bool,
    sessions: int,
    seed: int,
    number: int,
    settings: Settings,
) -> None:
    """Write Python to keep and edit, and check it against the interpreter.

    A port keeps what the program computes and shows, and not the rest of the machine.
    It is yours: no port is ever overwritten.
    """
    numbers = Numbers.FLOATS if floats else Numbers.MACHINE
    files: dict[Path, str] = {}
    ports = []
    for path in paths:
        listing, options = open_listing(path, settings, number)
        target = output / f"{module_names(path, number)[-1]}.py"
        if target in files or target.exists() or target.is_symlink():
            cause = "a port never replaces a file: move it, or choose a folder with -o"
            raise FileError(target, cause)
        port = make_port(listing, options, numbers)
        warn(port.draft.program.warnings)
        files |= _missing_runtime(port, output) | {target: port.text}
        ports.append((target, port, listing, options))
    uses = {target: _use(target, port) for target, port, _, _ in ports}
    for path, text in files.items():
        write(path, text)
        click.echo(printable(f"wrote {path}{uses.get(path, '')}"))
    differ = False
    for target, port, listing, options in ports if sessions else ():
        check = check_port(port, listing, options, sessions, seed)
        for line in _account(target, listing, check, numbers):
            click.echo(printable(line))
        differ |= check.agreeing < check.compared
    if differ:
        sys.exit(DIFFERENT)


def _use(target: Path, port: Port) -> str:
    """Of a port that does nothing when it is run."""
    if not port.calls:
        return ""
    first, *others = port.calls
    more = f", or {len(others)} more that its docstring lists" * bool(others)
    return f": import {target.stem}, and call {target.stem}.{first}{more}"


def _missing_runtime(port: Port, output: Path) -> dict[Path, str]:
    if not port.runtime:
        return {}
    path = output / f"{port.runtime.name}.py"
    if not path.exists():
        return {path: port.runtime.text}
    if read_module(path) != port.runtime.text:
        raise FileError(
            path,
            "the new port needs another runtime, and older ports may rely on this: "
            "delete it, or choose a folder with -o",
        )
    return {}


def _account(path: Path, listing: Listing, check: Check, numbers: Numbers) -> list[str]:
    if not check.compared:
        return [
            f"{path}: not checked, since no random session gave anything to compare"
        ]
    reach = 100 * len(check.places) // max(len(listing.places), 1)
    count = f"{check.agreeing} of {check.compared} random sessions"
    lines = [f"{path}: {count} agree with the interpreter, in {reach}% of the listing"]
    if check.unchecked:
        lines.append(f"calls from Python are not checked: {', '.join(check.unchecked)}")
    if check.shortest:
        case, difference = check.shortest
        lines += ["this one differs:", *(f"    {typed}" for typed in case.inputs)]
        lines += ["    (no input)"] * (not case.inputs)
        lines += [f"setup: {json.dumps(case.setup)}"] * bool(case.setup)
        lines += difference.account.split("\n")
        if numbers is Numbers.FLOATS:
            lines.append("Without --floats, a port has the machine's own digits.")
    return lines
