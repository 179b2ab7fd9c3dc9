"""From the functions of the IR to structured code, in the order of the listing."""

from __future__ import annotations

from transpile.analysis.graphs import blocks_of
from transpile.analysis.references import uses_positions
from transpile.ir.names import Namespace, reserved_names
from transpile.ir.nodes import Block, Function, Program, Return
from transpile.ir.spelling import width
from transpile.ir.summary import is_atom, summary
from transpile.ir.walk import called_by, copy_blocks, nodes_of, retargeted
from transpile.passes.naming import name_locals
from transpile.structure.functions import promote
from transpile.structure.layout import TooDeep
from transpile.structure.nesting import Nester
from transpile.structure.polish import Polisher
from transpile.structure.tree import Structured, all_items, places_of

# In columns: a longer one is not worth repeating.
WIDEST_RETURN = 24


def structure(program: Program) -> list[Structured]:
    while True:
        names = Namespace(reserved_names(program))
        done: list[Structured] = []
        unsolved: set[Block] = set()
        for function in program.functions:
            _unshare_endings(function)
            try:
                nester = Nester(function, names)
            except TooDeep as error:
                unsolved.update(error.heads)
                continue
            done += nester.run()
            unsolved |= nester.pieces.unsolved
        if not unsolved:
            break
        promote(program, unsolved)
        name_locals(program)
    polisher = Polisher(places_show=uses_positions(program))
    for each in done:
        each.returns = places_of(
            i for i in all_items(each.code) if isinstance(i, Return)
        )
        each.code = polisher.function(each.code)
    return sorted(done, key=lambda each: each.function.entry.order)


def _unshare_endings(function: Function) -> None:
    """A short way out can be written anywhere, so nothing need jump to one."""

    def own(target: Block) -> Block:
        return copy_blocks([target])[target] if _is_short_ending(target) else target

    for block in blocks_of(function):
        block.exit = retargeted(block.exit, own)


def _is_short_ending(block: Block) -> bool:
    first, *rest = nodes_of(block)
    if called_by(first):
        return not rest or (len(rest) == 1 and isinstance(rest[0], Return))
    if not isinstance(first, Return):
        return False
    # A formula over what the branches worked out is better written once, after them.
    plain = all(map(is_atom, first.values)) or not summary(first).reads
    return plain and sum(map(width, first.values)) <= WIDEST_RETURN
