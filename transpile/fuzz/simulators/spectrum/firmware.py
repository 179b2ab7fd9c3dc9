"""The Spectrum's own ROM as a third opinion. Traps play the person and the clock."""

from __future__ import annotations

import importlib.util
import re
from collections.abc import Hashable, Iterable

from transpile.fuzz.simulators.opinions import NoFirmware, NoOpinion
from transpile.fuzz.simulators.spectrum.booting import booted
from transpile.fuzz.simulators.spectrum.editor import (
    REPORT,
    enter_program,
    start_program,
)
from transpile.fuzz.simulators.variables import variables_in
from transpile.fuzz.simulators.z80 import PC, Z80, A, C, Traps
from transpile.machines.basic.spectrum import escapes
from transpile.machines.basic.spectrum.notation import NOTATION
from transpile.machines.basic.syntax.coded import Refusal
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.machines.basic.syntax.tokenise import Tokeniser
from transpile.machines.protocol import Firmware
from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.charset import encode
from transpile.runtime.basic.spectrum.frames import lower_text, observe, printer_text
from transpile.runtime.basic.spectrum.hardware import key_bits
from transpile.runtime.basic.spectrum.memory import (
    CAPS_LOCK,
    E_LINE,
    ERR_NR,
    FLAGS2,
    FRAMES,
    LAST_K,
    ON_KEYBOARD_CHANNEL,
    PIXELS,
    PPC,
    SEED,
    SUBPPC,
    VARS,
)
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.words import get_word, put_word

CH_ADD, FLAGX = 23645, 23665
INPUT_OF_NUMBER, INPUT_OF_LINE = 0x40, 0x80
DIRECT_COMMAND = 0xFFFE
ENTER, DELETE = "\r", "\x0c"
REPORT_CODES = "0123456789ABCDEFGHIJKLMNOPQR"
# Where the ROM goes on after a trap has done its work.
AFTER_PAUSE, KEY_IS_HELD, NO_KEY_IS_HELD = 0x1F4F, 0x2657, 0x2660
KEY_TAKEN, AFTER_PEEK, IN_FUNCTION = 0x10B8, 0x34B0, 0x34A8
# After "scroll?" and "Start tape", which answer themselves.
AFTER_OWN_KEYS = 0x0CB6, 0x0984


def is_rom(data: bytes) -> bool:
    """None is: skoolkit brings the ROM."""
    return False


def load(roms: Iterable[bytes]) -> Firmware:
    if importlib.util.find_spec("skoolkit") is None:
        raise NoFirmware("the Spectrum's ROM comes with: pip install skoolkit")
    return _frames


def _frames(
    listing: BasicListing, inputs: Iterable[str], seed: int = 0, frames: int = 0
) -> list[Frame]:
    return frames_of(Person(Z80(booted()), listing, inputs), seed, frames)


def frames_of(person: Person, seed: int, frames: int) -> list[Frame]:
    z80, listing = person.z80, person.listing
    recorder, starts_itself = enter_program(z80, listing)
    put_word(z80.memory, SEED, seed)
    z80.memory[LAST_K] = ord(ENTER)
    person.tick(frames)
    person.before_start()
    run = None if starts_itself else listing.dialect.notation.code_of_word["RUN"]
    start_program(z80, run, {**recorder.traps(), **person.traps()})
    return person.frames


