"""Straightens the graph: decides constant tests, joins chains, skips empty blocks.

b0: a = f()                 b0: a = f()
    if True goto b1 else b3     g(a)
b1: g(a)                        goto b4
    goto b2
b2: goto b4
"""

from __future__ import annotations

from collections import defaultdict

from transpile.analysis.graphs import predecessors, reverse_postorder
from transpile.ir.nodes import (
    Block,
    Branch,
    Const,
    Do,
    Exit,
    Function,
    Iterate,
    Jump,
    Plain,
    Program,
    Switch,
)
from transpile.ir.summary import summary
from transpile.ir.walk import changed, inheriting, operands, retargeted, successors
from transpile.source import Place

# The place of a jump is worth a mention only beside the code that it leads to.
NEARBY = 8


def straighten_jumps(program: Program) -> None:
    straighten(program.functions)


def straighten(functions: list[Function]) -> None:
    while True:
        entries = [function.entry for function in functions]
        # Joining comes first, so that a label lends its name to the code after it.
        blocks = _join_chains(reverse_postorder(entries, _decided_successors), entries)
        if not _skip_empty_blocks(blocks):
            return


def decided(exit: Exit) -> Exit:
    """A plain jump, if the exit tests a constant."""
    match exit:
        case Branch(Const(value), then, otherwise):
            return Jump(then if value else otherwise, places=exit.places)
        case Switch(Const(value), cases, default):
            chosen = next((to for values, to in cases if value in values), default)
            return Jump(chosen, places=exit.places)
    return exit


def _decided_successors(block: Block) -> tuple[Block, ...]:
    if not isinstance(block.exit, (Branch, Switch)):
        return successors(block)
    exit = decided(block.exit)
    if isinstance(exit, Switch):
        exit = _grouped(exit)
    elif isinstance(exit, Branch) and not any(exit.jumps):
        jumps = tuple(map(_own_jump, (exit.then, exit.otherwise)))
        exit = changed(exit, jumps=jumps) if any(jumps) else exit
    block.exit = exit
    targets = successors(block)
    if not isinstance(exit, Jump) and len(set(targets)) == 1:
        if not summary(exit).effects.removable:
            block.statements.append(Do(operands(exit)[0], places=exit.places))
        block.exit = Jump(targets[0], places=exit.places)
    return successors(block)


def _own_jump(block: Block) -> tuple[Place, ...]:
    """Its place, if the block is a jump of the listing and no mere running on."""
    jump = block.exit
    if block.statements or not isinstance(jump, Jump) or not jump.places:
        return ()
    runs_on = 0 <= jump.target.order - jump.places[-1].index <= 1
    return () if runs_on else jump.places[-1:]


def _grouped(switch: Switch) -> Switch:
    """With one case for each target."""
    cases: dict[Block, list[Plain]] = defaultdict(list)
    for values, target in switch.cases:
        if target is not switch.default:
            cases[target] += values
    return changed(switch, cases=tuple((tuple(v), to) for to, v in cases.items()))


def _join_chains(blocks: list[Block], entries: list[Block]) -> list[Block]:
    sources = predecessors(blocks)
    joinable = {
        block
        for block in blocks
        if len(sources[block]) == 1 and not isinstance(block.exit, Iterate)
    }.difference(entries)
    absorbed: set[Block] = set()
    for block in blocks:
        while block not in absorbed and isinstance(jump := block.exit, Jump):
            following = jump.target
            if following not in joinable or following is block:
                break
            absorbed.add(following)
            _append(block, following, jump.places)
    return [block for block in blocks if block not in absorbed]


def _append(block: Block, following: Block, jump_places: tuple[Place, ...]) -> None:
    shown = block.statements[-1].places if block.statements else ()
    passed = [
        place
        for place in jump_places
        if place not in shown and 0 <= following.order - place.index <= NEARBY
    ]
    if following.statements:
        first, *rest = following.statements
        block.statements += inheriting(first, passed), *rest
        block.exit = following.exit
    else:
        block.exit = inheriting(following.exit, passed)
    # A loop's first steps may have been copied to its foot. It still closes by a jump.
    back = tuple(place for place in jump_places[-1:] if following.order < place.index)
    if back and isinstance(block.exit, Jump) and not following.statements[1:]:
        block.exit = changed(block.exit, places=back)


def _skip_empty_blocks(blocks: list[Block]) -> bool:
    onward: dict[Block, Block] = {}
    bodies = {block.exit.body for block in blocks if isinstance(block.exit, Iterate)}
    for block in reversed(blocks):
        if (
            not block.statements
            and isinstance(block.exit, Jump)
            and block not in bodies
        ):
            target = _final(block.exit.target, onward)
            if target is not block:
                onward[block] = target
    skipped = False
    for block in blocks:
        if any(target in onward for target in successors(block)):
            jumps = [to.exit for to in successors(block) if to in onward]
            passed = [
                p for jump in jumps for p in jump.places if _is_near(p, block.exit)
            ]
            exit = inheriting(block.exit, passed)
            block.exit = retargeted(exit, lambda to: _final(to, onward))
            skipped = True
    return skipped


def _is_near(place: Place, exit: Exit) -> bool:
    return any(0 < place.index - own.index <= 1 for own in exit.places)


def _final(block: Block, onward: dict[Block, Block]) -> Block:
    while block in onward:
        block = onward[block]
    return block
