"""The steps for which a listing sets flag 25.

Only these get a guard. An error that the flag ignores anywhere else is the stepper's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from transpile.machines.rpn.hp41.lower.registers import may_be_missing
from transpile.machines.rpn.lower.instructions import can_fail
from transpile.runtime.rpn.hp41.catalog import NOT_BUILT, OPERATIONS
from transpile.runtime.rpn.instructions import Control, Instruction

IGNORE_FLAG = 25
LEAVING = (Control.JUMP, Control.CALL, Control.RETURN, Control.STOP)


def guarded_lines(
    steps: Sequence[Instruction], lacks_target: Callable[[int], bool]
) -> set[int]:
    """What can fail from SF 25 down to the flag's test; with none, just the first."""
    guarded: set[int] = set()
    risky: list[int] | None = None
    for line, step in enumerate(steps, 1):
        operation, before = OPERATIONS[step.name], OPERATIONS[steps[line - 2].name]
        if operation.limit and step[1:] == (IGNORE_FLAG, False):
            guarded.update(risky or ())
            risky = [] if step.name == "SF" else None
        elif risky is not None:
            # A guard leaves stack lift on, so it must be on before and after.
            if (
                before.lift
                and operation.lift
                and (is_risky(step) or lacks_target(line))
            ):
                risky.append(line)
            if operation.control in LEAVING and before.control is not Control.TEST:
                guarded.update(risky[:1])
                risky = None
    return guarded


def is_risky(step: Instruction) -> bool:
    operation = OPERATIONS[step.name]
    if operation.control is Control.VIEW or step.name in (*NOT_BUILT, "UNSUPPORTED"):
        return False
    if operation.control in LEAVING:
        return step.indirect
    return can_fail(operation, step) or may_be_missing(step)
