"""The Spectrum's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol
from transpile.machines.basic.machine import BasicMachine

if TYPE_CHECKING:
    from transpile.machines.basic.syntax.nodes import SpectrumListing


class SpectrumMachine(BasicMachine):
    language = "spectrum"
    title = "ZX Spectrum"
    text_suffixes = (".bas",)
    binary_suffixes = (".tap", ".tzx")

    def parser(self) -> protocol.Parser[SpectrumListing]:
        from transpile.machines.basic.syntax import parse

        return parse

    def recogniser(self) -> protocol.Recogniser:
        from transpile.machines.basic.syntax import recognise

        return recognise

    def binary_reader(self) -> protocol.BinaryReader:
        from transpile.machines.basic.spectrum import binary

        return binary

    def generator(self) -> protocol.Generator[SpectrumListing]:
        from transpile.fuzz.generators import basic

        return basic

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.spectrum import firmware

        return firmware
