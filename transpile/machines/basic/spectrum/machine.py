"""The Spectrum's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol
from transpile.machines.basic.machine import BasicMachine

if TYPE_CHECKING:
    from transpile.machines.basic.dialect import Dialect
    from transpile.machines.basic.syntax.nodes import BasicListing


class SpectrumMachine(BasicMachine):
    language = "spectrum"
    title = "ZX Spectrum"
    text_suffixes = (".bas",)
    binary_suffixes = (".tap", ".tzx", ".pzx", ".z80", ".sna", ".szx")

    def dialect(self) -> Dialect:
        from transpile.machines.basic.spectrum.dialect import SPECTRUM

        return SPECTRUM

    def binary_reader(self) -> protocol.BinaryReader:
        from transpile.machines.basic.spectrum.binary import TapeReader

        return TapeReader(self.dialect())

    def exhibitor(self) -> protocol.Exhibitor[BasicListing]:
        from transpile.machines.basic.spectrum import exhibit

        return exhibit

    def generator(self) -> protocol.Generator[BasicListing]:
        from transpile.fuzz.generators import basic

        return basic

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.spectrum import firmware

        return firmware
