"""The HP-41's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol

if TYPE_CHECKING:
    from transpile.machines.rpn.hp41.listing import Focal


class HP41Machine(protocol.Machine["Focal"]):
    language = "hp41"
    title = "HP-41"
    models = r"(?:HP|DM)\W?41|\b41C[VX]?\b"
    text_suffixes = (".hp41", ".41", ".rpn", ".foc")
    binary_suffixes = (".raw", ".p41", ".lif")
    loose_suffixes = (".mod", ".dat", ".bin")

    def signs_in(self, content: str | bytes) -> protocol.Signs:
        from transpile.machines.rpn.hp41.syntax.binary import is_from_hp42s

        is_foreign = isinstance(content, bytes) and is_from_hp42s(content)
        return protocol.Signs(written_by="HP-42S or Free42" * is_foreign)

    def parser(self) -> protocol.Parser[Focal]:
        from transpile.machines.rpn.hp41.syntax import parse

        return parse

    def recogniser(self) -> protocol.Recogniser:
        from transpile.machines.rpn.hp41.syntax import recognise

        return recognise

    def binary_reader(self) -> protocol.BinaryReader:
        from transpile.machines.rpn.hp41.syntax import binary

        return binary

    def linker(self) -> protocol.Linker:
        from transpile.machines.rpn.hp41.syntax import assemble

        return assemble

    def lowerer(self) -> protocol.Lowerer[Focal]:
        from transpile.machines.rpn.hp41.lower import program

        return program

    def exhibitor(self) -> protocol.Exhibitor[Focal]:
        from transpile.machines.rpn.hp41 import exhibit

        return exhibit

    def porter(self) -> protocol.Porter[Focal]:
        from transpile.machines.rpn.hp41.port import program

        return program

    def interpreter(self) -> protocol.Interpreter[Focal]:
        from transpile.machines.rpn.hp41.interpreter import INTERPRETER

        return INTERPRETER

    def surveyor(self) -> protocol.Surveyor[Focal]:
        from transpile.machines.rpn.hp41 import survey

        return survey

    def generator(self) -> protocol.Generator[Focal]:
        from transpile.fuzz.generators import hp41

        return hp41

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.hp41 import firmware

        return firmware
