"""The check of the subroutines that `--entry` offers to Python."""

from __future__ import annotations

import inspect
import math
from collections.abc import Mapping, Sequence
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from transpile.ir.nodes import Function
from transpile.machines.basic.interpreter.driver import call_subroutine
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of, walk
from transpile.port.draft import Run, Shown
from transpile.runtime.basic.arrays import Array
from transpile.runtime.basic.variables import flattened, nested

# The machine has some nine digits, and loses a few as it goes.
FLOAT_TOLERANCE = 1e-6
MOST_STEPS = 2000
LARGEST_DRAWN = 20


class Entry(NamedTuple):
    line: int
    function: Function
    takes: Sequence[str]
    """By their names in BASIC, in the order of the parameters."""
    gives: Sequence[str]

    def takes_only_variables(self, port: ModuleType) -> bool:
        """And so neither the machine nor `State`."""
        signature = inspect.signature(vars(port)[self.function.name])
        return len(signature.parameters) == len(self.takes)


def shown_by_calls(
    listing: s.BasicListing,
    entries: Sequence[Entry],
    port: ModuleType,
    run: Run,
    on_floats: bool,
) -> Shown:
    """Calls each with values that the session's setup draws. Errors are passed over."""
    random, ranks = Random(repr(run.setup)), _ranks(listing)
    by_machine, by_port, places = [], [], set[int]()
    # The port's runtime file has a `Number` of its own.
    hold = float if on_floats else vars(port)["num"]
    for line, function, takes, gives in entries:
        given = {name: _draw(name, ranks, random) for name in takes}
        variables = call_subroutine(
            listing, line, given, MOST_STEPS, lambda at, _: places.add(at.index)
        )
        if variables is None:
            continue
        call = f"GO SUB {line} with { {n: _plain(v) for n, v in given.items()} }"
        passed = {name: _held(value, hold) for name, value in given.items()}
        results = vars(port)[function.name](*passed.values())
        # An array is changed in place.
        found = {name: passed[name] for name in passed if name in ranks}
        found |= zip(gives, results if gives[1:] else [results], strict=False)
        expected = {name: _plain(variables.get(name, "not set")) for name in found}
        for name, value in found.items():
            is_near = on_floats and _is_near(expected[name], _plain(value))
            found[name] = expected[name] if is_near else _plain(value)
        by_machine.append({call: expected})
        by_port.append({call: found})
    return Shown(by_machine, by_port, places=frozenset(places))


def _ranks(listing: s.BasicListing) -> dict[str, int]:
    """How many subscripts each array of numbers has."""
    nodes = (node for _, each in statements_of(listing.program) for node in walk(each))
    return {f"{n.name}()": len(n.subscripts) for n in nodes if isinstance(n, s.Element)}


def _draw(name: str, ranks: Mapping[str, int], random: Random) -> Any:
    def number() -> float:
        return random.randint(-3, LARGEST_DRAWN) + random.choice((0, 0, 0.5, 0.25))

    if name.endswith("$"):
        return "".join(random.choices("ABC 012", k=random.randrange(6)))
    if name.endswith("()"):
        rank = ranks.get(name, 1)
        sizes = (max(LARGEST_DRAWN // rank, 2),) * rank
        return Array(sizes, [number() for _ in range(math.prod(sizes))], float)
    return number()


def _held(value: Any, hold: Any) -> Any:
    """An array as lists, as a caller from Python would pass it."""
    if isinstance(value, Array):
        return nested([*map(hold, value.cells)], value.sizes)
    return value if isinstance(value, str) else hold(value)


def _plain(value: Any) -> Any:
    """An array as the list of its cells."""
    if isinstance(value, list):
        return [*map(float, flattened(value)[1])]
    if hasattr(value, "cells"):
        return [*map(float, value.cells)]
    return value if isinstance(value, str) else float(value)


def _is_near(expected: Any, found: Any) -> bool:
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and all(map(_is_near, expected, found))
    if isinstance(expected, float) and isinstance(found, float):
        return math.isclose(
            expected, found, rel_tol=FLOAT_TOLERANCE, abs_tol=FLOAT_TOLERANCE
        )
    return False
