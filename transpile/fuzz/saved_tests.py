"""Sessions as a pytest file, which needs nothing of this package."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import black
import jinja2

from transpile.build.errors import FileError
from transpile.fuzz.case import Case
from transpile.fuzz.limits import Endless, metered, traced
from transpile.fuzz.modules import LINES_A_STEP, SPARE_LINES
from transpile.fuzz.ports import run_of
from transpile.machines.registry import MACHINES
from transpile.port.porting import FILE, Port
from transpile.port.text import GAME

# The template's `play` for a generated module. Another kind of target brings its own.
REPLAY = """\
def play(target, inputs, setup):
    return target.replay(inputs, **setup)
"""
REPLAY_PORT = REPLAY.replace("target.replay", f"target.{GAME}.replay")


class Recording(NamedTuple):
    inputs: Sequence[Any]
    setup: Mapping[str, Any]
    frames: Sequence[Mapping[str, Any]]


def recorded(case: Case) -> Recording:
    """With the reference interpreter's frames."""
    machine = MACHINES[case.listing.language]
    frames = machine.run_interpreter(case.listing, case.inputs, **case.setup)
    return Recording(case.inputs, case.setup, frames)


def recorded_for_port(port: Port, case: Case, most_steps: int) -> Recording:
    """With as much of the interpreter's frames as a port keeps."""
    frames, events = traced(case, most_steps)
    shown, module = None, port.load()
    lines = LINES_A_STEP * len(events) + SPARE_LINES
    with suppress(Endless), metered(lambda code: code.co_filename == FILE, lines):
        shown = port.draft.guarded(module, run_of(case, frames, events))
    if not shown:
        return Recording((), case.setup, ())
    inputs = case.inputs if shown.inputs is None else shown.inputs
    return Recording(inputs, case.setup, shown.by_machine)


def check_unused(path: Path) -> None:
    if os.path.lexists(path):
        cause = "this file is there already, and is left as it is"
        raise FileError(path, f"{cause}: choose another name for the tests")
    if not path.parent.is_dir():
        raise FileError(path.parent, "there is no such folder for the tests")


def save_tests(
    path: Path, target: Path, recordings: Sequence[Recording], play: str = REPLAY
) -> None:
    """`play` is the source of a function that gives the target's frames."""
    template = (resources.files(__package__) / "saved_tests.py.jinja").read_text(
        "utf-8"
    )
    sessions = [
        {"setup": dict(setup), "inputs": list(inputs), "frames": list(_changes(frames))}
        for inputs, setup, frames in recordings
    ]
    way = os.path.relpath(os.path.realpath(target), os.path.realpath(path.parent))
    text = jinja2.Template(template).render(
        target=repr(Path(way).as_posix()), sessions=repr(sessions), play=play
    )
    text = black.format_str(text, mode=black.Mode())
    check_unused(path)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise FileError.of(error, "write it", path) from None


def _changes(frames: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """What differs from the frame before. None stands for a key that has gone."""
    before: Mapping[str, Any] = {}
    for frame in frames:
        keys = dict.fromkeys([*frame, *before])
        yield {key: frame.get(key) for key in keys if frame.get(key) != before.get(key)}
        before = frame
