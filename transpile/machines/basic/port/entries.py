"""The subroutines that `--entry` offers to Python: their results, and their check."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from random import Random
from types import ModuleType
from typing import NamedTuple

from transpile.analysis.graphs import reachable
from transpile.ir.nodes import Cell, Function
from transpile.ir.ops import STR
from transpile.machines.basic.interpreter.driver import call_subroutine
from transpile.machines.basic.syntax import nodes as s
from transpile.port.draft import Run, Shown
from transpile.port.usage import Usage
from transpile.source import Place

# The machine has some nine digits, and loses a few as it goes.
FLOAT_TOLERANCE = 1e-6
MOST_STEPS = 2000


class Entry(NamedTuple):
    line: int
    function: Function
    takes: Mapping[str, Cell]
    """By their names in BASIC, in the order of the parameters."""
    gives: Sequence[str]


def results_of(entry: str, usage: Usage, loop_places: Collection[Place]) -> set[Cell]:
    """What it sets and does not go on to use; failing that, all that it sets."""
    final = {
        cell
        for name in reachable([entry], usage.callees)
        for block in usage.blocks[name]
        for node, wanted in usage.backward(name, block)
        if not any(place in loop_places for place in node.places[-1:])
        for cell in usage.access(node).stores - wanted
    }
    return final or set(usage.writes[entry])


def shown_by_calls(
    listing: s.BasicListing,
    entries: Sequence[Entry],
    port: ModuleType,
    run: Run,
    tolerance: float,
) -> Shown:
    """Calls each with values that the session's setup draws. Errors are passed over."""
    random, shown = Random(repr(run.setup)), Shown([], [])
    for line, function, takes, gives in entries:
        given = {name: _draw(cell, random) for name, cell in takes.items()}
        if (variables := call_subroutine(listing, line, given, MOST_STEPS)) is None:
            continue
        results = vars(port)[function.name](*given.values())
        call = f"GO SUB {line} with {given}"
        held = (variables.get(name, "not set") for name in gives)
        expected = [value if isinstance(value, str) else float(value) for value in held]
        values = zip(expected, results if gives[1:] else [results], strict=False)
        shown.by_machine.append({call: expected})
        shown.by_port.append({call: [_as_near(*pair, tolerance) for pair in values]})
    return shown


def _draw(cell: Cell, random: Random) -> str | float:
    if cell.type == STR:
        return "".join(random.choices("ABC 012", k=random.randrange(6)))
    return random.randint(-3, 20) + random.choice((0, 0, 0.5, 0.25))


def _as_near(
    expected: str | float, found: str | float, tolerance: float
) -> str | float:
    if isinstance(expected, str) or isinstance(found, str):
        return found
    is_near = math.isclose(expected, found, rel_tol=tolerance, abs_tol=tolerance)
    return expected if is_near else float(found)
