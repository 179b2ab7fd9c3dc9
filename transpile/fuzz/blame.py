"""Which part of the compiler a difference comes from."""

from __future__ import annotations

from types import CodeType

from transpile import compiler
from transpile.fuzz.case import Case
from transpile.fuzz.difference import MODULE, PORT, Difference, hold
from transpile.fuzz.judge import Judge
from transpile.fuzz.limits import metered, traced
from transpile.fuzz.modules import LINES_A_STEP, SPARE_LINES
from transpile.ir import evaluator
from transpile.ir.nodes import Program
from transpile.ir.verifier import verify
from transpile.runtime.frames import Frame

LOWERING, LAYOUT = "lowering", "structuring or emission"
PACKAGING = "formatting, or copying the runtime"
PORTING = "porting: the module agrees"
REFERENCE = "the interpreter, or the runtime that it shares with the module"
# The evaluator's own lines, for one line of a module.
EVALUATOR_LINES = 100


def blame(case: Case, difference: Difference, judge: Judge) -> str:
    """The first stage after which the IR no longer gives the interpreter's frames."""
    if difference.party == PORT:
        of_module = Judge(most_steps=judge.most_steps).try_case(case).difference
        return blame(case, of_module, judge) if of_module else PORTING
    if difference.party != MODULE:
        return REFERENCE
    frames, events = traced(case, judge.most_steps)
    stages = compiler.stages(case.listing, case.options)

    def after_next_stage() -> list[Frame]:
        return _evaluated(next(stages)[1], case, len(events))

    for culprit in LOWERING, *(f'the pass "{name}"' for name in compiler.PASSES):
        if hold("evaluator", after_next_stage, frames):
            return culprit
    unformatted = Judge(most_steps=judge.most_steps).try_case(case)
    return LAYOUT if unformatted.difference else PACKAGING


def _evaluated(program: Program, case: Case, steps: int) -> list[Frame]:
    verify(program)
    with metered(_evaluates, EVALUATOR_LINES * (LINES_A_STEP * steps + SPARE_LINES)):
        return evaluator.evaluate(program, case.inputs, **case.setup)


def _evaluates(code: CodeType) -> bool:
    return code.co_filename == evaluator.__file__
