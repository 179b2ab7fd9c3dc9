"""From what a listing calls the registers to attributes of the calculator."""

from __future__ import annotations

from collections.abc import Mapping

from transpile.ir.names import Namespace, identifier
from transpile.listing import Listing
from transpile.runtime.rpn.hp25.calculator import REGISTERS
from transpile.runtime.rpn.hp25.driver import HP25Driver


def register_attributes(listing: Listing, overrides: Mapping[str, str]) -> list[str]:
    """The attribute of the calculator that holds each register."""
    chosen = {register.lower(): name for register, name in listing.names.items()}
    for register, name in overrides.items():
        if register.lower() not in REGISTERS:
            cause = f"cannot name '{register}': the registers are R0 to R7"
            raise listing.source.error(cause)
        chosen[register.lower()] = name
    attributes = Namespace(dir(HP25Driver([], {}, "").switch_on()))
    names = (identifier(chosen.get(own, own), own) for own in REGISTERS)
    return [
        name if name == own else attributes.claim(name)
        for own, name in zip(REGISTERS, names, strict=True)
    ]
