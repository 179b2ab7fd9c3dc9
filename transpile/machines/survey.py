"""What a machine can tell of a listing's jumps without running it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from transpile.source import Place


class MachineCode(NamedTuple):
    """Machine code that the listing calls."""

    place: Place
    about: str
    instructions: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Survey:
    noun: str
    """What a `Place.label` numbers: "step" or "line"."""
    unreachable: Collection[Place] = ()
    why_unreachable: str = ""
    """From where no path leads to those, and what the person can do about it."""
    inert: Collection[Place] = ()
    """Remarks and the like, of which it does not matter whether they are reached."""
    missing: Mapping[Place, str] = field(default_factory=dict)
    """The jumps whose target is not in the listing, and what the machine does."""
    machine_code: Sequence[MachineCode] = ()
