"""The way through: from a listing, by way of the IR and its passes, to a module."""

from __future__ import annotations

import types
from collections.abc import Callable, Iterator

from transpile.analysis.references import drop_unused_functions
from transpile.emit.module import Linkage, Translation, emit
from transpile.emit.runtime import SUPPORT
from transpile.ir.evaluator import runtime_namespace
from transpile.ir.nodes import Function, Program
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.passes.call_effects import mark_call_effects
from transpile.passes.cells import prefer_cells
from transpile.passes.coalesce import coalesce_locals
from transpile.passes.conditions import merge_conditions
from transpile.passes.dead import drop_dead_values
from transpile.passes.endings import cut_after_endings
from transpile.passes.formulas import fold_formulas
from transpile.passes.fragments import place_fragments
from transpile.passes.jumps import straighten_jumps
from transpile.passes.modes import resolve_modes
from transpile.passes.naming import name_locals
from transpile.passes.operands import trim_operands
from transpile.passes.signatures import prune_signatures
from transpile.passes.sinking import sink_values
from transpile.passes.values import name_values
from transpile.passes.wrappers import merge_wrappers
from transpile.structure.functions import find_functions
from transpile.structure.program import structure

Pass = Callable[[Program], None]


def each(*passes: Callable[[Function], None]) -> Pass:
    def run(program: Program) -> None:
        for function in program.functions:
            for run_pass in passes:
                run_pass(function)

    return run


PASSES: dict[str, tuple[Pass, ...]] = {
    "fragments": (place_fragments,),
    "modes": (resolve_modes,),
    "jumps": (straighten_jumps, cut_after_endings, drop_unused_functions),
    "functions": (find_functions,),
    "wrappers": (merge_wrappers,),
    "values": (each(name_values),),
    "dead": (each(drop_dead_values), straighten_jumps),
    "signatures": (prune_signatures,),
    "call_effects": (mark_call_effects,),
    "cells": (each(prefer_cells, drop_dead_values),),
    "sinking": (each(sink_values),),
    "operands": (each(trim_operands),),
    "formulas": (fold_formulas,),
    "coalesce": (each(coalesce_locals), straighten_jumps),
    "conditions": (each(merge_conditions, trim_operands),),
    "naming": (name_locals,),
}


def lower(listing: Listing, options: Options) -> Program:
    machine = MACHINES[listing.language]
    if options.programs and not machine.linker():  # only linked programs have names
        cause = (
            f"the entry '{options.programs[0]}' must be a number on the {machine.title}"
        )
        raise listing.source.error(cause)
    return machine.lowerer().lower(listing, options)


def stages(listing: Listing, options: Options) -> Iterator[tuple[str, Program]]:
    """The program as lowered, then after each pass. It is one object, which changes."""
    program = lower(listing, options)
    yield "lower", program
    for name, passes in PASSES.items():
        for run_pass in passes:
            run_pass(program)
        if name in program.own_passes:
            program.own_passes[name](program)
        yield name, program


def translate(
    listing: Listing, options: Options, *, shared_runtime: bool = False
) -> Translation:
    *_, (_, program) = stages(listing, options)
    linkage = Linkage.SHARED if shared_runtime else Linkage.STANDALONE
    return emit(listing, program, structure(program), linkage)


def load(listing: Listing, options: Options) -> types.ModuleType:
    """The generated module, unformatted and on the package's own runtime, for speed."""
    *_, (_, program) = stages(listing, options)
    text = emit(listing, program, structure(program), Linkage.IN_PROCESS).text
    module = types.ModuleType("generated")
    vars(module).update(runtime_namespace([*SUPPORT, *program.runtime]))
    exec(compile(text, "<generated>", "exec"), vars(module))  # noqa: S102
    return module
