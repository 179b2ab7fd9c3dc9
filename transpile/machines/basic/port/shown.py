"""What a BASIC port must show as the machine does: the screen, and how it ends."""

from __future__ import annotations

import re
from collections.abc import Collection

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of, walk
from transpile.port.draft import Run, Shown
from transpile.runtime.basic.porting import ERROR, Port, as_shown
from transpile.source import Place

# Out of memory, and a NEXT or RETURN that finds nothing on the machine's stacks.
OF_THE_MACHINE = "147"
UNSTEADY = "RND", "INKEY$", "PEEK", "USR", "VAL"
NAME = re.compile("(?<![0-9.])[a-z]")


def shown(
    game: Port,
    run: Run,
    forgone: Collection[Place],
    listing: s.BasicListing,
    *,
    prompts: bool,
    takes_formulas: bool = False,
) -> Shown:
    count = min(_comparable(run, forgone), _before_a_new_draw(run, listing))
    expected = [as_shown(frame) for frame in run.frames[:count]]
    is_whole = len(expected) == len(run.frames)
    # Each wait makes a frame before it takes an input.
    inputs = run.inputs if is_whole else run.inputs[: max(len(expected) - 1, 0)]
    frames = game.replay(inputs, **run.setup) if expected else []
    if takes_formulas and frames and game.lacked_a_name:
        # A typed text has named what only the machine still holds.
        frames = frames[:-1]
        expected, inputs = expected[: len(frames)], inputs[: max(len(frames) - 1, 0)]
    for frame in () if prompts else (*expected, *frames):
        frame.pop("prompt", None)
    return Shown(expected, frames, inputs)


def _comparable(run: Run, forgone: Collection[Place]) -> int:
    """How many frames. What follows an answer that names a variable may differ, and so
    may an error that a port need not have.
    """
    for count, (frame, typed) in enumerate(
        zip(run.frames, run.inputs, strict=False), 1
    ):
        if frame.get("wait") == "number" and NAME.search(typed):
            return count
    last = run.frames[-1]
    if as_shown(last).get("report") != ERROR:
        return len(run.frames)
    # An FN has no position, and its errors are reported where it is called.
    in_function = any(not place.position for place in forgone)
    is_machines = last["report"][0] in OF_THE_MACHINE
    return len(run.frames) - (is_machines or in_function or run.last_place in forgone)


def _before_a_new_draw(run: Run, listing: s.BasicListing) -> int:
    """CONT runs a line again, where a port prints the same items again."""
    for count, frame in enumerate(run.frames[:-1], 1):
        line = frame.get("report", "").partition("/")[2]
        pairs = statements_of(listing.program) if line else ()
        nodes = (n for place, each in pairs if place.label == line for n in walk(each))
        if any(isinstance(n, s.Function) and n.name in UNSTEADY for n in nodes):
            return count
    return len(run.frames)
