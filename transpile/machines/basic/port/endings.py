"""How a port's main function ends, and starts again."""

from __future__ import annotations

from transpile.analysis.graphs import all_blocks, blocks_of, reachable
from transpile.analysis.references import callees
from transpile.ir.names import Namespace, reserved_names
from transpile.ir.nodes import (
    Apply,
    Block,
    Call,
    Do,
    Expr,
    Function,
    Global,
    Halt,
    Jump,
    Program,
    Return,
    Transfer,
)
from transpile.ir.ops import ANYTHING
from transpile.ir.walk import changed, successors
from transpile.machines.basic.lower.operations import ZX, method, report
from transpile.machines.basic.lower.program import READERS
from transpile.machines.basic.port.statements import machine_call
from transpile.port.rewriting import mentions, rewrite_program


def loop_for_run(program: Program, main: Function) -> None:
    """RUN is a jump, where no subroutine has to be left for it."""
    blocks = all_blocks(program)
    parts = list(mentions(blocks))
    functions = {Global(function.name): function for function in program.functions}
    runs = {block: call for block in blocks if (call := _run_call(block))}
    lines = (call.args[-1] for call in runs.values())
    starts = {main, *(functions[line] for line in lines if isinstance(line, Global))}
    called = {part.function for part in parts if isinstance(part, Call)}
    called |= {f.name for f in program.functions if f.public and f is not main}
    routines = (f for f in program.functions if f not in starts or f.name in called)
    inside = reachable((routine.entry for routine in routines), successors)
    reads = any(machine_call(part, *READERS.values()) for part in parts)
    for block, call in runs.items():
        if block not in inside:
            places, line = block.exit.places, call.args[-1]
            for name in ["restore"] * reads + ["clear"]:
                block.statements.append(
                    Do(method(ZX, name, effects=ANYTHING), places=places)
                )
            start = functions[line] if isinstance(line, Global) else main
            block.exit = Jump(start.entry, places=places)


def _run_call(block: Block) -> Apply | None:
    exit = block.exit
    return machine_call(exit.value, "run") if isinstance(exit, Halt) else None


def return_at_ends(program: Program, main: Function) -> None:
    """The program ends when `main` returns, so a RETURN must not get that far."""
    blocks = blocks_of(main)
    is_called = any(main.name in callees(function) for function in program.functions)
    if is_called or any(isinstance(block.exit, Transfer) for block in blocks):
        _wrap(program, main)
        return
    for block in blocks:
        match block.exit:
            case Return():
                block.exit = Halt(report("7"), places=block.exit.places)
            case Halt(call) if machine_call(call, "end", "stop"):
                block.exit = Return(places=block.exit.places)


def _wrap(program: Program, main: Function) -> None:
    name = Namespace(reserved_names(program)).claim(main.entry.name)
    inner = Function(name, main.entry)
    program.functions.append(inner)

    def change(expr: Expr) -> Expr:
        calls_main = isinstance(expr, Call) and expr.function == main.name
        return changed(expr, function=name) if calls_main else expr

    rewrite_program(program, change)
    call, exits = inner.call(()), (block.exit for block in blocks_of(inner))
    main.entry = Block(main.name, -1, [], Halt(call))
    if any(isinstance(exit, Return | Transfer) for exit in exits):
        main.entry = Block(main.name, -1, [Do(call)], Halt(report("7")))
