"""The Spectrum's memory, clock, keys and picture, as a console uses them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Protocol

from transpile.runtime.basic.board import Board, Frame
from transpile.runtime.basic.png import Raster
from transpile.runtime.basic.spectrum.charset import encode, is_typable
from transpile.runtime.basic.spectrum.frames import lower_text, observe, screen_text
from transpile.runtime.basic.spectrum.memory import (
    BORDCR,
    CAPS_LOCK,
    FLAGS2,
    FRAMES,
    GLYPHS,
    KEPT_VARIABLES,
    LAST_K,
    PIXELS,
    PRINTER_BUFFER,
    PROGRAM,
    SEED,
    SYSTEM_VARIABLES,
    fresh_memory,
)
from transpile.runtime.basic.spectrum.picture import picture
from transpile.runtime.basic.spectrum.recording import raster_of
from transpile.runtime.basic.variables import Variables


class Recorder(Protocol):
    """A `Cassette`, which only the modules that use one carry."""

    def add_options(self, parser: Any) -> None: ...

    def take_options(self, options: Any) -> None: ...

    def parting_words(self) -> str: ...


class SpectrumBoard(Board):
    name = "Spectrum"
    seed_address, clock_address = SEED, FRAMES
    program_address = PROGRAM
    idle_port = 191
    """What IN reads with no key down. An issue 2 machine gives 255."""
    has_joystick = False

    def __init__(
        self,
        stored: bytes | None = None,
        address: int | None = None,
        auto_started: bool = False,
        snapshot: Iterable[tuple[int, bytes]] = (),
        recorder: Callable[[Sequence[bytes], int], Recorder] | None = None,
        tape: Sequence[bytes] = (),
        wound_to: int = 0,
        processor: Callable[[Any], Any] | None = None,
    ) -> None:
        """`stored` is the program's bytes, for `address` if that is not the usual."""
        self.memory = fresh_memory()
        self.stored, self.auto_started, self.processor = stored, auto_started, processor
        self.program_address = address or self.program_address
        self.recorder = recorder(tape, wound_to) if recorder else None
        self.paper: list[str] = []
        self.unknown = bytearray(65536)
        """Holds 1 where the machine has a byte that `memory` has not."""
        self.unknown[:GLYPHS] = b"\1" * GLYPHS
        for at in range(SYSTEM_VARIABLES, self.program_address):
            self.unknown[at] = at not in KEPT_VARIABLES
        for start, data in snapshot:
            self.memory[start : start + len(data)] = data

    def tick(self, count: int) -> None:
        now = int.from_bytes(self.memory[FRAMES : FRAMES + 3], "little") + count
        self.memory[FRAMES : FRAMES + 3] = (now & 0xFFFFFF).to_bytes(3, "little")

    def has_keys_for(self, text: str) -> bool:
        return is_typable(text)

    def as_typed(self, text: str) -> str:
        """With caps lock, if it is on."""
        return encode(text.upper() if self.memory[FLAGS2] & CAPS_LOCK else text)

    def key_was_pressed(self, key: str) -> None:
        self.memory[LAST_K] = ord(key)

    def upper_text(self) -> str:
        return screen_text(self.memory)

    def lower_text(self) -> str:
        return lower_text(self.memory)

    def observe(self, variables: Variables) -> Frame:
        paper = "\n".join(self.paper).rstrip("\n")
        return observe(self.memory, variables) | ({"paper": paper} if paper else {})

    def appearance(self) -> Hashable:
        return bytes(self.memory[PIXELS:PRINTER_BUFFER]), self.memory[BORDCR]

    def terminal_lines(self, colour: bool, large: bool, flashing: bool) -> list[str]:
        return picture(self.memory[:], colour, large, flashing)

    def raster(self, flashing: bool) -> Raster:
        return raster_of(self.memory, flashing)

    def add_options(self, parser: Any) -> None:
        early = "IN reads 255 with no key down"
        parser.add_argument("--issue-2", action="store_true", help=early)
        joystick = "a joystick on the arrow keys, with Space to fire"
        parser.add_argument("--kempston", action="store_true", help=joystick)
        if self.recorder:
            self.recorder.add_options(parser)

    def take_options(self, options: Any) -> None:
        if options.issue_2:
            self.idle_port = 255
        self.has_joystick = bool(options.kempston)
        if self.recorder:
            self.recorder.take_options(options)

    def parting_words(self) -> str:
        return self.recorder.parting_words() if self.recorder else ""
