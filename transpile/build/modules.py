"""Generated modules on disk: their names, their state, and writing them safely."""

from __future__ import annotations

import difflib
import enum
import keyword
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from transpile.build.errors import FileError
from transpile.emit.header import CLOSING, OPENING, is_generated

# A script's folder comes first on its path, so such a file would hide the real module.
_TAKEN = {*sys.stdlib_module_names, *keyword.kwlist, "sitecustomize", "transpile"}
# A module names its source in its header and in its docstring.
NAMINGS = 2


class State(enum.StrEnum):
    CURRENT = enum.auto()
    STALE = enum.auto()
    MISSING = enum.auto()
    ORPHANED = enum.auto()
    """Generated once, but from no listing that the project has now."""


@dataclass(frozen=True)
class Module:
    path: Path
    text: str | None
    """What the file should hold. None for an orphan."""
    found: str | None
    """What it held when the build began. None if it was missing."""
    machine: str = ""
    """Its title, if the kind of file left that open."""

    @property
    def state(self) -> State:
        if self.text is None:
            return State.ORPHANED
        if self.found is None:
            return State.MISSING
        return State.CURRENT if self.found == self.text else State.STALE

    def diff(self) -> Iterator[str]:
        old, new = ((text or "").splitlines() for text in (self.found, self.text))
        old_name = "/dev/null" if self.found is None else self.path.as_posix()
        new_name = "/dev/null" if self.text is None else self.path.as_posix()
        return difflib.unified_diff(old, new, old_name, new_name, lineterm="")


def module_names(source: Path, count: int) -> list[str]:
    """Importable names for the listings of one file, numbered if there are several."""
    unpacked = source.with_suffix("") if source.suffix.lower() == ".gz" else source
    stem = unicodedata.normalize("NFKC", unpacked.stem).lower()
    letters = "".join(c if f"_{c}".isidentifier() else "_" for c in stem)
    name = re.sub("_+", "_", letters).strip("_")
    if not name.isidentifier():
        name = f"listing_{name}".rstrip("_")
    if count > 1:
        return [f"{name}_{number}" for number in range(1, count + 1)]
    return [f"{name}_listing" if name in _TAKEN else name]


def compare(path: Path, text: str) -> Module:
    """The module beside what is on disk, which must be ours to replace."""
    try:
        found = read_module(path)
    except FileNotFoundError:
        return Module(path, text, None)
    except NotADirectoryError:
        raise FileError(path.parent, "the output must be a folder") from None
    except OSError as error:
        raise FileError.of(error, "write a module here", path) from None
    if not is_generated(found):
        cause = "transpile did not write this file, and will not replace it"
        raise FileError(path, f"{cause}: move it, or rename the listing")
    theirs, ours = _source_of(found), _source_of(text)
    # After a listing is merely renamed, nothing differs but its name.
    if theirs != ours and found.replace(theirs, ours, NAMINGS) != text:
        raise FileError(path, belongs_to(theirs, ours))
    return Module(path, text, found)


def belongs_to(owner: str, rival: str) -> str:
    return (
        f"this is the module of {owner}, and {rival} will not replace it: "
        "rename the listing, or delete the module"
    )


def _source_of(text: str) -> str:
    first = text.partition("\n")[0].rstrip()
    return first.removeprefix(OPENING).removesuffix(CLOSING)


def orphans(output: Path, wanted: Collection[Path]) -> Iterator[Module]:
    for path in sorted(output.glob("*.py")):
        is_spare = path not in wanted and path.is_file() and os.access(path, os.R_OK)
        if is_spare and is_generated(found := read_module(path)):
            yield Module(path, None, found)


def write(path: Path, text: str | bytes) -> None:
    """Put the text in place in one step, so that nobody ever sees half of it."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".transpile-{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode() if isinstance(text, str) else text)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError.of(error, "write it", path) from None


def read_module(path: Path) -> str:
    # Text mode, so that a checkout with CRLF line ends is not stale.
    return path.read_text(encoding="utf-8", errors="replace")
