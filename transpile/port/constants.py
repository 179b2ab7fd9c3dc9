"""Makes a constant of the module of a variable that routines share, and never change.

v.size = 8                          SIZE = 8
draw(v)                             draw()
"""

from __future__ import annotations

from collections import defaultdict

from transpile.analysis.graphs import all_blocks
from transpile.ir.names import AMBIGUOUS, Namespace, reserved_names
from transpile.ir.nodes import Assign, Cell, Definition, Expr, Global, Program
from transpile.ir.summary import is_constant
from transpile.ir.walk import nodes_of
from transpile.port.rewriting import rewrite_program, targets_of
from transpile.port.usage import Usage, Variables


def name_constants(program: Program, variables: Variables) -> None:
    """For variables that are set before they are read, unless a read says otherwise."""
    usage = Usage(program, variables)
    values: dict[Expr, set[Expr | None]] = defaultdict(set)
    for block in all_blocks(program):
        for node in nodes_of(block):
            targets = targets_of(node)
            is_single = isinstance(node, Assign) and len(targets) == 1
            value = node.values[0] if is_single and isinstance(node, Assign) else None
            for target in targets:
                values[target].add(value)
            for cell in usage.access(node).doubtful:
                values[cell].add(None)
    crossing = {c for t in (usage.inputs, usage.outputs) for n in t for c in t[n]}
    crossing -= {cell for cells in variables.results.values() for cell in cells}
    # No port imports a name of one letter.
    names = Namespace(
        {n for n in reserved_names(program) if n[1:]} | AMBIGUOUS | {"GAME"}
    )
    constants: dict[Expr, Expr] = {}
    for cell in sorted(crossing, key=lambda cell: (str(cell.key), cell.type)):
        value = values[cell].pop() if len(values[cell]) == 1 else None
        if value and is_constant(value):
            name = names.claim(str(cell.key).upper())
            constants[cell] = Global(name, cell.type)
            program.definitions.append(Definition(name, value))
    for block in all_blocks(program):
        block.statements = [
            node
            for node in block.statements
            if not any(target in constants for target in targets_of(node))
        ]
    rewrite_program(program, lambda e: constants.get(e, e) if type(e) is Cell else e)