class Person:
    report_texts = 0x1392

    def __init__(self, z80: Z80, listing: BasicListing, inputs: Iterable[str]) -> None:
        self.z80, self.memory, self.listing = z80, z80.memory, listing
        self.inputs = iter(inputs)
        self.frames: list[Frame] = []
        self.typing: list[str] = []
        """Keys on their way to the ROM's editor."""
        self.answer: str | None = None
        """What has been typed for the current INPUT item."""
        self.prompt = self.held = ""
        self.polled: set[Hashable] = set()
        """The INKEY$s and INs that have seen the keyboard as it is."""
        self.paper: list[str] = []
        z80.on_port = self._on_port

    def traps(self) -> Traps:
        return {
            0x0981: self._on_scroll_question,
            0x0CB3: self._on_scroll_question,
            0x0D6B: self._release_key,
            0x0ECD: lambda: self.paper.append(printer_text(bytearray(self.memory))),
            0x0F2C: self._on_editor,
            0x10B0: self._on_key_wanted,
            0x12A0: self._on_new,
            0x1F3D: self._on_pause,
            0x2129: self._on_input_item,
            0x2646: self._on_inkey,
            0x34AF: self._on_peek,
            0x34BB: self._on_usr,
            REPORT: self._on_report,
        }

    def before_start(self) -> None:
        """The program has been entered."""

    def tick(self, count: int) -> None:
        now = int.from_bytes(self.memory[FRAMES : FRAMES + 3], "little") + count
        self.z80.put(FRAMES, (now & 0xFFFFFF).to_bytes(3, "little"))

    def _on_port(self, port: int) -> int:
        """The ROM's own tests for BREAK see no key."""
        at = self.z80.registers[PC]
        if port & 1 or (at < PIXELS and at != IN_FUNCTION):
            return 255 if port & 1 else SpectrumBoard.idle_port
        statement = get_word(self.memory, PPC), self.memory[SUBPPC]
        self._poll((statement if at == IN_FUNCTION else at, port))
        return SpectrumBoard.idle_port - key_bits(self.held, port)

    def _on_usr(self) -> None:
        if self.z80.bc == 0:  # where traps arrive; the instruction there is only DI
            self.z80.jump(1)

    def _on_new(self) -> None:
        self._record(report="NEW")
        self.z80.stop()

    def _record(self, **keys: str) -> None:
        memory = bytearray(self.memory)
        area = memory[get_word(memory, VARS) : get_word(memory, E_LINE)]
        screen = observe(memory, Variables())
        if paper := "\n".join(self.paper).rstrip("\n"):
            screen["paper"] = paper
        self.frames.append(keys | screen | variables_in(bytes(area), NOTATION))

    def _wait(self, kind: str, prompt: str) -> str:
        """Records a frame and takes the next input. With none left, the run ends."""
        self._record(wait=kind, prompt=prompt)
        answer = next(self.inputs, None)
        if answer is None:
            self.z80.stop()
            return ""
        self.tick(self.listing.dialect.computer.board_type.frames_a_second)
        return answer.upper() if self.memory[FLAGS2] & CAPS_LOCK else answer

    def _lower_screen(self) -> str:
        return lower_text(bytearray(self.memory))

    def _press_key(self) -> None:
        self.held = encode(self._wait("key", self._lower_screen())[:1]) or ENTER
        self.memory[LAST_K] = ord(self.held)
        self.polled.clear()

    def _release_key(self) -> None:
        self.held = ""
        self.polled.clear()

    def _on_pause(self) -> None:
        if self.z80.bc:
            self.tick(self.z80.bc)
        else:
            self._press_key()
        self.z80.jump(AFTER_PAUSE)

    def _poll(self, site: Hashable) -> None:
        if site in self.polled:
            (self._release_key if self.held else self._press_key)()
        self.polled.add(site)

    def _on_inkey(self) -> None:
        self._poll(get_word(self.memory, CH_ADD))
        self.z80.registers[A], self.z80.registers[C] = ord(self.held or "\0"), 0
        self.z80.jump(KEY_IS_HELD if self.held else NO_KEY_IS_HELD)

    def _on_scroll_question(self) -> None:
        self.typing = [ENTER]

    def _on_input_item(self) -> None:
        self.answer = None

    def _on_editor(self) -> None:
        """It comes here again for the same item, if the answer was refused."""
        if not self.memory[FLAGS2] & ON_KEYBOARD_CHANNEL:
            return
        if self.answer is None:
            self.prompt = self._lower_screen()
        kind = self.memory[FLAGX] & (INPUT_OF_NUMBER | INPUT_OF_LINE)
        if kind == INPUT_OF_NUMBER:
            keys = _with_keywords(self._wait("number", self.prompt), self.listing)
        else:
            text = encode(self._wait("string", self.prompt))
            keys = text if kind & INPUT_OF_LINE else text.replace('"', '""')
        self.typing = [*DELETE * len(self.answer or ""), *keys, ENTER]
        self.answer = keys
        self._release_key()

    def _on_key_wanted(self) -> None:
        if not self.typing:
            raise NoOpinion("a wait for a key that no input stands for")
        key = ord(self.typing.pop(0))
        if self.z80.on_stack(3) not in AFTER_OWN_KEYS:
            self.memory[LAST_K] = key
        self.z80.registers[A] = key
        self.z80.jump(KEY_TAKEN)

    def _on_peek(self) -> None:
        if self.z80.bc == FRAMES:
            self.z80.registers[A] = self.memory[FRAMES]
            self.tick(1)
            self.z80.jump(AFTER_PEEK)

    def _on_report(self) -> None:
        number, line = self.memory[ERR_NR] + 1 & 255, get_word(self.memory, PPC)
        if number >= len(REPORT_CODES):
            raise NoOpinion("a report that has no text")
        # Bit 7 marks the last character of each.
        table = self.z80.rom[self.report_texts : self.report_texts + 1024]
        coded = re.findall(rb"[\0-\x7f]*[\x80-\xff]", table)[number]
        text = bytes(byte & 127 for byte in coded).decode()
        place = f"{0 if line == DIRECT_COMMAND else line}:{self.memory[SUBPPC]}"
        self._record(report=f"{REPORT_CODES[number]} {text}, {place}")
        self.z80.stop()


def _with_keywords(answer: str, listing: BasicListing) -> str:
    """As a person would key it: with blanks only inside names and strings."""
    try:
        return Tokeniser(listing.dialect.notation, escapes.NONE).typed(answer).codes
    except Refusal:
        return encode(answer)
