"""A listing with a person's inputs, and the JSON Lines files that keep such cases."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from transpile.build.errors import FileError
from transpile.build.project import Settings
from transpile.build.sources import programs_of
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.reading import attempt, parse
from transpile.runtime.frames import Frame


@dataclass(frozen=True, repr=False)
class Case:
    listing: Listing
    inputs: tuple[str, ...]
    setup: Mapping[str, Any] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    expect: list[Frame] | None = None
    """The machine's frames, if they are known. Only the keys they have count."""

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Case:
        options = Options(
            entries=tuple(record.get("entries", ())),
            programs=tuple(record.get("programs", ())),
            names=record.get("names", {}),
        )
        inputs, setup = tuple(record["inputs"]), record.get("setup", {})
        return cls(_listing_of(record), inputs, setup, options, record.get("expect"))

    def to_json(self) -> dict[str, Any]:
        source = self.listing.source
        is_binary = _is_binary(self.listing)
        optional = {
            "file": source.name if is_binary else None,
            "with": list(self.listing.linked) if is_binary else None,
            "entries": list(self.options.entries),
            "programs": list(self.options.programs),
            "names": dict(self.options.names),
            "setup": dict(self.setup),
        }
        return {
            "language": self.listing.language,
            "listing": source.text,
            **{key: value for key, value in optional.items() if value},
            "inputs": list(self.inputs),
            **({} if self.expect is None else {"expect": self.expect}),
        }

    def __repr__(self) -> str:
        return f"Case.from_json({self.to_json()!r})"


def _is_binary(listing: Listing) -> bool:
    """Its text may then lack something: a tape's hidden numbers, a module's table."""
    suffixes = MACHINES[listing.language].binary_suffixes
    names = listing.source.name, *listing.linked
    return any(Path(name).suffix.lower() in suffixes for name in names)


def _listing_of(record: Mapping[str, Any]) -> Listing:
    if "file" not in record:
        name = record.get("id", "<listing>")
        return parse(record["listing"], record["language"], name)
    linked = tuple(map(Path, record.get("with", ())))
    settings = Settings(language=record["language"], linked=linked)
    path = Path(record["file"])
    for reading in (
        programs_of(path, settings) if linked else attempt(path, settings.language)
    ):
        if isinstance(reading, Listing) and reading.source.text == record["listing"]:
            return reading
    raise FileError(record["file"], "this no longer holds the listing of the case")


def draw_program(language: str, random: Random) -> Case:
    return Case.from_json(MACHINES[language].generator().draw_case(random))


def save_case(case: Case, path: Path) -> None:
    """Adds it to the file, unless it is there already."""
    record = case.to_json()
    digest = hashlib.sha256(json.dumps(record).encode()).hexdigest()[:10]
    named = {"id": f"{case.listing.language}/found/{digest}", **record}
    line = json.dumps(named, ensure_ascii=False).encode()
    before = path.read_bytes() if path.exists() else b""
    if line not in before:
        gap = b"\n" if before[-1:] not in (b"", b"\n") else b""
        with path.open("ab") as file:
            file.write(gap + line + b"\n")


def read_records(path: Path) -> Iterator[dict[str, Any]]:
    """Each has an `id`: its own, or else its place in the file."""
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if fault := _fault_of(record):
            raise FileError(f"{path}:{number}", fault)
        yield {"id": f"{path}:{number}", **record}


# The type of each key of a case, and of its items.
SHAPES: dict[str, tuple[type, type | None]] = {
    **dict.fromkeys(("id", "language", "listing", "file"), (str, None)),
    **dict.fromkeys(("inputs", "programs", "with"), (list, str)),
    "entries": (list, int),
    "expect": (list, dict),
    **dict.fromkeys(("setup", "names"), (dict, None)),
}


def _fault_of(record: object) -> str:
    if not isinstance(record, dict):
        return "a case is one JSON object on one line"
    for key in sorted(SHAPES.keys() & record.keys()):
        kind, item = SHAPES[key]
        if not isinstance(record[key], kind) or (
            item and not all(isinstance(each, item) for each in record[key])
        ):
            of_items = f" of {item.__name__}" if item else ""
            return f'"{key}" should be a {kind.__name__}{of_items}'
    if record.get("language") not in MACHINES:
        return f'"language" should be one of {", ".join(MACHINES)}'
    return "" if "inputs" in record else 'the case has no "inputs"'
