"""The Timex 2068's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol
from transpile.machines.basic.machine import BasicMachine

if TYPE_CHECKING:
    from transpile.machines.basic.dialect import Dialect
    from transpile.machines.basic.syntax.nodes import BasicListing


class TimexMachine(BasicMachine):
    language = "ts2068"
    title = "Timex/Sinclair 2068"
    text_suffixes = (".bas",)
    binary_suffixes = (".tap", ".tzx", ".pzx")
    models = r"(?:TS|TC|T/S|Timex(?:[ /-]Sinclair)?)[ -]?2068"
    dialect_of = "spectrum"

    def signs_in(self, content: str | bytes) -> protocol.Signs:
        from transpile.machines.basic.ts2068 import signs

        if isinstance(content, bytes):
            return signs.signs_on_tape(content)
        return signs.signs_in_text(content)

    def dialect(self) -> Dialect:
        from transpile.machines.basic.ts2068.dialect import TS2068

        return TS2068

    def binary_reader(self) -> protocol.BinaryReader:
        from transpile.machines.basic.spectrum.binary import TapeReader

        return TapeReader(self.dialect())

    def exhibitor(self) -> protocol.Exhibitor[BasicListing]:
        from transpile.machines.basic.ts2068 import exhibit

        return exhibit

    def generator(self) -> protocol.Generator[BasicListing]:
        from transpile.fuzz.generators import ts2068

        return ts2068

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.ts2068 import firmware

        return firmware
