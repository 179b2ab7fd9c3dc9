"""The ZX81's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol
from transpile.machines.basic.machine import BasicMachine

if TYPE_CHECKING:
    from transpile.machines.basic.dialect import Dialect
    from transpile.machines.basic.syntax.nodes import BasicListing


class ZX81Machine(BasicMachine):
    language = "zx81"
    title = "ZX81"
    dialect_of = "spectrum"
    models = r"ZX\W?81|(?:Timex(?:\WSinclair)?|T/?S)\W?1[05]00"
    text_suffixes = (".bas",)
    binary_suffixes = (".81", ".p81")
    loose_suffixes = (".p",)

    def signs_in(self, content: str | bytes) -> protocol.Signs:
        from transpile.machines.basic.zx81.signs import signs_in

        return signs_in(content) if isinstance(content, str) else protocol.Signs()

    def dialect(self) -> Dialect:
        from transpile.machines.basic.zx81.dialect import ZX81

        return ZX81

    def binary_reader(self) -> protocol.BinaryReader:
        from transpile.machines.basic.zx81.binary import ImageReader

        return ImageReader(self.dialect())

    def generator(self) -> protocol.Generator[BasicListing]:
        from transpile.fuzz.generators import zx81

        return zx81

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.zx81 import firmware

        return firmware
