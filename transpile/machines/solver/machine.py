"""The solver's parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from transpile.machines import protocol

if TYPE_CHECKING:
    from transpile.machines.solver.syntax.nodes import Equation


class SolverMachine(protocol.Machine["Equation"]):
    language = "hp17b"
    title = "HP-17B solver"
    models = r"(?:HP\W?|\b)(?:1[79]B|27S|18C)|HP\W?1[79]\b"
    text_suffixes = (".hp17b",)

    def parser(self) -> protocol.Parser[Equation]:
        from transpile.machines.solver.syntax import parse

        return parse

    def recogniser(self) -> protocol.Recogniser:
        from transpile.machines.solver.syntax import recognise

        return recognise

    def lowerer(self) -> protocol.Lowerer[Equation]:
        from transpile.machines.solver.lower import program

        return program

    def porter(self) -> protocol.Porter[Equation]:
        from transpile.machines.solver.port import program

        return program

    def exhibitor(self) -> protocol.Exhibitor[Equation]:
        from transpile.machines.solver import exhibit

        return exhibit

    def interpreter(self) -> protocol.Interpreter[Equation]:
        from transpile.machines.solver import interpreter

        return interpreter

    def generator(self) -> protocol.Generator[Equation]:
        from transpile.fuzz.generators import solver

        return solver
