"""The parts that every BASIC has in common. Each finds the dialect in the listing."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING

from transpile.machines import protocol

if TYPE_CHECKING:
    from transpile.machines.basic.dialect import Dialect
    from transpile.machines.basic.syntax.nodes import BasicListing


class BasicMachine(protocol.Machine["BasicListing"]):
    @abstractmethod
    def dialect(self) -> Dialect: ...

    def parser(self) -> protocol.Parser[BasicListing]:
        from transpile.machines.basic.syntax.parse import TextParser

        return TextParser(self.dialect())

    def recogniser(self) -> protocol.Recogniser:
        from transpile.machines.basic.syntax import recognise

        return recognise

    def lowerer(self) -> protocol.Lowerer[BasicListing]:
        from transpile.machines.basic.lower import program

        return program

    def porter(self) -> protocol.Porter[BasicListing]:
        from transpile.machines.basic.port import program

        return program

    def exhibitor(self) -> protocol.Exhibitor[BasicListing]:
        from transpile.machines.basic import exhibit

        return exhibit

    def interpreter(self) -> protocol.Interpreter[BasicListing]:
        from transpile.machines.basic.interpreter import driver

        return driver

    def surveyor(self) -> protocol.Surveyor[BasicListing]:
        from transpile.machines.basic.analysis import survey

        return survey
