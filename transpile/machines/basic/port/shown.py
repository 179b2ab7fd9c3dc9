"""What a BASIC port must show as the machine does: the screen, and how it ends."""

from __future__ import annotations

from collections.abc import Collection
from types import ModuleType

from transpile.port.draft import Run, Shown
from transpile.runtime.frames import Frame
from transpile.source import Place

VARIABLES = "numbers", "strings"
END, ERROR = "the end", "an error"
# Out of memory, and a NEXT or RETURN that finds nothing on the machine's stacks.
OF_THE_MACHINE = "147"


def shown(port: ModuleType, run: Run, forgone: Collection[Place]) -> Shown:
    """Where the machine stops for an error that a port need not have, up to there."""
    expected = list(map(_seen, run.frames))
    report = run.frames[-1].get("report", "0") if run.frames else "0"
    # An FN has no position, and its errors are reported where it is called.
    in_function = any(not place.position for place in forgone)
    is_forgone = report[0] in OF_THE_MACHINE or run.last_place in forgone or in_function
    if not (expected and expected[-1].get("report") == ERROR and is_forgone):
        return Shown(
            expected, list(map(_seen, port.GAME.replay(run.inputs, **run.setup)))
        )
    # Each wait makes a frame before it takes an input.
    waits = len(expected) - 1
    frames = port.GAME.replay(run.inputs[: waits - 1], **run.setup) if waits else []
    return Shown(expected[:waits], list(map(_seen, frames)))


def _seen(frame: Frame) -> Frame:
    seen = {key: value for key, value in frame.items() if key not in VARIABLES}
    if "report" in seen:
        seen["report"] = END if seen["report"][0] in "09" else ERROR
    return seen
