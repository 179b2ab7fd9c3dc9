"""Shortening an HP-25 listing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from transpile.fuzz.edits import Record, gaps
from transpile.machines.rpn.hp25.syntax.parse import parse
from transpile.source import Source


def _without_steps(record: Record) -> Iterator[Record]:
    """Jumps name steps, so they move with them."""
    listing = parse(Source("<listing>", record["listing"]))
    steps = [str(step) for step in listing.steps]
    for gap in gaps(len(steps)):

        def moved(step: int, gap: range = gap) -> int:
            return step - len(range(gap.start, min(gap.stop, step - 1)))

        def jumps_moved(text: str) -> str:
            return re.sub(r"GTO (\d+)", lambda m: f"GTO {moved(int(m[1])):02}", text)

        kept = enumerate(steps[: gap.start] + steps[gap.stop :], 1)
        yield {
            **record,
            "listing": "".join(f"{n:02} {jumps_moved(step)}\n" for n, step in kept),
            "inputs": list(map(jumps_moved, record["inputs"])),
            "entries": sorted(set(map(moved, record.get("entries", ())))),
        }


EDITS = (_without_steps,)
