"""The Timex's own ROM as a third opinion. The person brings it."""

from __future__ import annotations

import hashlib
import importlib.util
from collections.abc import Iterable
from functools import partial

from transpile.fuzz.simulators.opinions import NoFirmware, NoOpinion
from transpile.fuzz.simulators.spectrum.firmware import Person, frames_of
from transpile.fuzz.simulators.ts2068.z80 import TimexZ80
from transpile.fuzz.simulators.z80 import PC
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.machines.protocol import Firmware
from transpile.runtime.basic.board import Frame

# Of the 16K home ROM followed by the 8K extension.
ROM_SHA256 = "278e515f8816ea048fa0f167e664a4a09660d8fa17bfce8cfa99f70ebbe208e0"
FLAGS, SHOWS_CHARACTERS = 23611, 0x10
IN_FUNCTION = 0x3867


def is_rom(data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == ROM_SHA256


def load(roms: Iterable[bytes]) -> Firmware:
    rom = next(filter(is_rom, roms), None)
    if rom is None:
        raise NoFirmware("give the Timex 2068's ROM of 24K with --rom")
    if importlib.util.find_spec("skoolkit") is None:
        raise NoFirmware("the Timex's ROM needs a simulator: pip install skoolkit")
    return partial(_frames, rom)


def _frames(
    rom: bytes,
    listing: BasicListing,
    inputs: Iterable[str],
    seed: int = 0,
    frames: int = 0,
) -> list[Frame]:
    return frames_of(TimexPerson(TimexZ80(rom), listing, inputs), seed, frames)


class TimexPerson(Person):
    report_texts = 0x0F66

    def before_start(self) -> None:
        """The editor's echo of a lone RUN would leave the keywords showing."""
        self.memory[FLAGS] &= ~SHOWS_CHARACTERS
        if self.listing.program.auto_start is not None:
            self.memory[FLAGS] |= SHOWS_CHARACTERS

    def _on_new(self) -> None:
        raise NoOpinion("NEW, after which the ROM prints its makers' names")

    def _on_port(self, port: int) -> int:
        if self.z80.registers[PC] == IN_FUNCTION and not port & 1:
            raise NoOpinion("a port")
        return 255
