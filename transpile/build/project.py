"""The `[tool.transpile]` table of a pyproject.toml."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from transpile.build.errors import FileError
from transpile.listing import Options
from transpile.machines.registry import MACHINES


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How one file is to be compiled."""

    language: str | None = None
    escapes: str | None = None
    entries: tuple[int | str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    linked: tuple[Path, ...] = ()
    shared_runtime: bool = False

    @property
    def options(self) -> Options:
        return Options.of(self.entries, self.names)

    def with_added(self, other: Settings) -> Settings:
        return Settings(
            language=other.language or self.language,
            escapes=other.escapes or self.escapes,
            entries=tuple(dict.fromkeys(self.entries + other.entries)),
            names={**self.names, **other.names},
            linked=tuple(dict.fromkeys(self.linked + other.linked)),
            shared_runtime=self.shared_runtime or other.shared_runtime,
        )


@dataclass(frozen=True, kw_only=True)
class Project:
    sources: tuple[Path, ...] = (Path("sources"),)
    output: Path = Path("generated")
    listings: Mapping[Path, Settings] = field(default_factory=dict)
    shared_runtime: bool = False

    def settings_of(self, path: Path) -> Settings:
        return self.settings_of_each([path])[0]

    def settings_of_each(self, paths: Iterable[Path]) -> list[Settings]:
        own = {os.path.realpath(path): self.listings[path] for path in self.listings}
        found = (own.get(os.path.realpath(path), Settings()) for path in paths)
        return [replace(each, shared_runtime=self.shared_runtime) for each in found]


def find_project(start: Path = Path()) -> Project:
    """The nearest project at or above the folder, or else `sources/` in the folder."""
    for height in range(len(start.resolve().parents) + 1):
        root = start.joinpath(*[os.pardir] * height)
        file = root / "pyproject.toml"
        if file.is_file():
            if (table := _load(file)) is not None:
                return _project(table, root)
            break
    return Project(sources=(start / "sources",), output=start / "generated")


def hook_project(root: Path, title: str, options: Mapping[str, Any]) -> Project:
    """The project in the folder, under the options of a build hook's own table."""
    file = root / "pyproject.toml"
    table = _load(file)
    if table:
        _project(table, root)  # so that a fault is blamed on the table that has it
    values = {**(table.values if table else {}), **options}
    return _project(_Table(file, title, values), root)


def _load(file: Path) -> _Table | None:
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FileError.of(error, "read it", file) from None
    except ValueError as error:
        raise FileError(file, f"this is not valid TOML: {error}") from None
    tools = _Table(file, "tool", document.get("tool", {}))
    if "transpile" not in tools.values:
        return None
    return _Table(file, "tool.transpile", tools.values["transpile"])


@dataclass(frozen=True)
class _Table:
    file: Path
    title: str
    values: Any

    def __post_init__(self) -> None:
        if not isinstance(self.values, dict):
            raise self.error("must be a table")

    def error(self, cause: str) -> FileError:
        return FileError(self.file, f"[{self.title}] {cause}")

    def allow(self, *keys: str) -> None:
        if unknown := [key for key in self.values if key not in keys]:
            raise self.error(f"has no key {unknown[0]!r}; it takes {', '.join(keys)}")

    def get(
        self, key: str, default: Any, kind: str, fits: Callable[[Any], bool]
    ) -> Any:
        if key in self.values and not fits(self.values[key]):
            raise self.error(f"{key} must be {kind}, not {self.values[key]!r}")
        return self.values.get(key, default)

    def switch(self, key: str) -> bool:
        return bool(self.get(key, False, "true or false", lambda v: type(v) is bool))

    def paths(self, key: str, default: list[str], root: Path) -> tuple[Path, ...]:
        value = self.get(key, default, "a path or a list of paths", _is_paths)
        return tuple(root / path for path in ([value] if _is_path(value) else value))


def _project(table: _Table, root: Path) -> Project:
    table.allow("sources", "output", "shared-runtime", "listings")
    entries = _Table(
        table.file, f"{table.title}.listings", table.values.get("listings", {})
    )
    listings = {}
    for name, values in entries.values.items():
        entry = _Table(table.file, f'{entries.title}."{name}"', values)
        if not os.path.isfile(root / name):
            raise entry.error("names no file; the path starts at pyproject.toml")
        listings[root / name] = _settings(entry, root)
    return Project(
        sources=table.paths("sources", ["sources"], root),
        output=root / table.get("output", "generated", "a path", _is_path),
        listings=listings,
        shared_runtime=table.switch("shared-runtime"),
    )


def _settings(table: _Table, root: Path) -> Settings:
    table.allow("language", "escapes", "entries", "names", "with")
    languages = f"one of {', '.join(MACHINES)}"
    return Settings(
        language=table.get("language", None, languages, list(MACHINES).__contains__),
        escapes=table.get("escapes", None, "a tool's name", _is_name),
        entries=tuple(table.get("entries", [], "a list such as [10, 20]", _is_entries)),
        names=table.get("names", {}, 'a table such as { R2 = "score" }', _is_names),
        linked=table.paths("with", [], root),
    )


def _is_path(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_paths(value: object) -> bool:
    return _is_path(value) or (isinstance(value, list) and all(map(_is_path, value)))


def _is_entries(value: object) -> bool:
    return isinstance(value, list) and all(
        _is_name(n) or (type(n) is int and n >= 0) for n in value
    )


def _is_name(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_names(value: object) -> bool:
    return isinstance(value, dict) and all(map(_is_name, value.values()))
