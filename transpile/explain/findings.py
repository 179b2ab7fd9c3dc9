"""The report: what nothing reaches, what jumps at nothing, and what stays tangled."""

from __future__ import annotations

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from transpile.explain.correspondence import Correspondence, Piece
from transpile.machines.survey import Survey
from transpile.runtime.text import printable

MOST_NAMES = 8


@dataclass(frozen=True)
class Finding:
    subject: str
    cause: str
    step: Piece | None = None
    """Where it starts in the listing."""
    code: int | None = None
    """Or else, the line where it starts in the Python."""
    details: Sequence[str] = ()
    """Lines that are shown as they are."""


@dataclass(frozen=True)
class Section:
    title: str
    findings: list[Finding]


def report(
    sides: Correspondence, survey: Survey, tangles: Mapping[str, str]
) -> list[Section]:
    missing = [
        _about([sides.steps[place]], survey.noun, cause)
        for place, cause in sorted(survey.missing.items())
    ]
    routines = [
        replace(_about([sides.steps[place]], survey.noun, about), details=instructions)
        for place, about, instructions in survey.machine_code
    ]
    return [
        Section("Unreachable steps", list(_unreachable(sides, survey))),
        Section("Missing jump targets", missing),
        Section("Jumps left to dispatch", list(_tangled(sides, tangles))),
        *([Section("Machine code", routines)] if routines else []),
    ]


def _about(steps: Sequence[Piece], noun: str, cause: str) -> Finding:
    first, last = steps[0], steps[-1]
    subject = (
        f"{noun}s {first.name} to {last.name}" if steps[1:] else f"{noun} {last.name}"
    )
    return Finding(subject, printable(cause), step=first)


def _unreachable(sides: Correspondence, survey: Survey) -> Iterator[Finding]:
    runs = itertools.groupby(sides.steps, key=lambda at: at in survey.unreachable)
    for _, places in runs:
        steps = [sides.steps[at] for at in places if sides.steps[at].unreachable]
        if steps:
            yield _about(steps, survey.noun, survey.why_unreachable)


def _tangled(sides: Correspondence, tangles: Mapping[str, str]) -> Iterator[Finding]:
    starts: dict[str, dict[str, int]] = defaultdict(dict)
    program = "\n".join(line.text for line in sides.code) if tangles else ""
    for node in ast.parse(program).body:
        if isinstance(node, ast.FunctionDef) and node.name in tangles:
            starts[tangles[node.name]][node.name] = sides.code[node.lineno - 1].number
    for cause, functions in starts.items():
        names = ", ".join(itertools.islice(functions, MOST_NAMES))
        if len(functions) > MOST_NAMES:
            names += f" and {len(functions) - MOST_NAMES} more"
        yield Finding(names, cause, code=min(functions.values()))
