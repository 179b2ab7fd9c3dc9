"""Which of a machine's dialects a listing is in, where they share its files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from transpile.listing import Listing
from transpile.machines.finding.lines import Line
from transpile.machines.protocol import AnyMachine
from transpile.machines.registry import MACHINES, dialects_of
from transpile.reading.titles import is_named, meant_machines


def in_its_dialect(
    machine: AnyMachine,
    code: str | bytes,
    titled: Sequence[AnyMachine] = (),
    prose: Sequence[Line] = (),
) -> AnyMachine:
    """The one that the code shows, or else the only one that the words around name."""
    usual = MACHINES[machine.dialect_of or machine.language]
    signs = {dialect: dialect.signs_in(code) for dialect in dialects_of(usual)}
    if shown := [dialect for dialect in signs if signs[dialect].are_sure]:
        return shown[0]
    named = titled or (meant_machines(prose, [], [usual, *signs]) if signs else [])
    if not isinstance(named, list | tuple) or len(named) != 1:
        return usual
    return named[0] if named[0] in signs and not signs[named[0]].rule_out else usual


def hinted_at(text: str) -> list[AnyMachine]:
    return [m for m in MACHINES.values() if m.dialect_of and m.signs_in(text).hint]


def with_hints(listing: Listing, suffix: str, text: str) -> Listing:
    """Warns if a listing that was left to the usual machine may be for a dialect."""
    machine, source = MACHINES[listing.language], listing.source
    if not dialects_of(machine) or is_named(machine, text):
        return listing
    warnings = []
    for dialect in dialects_of(machine):
        has_such_files = bool(text) or suffix in dialect.binary_suffixes
        if has_such_files and (hint := dialect.signs_in(source.text).hint):
            start = hint.start()
            row = source.text.count("\n", 0, start) + 1
            cause = (
                f"read as {machine.title} BASIC, though {hint[0]} hints at the "
                f"{dialect.title}; say which with --language {machine.language} or "
                f"--language {dialect.language}"
            )
            column = start - source.text.rfind("\n", 0, start)
            warnings.append(source.warning(cause, row, column))
    return replace(listing, warnings=(*warnings, *listing.warnings))
