"""The shaker: the part of the runtime that a program can reach, as source text."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence

from transpile.analysis.graphs import reverse_postorder
from transpile.emit.pieces import Import, Piece, load

SUPPORT = ("transpile.runtime.dispatch", "transpile.runtime.positions")
"""What the back end itself may call on, whatever the machine."""

FRAME_IMPORTS: dict[str, Import] = {
    "gc": ("gc", ""),
    "Iterator": ("collections.abc", "Iterator"),
    "NoReturn": ("typing", "NoReturn"),
    "TYPE_CHECKING": ("typing", "TYPE_CHECKING"),
}
"""What a module may name although no runtime module imports it."""


def closure(modules: Sequence[str]) -> list[str]:
    """The modules and all that they import, each after what it needs."""
    return reverse_postorder([*SUPPORT, *modules], lambda m: load(m).needs)[::-1]


@functools.cache
def _index(modules: tuple[str, ...]) -> tuple[dict[str, Piece], dict[str, Import]]:
    pieces: dict[str, Piece] = {}
    imports = dict(FRAME_IMPORTS)
    for module in map(load, closure(modules)):
        clashes = [
            bound
            for bound, source, name in module.imports
            if imports.setdefault(bound, (source, name)) != (source, name)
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
    order = [piece for name in closure(modules) for piece in load(name).pieces]
    text = _joined([piece for piece in order if piece in kept], kept)
    return {imports[name] for name in seen if name in imports}, text


def _joined(pieces: list[Piece], kept: set[Piece]) -> str:
    lines: list[str] = []
    spaced = False
    for piece in pieces:
        if lines:
            lines += ["", ""] if piece.is_compound or spaced else []
        lines += piece.lines
        for method in piece.methods:
            lines += ["", *method.lines] if method in kept else []
        spaced = piece.is_compound
    return "\n".join(lines)
