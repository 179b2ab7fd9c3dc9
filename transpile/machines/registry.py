"""The one list of the machines."""

from __future__ import annotations

from transpile.machines.basic.spectrum.machine import SpectrumMachine
from transpile.machines.basic.ts2068.machine import TimexMachine
from transpile.machines.basic.zx81.machine import ZX81Machine
from transpile.machines.protocol import AnyMachine
from transpile.machines.rpn.hp25.machine import HP25Machine
from transpile.machines.rpn.hp41.machine import HP41Machine
from transpile.machines.solver.machine import SolverMachine

_ALL: tuple[AnyMachine, ...] = (
    HP25Machine(),
    HP41Machine(),
    SolverMachine(),
    SpectrumMachine(),
    TimexMachine(),
    ZX81Machine(),
)
MACHINES = {machine.language: machine for machine in _ALL}


def dialects_of(machine: AnyMachine) -> list[AnyMachine]:
    return [each for each in _ALL if each.dialect_of == machine.language]
