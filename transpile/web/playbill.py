"""What a page's script needs to know of a listing, to draw its machine and play it."""

from __future__ import annotations

import textwrap
from typing import Any

from transpile.explain import Explanation
from transpile.listing import Listing
from transpile.machines.registry import MACHINES

# Notes whose lines are all shorter than this were not wrapped to a margin.
NARROWEST_MARGIN = 56


def playbill(listing: Listing, explanation: Explanation) -> dict[str, Any]:
    face = MACHINES[listing.language].exhibitor().face(listing)
    lines = explanation.translation.program_lines
    keys = [[key._asdict() for key in row] for row in face.rows]
    return {
        "name": explanation.name,
        "language": listing.language,
        "title": explanation.machine,
        "face": face._asdict() | {"rows": keys},
        "notes": unwrapped(listing.notes),
        "lines": [lines.start, lines.stop],
    }


def unwrapped(notes: str) -> str:
    """Joins the lines that only a margin has parted, so that a page can wrap them.

    Columns and indented lines stay as they are.
    """
    text = ""
    for paragraph in textwrap.dedent(notes).strip("\n").split("\n\n"):
        lines = paragraph.split("\n")
        margin = max(NARROWEST_MARGIN, *map(len, lines))
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            word = below.partition(" ")[0]
            is_prose = word and "  " not in line + below and not word.endswith(":")
            text += line + (" " if is_prose and len(line + word) >= margin else "\n")
        text += "\n"
    return text.rstrip("\n")
