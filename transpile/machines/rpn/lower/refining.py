"""The passes that the calculators add to the back end's."""

from __future__ import annotations

from functools import partial

from transpile.ir.nodes import OwnPasses, Program
from transpile.machines.rpn.lower.counters import localise_counters
from transpile.machines.rpn.lower.loops import mark_counted_loops
from transpile.machines.rpn.lower.ranges import Ranges
from transpile.machines.rpn.lower.wholes import Sources, use_plain_ints
from transpile.passes.dead import drop_dead_values
from transpile.passes.formulas import fold_formulas
from transpile.passes.jumps import straighten


def own_passes(sources: Sources) -> OwnPasses:
    return {"formulas": partial(_use_ints, sources=sources), "coalesce": _mark_loops}


def _use_ints(program: Program, sources: Sources) -> None:
    for function in program.functions:
        ranges = Ranges(program, function)
        if localise_counters(ranges):
            straighten([function])
            ranges = Ranges(program, function)
        use_plain_ints(ranges, sources)
        drop_dead_values(function)
    fold_formulas(program)


def _mark_loops(program: Program) -> None:
    for function in program.functions:
        mark_counted_loops(function)
