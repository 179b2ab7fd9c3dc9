"""A switched-on machine's memory, and what a console can see of it and do to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any

from transpile.runtime.basic.png import Raster, doubled_png
from transpile.runtime.basic.sound import wav
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.words import get_word, put_word

Frame = dict[str, Any]
ENTER = "\r"


class Board(ABC):
    name: str
    """For messages: "the Spectrum has no ..."."""
    frames_a_second = 50
    has_sound_chip = False
    """It plays on while the program runs, so a recording must count that time."""
    idle_release_counts = True
    """Whether INPUT and CLS are news to INKEY$, even if no key was held."""
    seed_address: int
    clock_address: int
    memory: bytearray

    def set_up(self, seed: int, frames: int | None) -> None:
        put_word(self.memory, self.seed_address, seed)
        self.tick(frames or 0)

    def seed(self) -> int:
        return get_word(self.memory, self.seed_address)

    def clock(self) -> int:
        """What RANDOMIZE takes for a seed."""
        return get_word(self.memory, self.clock_address)

    @abstractmethod
    def tick(self, count: int) -> None:
        """So many frames pass."""

    @abstractmethod
    def has_keys_for(self, text: str) -> bool: ...

    @abstractmethod
    def as_typed(self, text: str) -> str:
        """The codes that the machine gets when a person types this."""

    def key_was_pressed(self, key: str) -> None:
        return

    @abstractmethod
    def upper_text(self) -> str:
        """The rows that PRINT uses."""

    @abstractmethod
    def lower_text(self) -> str:
        """The rows that INPUT uses."""

    @abstractmethod
    def observe(self, variables: Variables) -> Frame:
        """All of a frame but its wait, prompt or report."""

    @abstractmethod
    def appearance(self) -> Hashable:
        """A value that changes whenever the picture does."""

    @abstractmethod
    def terminal_lines(self, colour: bool, large: bool, flashing: bool) -> list[str]:
        """The picture. The program may be running in another thread."""

    @abstractmethod
    def raster(self, flashing: bool) -> Raster:
        """The picture's pixels. A web page asks many times a second."""

    def screenshot(self) -> bytes:
        return doubled_png(*self.raster(False))

    def recording(self, sounds: Sequence[tuple[float, float]]) -> bytes:
        """A WAV file, given the seconds and hertz of the speaker's notes and rests."""
        return wav(sounds)

    def add_options(self, parser: Any) -> None:
        """Adds the machine's own to an `argparse` parser."""
        return

    def take_options(self, options: Any) -> None:
        """May raise `UnusableOutput`."""
        return

    def parting_words(self) -> str:
        """What the person should know when play is over."""
        return ""
