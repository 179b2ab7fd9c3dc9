"""How two runs of one case differ."""

from __future__ import annotations

import json
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transpile.fuzz.limits import Endless
from transpile.runtime.frames import Frame
from transpile.source import ListingError

INTERPRETER, MODULE, FIRMWARE, SAVED = "interpreter", "module", "firmware", "saved case"
PORT = "port"
WIDEST_VALUE = 400
ABSENT = object()


@dataclass(frozen=True)
class Difference:
    party: str
    """Who disagrees with the interpreter; or the interpreter, if it crashed."""
    kind: str
    """"frames", "endless" or an exception's name. Shrinking keeps party and kind."""
    account: str

    def is_like(self, other: Difference | None) -> bool:
        return bool(other and (other.party, other.kind) == (self.party, self.kind))


def crash(party: str, error: Exception) -> Difference:
    name = type(error).__name__
    origin = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{'/'.join(Path(origin.filename).parts[-2:])}:{origin.lineno}"
    cause = str(error)[:WIDEST_VALUE]
    return Difference(party, name, f"the {party} raised {name} at {where}: {cause}")


def hold(
    party: str, run: Callable[[], Sequence[Frame]], frames: Sequence[Frame]
) -> Difference | None:
    """Holds a run against the interpreter's frames. A clear refusal is raised."""
    try:
        return compare(party, run(), frames)
    except Endless:
        return Difference(party, "endless", f"the {party} does not end")
    except ListingError:
        raise
    except Exception as error:  # noqa: BLE001
        return crash(party, error)


def compare(
    party: str, theirs: Sequence[Frame], frames: Sequence[Frame]
) -> Difference | None:
    """A saved case may leave keys out of its frames. Nobody else may."""
    for number, (frame, other) in enumerate(zip(frames, theirs, strict=False), 1):
        if party == SAVED:
            frame = {key: frame[key] for key in other if key in frame}
        if frame != other:
            path, one, two = _innermost(frame, other)
            return _of_frames(party, f"frame {number}, {' '.join(path)}", one, two)
    if len(frames) != len(theirs):
        return _of_frames(party, "number of frames", len(frames), len(theirs))
    return None


def _innermost(one: Any, two: Any) -> tuple[list[str], Any, Any]:
    """The path to the first part that differs, and its two values."""
    if isinstance(one, list) and isinstance(two, list) and len(one) == len(two):
        one, two = dict(enumerate(one)), dict(enumerate(two))
    if isinstance(one, dict) and isinstance(two, dict):
        # An error or a report explains whatever else differs.
        for key in sorted(one | two, key=lambda key: key not in ("error", "report")):
            if one.get(key, ABSENT) != two.get(key, ABSENT):
                path, *values = _innermost(one.get(key, ABSENT), two.get(key, ABSENT))
                return [str(key), *path], values[0], values[1]
    return [], one, two


def _of_frames(party: str, where: str, ours: object, theirs: object) -> Difference:
    rows = [
        f"  {f'{name}:':13}{_shown(value)}"
        for name, value in ((INTERPRETER, ours), (party, theirs))
    ]
    return Difference(party, "frames", "\n".join([where, *rows]))


def _shown(value: object) -> str:
    if value is ABSENT:
        return "(absent)"
    return json.dumps(value, ensure_ascii=False, default=repr)[:WIDEST_VALUE]
