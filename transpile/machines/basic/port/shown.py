"""What a BASIC port must show as the machine does: the screen, and how it ends."""

from __future__ import annotations

from collections.abc import Collection

from transpile.port.draft import Run, Shown
from transpile.runtime.basic.porting import Port
from transpile.runtime.frames import Frame
from transpile.source import Place

VARIABLES = "numbers", "strings"
END, ERROR = "the end", "an error"
# Out of memory, and a NEXT or RETURN that finds nothing on the machine's stacks.
OF_THE_MACHINE = "147"


def shown(game: Port, run: Run, forgone: Collection[Place], *, prompts: bool) -> Shown:
    """Where the machine stops for an error that a port need not have, up to there."""
    unseen = (*VARIABLES, *["prompt"] * (not prompts))
    expected, inputs = [_seen(frame, unseen) for frame in run.frames], run.inputs
    if expected[-1].get("report") == ERROR and _is_forgone(run, forgone):
        # Each wait makes a frame before it takes an input.
        expected, inputs = expected[:-1], inputs[: len(expected) - 2]
    frames = game.replay(inputs, **run.setup) if expected else []
    return Shown(expected, [_seen(frame, unseen) for frame in frames])


def _is_forgone(run: Run, forgone: Collection[Place]) -> bool:
    # An FN has no position, and its errors are reported where it is called.
    in_function = any(not place.position for place in forgone)
    is_machines = run.frames[-1]["report"][0] in OF_THE_MACHINE
    return is_machines or run.last_place in forgone or in_function


def _seen(frame: Frame, unseen: Collection[str]) -> Frame:
    seen = {key: value for key, value in frame.items() if key not in unseen}
    if "report" in seen:
        seen["report"] = END if seen["report"][0] in "09" else ERROR
    return seen
