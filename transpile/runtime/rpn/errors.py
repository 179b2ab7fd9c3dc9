"""What stops a calculator's program."""

from __future__ import annotations

from typing import Any


class MachineError(Exception):
    """One of the machine's own errors."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.message = message
        self.result = result
        """What a machine that finishes the failing step puts in place of its result."""
        self.place = ""
        """The step at which a program stopped. It is empty for a key's error."""

    def __str__(self) -> str:
        return f"{self.message} at {self.place}" if self.place else self.message


class Unsupported(MachineError):
    """The machine would go on, but this cannot follow it exactly. No flag hides it."""


def unsupported(what: str) -> Unsupported:
    return Unsupported(f"{what} is not supported")
