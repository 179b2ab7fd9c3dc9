"""A file's bytes, and the files in an archive, within the stated size."""

from __future__ import annotations

import contextlib
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from transpile.source import Source, suffix_of

LARGEST_FILE = 4 * 2**20
ARCHIVE_SUFFIXES = (".zip", ".gz")


class File(NamedTuple):
    name: str
    """As messages give it."""
    suffix: str
    data: bytes


def load(path: Path) -> bytes:
    with path.open("rb") as stream:
        return _limited(stream, str(path), "the file is")


def opened(path: Path) -> File:
    """The file, unpacked if gzip packed it."""
    name, suffix, data = str(path), path.suffix.lower(), load(path)
    if suffix != ".gz":
        return File(name, suffix, data)
    with _unpacking(name), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        data = _limited(stream, name, "unpacked, the file is")
    return File(name, suffix_of(name), data)


def members(archive: File, is_wanted: Callable[[PurePosixPath], bool]) -> list[File]:
    """The wanted files of a zip archive, by name. Together they keep to the limit."""
    files, room = [], LARGEST_FILE
    with _unpacking(archive.name), zipfile.ZipFile(io.BytesIO(archive.data)) as folder:
        for entry in sorted(folder.infolist(), key=lambda entry: entry.filename):
            path = PurePosixPath(entry.filename)
            if entry.is_dir() or path.name.startswith(".") or not is_wanted(path):
                continue
            if entry.flag_bits & 1:
                raise Source(archive.name, "").error(f"{path} needs a password")
            with folder.open(entry) as stream:
                data = _limited(stream, archive.name, "unpacked, its files are", room)
            files.append(File(f"{archive.name}/{path}", path.suffix.lower(), data))
            room -= len(data)
    return files


def _limited(
    stream: IO[bytes] | gzip.GzipFile, name: str, what: str, room: int = LARGEST_FILE
) -> bytes:
    data = stream.read(room + 1)
    if len(data) > room:
        cause = f"{what} larger than the limit of {LARGEST_FILE // 2**20} MiB"
        raise Source(name, "").error(cause)
    return data


@contextlib.contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        ValueError,
        NotImplementedError,
    ) as problem:
        cause = f"the archive cannot be unpacked: {problem or 'it is cut off'}"
        raise Source(name, "").error(cause) from None
