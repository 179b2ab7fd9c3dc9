"""How long the ROM takes over the work that functions of the runtime do."""

from __future__ import annotations

from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar

Timed = TypeVar("Timed", bound=Callable[..., Any])
WORK_SECONDS: dict[CodeType, float] = {}


def takes(seconds: float) -> Callable[[Timed], Timed]:
    """Notes the time for the pacer. The function stays as it is, so costs no more."""

    def note(function: Timed) -> Timed:
        WORK_SECONDS[function.__code__] = seconds
        return function

    return note
