"""What is known at each line: whether flag 25 can be set, and which registers exist."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable

from transpile.machines.rpn.hp41.lower.flow import RETURNS, STOPS, Flow, reachable
from transpile.runtime.rpn.hp41.instructions import (
    REGISTER_NAMES,
    STACK_MOVES,
    Instruction,
)

IGNORE_FLAG = 25
KEYBOARD = 0
"""Stands among the lines for the time between runs."""


def ignoring_lines(flow: Flow) -> dict[int, int]:
    """The lines that the listing itself can reach with flag 25 set.

    Each has the number of registers that exist if the flag is still set there, since
    the use of a missing one would have spent it.
    """
    if flow.options.guards:
        return dict.fromkeys(flow.lines, 0)
    callers = _return_points(flow)
    on_top = reachable(flow.entries, flow.successors)

    def still_set(line: int) -> Iterable[int]:
        if line == KEYBOARD:  # it may start anywhere, and return to whoever is waiting
            return [*flow.entries, *itertools.chain(*callers.values())]
        name, flag, indirect = flow.at(line)
        if flag == IGNORE_FLAG and not indirect:
            if name in ("CF", "FS?C", "FC?C"):
                return []
            if name in ("FS?", "FC?"):
                return [line + 1 if name == "FS?" else flow.skip(line)]
        if name == "XROM" or flow.lacks_target(line):
            return []
        if name == "XEQ" and not indirect:
            return flow.callees(line)
        may_end = name in RETURNS and (line in on_top or flow.counts_every_call)
        return [
            *flow.successors(line),
            *flow.callees(line),
            *flow.far_targets(line),
            *callers[line],
            *[KEYBOARD] * (name in STOPS or may_end),
        ]

    setters = _setters([flow.at(line) for line in flow.lines])
    starts = [line + 1 for line in flow.reached if flow.at(line) in setters]
    return _sizes(flow, starts, still_set)


def _setters(instructions: list[Instruction]) -> set[Instruction]:
    """SF IND and STOFLAG count only if something hints at flag 25.

    Where the hint misleads, the module stops at the error and asks for guards.
    """
    named = (each.operand for each in instructions if data_register(each) is None)
    if {IGNORE_FLAG, str(IGNORE_FLAG)}.isdisjoint(named):
        return set()
    direct = Instruction("SF", IGNORE_FLAG)
    return {
        each
        for each in instructions
        if each == direct
        or (each.name == "SF" and each.indirect)
        or (each.name == "STOFLAG" and direct in instructions)
    }


def _return_points(flow: Flow) -> dict[int, list[int]]:
    points = defaultdict(list)
    for line in flow.reached:
        for callee in flow.callees(line):
            for exit in flow.returns_of(callee):
                points[exit].append(line + 1)
    return points


def data_register(instruction: Instruction) -> int | None:
    """The one that the instruction names, directly or after IND."""
    name, operand, indirect = instruction
    if isinstance(operand, int) and (indirect or name in REGISTER_NAMES):
        return operand
    return None


def is_checked_later(flow: Flow, line: int) -> bool:
    """Whether this RCL is soon followed by the use of a higher register.

    That fails in the same way, and nothing that could be seen has happened between.
    """
    name, register, indirect = flow.at(line)
    if name != "RCL" or indirect or isinstance(register, str):
        return False
    for later in map(flow.at, flow.lines[line:]):
        if (data_register(later) or 0) > register and later.name in REGISTER_NAMES:
            return True
        if later.indirect or later.name not in ("RCL", "NUMBER", "LBL", *STACK_MOVES):
            break
    return False


def proven_sizes(flow: Flow, ignoring: Container[int]) -> dict[int, int]:
    """How many registers surely exist at each line."""
    if flow.options.guards:
        return dict.fromkeys(flow.lines, 0)
    return _sizes(flow, flow.entries, flow.onward, no_proof=ignoring)


def _sizes(
    flow: Flow,
    starts: Iterable[int],
    edges: Callable[[int], Iterable[int]],
    no_proof: Container[int] = (),
) -> dict[int, int]:
    """For each line that the edges reach. Using a register proves those below it."""
    resizes = any(flow.at(line).name == "PSIZE" for line in flow.reached)

    def size_after(line: int) -> int:
        if line == KEYBOARD or resizes and flow.at(line).name in ("PSIZE", "XEQ"):
            return 0
        register = data_register(flow.at(line))
        if register is None or line in no_proof:
            return sizes[line]
        return max(sizes[line], register + 1)

    sizes = dict.fromkeys(starts, 0)
    pending = set(sizes)
    while pending:
        line = min(pending)
        pending.remove(line)
        size = size_after(line)
        for following in edges(line):
            if size < sizes.get(following, size + 1):
                sizes[following] = size
                pending.add(following)
    return sizes
