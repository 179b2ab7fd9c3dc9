"""The Python that a site runs on: Pyodide, this package, and its libraries."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement

from transpile.build.errors import FileError

PYODIDE_VERSION = "314.0.8"
PYODIDE_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
    "package.json",
)
# Of those that a progress bar can count: the WebAssembly and the standard library.
PYODIDE_BYTES = 12_260_000

# What the workbench imports, and the parts of this package that no page does.
LIBRARIES = "black charset-normalizer jinja2 lark platformdirs pygments z80dis"
LEFT_OUT = ("cli", "fuzz", "web/assets", "web/templates")
# Libraries with compiled parts bring the same code as Python, or can do without.
UNUSABLE_SUFFIXES = {".so", ".pyd", ".dll", ".dylib", ".pyc", ".pyi", ".c", ".h"}

Member = tuple[str, bytes]


def pyodide_files(folder: Path) -> dict[str, bytes]:
    """Of the npm package, which must be the pinned one."""
    wanted = f"`npm install pyodide@{PYODIDE_VERSION}` puts it in node_modules/pyodide"
    try:
        files = {name: (folder / name).read_bytes() for name in PYODIDE_FILES}
        version = json.loads(files["package.json"])["version"]
    except (OSError, ValueError, LookupError, TypeError):
        raise FileError(folder, f"this is not Pyodide's package: {wanted}") from None
    if version != PYODIDE_VERSION:
        cause = f"this is Pyodide {version}, not {PYODIDE_VERSION}"
        raise FileError(folder, f"{cause}: {wanted}")
    return files


def package_archive() -> bytes:
    return _archive(
        (f"{package.replace('.', '/')}/{name}", data)
        for package in ("transpile", "transpile.grammars")
        for name, data in _files_of(package)
    )


def library_archive() -> bytes:
    """As they are installed here, with their licences: so the output is the same."""
    return _archive(
        (file.as_posix(), file.read_binary())
        for library in _with_requirements(LIBRARIES.split())
        for file in library.files or ()
        if _is_wanted(file)
    )


def _files_of(package: str) -> Iterator[Member]:
    root = Path(str(resources.files(package)))
    for path in root.rglob("*"):
        name = PurePosixPath(path.relative_to(root).as_posix())
        is_left_out = any(map(name.is_relative_to, LEFT_OUT))
        if path.is_file() and _is_wanted(name) and not is_left_out:
            yield str(name), path.read_bytes()


def _is_wanted(file: PurePosixPath) -> bool:
    """Scripts and an installer's records would tell of the folders of this computer."""
    if file.parts[0].endswith(".dist-info"):
        return file.name not in ("RECORD", "direct_url.json")
    is_hidden = any(part.startswith(".") for part in file.parts)
    return not is_hidden and file.suffix not in UNUSABLE_SUFFIXES


def _with_requirements(names: list[str]) -> Iterable[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    while names:
        library = metadata.distribution(names.pop())
        if library.name not in found:
            found[library.name] = library
            needs = map(Requirement, library.requires or ())
            names += [n.name for n in needs if not n.marker or n.marker.evaluate()]
    return found.values()


def _archive(members: Iterable[Member]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(dict(members).items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()
