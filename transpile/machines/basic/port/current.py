"""The numbers that happen to be always up to date, so that an answer may name them.

Such a variable has lost no store, and all its stores go to one place: a field, or a
local of the main function, which is running whenever anything is asked.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from transpile.analysis.graphs import all_blocks
from transpile.analysis.references import callees
from transpile.ir.nodes import Assign, Function, Local, Program
from transpile.ir.walk import nodes_of
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.syntax import nodes as s
from transpile.port.rewriting import in_text_order, targets_of
from transpile.source import Place
from transpile.structure.tree import Structured


def count_stores(program: Program, spelled: Callable[[str], str]) -> Counter[str]:
    """By the name in Python, of cells and locals alike."""
    return Counter(
        target.name if isinstance(target, Local) else spelled(str(target.key))
        for block in all_blocks(program)
        for node in nodes_of(block)
        for target in targets_of(node)
    )


def held_in_one_place(
    functions: Sequence[Structured],
    main: Function,
    flow: Flow,
    spelled: Callable[[str], str],
) -> set[str]:
    """By their names in BASIC, which `spelled` turns into Python's."""
    is_called = any(main.name in callees(each.function) for each in functions)
    locals_: dict[str, set[Place]] = defaultdict(set)
    fields: dict[str, set[Place]] = defaultdict(set)
    for each in functions:
        stores = (item for item in in_text_order(each.code) if isinstance(item, Assign))
        for store in stores:
            for target in store.targets:
                if not isinstance(target, Local):
                    fields[str(target.key)].update(store.places[-1:])
                elif each.function is main and not is_called:
                    locals_[target.name].update(store.places[-1:])
    return {
        name
        for name, places in _assignments(flow).items()
        if places <= locals_[spelled(name)] or places <= fields[spelled(name)]
    }


def _assignments(flow: Flow) -> dict[str, set[Place]]:
    """For each number that only LET, READ and INPUT set, where they do."""
    places: dict[str, set[Place]] = defaultdict(set)
    others = set()
    for step in flow.steps:
        if isinstance(step.action, s.For | s.SavedLoop | s.SavedScalar):
            others.add(step.action.name)
        for target in step.targets:
            if isinstance(target, s.Variable):
                places[target.name].add(step.place)
    return {name: places[name] for name in places.keys() - others}
