"""How a port of an HP-25 program differs from its family's."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from transpile.ir.builder import apply
from transpile.ir.names import module_namespace
from transpile.ir.nodes import Cell, Const, Expr, Program
from transpile.listing import Options
from transpile.machines.rpn.hp25.interpreter import INTERPRETER
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.machines.rpn.hp25.lower.flow import HP25Flow
from transpile.machines.rpn.hp25.lower.program import (
    RUNTIME,
    HP25Instructions,
    HP25Lowering,
)
from transpile.machines.rpn.hp25.lower.registers import register_attributes
from transpile.machines.rpn.lower.ops import applied, literal
from transpile.machines.rpn.lower.program import Lowering
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port import floats
from transpile.machines.rpn.port.draft import CalculatorDraft
from transpile.machines.rpn.port.lowering import PortLowering
from transpile.machines.rpn.port.stops import PAUSE, Stop
from transpile.machines.rpn.port.variables import RESERVED, Memory, Slot
from transpile.port.draft import Draft, Numbers
from transpile.runtime.rpn.driver import Driver
from transpile.runtime.rpn.hp25.calculator import HP25, REGISTERS
from transpile.runtime.rpn.hp25.porting import SUMS
from transpile.runtime.rpn.instructions import Control, Effect, Instruction

PORT_RUNTIME = (
    *RUNTIME,
    "transpile.runtime.rpn.porting",
    "transpile.runtime.rpn.hp25.porting",
)


def draft(listing: HP25Listing, options: Options, numbers: Numbers) -> Draft:
    lowering = HP25PortLowering(listing, options)
    lowering.write_blocks()
    functions = list(lowering.starts.values())
    program = Program(
        ambients=(), functions=functions, runtime=PORT_RUNTIME, driver=Const(None)
    )
    return HP25Draft(listing, lowering, program, numbers)


class HP25Draft(CalculatorDraft):
    listing: HP25Listing

    def labels(self) -> list[dict[int | str, int]]:
        return [{step: step for step in self.lowering.starts}]

    def reference(self) -> Driver[Any]:
        return INTERPRETER.driver(self.listing)

    def settings(self, m: HP25) -> dict[Slot, Any]:
        if self.on_floats:
            angles = m.angle_mode.lower().replace("grd", "grad")
            return floats.modes(*m.display_mode, angles)
        return {Slot("display_mode"): m.display_mode, Slot("angle_mode"): m.angle_mode}


class PortInstructions(HP25Instructions):
    def __init__(self, memory: Memory) -> None:
        super().__init__(REGISTERS)
        self.memory = memory

    def register(self, operand: int | str, indirect: bool = False) -> Cell:
        return self.memory.register(int(operand))

    def lower(self, instruction: Instruction, **keywords: Expr) -> Expr | None:
        match instruction.name:
            case "REG":
                for number in range(len(REGISTERS)):
                    self.write(self.register(number), self.zero)
            case "PAUSE":
                self.builder.do(apply(PAUSE, LEVELS[0]))
            case "Σ+" | "Σ-":
                self._tally(instruction.name[1])
            case "PRGM":
                pass
            case _:
                return super().lower(instruction, **keywords)
        return None

    def _tally(self, sign: str) -> None:
        def computed(name: str, *operands: Expr) -> Expr:
            return applied(self.operations[name], operands, True)

        x, y, count = *LEVELS[:2], self.register(3)
        terms = literal(1), y, computed("*", x, y), computed("x^2", x), x
        for number, term in zip(SUMS, terms, strict=True):
            total = self.register(number)
            self.write(total, computed(sign, total, term))
        self.stack.move(Effect.UNARY, [self.builder.keep(count)])
        self.stack.set_lift(False)


class HP25PortLowering(PortLowering, HP25Lowering):
    def __init__(self, listing: HP25Listing, options: Options) -> None:
        attributes = register_attributes(listing, options.names)
        chosen = {n: name.rstrip("_") for n, name in enumerate(attributes)}
        chosen = {n: name for n, name in chosen.items() if name != REGISTERS[n]}
        names = module_namespace(PORT_RUNTIME, (*RESERVED, "run"))
        self.memory, self.stops = Memory(chosen, names), {}
        flow = HP25Flow(listing, options.entries)
        Lowering.__init__(self, listing, flow, PortInstructions(self.memory))
        stops = [n for n in sorted(flow.reached) if flow.control(n) is Control.STOP]
        onward = {step: self.landing(step + 1, [1]) for step in stops}
        self.endings = {n for n, to in onward.items() if to == 1 or self.is_end(to)}
        steps = flow.entries - {step + 1 for step in stops} | {1}
        steps |= flow.entries.intersection(options.entries)
        self.starts = {
            step: self.routine("run" if step == 1 else self.block_name(step), step)
            for step in sorted(steps)
        }
        for start in self.starts.values():
            start.public = True

    def is_end(self, line: int) -> bool:
        return self.flow.at(line) == Instruction("GTO", 0)

    def resumes_at(self, line: int) -> int:
        return 1 if self.is_end(line) else line + 1

    def sums_of(self, line: int) -> Collection[int]:
        return SUMS if self.flow.at(line).name in ("Σ+", "Σ-") else ()

    def stop(self, resume: int) -> None:
        if self.waits(self.line):
            self.ask(self.line, self.line, Stop())
        else:
            self.finish()
