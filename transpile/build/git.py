"""What the next commit will hold."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from transpile.build.errors import FileError


class Index:
    """The files that git tracks or has staged, in the repository around the folder."""

    def __init__(self) -> None:
        self._top = Path(_git(Path(), "rev-parse", "--show-toplevel").rstrip("\n"))
        names = _git(self._top, "ls-files", "-z", "--recurse-submodules")
        self._files = {self._top / name for name in names.split("\0")}

    def lacks(self, path: Path) -> bool:
        """A file outside the repository is none of git's business."""
        place = _place_of(path)
        return place.is_relative_to(self._top) and place not in self._files

    def forgotten(self, paths: Iterable[Path]) -> list[Path]:
        """Those that it lacks, and that git has not been told to ignore."""
        lacking = {str(_place_of(path)): path for path in paths if self.lacks(path)}
        if not lacking:
            return []
        names = "\0".join(lacking)
        ignored = _git(self._top, "check-ignore", "-z", "--stdin", typed=names)
        return [lacking[name] for name in lacking if name not in ignored.split("\0")]


def _place_of(path: Path) -> Path:
    return Path(os.path.realpath(path.parent), path.name)


def _git(folder: Path, *arguments: str, typed: str = "") -> str:
    command = ["git", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, input=os.fsencode(typed), capture_output=True, check=False
        )
    except OSError as error:
        raise FileError.of(error, "run it", "git") from None
    # With 1, check-ignore says that nothing is ignored.
    if done.returncode not in (0, 1):
        raise FileError("git", os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout)
