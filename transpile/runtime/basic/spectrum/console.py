"""The person and the clock, turn by turn: time passes only when the program waits."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable

from transpile.runtime.basic.spectrum.charset import encode, is_typable
from transpile.runtime.basic.spectrum.editor import Editor
from transpile.runtime.basic.spectrum.frames import Frame, lower_text, observe
from transpile.runtime.basic.spectrum.items import NEWLINE
from transpile.runtime.basic.spectrum.memory import (
    FLAGS2,
    FRAMES,
    LAST_K,
    SEED,
    fresh_memory,
    get_word,
    put_word,
)
from transpile.runtime.basic.spectrum.variables import Variables


class Console(ABC):
    """One switched-on machine's memory and variables, and whoever sits at it."""

    can_break = False
    """Ctrl-C is the BREAK key, and ends in a report."""
    idle_port = 191
    """What IN reads with no key down. An issue 2 machine gives 255."""

    def __init__(self, seed: int = 0, frames: int = 0) -> None:
        self.memory = fresh_memory()
        self.variables = Variables()
        self.held = ""
        self.polled: set[Hashable] = set()
        """The INKEY$s that have seen the keyboard as it is."""
        self.sounds: list[tuple[float, float]] | None = None
        """If a list, it gains the seconds and hertz of each BEEP and PAUSE."""
        put_word(self.memory, SEED, seed)
        self.tick(frames)

    @abstractmethod
    def answer(self, wait: str) -> str:
        """Waits for a "number", "string" or "key". EOFError ends the run."""

    @abstractmethod
    def show_report(self, text: str) -> None: ...

    def read_line(self, editor: Editor) -> str:
        line = self._take(editor.kind)
        self.release_key()
        return line

    def read_key(self, site: Hashable) -> str:
        """The held key. It changes when one INKEY$ looks at it for the second time."""
        if site in self.polled:
            self.change_key()
        self.polled.add(site)
        return self.held

    def change_key(self) -> None:
        if self.held:
            self.release_key()
        else:
            self.hold_key(self._take("key")[:1] or NEWLINE)

    def hold_key(self, key: str) -> None:
        self.held, self.memory[LAST_K] = key, ord(key)
        self.polled.clear()

    def release_key(self) -> None:
        self.held = ""
        self.polled.clear()

    def wait_frames(self, count: int) -> None:
        """PAUSE"""
        if count:
            self.sound(count / 50, 0)
            self.tick(count)
        else:
            self.release_key()
            self.change_key()

    def play_note(self, seconds: float, hertz: float) -> None:
        self.sound(seconds, hertz)

    def sound(self, seconds: float, hertz: float) -> None:
        if self.sounds is not None:
            self.sounds.append((seconds, hertz))

    def before_clearing(self) -> None:
        self.release_key()

    def before_scrolling(self) -> None:
        """The screen says "scroll?"."""
        return

    def before_access(self, address: int) -> None:
        """The program is about to PEEK or POKE."""
        return

    def clock_was_read(self) -> None:
        self.tick(1)

    def new_seed(self) -> int:
        """RANDOMIZE 0"""
        self.before_access(FRAMES)
        return get_word(self.memory, FRAMES)

    def tick(self, count: int) -> None:
        now = int.from_bytes(self.memory[FRAMES : FRAMES + 3], "little") + count
        self.memory[FRAMES : FRAMES + 3] = (now & 0xFFFFFF).to_bytes(3, "little")

    def as_typed(self, text: str) -> str:
        """The codes of these keys, with caps lock if it is on."""
        return encode(text.upper() if self.memory[FLAGS2] & 8 else text)

    def _take(self, wait: str) -> str:
        text = self.answer(wait)
        self.tick(50)
        return self.as_typed(text)


class Script(Console):
    """Answers from a list, and records a frame at each wait and at the report."""

    def __init__(self, inputs: Iterable[str], seed: int = 0, frames: int = 0) -> None:
        super().__init__(seed, frames)
        self.inputs = iter(inputs)
        self.recorded: list[Frame] = []

    def answer(self, wait: str) -> str:
        self._record(wait=wait, prompt=lower_text(self.memory))
        text = next(self.inputs, None)
        if text is None:
            raise EOFError
        if not is_typable(text):
            raise ValueError(f"the Spectrum has no keys for {text!r}")
        return text

    def show_report(self, text: str) -> None:
        self._record(report=text)

    def _record(self, **keys: str) -> None:
        self.recorded.append(keys | observe(self.memory, self.variables))
