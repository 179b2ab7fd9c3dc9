"""Showing how a listing became its Python, in a terminal or on a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from transpile import compiler
from transpile.emit.module import Translation
from transpile.explain.correspondence import Correspondence
from transpile.explain.findings import Section, report
from transpile.ir.printer import format_program
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.machines.survey import Survey
from transpile.runtime.text import printable


@dataclass(frozen=True)
class Explanation:
    name: str
    machine: str
    sides: Correspondence
    report: list[Section]
    translation: Translation


def explain(listing: Listing, options: Options) -> Explanation:
    machine = MACHINES[listing.language]
    translation = compiler.translate(listing, options)
    surveyor = machine.surveyor()
    survey = surveyor.survey(listing, options) if surveyor else Survey(noun="line")
    sides = Correspondence(listing, translation, survey)
    return Explanation(
        printable(PurePath(listing.source.name).name),
        machine.title,
        sides,
        report(sides, survey, translation.tangles),
        translation,
    )


def passes(listing: Listing, options: Options) -> Iterator[tuple[str, list[str]]]:
    """A heading for each pass, and the lines of the IR if the pass changed it."""
    before = None
    for name, program in compiler.stages(listing, options):
        lines = [printable(line) for line in format_program(program).split("\n")[:-1]]
        heading = f"IR after {name}"
        yield (f"{heading}: unchanged", []) if lines == before else (heading, lines)
        before = lines
