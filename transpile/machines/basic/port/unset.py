"""Makes locals of the fields that only the main function uses.

They were fields because a read may come before any store. Python stops at that for a
local too, and the runtime takes it for "Variable not found".
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from transpile.analysis.graphs import all_blocks, reachable
from transpile.analysis.references import callees, exported, module_expressions
from transpile.ir.names import Namespace, reserved_names
from transpile.ir.nodes import Assign, Cell, Expr, Function, Global, Local, Program
from transpile.ir.walk import changed, subexpressions
from transpile.machines.basic.analysis.flow import Flow, erases_variables
from transpile.port.localise import STATE
from transpile.port.rewriting import (
    evaluated_by,
    in_text_order,
    mentions,
    rewrite_code,
    targets_of,
)
from transpile.structure.tree import Code, Item, Loop, Structured, sequence, with_parts


def localise_unset(
    program: Program,
    functions: Sequence[Structured],
    main: Function,
    fields: Collection[Cell],
    flow: Flow,
) -> None:
    """`fields` are those that the machine does not look for by name."""
    if main.name in (name for each in functions for name in callees(each.function)):
        return
    (own,) = (each for each in functions if each.function is main)
    others = (part for each in functions if each is not own for part in _parts(each))
    shared = {*others, *module_expressions(program)}
    taken = {part.name for part in _parts(own) if isinstance(part, Local | Global)}
    names = Namespace(reserved_names(program) | taken)
    new: dict[Expr, Local] = {
        cell: Local(names.claim(str(cell.key)), cell.type, named=True)
        for cell in _never_stale(own.code, {*fields} - shared, flow)
    }
    if not new:
        return
    own.code = _with_targets(rewrite_code(own.code, lambda e: new.get(e, e)), new)
    keys = {cell.key for cell in fields if cell in new}
    (record,) = program.records
    left = tuple(field for field in record.fields if field[0] not in keys)
    program.records = [replace(record, fields=left)]
    if not left and not hands_over_variables(program, STATE):
        program.records = []
        program.ambients = tuple(each for each in program.ambients if each != STATE)


def hands_over_variables(program: Program, variables: Expr) -> bool:
    """The machine hands its variables to what it calls, and looks some up by name."""
    is_called = exported(program) - {f.name for f in program.functions if f.public}
    return bool(is_called) or variables in mentions(all_blocks(program))


def _parts(function: Structured) -> Iterator[Expr]:
    for item in in_text_order(function.code):
        yield from subexpressions([*evaluated_by(item), *targets_of(item)])


def _never_stale(code: Code, fields: Collection[Expr], flow: Flow) -> Iterator[Cell]:
    """Those that no RUN or CLEAR has to forget.

    Linters also want a store above the first read, and a way from one to each read.
    """
    reads: dict[Expr, list[Item]] = defaultdict(list)
    stores: dict[Cell, list[Item]] = defaultdict(list)
    read_first = set[Expr]()
    for item in in_text_order(code):
        for part in subexpressions(evaluated_by(item)):
            if isinstance(part, Cell) and part in fields:
                reads[part].append(item)
                read_first |= {part} - stores.keys()
        for target in targets_of(item):
            if isinstance(target, Cell) and target in fields:
                stores[target].append(item)
    for cell, items in stores.items():
        if cell in read_first or not reads[cell] or not all(i.places for i in items):
            continue
        places = {item.places[-1] for item in items}
        later = reachable(
            (at for at in flow.steps if at.place in places), flow.next_in_time
        )
        if any(erases_variables(edge) for step in later for edge in flow.out[step]):
            continue
        reached = {step.place for step in later}
        if not any(reached.isdisjoint(item.places) for item in reads[cell]):
            yield cell


def _with_targets(code: Code, new: dict[Expr, Local]) -> Code:
    def change(item: Item) -> Item:
        if isinstance(item, Assign):
            return changed(item, targets=tuple(new.get(t, t) for t in item.targets))
        if isinstance(item, Loop) and item.target in new:
            item = replace(item, target=new[item.target])
        return with_parts(item, lambda part: _with_targets(part, new))

    return sequence(map(change, code))
