"""Frames from the ZX81's own ROM. Traps stand in for the keyboard and the picture."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
from collections.abc import Callable, Iterable
from typing import Any

from transpile.fuzz.simulators.opinions import NoFirmware, NoOpinion
from transpile.fuzz.simulators.variables import variables_in
from transpile.fuzz.simulators.z80 import DE, Z80, A, B, C, Start, Traps, skoolkit
from transpile.machines.basic.syntax.coded import Refusal
from transpile.machines.basic.syntax.listed import typed_lines
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.machines.basic.syntax.tokenise import Tokeniser
from transpile.machines.basic.zx81.escapes import ZXTEXT2P
from transpile.machines.basic.zx81.notation import NOTATION
from transpile.machines.protocol import Firmware
from transpile.runtime.basic.board import Frame
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.charset import END_OF_ROW, codes_of, text_of
from transpile.runtime.basic.zx81.display import rows_in
from transpile.runtime.basic.zx81.font import font_rows
from transpile.runtime.basic.zx81.memory import (
    DF_SZ,
    E_LINE,
    FLAGS,
    FRAMES,
    GLYPHS,
    SEED,
    VARS,
    stored_lines,
)

# The improved ROM, which the Timex Sinclair 1000 has too.
ROM_SHA1 = "7b143ee964e9ada89d1f9e88f0bd48d919184cfc"
ERR_NR, PPC, CH_ADD, STKBOT, STKEND, FLAGX = 16384, 16391, 16406, 16410, 16412, 16429
RUNNING, IN_INPUT, INPUT_OF_NUMBER = 0x80, 0x20, 0x40
CURSOR, RET = 127, 0xC9
# Addresses in the ROM.
START_PICTURE, LINE_STORED, ECHO_LINE, WAIT_FOR_KEY = 0x0207, 0x0413, 0x0472, 0x04C1
TAKE_LINE, AFTER_PRINTER, AFTER_PAUSE, KEY_FOUND = 0x060C, 0x08DE, 0x0F3D, 0x0FED
AFTER_PEEK, KEY_TABLE, END_OF_KEY_TABLE = 0x1AC2, 0x007E, 0x00CC


class RefusedLine(Exception):
    """The ROM would not take a line that the parser took."""


def is_rom(data: bytes) -> bool:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest() == ROM_SHA1


def load(roms: Iterable[bytes]) -> Firmware:
    if importlib.util.find_spec("skoolkit") is None:
        raise NoFirmware("its Z80 comes with: pip install skoolkit")
    for rom in filter(is_rom, roms):
        return functools.partial(_frames, _booted(rom))
    raise NoFirmware(f"give --rom the ZX81's improved ROM, whose SHA-1 is {ROM_SHA1}")


def _booted(rom: bytes) -> Start:
    """Its letters are replaced by the project's own, and it shows twice in memory."""
    memory = bytearray(rom[:GLYPHS] + font_rows()) * 2 + bytes(49152)
    memory[START_PICTURE] = RET
    simulator = skoolkit().CSimulator(list(memory))
    simulator.run(0, WAIT_FOR_KEY)
    return bytes(simulator.memory), tuple(simulator.registers)


def _frames(
    start: Start,
    listing: BasicListing,
    inputs: Iterable[str],
    seed: int = 0,
    frames: int = 65535,
) -> list[Frame]:
    if listing.memory:
        raise NoOpinion("a saved image of memory")
    person = Person(Z80(start), inputs)
    for line in typed_lines(listing.program, NOTATION):
        person.enter(line.encode("latin-1"))
    put_word(person.memory, SEED, seed)
    put_word(person.memory, FRAMES, frames)
    person.type(_keyed("RUN"))
    person.z80.run(TAKE_LINE, person.traps())
    return person.frames


def _keyed(text: str) -> bytes:
    return Tokeniser(NOTATION, ZXTEXT2P).typed(text).codes.encode("latin-1")


