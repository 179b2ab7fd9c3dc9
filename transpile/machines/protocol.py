"""What a machine offers to the rest of the compiler.

A `Machine` hands out its parts on request, so that a command imports only those that it
uses. A part is any module or object that fits its protocol; mypy checks the fit.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, NoReturn, Protocol, TypeVar

from transpile.listing import Listing, Options
from transpile.machines.finding.lines import Find, Line
from transpile.machines.survey import Survey
from transpile.source import Place, Source

if TYPE_CHECKING:
    from random import Random
    from types import ModuleType

    from transpile.fuzz.actions import Player
    from transpile.fuzz.edits import Edit
    from transpile.fuzz.images import Image
    from transpile.fuzz.plants import Plants
    from transpile.fuzz.tangles import Tangle
    from transpile.ir.nodes import Program
    from transpile.machines.debugger import Debugger
    from transpile.machines.exhibit import Face, Page
    from transpile.port.draft import Draft, Numbers

L = TypeVar("L", bound=Listing)
"""A machine's own kind of listing."""
L_co = TypeVar("L_co", bound=Listing, covariant=True)
L_contra = TypeVar("L_contra", bound=Listing, contravariant=True)

Frames = list[dict[str, Any]]

Trace = Callable[[Place, str], object]
"""Called with each instruction's place and name before it runs. It may raise."""

Firmware = Callable[..., Frames]
"""Takes a listing, inputs and setup as `interpret` does, and gives the real frames."""


class Parser(Protocol[L_co]):
    def parse(self, source: Source, notes: str = "") -> L_co: ...


class Recogniser(Protocol):
    def find(self, lines: Sequence[Line]) -> list[Find]:
        """The stretches of an article that look like this machine's listings."""


class BinaryReader(Protocol):
    def is_binary(self, data: bytes) -> bool:
        """Whether a file that its name does not explain is one of this machine's."""

    def read_binary(self, data: bytes, name: str, loaded: bool = True) -> list[Listing]:
        """Without `loaded`, programs that an earlier one loads are left out."""


class Linker(Protocol):
    def link(self, listing: Listing, others: Sequence[Listing]) -> Listing: ...


class Lowerer(Protocol[L_contra]):
    def lower(self, listing: L_contra, options: Options) -> Program: ...


class Porter(Protocol[L_contra]):
    def draft(self, listing: L_contra, options: Options, numbers: Numbers) -> Draft:
        """Raises a `ListingError` for what a port cannot keep."""


class Interpreter(Protocol[L_contra]):
    def interpret(
        self, listing: L_contra, inputs: Iterable[str], *, trace: Trace | None = None
    ) -> Frames:
        """A machine's setup comes as further keywords: see `run_interpreter`."""

    def play(
        self,
        listing: L_contra,
        arguments: Sequence[str],
        *,
        debugger: Debugger | None = None,
    ) -> int:
        """Plays as the listing's module would, and gives the exit status."""


class Surveyor(Protocol[L_contra]):
    def survey(self, listing: L_contra, options: Options) -> Survey: ...


class Exhibitor(Protocol[L_contra]):
    """What a web page needs. It imports no library, since a listing's page has none."""

    def face(self, listing: L_contra) -> Face: ...

    def picture(self, listing: L_contra) -> bytes | None:
        """A PNG of the program at play, if the machine has a screen."""

    def play(self, module: ModuleType, page: Page) -> NoReturn:
        """Plays a generated module, in the browser."""


class Generator(Protocol[L_contra]):
    """What the fuzzer knows of one machine. Cases are records, as they are saved."""

    @property
    def INSTRUCTIONS(self) -> AbstractSet[str]:
        """Every name that a `Trace` can be given."""

    @property
    def TANGLES(self) -> Mapping[str, Tangle]:
        """The kinds of tangled control flow that a campaign counts."""

    @property
    def IMAGES(self) -> Mapping[str, Image]:
        """For those binary suffixes that it can write, how to save a listing so."""

    @property
    def EDITS(self) -> Sequence[Edit]:
        """Ways to shorten a listing."""

    @property
    def PLANTS(self) -> Plants:
        """Faults to plant in its own code, and in its family's."""

    def draw_case(self, random: Random) -> dict[str, Any]: ...

    def player(self, listing: L_contra, options: Options) -> Player: ...


class Simulator(Protocol):
    def is_rom(self, data: bytes) -> bool: ...

    def load(self, roms: Iterable[bytes]) -> Firmware:
        """Picks its own from the user's files, or raises `NoFirmware`."""


class Signs(NamedTuple):
    """What a listing or a binary file tells of being in one dialect."""

    are_sure: bool = False
    rule_out: bool = False
    hint: re.Match[str] | None = None
    """What the usual machine's listings may have too, but seldom have."""
    written_by: str = ""
    """Another machine, whose mark a binary file bears though this one could run it."""


class Machine(ABC, Generic[L]):
    """A language, and the parts that handle it. None stands for a part it lacks."""

    language: str
    title: str
    text_suffixes: tuple[str, ...]
    binary_suffixes: tuple[str, ...] = ()
    loose_suffixes: tuple[str, ...] = ()
    """Of binary files too, but unrelated files have them as well: the content tells."""
    models: str = ""
    """A pattern for its names in a post's title, if not the last word of `title`."""
    dialect_of: str | None = None
    """The language whose files it shares, and that a file is in unless it tells."""

    def signs_in(self, content: str | bytes) -> Signs:
        return Signs()

    @abstractmethod
    def parser(self) -> Parser[L]: ...

    @abstractmethod
    def recogniser(self) -> Recogniser: ...

    @abstractmethod
    def lowerer(self) -> Lowerer[L]: ...

    @abstractmethod
    def interpreter(self) -> Interpreter[L]: ...

    @abstractmethod
    def generator(self) -> Generator[L]: ...

    @abstractmethod
    def exhibitor(self) -> Exhibitor[L]: ...

    def binary_reader(self) -> BinaryReader | None:
        return None

    def linker(self) -> Linker | None:
        return None

    def porter(self) -> Porter[L] | None:
        return None

    def surveyor(self) -> Surveyor[L] | None:
        return None

    def simulator(self) -> Simulator | None:
        return None

    def run_interpreter(
        self, listing: L, inputs: Iterable[str], **setup: Any
    ) -> Frames:
        return self.interpreter().interpret(listing, inputs, **setup)


AnyMachine = Machine[Any]
