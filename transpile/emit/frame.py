"""The fixed parts of a generated file: the template, and its lines of imports."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection
from importlib import resources
from typing import Any

import jinja2

from transpile.emit.pieces import Import
from transpile.emit.prose import COLUMNS


@functools.cache
def frame() -> Any:
    text = (resources.files(__package__) / "module.py.jinja").read_text("utf-8")
    options = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    return options.from_string(text).module


def import_lines(imports: Collection[Import], indent: int = 0) -> list[str]:
    """In the order that isort would choose."""
    lines = [f"import {module}" for module, name in sorted(imports) if not name]
    taken = sorted(pair for pair in imports if pair[1])
    for module, pairs in itertools.groupby(taken, key=lambda pair: pair[0]):
        names = sorted((name for _, name in pairs), key=_import_order)
        line = f"from {module} import {', '.join(names)}"
        if indent + len(line) > COLUMNS:
            listed = "".join(f"    {name},\n" for name in names)
            line = f"from {module} import (\n{listed})"
        lines.append(line)
    return lines


def _import_order(name: str) -> tuple[bool, bool, str]:
    return not (name.isupper() and len(name) > 1), not name[0].isupper(), name.lower()
