"""What a BASIC port must show as the machine does: the screen, and how it ends."""

from __future__ import annotations

from collections.abc import Collection

from transpile.port.draft import Run, Shown
from transpile.runtime.basic.porting import ERROR, Port, as_shown
from transpile.source import Place

# Out of memory, and a RETURN that finds nothing on the machine's stack.
OF_THE_MACHINE = "47"


def shown(
    game: Port, run: Run, forgone: Collection[Place], *, has_screen: bool
) -> Shown:
    count = _comparable(run, forgone)
    if not has_screen:  # It never fills, so what follows a CONT is not the port's.
        reports = (n for n, frame in enumerate(run.frames, 1) if "report" in frame)
        count = min(count, next(reports, count))
    expected = [as_shown(frame) for frame in run.frames[:count]]
    is_whole = len(expected) == len(run.frames)
    # Each wait makes a frame before it takes an input.
    inputs = run.inputs if is_whole else run.inputs[: max(len(expected) - 1, 0)]
    frames = game.replay(inputs, **run.setup) if expected else []
    if frames and game.lacked_a_name:
        # A typed text has named what only the machine still holds.
        frames = frames[:-1]
        expected, inputs = expected[: len(frames)], inputs[: max(len(frames) - 1, 0)]
    for frame in () if has_screen else (*expected, *frames):
        frame.pop("prompt", None)
    return Shown(expected, frames, inputs)


def _comparable(run: Run, forgone: Collection[Place]) -> int:
    """How many frames. The last may be an error that a port need not have."""
    last = run.frames[-1]
    if as_shown(last).get("report") != ERROR:
        return len(run.frames)
    # An FN has no position, and its errors are reported where it is called.
    in_function = any(not place.position for place in forgone)
    is_machines = last["report"][0] in OF_THE_MACHINE
    return len(run.frames) - (is_machines or in_function or run.last_place in forgone)
