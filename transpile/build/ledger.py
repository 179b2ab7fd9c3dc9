"""What earlier builds wrote to a folder, and from what.

It holds digests, never code. A file is spared compiling only if all that went into its
modules is as it was, and the modules on disk are the very ones that came out.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
import sys
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from transpile.build.compiling import Outcome, Task
from transpile.build.errors import FileError
from transpile.build.modules import read_module, write
from transpile.cache import cache_file
from transpile.reading.files import load
from transpile.source import Diagnostic, ListingError

FORMAT = 1


class Entry(NamedTuple):
    inputs: str
    modules: dict[str, str]
    """The digest of each, by its name."""
    warnings: list[Diagnostic]


class Ledger:
    def __init__(self, output: Path) -> None:
        self._output = output
        place = _digest(os.path.realpath(output))
        self._file = cache_file(f"build-{FORMAT}-{place}")
        self._found = _entries_in(self._file)
        self._entries = dict(self._found)

    def recall(self, source: Path, inputs: str | None) -> Outcome | None:
        """What compiling would give, if that is certain."""
        entry = self._entries.get(os.path.realpath(source))
        if entry is None or entry.inputs != inputs:
            return None
        try:
            texts = {n: read_module(self._output / f"{n}.py") for n in entry.modules}
        except OSError:
            return None
        is_intact = _digests(texts) == entry.modules
        return Outcome(texts, entry.warnings) if is_intact else None

    def record(self, source: Path, inputs: str, outcome: Outcome) -> None:
        entry = Entry(inputs, _digests(outcome.texts), outcome.warnings)
        self._entries[os.path.realpath(source)] = entry

    def makers(self, name: str, text: str) -> list[Path]:
        """The files, of those that are still there, that gave this very module."""
        digest = _digest(text)
        return [
            Path(source)
            for source, entry in self._found.items()
            if entry.modules.get(name) == digest and os.path.exists(source)
        ]

    def save(self) -> None:
        if self._entries != self._found:
            kept = {s: entry for s, entry in self._entries.items() if os.path.exists(s)}
            with contextlib.suppress(FileError):
                write(self._file, json.dumps(kept, default=dataclasses.asdict))


def inputs_of(task: Task) -> str | None:
    """A digest of all that decides the outcome. None if some of it cannot be read."""
    file, settings = task
    paths = file.path, *settings.linked
    # A pipe can be read only once.
    if not all(map(os.path.isfile, paths)):
        return None
    try:
        contents = [hashlib.sha256(load(path)).hexdigest() for path in paths]
    except (OSError, ListingError):
        return None
    return _digest(repr((compiler_digest(), task, contents)))


@functools.cache
def compiler_digest() -> str:
    """Of the package's own files, and the versions of Python and of its libraries."""
    digest = hashlib.sha256(sys.version.encode())
    # A library's folder of metadata is named for its version.
    for folder in sys.path:
        with contextlib.suppress(OSError):
            names = [n for n in os.listdir(folder or ".") if n.endswith("-info")]
            digest.update(os.fsencode("".join(sorted(names))))
    for package in "transpile", "transpile.grammars":
        for folder, folders, names in os.walk(str(resources.files(package))):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with contextlib.suppress(OSError):
                    data = Path(folder, name).read_bytes()
                    digest.update(os.fsencode(f"{name} {len(data)} ") + data)
    return digest.hexdigest()


def _entries_in(file: Path) -> dict[str, Entry]:
    try:
        rows = json.loads(file.read_bytes())
        return {
            source: Entry(inputs, dict(modules), [Diagnostic(**w) for w in warnings])
            for source, (inputs, modules, warnings) in dict(rows).items()
        }
    except (OSError, ValueError, TypeError):
        return {}


def _digests(texts: dict[str, str]) -> dict[str, str]:
    return {name: _digest(text) for name, text in texts.items()}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
