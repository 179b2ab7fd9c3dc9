"""The HP-41's error messages."""

from __future__ import annotations

from typing import NoReturn

from transpile.runtime.rpn.errors import MachineError, unsupported

DATA_ERROR = "DATA ERROR"
OUT_OF_RANGE = "OUT OF RANGE"
ALPHA_DATA = "ALPHA DATA"
NONEXISTENT = "NONEXISTENT"
NO_ROOM = "NO ROOM"


def nonexistent(what: object) -> NoReturn:
    """A missing label, or a function of a module that is not there."""
    raise MachineError(NONEXISTENT)


def not_supported(what: str) -> NoReturn:
    raise unsupported(what)
