"""A parsed HP-25 program."""

from __future__ import annotations

from dataclasses import dataclass

from transpile.listing import Listing
from transpile.runtime.rpn.hp25.keys import KEYS, Key

EMPTY_STEP = KEYS["GTO00"]


@dataclass(frozen=True, kw_only=True)
class HP25Listing(Listing):
    steps: tuple[Key, ...]

    def step(self, number: int) -> Key:
        """The step of this number, from 1. Past the listing, memory holds GTO 00."""
        return self.steps[number - 1] if number <= len(self.steps) else EMPTY_STEP
