"""Moves a routine into a caller that does no more than hand it the stack.

def key_a(m):                   def key_a(m):
    x, y = label_a(m.x, m.y)        m.stop(x=m.x * 2, y=m.y)
    m.stop(x=x, y=y)
def label_a(x, y):
    return x * 2, y
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from transpile.analysis.graphs import blocks_of
from transpile.analysis.liveness import assigned_locals
from transpile.analysis.references import (
    callees,
    callees_first,
    exported,
    uses_positions,
)
from transpile.ir.nodes import (
    Assign,
    Block,
    Do,
    Function,
    Halt,
    Jump,
    Local,
    Program,
    Return,
    Transfer,
)
from transpile.ir.summary import weight
from transpile.ir.walk import Node, called_by, nodes_of, rename, set_nodes

# A wrapper is the call, the stop, and at most a line more.
HEAVIEST_WRAPPER = 3


def merge_wrappers(program: Program) -> None:
    if uses_positions(program):
        return  # An error in an argument, or in an FN, is reported at the call.
    calls = Counter(
        name for function in program.functions for name in callees(function)
    )
    fixed = exported(program)
    movable = {
        function.name: function
        for function in program.functions
        if calls[function.name] == 1 and function.name not in fixed
        if (function.parameters or function.results) and not function.decorators
        if not function.tangle and not _transfers(function)
    }
    for wrapper in callees_first(program):
        block = wrapper.entry
        if (
            not isinstance(block.exit, (Halt, Return))
            or weight(block) > HEAVIEST_WRAPPER
        ):
            continue
        for number, node in enumerate(nodes_of(block)):
            call = called_by(node)
            if call and call.function in movable and call.function != wrapper.name:
                routine = movable.pop(call.function)
                _inline(wrapper, number, routine)
                program.functions.remove(routine)
                break


def return_to(site: Node, after: Sequence[Node], blocks: Iterable[Block]) -> None:
    """Replaces each return by what the calling statement does, and what follows it."""
    for block in blocks:
        if not isinstance(ending := block.exit, Return):
            continue
        taking: list[Node]
        if isinstance(site, Assign):
            taking = [Assign(site.targets, ending.values, places=ending.places)]
        else:  # Nothing takes the results, but giving them may have effects.
            acting = (value for value in ending.values if not isinstance(value, Local))
            taking = [Do(value, places=ending.places) for value in acting]
        set_nodes(block, [*block.statements, *taking, *after])


def _transfers(function: Function) -> bool:
    return any(isinstance(block.exit, Transfer) for block in blocks_of(function))


def _inline(wrapper: Function, number: int, routine: Function) -> None:
    nodes = nodes_of(wrapper.entry)
    site, after = nodes[number], nodes[number + 1 :]
    call = called_by(site)
    assert call
    own = [*wrapper.parameters, *assigned_locals([wrapper.entry])]
    shift = 1 + max((local.version for local in own), default=0)
    blocks = blocks_of(routine)
    fresh = {
        local: Local(local.name, local.type, local.version + shift)
        for local in (*routine.parameters, *assigned_locals(blocks))
    }
    for block in blocks:
        set_nodes(block, [rename(node, fresh) for node in nodes_of(block)])
    return_to(site, after, blocks)
    parameters = tuple(fresh[local] for local in routine.parameters)
    passing = [Assign(parameters, call.args)] if parameters else []
    wrapper.entry = Block(routine.entry.name, routine.entry.order)
    set_nodes(wrapper.entry, [*nodes[:number], *passing, Jump(routine.entry)])
    wrapper.doc = wrapper.doc or routine.doc
