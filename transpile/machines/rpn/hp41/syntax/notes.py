"""What a listing's notes call its registers and routines."""

from __future__ import annotations

import re

from transpile.machines.rpn.syntax.register_notes import name_in, register_names

# Under a heading, registers go by number alone: "07 = score".
REGISTER_HEADING = re.compile(r"\W*(data )?reg(ister)?s\b.{0,12}", re.IGNORECASE)
BARE_REGISTER = re.compile(r"^\W*(?=[0-9]{2,3}\s*[:=])")
LABEL_NOTE = re.compile(r"\W*(?i:LBL) ?([0-9]{1,2}|[A-Ja-e])(?:\s*[:=]|\s+-\s)\s*(.+)")


def names_in(notes: str) -> dict[str, str]:
    """By "R7" for a register and "LBL 07" or "LBL A" for a label. The first counts."""
    lines = []
    labels: dict[str, str] = {}
    under_heading = False
    for line in notes.split("\n"):
        under_heading |= bool(REGISTER_HEADING.fullmatch(line))
        under_heading &= not re.match(r"\W*(flags|labels)\b", line, re.IGNORECASE)
        lines.append(BARE_REGISTER.sub("R", line) if under_heading else line)
        if (note := LABEL_NOTE.match(line)) and (name := name_in(note[2])):
            label = note[1].zfill(2) if note[1].isdigit() else note[1]
            labels.setdefault(f"LBL {label}", name)
    return register_names("\n".join(lines)) | labels
