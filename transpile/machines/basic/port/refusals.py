"""What a port cannot keep: whatever looks at the machine that it has left behind."""

from __future__ import annotations

from collections.abc import Iterator

from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.lower.program import Lowering
from transpile.source import raise_all

ADVICE = "a port cannot keep that, but the module from `transpile build` can"


def refuse_what_cannot_be_kept(lowering: Lowering) -> None:
    source = lowering.listing.source
    raise_all(
        source.error(
            f"line {at.place.label}: {cause}; {ADVICE}", at.place.line, at.place.column
        )
        for at in lowering.flow.steps
        for cause in _causes(at)
    )


def _causes(step: Step) -> Iterator[str]:
    if step.keyword == "ON ERR CONTINUE":
        yield "ON ERR CONTINUE goes back into a statement that failed"
