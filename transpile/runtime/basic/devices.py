"""What every machine of the family has: PRINT, INPUT, memory, keys and chance."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, ClassVar, NamedTuple, Self

from transpile.runtime.basic.board import Board
from transpile.runtime.basic.console import Console, LineEditor
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.timing import takes
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.positions import Locator

NEWLINE = "\r"


class Stream(NamedTuple):
    number: Numeric | None


Item = str | Numeric | Stream | Report
"""Of PRINT or INPUT. A bad one is a report, which is raised when its turn comes."""


class Devices(ABC):
    """`write` and `prompt` begin a statement; `print` and `input` end it."""

    board_type: ClassVar[type[Board]]
    maths: ClassVar[Maths]

    def __init__(self, console: Console, locator: Locator) -> None:
        self.console, self.locator = console, locator
        self.memory = console.board.memory
        self.begun = False

    def pass_time(self, seconds: float) -> None:
        """The real machine would have taken so long. Only paced play tells it."""
        return

    def slowness(self) -> float:
        """How many times as long as on a Spectrum its work takes just now."""
        return 1.0

    @abstractmethod
    def write(self, *items: Item) -> Self: ...

    def print(self, *items: Item, end: str = NEWLINE) -> None:
        self.write(*items, end)
        self.begun = False

    @abstractmethod
    def prompt(self, *items: Item) -> Self: ...

    @abstractmethod
    def input(self, *items: Item) -> None: ...

    @abstractmethod
    def edit(self, items: tuple[Item, ...], kind: str, quoted: bool = False) -> Any:
        """Prompts, and gives the `LineEditor` for the answer."""

    @abstractmethod
    def accept(self, editor: Any, text: str) -> None:
        """The person has ended the answer."""

    def input_string(self, *items: Item, more: bool = False) -> str:
        return self._input_text(self.edit(items, "string", quoted=True), more)

    def input_line(self, *items: Item, more: bool = False) -> str:
        return self._input_text(self.edit(items, "string"), more)

    def _input_text(self, editor: LineEditor, more: bool) -> str:
        text = self.console.read_line(editor)
        self.accept(editor, text)
        if not more:
            self.input()
        return text

    @abstractmethod
    def peek(self, address: Numeric) -> int: ...

    def machine_code(self, address: Numeric) -> Number:
        raise Unsupported(f"machine code (USR {whole(address)})")

    def inkey(self, site: Hashable = 1) -> str:
        """A number tells the INKEY$s of one statement apart; a name stands alone."""
        place = self.locator.current() if isinstance(site, int) else None
        return self.console.read_key((place, site))

    def randomize(self, seed: Numeric = 0) -> None:
        address = self.board_type.seed_address
        put_word(self.memory, address, whole(seed) or self.console.new_seed())

    def rnd(self) -> Number:
        return Number(self._next_seed() / 65536 or 0, self.maths)

    def rnd_below(self, limit: int) -> int:
        """INT (RND*limit)"""
        return self._next_seed() * limit >> 16

    @takes(0.018)
    def _next_seed(self) -> int:
        address = self.board_type.seed_address
        seed = 75 * (get_word(self.memory, address) + 1) % 65537 - 1
        put_word(self.memory, address, seed)
        return seed
