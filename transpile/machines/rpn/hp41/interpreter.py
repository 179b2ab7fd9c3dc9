"""The HP-41's reference interpreter."""

from __future__ import annotations

from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.interpreter import Interpreter
from transpile.runtime.rpn.hp41.driver import HP41Driver


def _driver(listing: Focal) -> HP41Driver:
    steps = [step.instruction for step in listing.steps]
    return HP41Driver(steps, {}, listing.notes, listing.programs)


INTERPRETER = Interpreter(_driver)
