"""How one calculator's steps are written. The rest of this package finds them."""

from __future__ import annotations

import enum
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
"""What a calculator keeps in a step."""

# What word processors and typesetters make of the keys' signs.
TYPOGRAPHIC = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("∕⁄／", "/")
    | dict.fromkeys("∗⁎＊✱", "*")
    | dict.fromkeys("✕⨯", "×")
    | dict.fromkeys("ˆ˄＾", "^")
    | dict(zip("＋＝＜＞？⩽⩾≦≧", "+=<>?≤≥≤≥", strict=True))
)


class Role(enum.Enum):
    """What a step says about where a program starts and ends."""

    NONE = enum.auto()
    LABEL = enum.auto()
    GLOBAL_LABEL = enum.auto()
    END = enum.auto()
    FILLER = enum.auto()
    """What unused memory holds."""


@dataclass(frozen=True)
class Written(Generic[T]):
    """One step as it was read, with offsets in its text."""

    step: T
    start: int
    remark_start: int
    role: Role = Role.NONE
    doubt: str = ""
    """Why it is no sure sign of a listing, such as keycodes that contradict it."""


class NotAStep(Exception):
    def __init__(
        self, cause: str, offset: int = 0, hint: Callable[[], str] = str
    ) -> None:
        super().__init__(cause)
        self.offset = offset
        self._hint = hint

    @property
    def cause(self) -> str:
        """Looking for the nearest key is slow, and most causes are never shown."""
        return f"{self}{self._hint()}"


class Notation(ABC, Generic[T]):
    title: str
    most_lines: int
    last_address: int | None = None
    """Set where jumps go by step number, so that the numbers must run without a gap."""
    names: Collection[str]
    """Of all the keys, as `folded` gives them."""
    operand_names: Collection[str]

    def __init__(self) -> None:
        self.attempt = functools.lru_cache(maxsize=4096)(self._attempt)

    @abstractmethod
    def read(self, text: str, numbered: bool) -> Written[T]:
        """A step and its remark, after the step number if any. Raises NotAStep."""

    @abstractmethod
    def folded(self, name: str) -> str:
        """The form in which names are compared."""

    def tidied(self, line: str) -> str:
        """The line with blanks in place of what only decorates its step."""
        return line

    def step_in(self, text: str, numbered: bool = True) -> Written[T] | None:
        found = self.attempt(text.strip(), numbered)
        return found if isinstance(found, Written) else None

    def _attempt(self, text: str, numbered: bool) -> Written[T] | NotAStep:
        try:
            return self.read(text.translate(TYPOGRAPHIC), numbered)
        except NotAStep as problem:
            return problem.with_traceback(None)
