"""From the text of an HP-25 listing, in any of its spellings, to its steps."""

from __future__ import annotations

from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp25.syntax.dump import is_dump, list_dump
from transpile.machines.rpn.hp25.syntax.notation import NOTATION
from transpile.machines.rpn.syntax.register_notes import (
    is_register_note,
    register_names,
)
from transpile.machines.rpn.syntax.steps import FoundStep, read_steps
from transpile.runtime.rpn.hp25.calculator import REGISTERS
from transpile.runtime.rpn.hp25.keys import Key
from transpile.source import Place, Source


def parse(source: Source, notes: str = "") -> HP25Listing:
    """`notes` is the prose of an article that the listing was cut from."""
    if is_dump(source.text):
        source = list_dump(source)
    found, own_notes, warnings = read_steps(source, NOTATION)
    places = tuple(_place(number, step) for number, step in enumerate(found, 1))
    remarks: dict[Place, str] = {}
    for place, step in zip(places, found, strict=True):
        lines = [line.strip() for line in step.remarks]
        if lines and is_register_note(lines[-1]):
            own_notes += f"\n{lines.pop()}"
        if lines:
            remarks[place] = "; ".join(lines)
        if step.doubt:
            cause = f"step {place.label}: {step.doubt}"
            warnings.append(source.warning(cause, step.line, step.column))
    notes = "\n\n".join(filter(None, (notes.strip(), own_notes.lstrip("\n"))))
    names = register_names(notes)
    return HP25Listing(
        language="hp25",
        source=source,
        places=places,
        notes=notes,
        remarks=remarks,
        names={r: name for r, name in names.items() if r.lower() in REGISTERS},
        warnings=tuple(warnings),
        steps=tuple(step.step for step in found),
    )


def _place(number: int, found: FoundStep[Key]) -> Place:
    """Register arithmetic has its register in its position: see `Calculator`."""
    key = found.step
    position = (number, key.operand) if key.name.startswith("STO ") else (number,)
    return Place(number - 1, f"{number:02}", found.line, position, column=found.column)
