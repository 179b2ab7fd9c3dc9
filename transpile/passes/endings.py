"""Ends a block at a call of a function that never returns.

x = game_over(x)            halt game_over(x)
goto b4
"""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import callees_first
from transpile.ir.nodes import Block, Call, Halt, Program, Return, Transfer
from transpile.ir.walk import called_by


def cut_after_endings(program: Program) -> None:
    endings: set[str] = set()
    for function in callees_first(program):
        for block in blocks_of(function):
            _cut(block, endings)
        exits = (block.exit for block in blocks_of(function))
        if not function.decorators and not any(
            isinstance(exit, (Return, Transfer)) for exit in exits
        ):
            endings.add(function.name)


def _cut(block: Block, endings: set[str]) -> None:
    for number, statement in enumerate(block.statements):
        call = called_by(statement)
        if isinstance(call, Call) and call.function in endings:
            block.exit = Halt(call, places=statement.places)
            del block.statements[number:]
            return
