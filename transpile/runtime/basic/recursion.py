"""Room on Python's stack. A GO SUB is a call, and the machine counts how deep."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from transpile.runtime.basic.strings import FREE_BYTES

# A GO SUB takes three bytes of the machine's, and may take six of Python's frames.
PYTHON_FRAMES = 6 * (FREE_BYTES // 3)


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Each run adds its own share to the limit, and takes only that away again."""
    add_to_limit(PYTHON_FRAMES)
    try:
        yield
    finally:
        add_to_limit(-PYTHON_FRAMES)


def add_to_limit(frames: int) -> None:
    # Modules share no lock. Built-ins that feed each other run no bytecode between
    # them, so no other thread can come between the reading and the setting.
    limits = iter(sys.getrecursionlimit, None)
    next(map(sys.setrecursionlimit, map(frames.__add__, limits)))
