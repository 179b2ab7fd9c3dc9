"""Turns a loop that does nothing but take time into a sleep.

for _ in range(1, 201):             sleep(0.9)
    pass
"""

from __future__ import annotations

from collections.abc import Callable

from transpile.analysis.graphs import blocks_of, predecessors
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Do,
    Expr,
    Function,
    Iterate,
    Jump,
    Local,
    Program,
)
from transpile.ir.summary import summary
from transpile.ir.walk import nodes_of
from transpile.passes.jumps import straighten

Sleep = Callable[[Expr], Expr]
"""Gives a call that lasts as long as the machine takes to run over these items."""


def sleep_for_delays(program: Program, sleep: Sleep) -> None:
    """Follows `localise`, so that no field counts the turns."""
    for function in program.functions:
        if _replace_delays(function, sleep):
            straighten([function])


def _replace_delays(function: Function, sleep: Sleep) -> bool:
    blocks, found = blocks_of(function), False
    sources = predecessors(blocks)
    read = {r for b in blocks for node in nodes_of(b) for r in summary(node).reads}
    for head in blocks:
        loop = head.exit
        if not isinstance(loop, Iterate) or not _only_leads_to(head, loop.body):
            continue
        is_unread = isinstance(loop.target, Local) and loop.target not in read
        ways_in = [block for block in sources[head] if block is not loop.body]
        if not is_unread or len(ways_in) != 1 or not ways_in[0].statements:
            continue
        match ways_in[0].statements[-1]:
            case Assign((made,), (Apply(_, (items,)),)) if made == loop.iterator:
                ways_in[0].statements[-1] = Do(sleep(items), places=loop.places)
                head.exit, found = Jump(loop.done), True
    return found


def _only_leads_to(head: Block, body: Block) -> bool:
    exit = body.exit
    return not body.statements and isinstance(exit, Jump) and exit.target is head
