"""The shaker: the part of the runtime that a program can reach, as source text."""

from __future__ import annotations

import ast
import functools
import importlib.util
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transpile.analysis.graphs import reverse_postorder

SUPPORT = ("transpile.runtime.dispatch", "transpile.runtime.positions")
"""What the back end itself may call on, whatever the machine."""

Import = tuple[str, str]
"""`from module import name`, or `import module` if the name is empty."""

FRAME_IMPORTS: dict[str, Import] = {
    "Iterator": ("collections.abc", "Iterator"),
    "NoReturn": ("typing", "NoReturn"),
    "TYPE_CHECKING": ("typing", "TYPE_CHECKING"),
}
"""What a module may name although no runtime module imports it."""


@dataclass(eq=False)
class Piece:
    """A top-level statement or a method, with the comments above it."""

    names: list[str]
    lines: list[str]
    node: ast.stmt
    methods: list[Piece] = field(default_factory=list)
    """Those that can be left out of a class; they follow its own lines."""

    @functools.cached_property
    def mentions(self) -> set[str]:
        return mentioned(self.node)


@dataclass
class RuntimeModule:
    needs: list[str] = field(default_factory=list)
    imports: dict[str, Import] = field(default_factory=dict)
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
    names = (name for name in ast.walk(node) if isinstance(name, ast.Name))
    if isinstance(node, ast.Assign):
        names = (n for t in node.targets for n in ast.walk(t) if type(n) is ast.Name)
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _piece(node: ast.stmt, own: list[str], lines: list[str]) -> Piece:
    piece = Piece(_defined_by(node), own, node)
    if not isinstance(node, ast.ClassDef):
        return piece
    # The first statement stays, so that the class keeps a body.
    fixed = len(node.body)
    while fixed > 1 and isinstance(node.body[fixed - 1], ast.FunctionDef):
        fixed -= 1
    node.body, methods = node.body[:fixed], node.body[fixed:]
    end = node.body[-1].end_lineno or 0
    piece.lines = own[: len(own) - ((node.end_lineno or 0) - end)]
    for method, text in _with_comments(methods, lines, end):
        piece.methods.append(Piece(_defined_by(method), text, method))
    return piece


@functools.cache
def _load(name: str) -> RuntimeModule:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    text = Path(spec.origin).read_text(encoding="utf-8")
    lines = text.split("\n")
    module = RuntimeModule()
    for node, own in _with_comments(ast.parse(text).body, lines, 0):
        match node:
            case ast.ImportFrom(module=str(source)) if source.startswith("transpile."):
                module.needs.append(source)
            case ast.ImportFrom(module=str(source)):
                module.imports |= {a.name: (source, a.name) for a in node.names}
            case ast.Import():
                module.imports |= {
                    a.name.split(".")[0]: (a.name, "") for a in node.names
                }
            case ast.Expr() if module.pieces:
                module.pieces[-1].lines += own
            case ast.Expr() | ast.Assign(targets=[ast.Name(id="__all__")]):
                pass
            case _:
                module.pieces.append(_piece(node, own, lines))
    return module


def closure(modules: Sequence[str]) -> list[str]:
    """The modules and all that they import, each after what it needs."""
    return reverse_postorder([*SUPPORT, *modules], lambda m: _load(m).needs)[::-1]


@functools.cache
def _index(modules: tuple[str, ...]) -> tuple[dict[str, Piece], dict[str, Import]]:
    pieces: dict[str, Piece] = {}
    imports = dict(FRAME_IMPORTS)
    for module in map(_load, closure(modules)):
        clashes = [
            n for n, i in module.imports.items() if imports.setdefault(n, i) != i
        ]
        for piece in module.pieces:
            clashes += [
                n for n in piece.names if pieces.setdefault(n, piece) is not piece
            ]
        if clashes := clashes + sorted(pieces.keys() & imports.keys()):
            raise ValueError(f"the runtime defines {', '.join(clashes)} twice")
    return pieces, imports


@functools.cache
def runtime_names(modules: tuple[str, ...]) -> frozenset[str]:
    pieces, imports = _index(modules)
    return frozenset([*pieces, *imports])


def split_names(
    modules: tuple[str, ...], used: Iterable[str]
) -> tuple[set[Import], set[str]]:
    """Of these names, those that the runtime imports, and those that it defines."""
    pieces, imports = _index(modules)
    names = set(used)
    return {imports[name] for name in names & imports.keys()}, names & pieces.keys()


def whole(modules: tuple[str, ...]) -> tuple[set[Import], str]:
    """The imports and the source of all that these modules define."""
    pieces, _ = _index(modules)
    methods = [f".{m.names[0]}" for piece in pieces.values() for m in piece.methods]
    return shake(modules, [*pieces, *methods])


def shake(modules: tuple[str, ...], used: Iterable[str]) -> tuple[set[Import], str]:
    """The imports and the source that code with these `mentioned` names needs."""
    pieces, imports = _index(modules)
    kept: set[Piece] = set()
    seen: set[str] = set()
    dormant: dict[str, list[Piece]] = defaultdict(list)
    pending = list(used)

    def keep(piece: Piece) -> None:
        kept.add(piece)
        pending.extend(piece.mentions)
        for method in piece.methods:
            name = f".{method.names[0]}"
            if name in seen or name.startswith(".__"):
                keep(method)
            else:
                dormant[name].append(method)

    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            for piece in [pieces[name]] if name in pieces else dormant.pop(name, []):
                keep(piece)
    order = [piece for name in closure(modules) for piece in _load(name).pieces]
    text = _joined([piece for piece in order if piece in kept], kept)
    return {imports[name] for name in seen if name in imports}, text


def _joined(pieces: list[Piece], kept: set[Piece]) -> str:
    lines: list[str] = []
    spaced = False
    for piece in pieces:
        compound = isinstance(piece.node, (ast.FunctionDef, ast.ClassDef))
        if lines:
            lines += ["", ""] if compound or spaced else []
        lines += piece.lines
        for method in piece.methods:
            lines += ["", *method.lines] if method in kept else []
        spaced = compound
    return "\n".join(lines)
