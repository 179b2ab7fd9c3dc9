"""What a family hands over for a port: its IR, and how its ports differ."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum, auto
from types import ModuleType
from typing import Any, NamedTuple

from transpile.ir.nodes import Expr, Program
from transpile.ir.ops import Type
from transpile.runtime.frames import Frame
from transpile.source import Place
from transpile.structure.tree import Structured

Pass = Callable[[Program], None]


class Numbers(Enum):
    MACHINE = auto()
    FLOATS = auto()


class Run(NamedTuple):
    """A session, as the interpreter played it."""

    inputs: Sequence[str]
    setup: Mapping[str, Any]
    frames: list[Frame]
    last_place: Place | None


class Shown(NamedTuple):
    """A session's frames, cut down to what a port keeps. They should be equal."""

    by_machine: list[Frame]
    by_port: list[Frame]
    inputs: Sequence[str] | None = None
    """Those that led to them, if not all of the session's."""
    places: frozenset[int] = frozenset()
    """The indexes of those that calls reached, beside the session."""


class Draft(ABC):
    """One listing on its way to a port. The compiler's passes run on `program`.

    Its public functions are the ways in. Its `driver` and `library` go unused.
    """

    def __init__(self, program: Program, numbers: Numbers) -> None:
        self.program, self.numbers = program, numbers
        self.keywords: dict[str, tuple[Expr | None, ...]] = {}
        """For a public function, the default of each last, keyword-only parameter."""
        self.always_cited: Collection[Place] = ()
        """Each statement of these has its comment, even if the one above has it too."""

    @abstractmethod
    def passes(self) -> Mapping[str, Sequence[Pass]]:
        """The family's own, by the stage that they follow: "lower", or a pass."""

    def as_type(self, value: Expr, wanted: Type) -> Expr:
        """A plain number as the machine's, if that is wanted."""
        return value

    def polish(self, functions: Sequence[Structured]) -> None:
        """A last look at the structured code."""
        return

    @abstractmethod
    def ending(self, ambients: Collection[str]) -> Ending:
        """Given the names of the ambients that any function has a use for."""

    @abstractmethod
    def replay(self, port: ModuleType, run: Run) -> Shown | None:
        """Plays the session on the port. None if nothing can be compared."""

    def unchecked(self, port: ModuleType) -> list[str]:
        """The public functions that `replay` cannot call."""
        return []

    def guarded(self, port: ModuleType, run: Run) -> Shown | None:
        """What saved tests expect of the game's `replay`, as `by_machine`."""
        return self.replay(port, run)


class Ending(NamedTuple):
    """How a port is used."""

    usage: str
    """For its docstring."""
    game: Expr | None = None
    """Makes what plays it, and needs the runtime file. It has `play(arguments) -> int`,
    and `replay(inputs, **setup)`, which gives the frames of `Draft.guarded`.
    """
    main: str = ""
    """Without a game, the statement that running the file carries out, if any."""
