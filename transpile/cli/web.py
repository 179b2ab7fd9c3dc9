"""`transpile web`."""

from __future__ import annotations

from pathlib import Path

import click

from transpile.build import FileError, Settings, find_project
from transpile.cli.common import PATH, settings_options, warn
from transpile.runtime.text import printable
from transpile.web.exhibits import gather
from transpile.web.folder import write_site
from transpile.web.python import PYODIDE_VERSION
from transpile.web.server import LOOPBACK, open_server
from transpile.web.site import site_files


@click.command("web")
@click.argument("listings", nargs=-1, type=PATH, metavar="[LISTING]...")
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="site",
    metavar="DIR",
    help="Where the site goes. site/ by default.",
)
@click.option(
    "--pyodide",
    type=PATH,
    metavar="DIR",
    help=f"Copy in the npm package pyodide@{PYODIDE_VERSION} from DIR, so that the "
    "site loads nothing from elsewhere.",
)
@click.option("--serve", is_flag=True, help="Then serve it, to this computer alone.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="For --serve: 8000 by default, and 0 for any free one.",
)
@settings_options
def command(
    listings: tuple[Path, ...],
    output: Path,
    pyodide: Path | None,
    serve: bool,
    port: int,
    settings: Settings,
) -> None:
    """Write a static site on which the listings can be played and read.

    It also has a workbench, which compiles what is pasted into it. With no LISTING,
    it has those that `transpile build` would take.
    """
    exhibits, warnings = gather(find_project(), listings, settings, output)
    warn(warnings)
    write_site(output, site_files(exhibits, pyodide))
    count = f"{len(exhibits)} listing{'s' * (len(exhibits) != 1)}"
    click.echo(printable(f"wrote a site with {count} to {output}"))
    if serve:
        _serve(output, port)


def _serve(folder: Path, port: int) -> None:
    try:
        server = open_server(folder, port)
    except OSError as error:
        raise FileError.of(error, f"serve it on --port {port}", folder) from None
    with server:
        click.echo(f"serving http://{LOOPBACK}:{server.server_port}/ until Ctrl-C")
        server.serve_forever()
