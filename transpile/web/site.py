"""The files of a site."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from transpile.explain.page import templates
from transpile.machines.registry import MACHINES
from transpile.reading.files import LARGEST_FILE
from transpile.web.exhibits import Exhibit
from transpile.web.playbill import playbill
from transpile.web.python import (
    PYODIDE_ADDRESS,
    PYODIDE_BYTES,
    library_archive,
    package_archive,
    pyodide_files,
)

SHARED_WITH_EXPLAIN = "theme.css", "sides.css", "sides.js"


def site_files(exhibits: Sequence[Exhibit], pyodide: Path | None) -> dict[str, bytes]:
    """By their paths. `pyodide` is the folder of a package to copy in."""
    files = _assets(pyodide)
    environment = templates(jinja2.PackageLoader(__package__, "templates"))

    def add_page(path: str, template: str, **values: Any) -> None:
        page = environment.get_template(f"{template}.html.jinja").render(
            root="../" * path.count("/"),
            elsewhere="" if pyodide else PYODIDE_ADDRESS,
            **values,
        )
        files[path] = f"{page.lstrip()}\n".encode(errors="replace")

    cards = []
    for exhibit in exhibits:
        listing, stem = exhibit.listing, f"listings/{exhibit.name}"
        bill = playbill(listing, exhibit.explanation)
        files[f"{stem}.py"] = exhibit.explanation.translation.text.encode()
        add_page(f"{stem}.html", "listing", exhibit=exhibit, playbill=bill)
        if picture := MACHINES[listing.language].exhibitor().picture(listing):
            files[f"{stem}.png"] = picture
        cards.append((exhibit, bill["face"], bool(picture)))
    add_page("index.html", "index", cards=cards)
    add_page("workbench.html", "workbench", machines=MACHINES, largest=LARGEST_FILE)
    return files


def _assets(pyodide: Path | None) -> dict[str, bytes]:
    copied = pyodide_files(pyodide) if pyodide else {}
    own, shared = resources.files(__package__), resources.files("transpile.explain")
    archives = {"transpile.zip": package_archive(), "libraries.zip": library_archive()}
    python = {
        "pyodide": "pyodide/" if pyodide else PYODIDE_ADDRESS,
        # Not every host knows that .mjs is JavaScript.
        "suffix": ".js" if pyodide else ".mjs",
        "bytes": {"pyodide": PYODIDE_BYTES} | {n: len(a) for n, a in archives.items()},
    }
    assets = {
        **{f.name: f.read_bytes() for f in (own / "assets").iterdir() if f.is_file()},
        **{name: (shared / name).read_bytes() for name in SHARED_WITH_EXPLAIN},
        **{f"pyodide/{n.replace('.mjs', '.js')}": data for n, data in copied.items()},
        **archives,
        "python.json": json.dumps(python).encode(),
    }
    return {f"assets/{name}": data for name, data in assets.items()}