class Person:
    def __init__(self, z80: Z80, inputs: Iterable[str]) -> None:
        self.z80, self.memory = z80, z80.memory
        self.inputs = iter(inputs)
        self.frames: list[Frame] = []
        self.has_answered = False
        self.held = b""
        self.polled: set[int] = set()
        """The INKEY$s that have seen the keyboard as it is."""

    def type(self, codes: bytes) -> None:
        start = get_word(self.memory, E_LINE)
        self.z80.put(start, codes + bytes([CURSOR, END_OF_ROW]))
        for pointer in STKBOT, STKEND:
            put_word(self.memory, pointer, start + len(codes) + 2)

    def enter(self, line: bytes) -> None:
        """A REM may hold any code, so it is typed as dots and then filled in."""

        def refuse() -> None:
            raise RefusedLine(text_of(line))

        keys, rem, remark = line.partition(_keyed("REM"))
        if len(keys.lstrip(codes_of("0123456789"))):
            keys, rem, remark = line, b"", b""
        if keys.startswith(codes_of("0")) or {END_OF_ROW, CURSOR, 126} & set(keys):
            raise NoOpinion("a line that cannot be typed")
        self.type(keys + rem + codes_of("." * len(remark)))
        self.z80.run(TAKE_LINE, {LINE_STORED: self.z80.stop, WAIT_FOR_KEY: refuse})
        if remark:
            *_, (_, _, end) = stored_lines(self.memory)
            self.z80.put(end - len(remark), remark)

    def traps(self) -> Traps:
        return {
            0x02FB: self._lacking("a tape"),
            0x0340: self._lacking("a tape"),
            0x03C3: self._lacking("NEW"),
            WAIT_FOR_KEY: self._on_editor,
            0x06AE: self._on_report,
            0x088A: lambda: self.z80.jump(AFTER_PRINTER),
            0x0A2A: self._release_key,
            0x0F35: self._on_pause,
            0x0FA1: self._on_inkey,
            0x149A: self._release_key,
            0x1AC1: self._on_peek,
        }

    def _lacking(self, what: str) -> Callable[[], None]:
        def refuse() -> None:
            raise NoOpinion(what)

        return refuse

    def _tick(self, count: int) -> None:
        put_word(self.memory, FRAMES, get_word(self.memory, FRAMES) - count | 0x8000)

    def _rows(self) -> list[str]:
        return [text_of(row).rstrip(" ") for row in rows_in(bytearray(self.memory))]

    def _wait(self, **keys: Any) -> str | None:
        """Records a frame and takes the next input. With none left, the run ends."""
        start, end = get_word(self.memory, VARS), get_word(self.memory, E_LINE)
        variables = variables_in(bytes(self.memory[start:end]), NOTATION)
        text = "\n".join(self._rows()[:22]).rstrip("\n")
        self.frames.append(keys | {"text": text} | variables)
        answer = next(self.inputs, None)
        if answer is None:
            self.z80.stop()
        self._tick(50)
        return answer and answer.upper()

    def _press_key(self) -> None:
        prompt = "\n".join(self._rows()[22:]).strip("\n")
        key = (self._wait(wait="key", prompt=prompt) or "")[:1]
        if key in (" ", "£"):
            raise NoOpinion("BREAK")
        self.held = codes_of(key) or bytes([END_OF_ROW])
        self.polled.clear()

    def _release_key(self) -> None:
        if self.held:
            self.held = b""
            self.polled.clear()

    def _on_pause(self) -> None:
        is_endless = self.z80.bc >= 32768
        put_word(self.memory, FRAMES, self.z80.bc if is_endless else 0)
        if is_endless:
            self._press_key()
        self.z80.jump(AFTER_PAUSE)

    def _on_inkey(self) -> None:
        if self.memory[FLAGS] & RUNNING:
            site = get_word(self.memory, CH_ADD)
            if site in self.polled:
                (self._release_key if self.held else self._press_key)()
            self.polled.add(site)
        place = self.z80.rom.find(self.held, KEY_TABLE, END_OF_KEY_TABLE)
        if place < 0:
            raise NoOpinion("a character that has no key")
        for register, value in (B, 0), (C, len(self.held)), (DE, 0), (DE + 1, place):
            self.z80.registers[register] = value
        self.z80.jump(KEY_FOUND)

    def _on_editor(self) -> None:
        """An answer is echoed, which brings the ROM here again, and is then taken."""
        if not self.memory[FLAGX] & IN_INPUT:
            self.type(_keyed("CONT"))
        elif not self.has_answered:
            self._answer()
        self.has_answered = not self.has_answered and bool(
            self.memory[FLAGX] & IN_INPUT
        )
        self.z80.jump(ECHO_LINE if self.has_answered else TAKE_LINE)

    def _answer(self) -> None:
        if self.memory[DF_SZ] != 2:
            raise NoOpinion("INPUT with another size of the lower screen")
        is_number = self.memory[FLAGX] & INPUT_OF_NUMBER
        answer = self._wait(wait="number" if is_number else "string", prompt="") or ""
        if len(answer) > 29:
            raise NoOpinion("an answer that is longer than a row")
        try:
            self.type(
                _keyed(
                    answer if is_number else '"{}"'.format(answer.replace('"', '""'))
                )
            )
        except Refusal:
            raise NoOpinion("an answer that cannot be typed") from None
        self._release_key()

    def _on_peek(self) -> None:
        if self.z80.bc == FRAMES:
            self.z80.registers[A] = self.memory[FRAMES]
            self._tick(1)
            self.z80.jump(AFTER_PEEK)

    def _on_report(self) -> None:
        code, line = self.memory[ERR_NR] + 1 & 255, get_word(self.memory, PPC)
        answer = self._wait(report=f"{code:X}/{line if line < 32768 else 0}")
        if answer != "CONT" or code not in (5, 9):
            self.z80.stop()
