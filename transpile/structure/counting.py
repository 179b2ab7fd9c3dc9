"""A loop that ends in a counting test becomes a `for`.

while True:                     for _ in m.dse_loop(10):
    step(m)                         step(m)
    if not m.dse(10):
        break

while True:                     for i in range(1, 11):
    step(m, i)                      step(m, i)
    i += 1
    if i > 10:
        break
"""

from __future__ import annotations

from dataclasses import replace

from transpile.ir.conditions import negated
from transpile.ir.nodes import Apply, Assign, Local, Logic
from transpile.ir.ops import NONE
from transpile.ir.walk import changed
from transpile.passes.naming import UNUSED
from transpile.structure.tree import (
    EMPTY,
    Break,
    Code,
    Continue,
    If,
    Item,
    Loop,
    breaks,
    sequence,
)


def as_counted(loop: Loop, rest: Code) -> Code | None:
    """The loop as a `for` and what follows it, if its last test allows."""
    if loop.over or not loop.body:
        return None
    *items, last = _ending_in_exit(list(loop.body))
    if not isinstance(last, If) or last.otherwise or last.then.falls or not items:
        return None
    test, (*leaving, leap) = negated(last.condition), last.then
    ending = sequence(leaving) if isinstance(leap, Break) else last.then
    if breaks(sequence(items), Continue) or breaks(ending, (Break, Continue)):
        return None
    match items[-1], test:
        case _, Apply(op) if op.as_loop:
            rounds = replace(test, op=replace(op, name=op.as_loop))
            counted = Loop(Local(UNUSED, NONE), rounds, sequence(items), EMPTY)
            places = last.places
        case Assign((counter, *unused), (Apply(op),)) as step, _ if (
            op.counting and items[1:] and not isinstance(test, Logic)
        ):
            over = op.counting.items(counter)
            assert isinstance(over, Apply)
            over = replace(over, op=replace(over.op, counting=op.counting))
            counted = Loop(counter, over, sequence(items[:-1]), EMPTY)
            places = tuple(dict.fromkeys(step.places + last.places))
            if op.counting.is_wanted_after:
                rest_unused = (Local(UNUSED, each.type) for each in unused)
                ending = Code(changed(step, targets=(counter, *rest_unused)), ending)
        case _:
            return None
    counted = replace(counted, places=places, repeats=loop.repeats)
    if breaks(counted.body):
        return Code(replace(counted, otherwise=ending), rest)
    return Code(counted, sequence(ending, rest) if ending.falls else ending)


def _ending_in_exit(items: list[Item]) -> list[Item]:
    """`if not c: ...` for an `if c: continue` that only a way out follows."""
    for number, item in enumerate(items):
        if isinstance(item, If) and [*item.then] == [Continue()] and not item.otherwise:
            tail = sequence(items[number + 1 :])
            exit = If(negated(item.condition), tail, EMPTY, places=item.places)
            return [*items[:number], exit]
    return items


def with_first_value(item: Item, rest: Code) -> Code | None:
    """Moves the assignment that starts a counter into the `for` that follows it."""
    match item, rest.first if rest else None:
        case Assign((counter,), (first,)), Loop(target, Apply(op)) as loop if (
            op.counting and counter == target
        ):
            target = target if op.counting.is_read else Local(UNUSED, NONE)
            places = (*item.places, *loop.places)
            over = op.counting.items(first)
            return Code(
                replace(loop, target=target, over=over, places=places), rest.rest
            )
    return None
