"""An HP-41 listing's port."""

from __future__ import annotations

from typing import Any

from transpile.ir.nodes import Const, Program
from transpile.listing import Options
from transpile.machines.rpn.hp41.interpreter import INTERPRETER
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.port.lowering import PORT_RUNTIME, HP41PortLowering
from transpile.machines.rpn.port import floats
from transpile.machines.rpn.port.draft import CalculatorDraft
from transpile.machines.rpn.port.variables import Slot
from transpile.port.draft import Draft, Numbers
from transpile.runtime.rpn.driver import Driver
from transpile.runtime.rpn.hp41.display import shown_digits
from transpile.runtime.rpn.hp41.instructions import KEY_LABELS
from transpile.runtime.rpn.hp41.translated import HP41


def draft(listing: Focal, options: Options, numbers: Numbers) -> Draft:
    lowering = HP41PortLowering(listing, options)
    lowering.write_blocks()
    program = Program(
        ambients=(),
        functions=lowering.functions(),
        definitions=lowering.names.definitions(),
        runtime=PORT_RUNTIME,
        driver=Const(None),
    )
    return HP41Draft(listing, lowering, program, numbers)


class HP41Draft(CalculatorDraft):
    listing: Focal
    lowering: HP41PortLowering

    def labels(self) -> list[dict[int | str, int]]:
        memory = self.listing.programs
        programs: dict[int, dict[int | str, int]] = {}
        for line, start in self.lowering.starts.items():
            labels = programs.setdefault(memory.program(line).start, {})
            own = self.lowering.labels(line)
            for label in own if own or labels else [start.name.upper()]:
                if isinstance(label, int):
                    labels.setdefault(KEY_LABELS.get(label, label), line)
                elif memory.search(label, line) in (
                    None,
                    *range(line, line + len(own)),
                ):
                    labels[label] = line
        return list(programs.values())

    def reference(self) -> Driver[Any]:
        return INTERPRETER.driver(self.listing)

    def settings(self, m: HP41) -> dict[Slot, Any]:
        flags = {Slot("flag", number): value for number, value in enumerate(m.flags)}
        modes: dict[Slot, Any] = {Slot("is_off"): m.is_off, Slot("message"): m.message}
        if self.on_floats:
            angles = "rad" if m.flags[43] else "grad" if m.flags[42] else "deg"
            notation = "FIX" if m.flags[40] else "SCI"
            modes = floats.modes(notation, shown_digits(m.flags), angles)
        return {**flags, **modes, Slot("alpha"): m.alpha}
