"""Putting the programs of several files into one memory."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from transpile.listing import Listing
from transpile.machines.rpn.hp41.listing import Focal, assemble, focal
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.source import Diagnostic, Source


def link(listing: Listing, others: Sequence[Listing]) -> Listing:
    """The others follow the listing, as if read in after it. It keeps its notes."""
    parts = [focal(part) for part in (listing, *others)]
    texts = [part.source.text.removesuffix("\n") + "\n" for part in parts]
    offsets = itertools.accumulate((text.count("\n") for text in texts), initial=0)
    lines = [
        offset + place.line
        for part, offset in zip(parts, offsets, strict=False)
        for place in part.places
    ]
    steps = [step for part in parts for step in part.steps]
    warnings = [warning for part in parts for warning in part.reading_warnings]
    source = Source(listing.source.name, "".join(texts))
    return assemble(source, steps, listing.notes, [*warnings, *_hidden(parts)], lines)


def _hidden(parts: Sequence[Focal]) -> Iterator[Diagnostic]:
    owners = {label: part for part in parts for label in part.programs.labels}
    for part in parts:
        for label, lines in part.programs.labels.items():
            if isinstance(label, str) and owners[label] is not part:
                step, other = part.steps[lines[-1] - 1], owners[label].source.name
                cause = f"{spelled(step.instruction)} is hidden by the one in {other}"
                yield step.warning(cause)
