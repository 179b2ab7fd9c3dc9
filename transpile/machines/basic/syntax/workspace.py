"""FREE counts the ROM's workspace, where a statement builds its strings.

The workspace is not modelled, so a FREE that may find it in use stops the run.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, walk

FREE = s.Function("FREE")
UNKNOWN_FREE = "UNKNOWN FREE"


def with_unknown_free(statement: s.Statement) -> s.Statement:
    """Renames each such FREE."""
    # Other statements evaluate the first two, and READ assigns as it goes.
    in_use = isinstance(statement, s.DefFn | s.Data | s.Read)

    def marked(node: Any) -> Any:
        nonlocal in_use
        if isinstance(node, tuple):
            return tuple(map(marked, node))
        if isinstance(node, str | int | bytes | None):
            return node
        if node == FREE:
            return s.Function(UNKNOWN_FREE) if in_use else node
        parts = {name: marked(part) for name, part in vars(node).items()}
        in_use |= _uses_workspace(node)
        return replace(node, **parts)

    return marked(statement) if FREE in walk(statement) else statement


def _uses_workspace(node: Node) -> bool:
    match node:
        case s.Text(value):
            return '"' in value
        case s.Operation("+", left):
            return s.is_string(left)
        case s.Function(name):
            return name == "VAL" or name.endswith("$")
    return isinstance(node, s.FnCall | s.Ask)
