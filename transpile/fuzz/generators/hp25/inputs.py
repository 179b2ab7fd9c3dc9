"""Keying numbers into an HP-25, and running its program."""

from __future__ import annotations

from random import Random
from typing import Any

from transpile.fuzz.actions import NUMBER, Form, stack_of
from transpile.fuzz.tangles import Events
from transpile.listing import Options
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp25.lower.flow import HP25Flow

KEYED = "CLx", "CLx CHS", "ENTER", "x<>y", "f PRGM"


class HP25Player:
    def __init__(self, listing: HP25Listing, options: Options) -> None:
        steps = [key for key in listing.steps if key.name.startswith(("RCL", "STO "))]
        registers = sorted({key.operand for key in steps})
        self._stores: list[Form] = [(NUMBER, f" STO {number}") for number in registers]
        self._entries = sorted(HP25Flow(listing, options.entries).entries)

    def begin(self, random: Random) -> tuple[dict[str, Any], list[Form]]:
        """Fills the registers that the listing reads."""
        return {}, self._stores

    def act(self, random: Random, events: Events) -> Form:
        if self._stores and random.random() < 0.1:
            return random.choice(self._stores)
        keys = stack_of(random.choice((0, 1, 1, 1, 2, 2, 3, 4)))
        if random.random() < 0.1:
            keys.append(f"{random.choice(KEYED)} ")
        if random.random() < 0.15:
            keys.append(f"GTO {random.choice(self._entries):02} ")
        return [*keys, "R/S"]
