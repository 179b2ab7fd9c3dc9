"""Files that a run saves, such as a picture. They never replace a person's own.

Each format has an ending, a comment that names its maker, by which a file that an
earlier run saved is known.
"""

from __future__ import annotations

import os


class UnusableOutput(ValueError):
    """A path that cannot be written, or that holds something else."""


def check_output(path: str, ending: bytes) -> None:
    """Call it before the work too, so that the work is not in vain."""
    try:
        if os.path.isfile(path) and (size := os.path.getsize(path)):
            with open(path, "rb") as file:
                file.seek(max(0, size - len(ending)))
                if file.read() != ending:
                    cause = "is there already, and is left as it is"
                    raise UnusableOutput(f"{path!r} {cause}: choose another name")
        is_new = not os.path.lexists(path)
        open(path, "ab").close()
        if is_new:
            os.remove(path)
    except OSError as error:
        raise UnusableOutput(f"cannot write {path!r}: {error.strerror}") from None


def save_output(path: str, content: bytes, ending: bytes) -> None:
    check_output(path, ending)
    try:
        with open(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise UnusableOutput(f"cannot write {path!r}: {error.strerror}") from None
