"""The HP-25's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol

if TYPE_CHECKING:
    from transpile.machines.rpn.hp25.listing import HP25Listing


class HP25Machine(protocol.Machine["HP25Listing"]):
    language = "hp25"
    title = "HP-25"
    text_suffixes = (".hp25", ".25")

    def parser(self) -> protocol.Parser[HP25Listing]:
        from transpile.machines.rpn.hp25.syntax import parse

        return parse

    def recogniser(self) -> protocol.Recogniser:
        from transpile.machines.rpn.hp25.syntax import recognise

        return recognise

    def lowerer(self) -> protocol.Lowerer[HP25Listing]:
        from transpile.machines.rpn.hp25.lower import program

        return program

    def exhibitor(self) -> protocol.Exhibitor[HP25Listing]:
        from transpile.machines.rpn.hp25 import exhibit

        return exhibit

    def porter(self) -> protocol.Porter[HP25Listing]:
        from transpile.machines.rpn.hp25 import port

        return port

    def interpreter(self) -> protocol.Interpreter[HP25Listing]:
        from transpile.machines.rpn.hp25.interpreter import INTERPRETER

        return INTERPRETER

    def surveyor(self) -> protocol.Surveyor[HP25Listing]:
        from transpile.machines.rpn.hp25 import survey

        return survey

    def generator(self) -> protocol.Generator[HP25Listing]:
        from transpile.fuzz.generators import hp25

        return hp25

    def simulator(self) -> protocol.Simulator:
        from transpile.fuzz.simulators.hp25 import firmware

        return firmware
