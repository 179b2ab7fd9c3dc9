"""Cutting a runtime module into the pieces that the shaker keeps or leaves out."""

from __future__ import annotations

import ast
import contextlib
import functools
import hashlib
import importlib.util
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transpile.cache import cache_file

Import = tuple[str, str]
"""`from module import name`, or `import module` if the name is empty."""


@dataclass(eq=False)
class Piece:
    """A top-level statement or a method, with the comments above it."""

    names: list[str]
    lines: list[str]
    mentions: list[str]
    is_compound: bool
    methods: list[Piece] = field(default_factory=list)
    """Those that can be left out of a class; they follow its own lines."""

    @classmethod
    def of(cls, node: ast.stmt, lines: list[str]) -> Piece:
        is_compound = isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.If))
        return cls(_defined_by(node), lines, sorted(mentioned(node)), is_compound)


@dataclass
class RuntimeModule:
    needs: list[str] = field(default_factory=list)
    imports: list[Sequence[str]] = field(default_factory=list)
    """Each has the name that it binds, and then the two parts of an `Import`."""
    pieces: list[Piece] = field(default_factory=list)


def mentioned(tree: ast.AST) -> set[str]:
    """Every global name that the code may use, and every attribute as `.name`."""
    found: set[str] = set()
    scopes: list[tuple[set[str], set[str]]] = []
    bodies: list[tuple[list[Any], set[str]]] = [([tree], found)]
    for pending, names in bodies:
        # Both lists grow as they are read. `ast.walk` would take twice as long.
        for node in pending:
            kind = type(node)
            if kind is ast.Name:
                names.add(node.id if type(node.ctx) is ast.Load else f"={node.id}")
            elif kind is ast.Attribute:
                found.add(f".{node.attr}")
                pending.append(node.value)
            elif kind is ast.alias:
                names.add(f"={node.name}")
            elif kind is list:
                pending += node
            elif kind is ast.FunctionDef:
                arguments = (a for a in ast.walk(node.args) if type(a) is ast.arg)
                inner = {f"={a.arg}" for a in arguments}
                scopes.append((inner, names))
                bodies.append(([node.body], inner))
                pending += [part for key, part in vars(node).items() if key != "body"]
            elif kind is not ast.Constant and isinstance(node, ast.AST):
                for name in node._fields:
                    pending.append(getattr(node, name, None))
    for inner, outer in reversed(scopes):
        outer.update(n for n in inner if n[0] != "=" and f"={n}" not in inner)
    return {name for name in found if name[0] != "="}


def _with_comments(
    body: Sequence[ast.stmt], lines: list[str], start: int
) -> Iterator[tuple[ast.stmt, list[str]]]:
    for node in body:
        end = node.end_lineno or node.lineno
        yield node, list(itertools.dropwhile(lambda line: not line, lines[start:end]))
        start = end


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.If):  # `if TYPE_CHECKING:`, with imports
        return [each.name for each in ast.walk(node) if isinstance(each, ast.alias)]
    names = (name for name in ast.walk(node) if isinstance(name, ast.Name))
    if isinstance(node, ast.Assign):
        names = (n for t in node.targets for n in ast.walk(t) if type(n) is ast.Name)
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _piece(node: ast.stmt, own: list[str], lines: list[str]) -> Piece:
    if not isinstance(node, ast.ClassDef):
        return Piece.of(node, own)
    # The first statement stays, so that the class keeps a body.
    fixed = len(node.body)
    while fixed > 1 and isinstance(node.body[fixed - 1], ast.FunctionDef):
        fixed -= 1
    node.body, methods = node.body[:fixed], node.body[fixed:]
    end = node.body[-1].end_lineno or 0
    piece = Piece.of(node, own[: len(own) - ((node.end_lineno or 0) - end)])
    for method, text in _with_comments(methods, lines, end):
        piece.methods.append(Piece.of(method, text))
    return piece


@functools.cache
def load(name: str) -> RuntimeModule:
    """Parsing the runtime would be a third of a build, so its pieces are cached."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    text = Path(spec.origin).read_text(encoding="utf-8")
    digest = hashlib.sha256(Path(__file__).read_bytes() + text.encode()).hexdigest()
    file = cache_file(f"pieces-{digest[:32]}")
    with contextlib.suppress(OSError, ValueError, TypeError):
        module: RuntimeModule = json.loads(file.read_bytes(), object_hook=_restored)
        return module
    module = _cut(text)
    with contextlib.suppress(OSError):
        file.write_text(json.dumps(module, default=vars), encoding="utf-8")
    return module


def _restored(fields: dict[str, Any]) -> Piece | RuntimeModule:
    return Piece(**fields) if "lines" in fields else RuntimeModule(**fields)


def _cut(text: str) -> RuntimeModule:
    lines = text.split("\n")
    module = RuntimeModule()
    for node, own in _with_comments(ast.parse(text).body, lines, 0):
        match node:
            case ast.ImportFrom(module=str(source)) if source.startswith("transpile."):
                module.needs.append(source)
            case ast.ImportFrom(module=str(source)):
                module.imports += [(a.name, source, a.name) for a in node.names]
            case ast.Import():
                module.imports += [
                    (a.name.split(".")[0], a.name, "") for a in node.names
                ]
            case ast.Expr() if module.pieces:
                module.pieces[-1].lines += own
            case ast.Expr() | ast.Assign(targets=[ast.Name(id="__all__")]):
                pass
            case _:
                module.pieces.append(_piece(node, own, lines))
    return module
