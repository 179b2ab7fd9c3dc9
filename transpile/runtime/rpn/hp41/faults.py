"""What can stop an HP-41 program."""

from __future__ import annotations

DATA_ERROR = "DATA ERROR"
OUT_OF_RANGE = "OUT OF RANGE"
ALPHA_DATA = "ALPHA DATA"
NONEXISTENT = "NONEXISTENT"
NO_ROOM = "NO ROOM"


class Fault(Exception):
    """One of the machine's own errors, by its message. Flag 25 ignores it."""


class Refusal(Exception):
    """The machine would go on, but this cannot follow it exactly."""


def unsupported(what: str) -> Refusal:
    return Refusal(f"{what} is not supported")


def error_message(error: BaseException) -> str:
    """The registers are a list, so one beyond SIZE raises an IndexError."""
    return NONEXISTENT if isinstance(error, IndexError) else str(error)
