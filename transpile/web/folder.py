"""Writing a site into a folder that may hold a person's own files.

A manifest has the digest of each file that was written. Only a file that still has
that digest is replaced, or removed when the site no longer has it.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from stat import S_ISREG

from transpile.build.errors import BuildError, FileError
from transpile.build.modules import write

MANIFEST = ".transpile-site.json"
FORMAT, VERSION = "transpile site", 1
NOT_OURS = (
    "transpile did not write this file as it is, and will not replace it: "
    "move it, or choose another folder with -o"
)

DIGEST = re.compile("[0-9a-f]{64}")

Digests = Mapping[str, list[str]]


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing is written unless all can be."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise FileError(folder, "the output must be a folder")
    earlier = _read_manifest(folder / MANIFEST)
    digests = {name: [_digest(data)] for name, data in files.items()}
    known = {n: [*earlier.get(n, ()), *digests.get(n, ())] for n in {*earlier, *files}}
    found = {name: _digest_at(folder, name) for name in known}
    if theirs := [n for n in files if found[n] not in (None, *known[n])]:
        raise BuildError(FileError(folder / name, NOT_OURS) for name in theirs)
    # If the writing is cut short, the next one must know both the old and the new.
    _write_manifest(folder / MANIFEST, known)
    for name, data in files.items():
        if found[name] not in digests[name]:
            write(folder / name, data)
    for name in earlier.keys() - files.keys():
        if found[name] in earlier[name]:
            _remove(folder / name)
    _write_manifest(folder / MANIFEST, digests)


def written_before(folder: Path) -> set[str]:
    """The real paths of an earlier site's files."""
    names = _read_manifest(folder / MANIFEST)
    return {os.path.realpath(folder / name) for name in names}


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise FileError.of(error, "remove it", path) from None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_at(folder: Path, name: str) -> str | None:
    """None if nothing is there; empty for a link, or whatever else is no own file."""
    path, direct = folder / name, os.path.join(os.path.realpath(folder), name)
    is_inside = Path(os.path.normpath(direct)).is_relative_to(os.path.realpath(folder))
    if not is_inside or os.path.realpath(path) != os.path.normpath(direct):
        return ""
    try:
        return _digest(path.read_bytes()) if S_ISREG(path.stat().st_mode) else ""
    except FileNotFoundError:
        return None
    except OSError:
        return ""


def _read_manifest(path: Path) -> Digests:
    if not os.path.lexists(path):
        return {}
    if path.is_symlink() or not path.is_file():
        raise FileError(path, NOT_OURS)
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] == FORMAT and manifest["version"] == VERSION:
            files = {name: list(each) for name, each in manifest["files"].items()}
            if all(_is_entry(name, digests) for name, digests in files.items()):
                return files
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ):
        pass
    cause = "this record of a site is damaged, or from a newer release"
    raise FileError(path, f"{cause}: choose another folder with -o")


def _is_entry(name: str, digests: list[str]) -> bool:
    """A manifest may have come with a download, so nothing in it is taken on trust."""
    return b"\0" not in os.fsencode(name) and all(map(DIGEST.fullmatch, digests))


def _write_manifest(path: Path, digests: Digests) -> None:
    manifest = {"format": FORMAT, "version": VERSION, "files": digests}
    write(path, json.dumps(manifest, indent=1, sort_keys=True) + "\n")
