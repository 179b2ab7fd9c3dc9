"""The parts that every BASIC has in common. Each finds the dialect in the listing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol

if TYPE_CHECKING:
    from transpile.machines.basic.syntax.nodes import SpectrumListing


class BasicMachine(protocol.Machine["SpectrumListing"]):
    def lowerer(self) -> protocol.Lowerer[SpectrumListing]:
        from transpile.machines.basic.lower import program

        return program

    def interpreter(self) -> protocol.Interpreter[SpectrumListing]:
        from transpile.machines.basic.interpreter import statements

        return statements

    def surveyor(self) -> protocol.Surveyor[SpectrumListing]:
        from transpile.machines.basic.analysis import survey

        return survey
