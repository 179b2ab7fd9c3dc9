"""What stops a build."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from transpile.runtime.text import printable
from transpile.source import Diagnostic, ListingError


class FileError(Exception):
    """A fault of a whole file or folder, rather than of a place in a listing."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return printable("{}: error: {}".format(*self.args))

    @classmethod
    def of(cls, error: OSError, doing: str, path: Path | str) -> FileError:
        reason = error.strerror or str(error)
        return cls(path, f"cannot {doing}: {reason[:1].lower()}{reason[1:]}")


Failure = FileError | ListingError


class BuildError(Exception):
    """Every fault that one build found, after the files that it passed over."""

    def __init__(
        self, faults: Iterable[Failure], passed_over: Iterable[Diagnostic] = ()
    ) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(map(str, [*passed_over, *self.faults])))
