"""The HP-25's reference interpreter."""

from __future__ import annotations

from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.interpreter import Interpreter
from transpile.runtime.rpn.hp25.driver import HP25Driver


def _driver(listing: HP25Listing) -> HP25Driver:
    names = {int(register[1:]): name for register, name in listing.names.items()}
    return HP25Driver(
        [key.instruction for key in listing.steps], {}, listing.notes, names
    )


INTERPRETER = Interpreter(_driver)
