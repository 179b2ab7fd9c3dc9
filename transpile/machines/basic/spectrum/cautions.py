"""Warnings about what a listing asks for and a translation cannot give well."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, programs_in, statements_of, walk
from transpile.runtime.basic.spectrum.memory import is_modelled
from transpile.source import Diagnostic

STOPS = "the program stops if it gets here"
# With bit 6 set, as only an issue 2 machine has it while the tape is silent.
ISSUE_2_READINGS = range(224, 256)


def cautions(listing: s.BasicListing) -> tuple[Diagnostic, ...]:
    found = [
        (place, keyword, cause)
        for program in programs_in([listing.program, *listing.tape])
        for place, statement in statements_of(program)
        for node in walk(statement)
        for keyword, cause in _causes(node, listing)
    ]
    rows = listing.source.text.upper().split("\n")
    warnings = (
        listing.source.warning(
            f"line {place.label}: {cause}",
            place.line,
            rows[place.line - 1].find(keyword, place.column - 1) + 1 or place.column,
        )
        for place, keyword, cause in found
    )
    return tuple(dict.fromkeys(warnings))


def _causes(node: Node, listing: s.BasicListing) -> Iterator[tuple[str, str]]:
    maths = listing.dialect.numbers
    match node:
        case s.Function("USR", (argument,)) if not s.is_string(argument):
            yield "USR", f"USR with a number calls machine code; {STOPS}"
        case s.Function("PEEK" as word, (where,)) | s.Command(
            "POKE" as word, (where, _)
        ):
            address = constant_whole(where, maths)
            if address is not None and not is_modelled(address, word == "POKE"):
                yield word, f"the effect of {word} {address} is not modelled; {STOPS}"
        case s.Command(word) | s.TapeCommand(word) if word in s.UNSUPPORTED - {
            s.FAULTY
        }:
            yield word, f"{word} is not supported; {STOPS}"
        case s.TapeCommand(word) if not listing.tape:
            yield word, f"no file follows on a tape for LOAD to read; {STOPS}"
        case s.Operation("=" | "<>", s.Function("IN", (port,)), reading):
            is_keyboard = (constant_whole(port, maths) or 1) % 2 == 0
            if is_keyboard and constant_whole(reading, maths) in ISSUE_2_READINGS:
                yield "IN", "this test needs an early keyboard; play with --issue-2"
