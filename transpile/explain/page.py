"""The explanation as one HTML page that needs nothing else."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import jinja2

from transpile.build.errors import FileError
from transpile.build.modules import write
from transpile.explain import Explanation
from transpile.explain.colours import tokens, tokens_by_line

SIGNATURE = "<!DOCTYPE html>\n<!-- Written by transpile explain. -->"


def templates(*more: jinja2.BaseLoader) -> jinja2.Environment:
    """This page's, among them the side-by-side view that other pages may import."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*more, jinja2.PackageLoader(__package__, ".")]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {"tokens": tokens, "tokens_by_line": tokens_by_line}
    return environment


def render(
    explanation: Explanation, passes: Iterable[tuple[str, list[str]]] = ()
) -> str:
    template = templates().get_template("page.html.jinja")
    body = template.render(explanation=explanation, passes=list(passes))
    return f"{SIGNATURE}\n{body.lstrip()}\n"


def save(page: str, path: Path) -> None:
    """Replaces only an earlier page, so that a slip cannot cost a listing."""
    try:
        if path.exists() and not _is_replaceable(path):
            cause = "this is no page that transpile wrote, so it will not be replaced"
            raise FileError(path, f"{cause}: choose another name")
    except OSError as error:
        raise FileError.of(error, "write it", path) from None
    write(path, page)


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(SIGNATURE)) in ("", SIGNATURE)
