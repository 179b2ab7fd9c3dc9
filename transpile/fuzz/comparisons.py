"""The comparisons that a session meets, seen in a copy of the generated module.

Every language's tests become Python's, so this knows no machine.
"""

from __future__ import annotations

import ast
import contextlib
import math
import operator
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from transpile.emit.module import Translation
from transpile.fuzz.actions import Value
from transpile.fuzz.case import Case
from transpile.fuzz.limits import Endless
from transpile.fuzz.modules import Module

OPERATIONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
WATCHER = "_watched_comparison"
# For one site between two inputs. Enough for a search through a game's vocabulary.
MOST_SAMPLES = 60

Outcome = tuple[int, bool]
"""A site in the module, and what its comparison gave."""


class Comparison(NamedTuple):
    site: int
    turn: int
    """How many inputs had been taken."""
    left: Any
    right: Any
    """Both are floats, or both strings."""
    is_order: bool
    """Rather than a test of equality."""
    is_right_fixed: bool
    """An answer that equals a constant does so by chance."""

    @property
    def distance(self) -> float:
        if not isinstance(self.left, str):
            return float(abs(self.left - self.right))
        shared = len(os.path.commonprefix([self.left, self.right]))
        return 1 / (1 + shared)


class Watch(NamedTuple):
    outcomes: dict[Outcome, int]
    """The turn at which each first came."""
    samples: list[Comparison]


class Probe:
    def __init__(self, translation: Translation) -> None:
        rewriter = _Rewriter(translation.program_lines)
        tree = ast.fix_missing_locations(rewriter.visit(ast.parse(translation.text)))
        self._operations, self._fixed = rewriter.operations, rewriter.fixed
        self._module = Module.of_translation(
            translation, tree, {WATCHER: self._compare}
        )
        self._watch, self._turn = Watch({}, []), 0
        self._counts: Counter[int] = Counter()
        self._inputs: Iterable[str] = ()

    def watch(self, case: Case, steps: int) -> Watch:
        """What the run shows is no concern here: the real module is judged."""
        self._inputs = case.inputs
        with contextlib.suppress(Exception, Endless):
            self._module.replay(self, case.setup, steps)
        return self._watch

    def __iter__(self) -> Iterator[str]:
        """The inputs. Each time that they are asked for, the watch starts anew."""
        self._watch, self._turn = Watch({}, []), 0
        self._counts.clear()
        return map(self._counted, self._inputs)

    def _counted(self, line: str) -> str:
        self._turn += 1
        self._counts.clear()
        return line

    def _compare(self, site: int, left: Any, right: Any) -> Any:
        operation = self._operations[site]
        result = operation(left, right)
        self._watch.outcomes.setdefault((site, bool(result)), self._turn)
        if self._counts[site] < MOST_SAMPLES:
            self._counts[site] += 1
            if operands := _plain(left, right):
                is_order = operation not in (operator.eq, operator.ne)
                sample = Comparison(
                    site, self._turn, *operands, is_order, site in self._fixed
                )
                self._watch.samples.append(sample)
        return result


def _plain(left: Any, right: Any) -> tuple[Value, Value] | None:
    if isinstance(left, str) and isinstance(right, str):
        return str(left), str(right)
    try:
        one, two = float(left), float(right)
    except (TypeError, ValueError, OverflowError):
        return None
    return (one, two) if math.isfinite(one - two) else None


class _Rewriter(ast.NodeTransformer):
    """Turns `a < b`, in the program's part, into a call of the watcher."""

    def __init__(self, lines: range) -> None:
        self._lines = lines
        self.operations: list[Callable[[Any, Any], Any]] = []
        self.fixed: set[int] = set()

    def visit_Module(self, node: ast.Module) -> ast.Module:
        for statement in node.body:
            if statement.lineno in self._lines:
                self.visit(statement)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) > 1 or type(node.ops[0]) not in OPERATIONS:
            return node
        if isinstance(node.comparators[0], ast.Constant):
            self.fixed.add(len(self.operations))
        arguments = [ast.Constant(len(self.operations)), node.left, *node.comparators]
        self.operations.append(OPERATIONS[type(node.ops[0])])
        call = ast.Call(ast.Name(WATCHER, ast.Load()), arguments, [])
        return ast.copy_location(call, node)
