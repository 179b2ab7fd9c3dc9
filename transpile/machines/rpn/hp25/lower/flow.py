"""The HP-25's jumps, and the steps at which R/S ordinarily starts it."""

from __future__ import annotations

from collections.abc import Sequence

from transpile.machines.rpn.hp25.listing import EMPTY_STEP, HP25Listing
from transpile.machines.rpn.lower.flow import Flow
from transpile.runtime.rpn.hp25.catalog import OPERATIONS
from transpile.runtime.rpn.hp25.keys import LAST_STEP
from transpile.runtime.rpn.instructions import Control


class HP25Flow(Flow):
    """Entries are step 01, those after an R/S, and those that nothing reaches."""

    def __init__(self, listing: HP25Listing, chosen: Sequence[int] = ()) -> None:
        for step in chosen:
            if not 0 <= step <= LAST_STEP:
                cause = f"cannot enter at step {step}: steps run from 00 to {LAST_STEP}"
                raise listing.source.error(cause)
        # To run or skip past the last step is to meet GTO 00.
        keys = [listing.step(step) for step in range(1, LAST_STEP + 3)]
        super().__init__([key.instruction for key in keys], OPERATIONS)
        used = [step for step in self.lines if keys[step - 1] != EMPTY_STEP]
        self.enter_at([1])
        for step in used:
            if step not in self.reached:
                self.enter_at([step])
        stops = (step + 1 for step in used if self.control(step) is Control.STOP)
        self.enter_at({*stops, *chosen}.intersection(used))

    def targets(self, line: int) -> list[int]:
        return [int(step)] if (step := self.at(line).operand) else []
