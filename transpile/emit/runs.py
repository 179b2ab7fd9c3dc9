"""Assignments in a row that read better as one: `a = b = v`, and `a, b = v, w`."""

from __future__ import annotations

from dataclasses import dataclass

from transpile.ir.nodes import Apply, Assign, Cell, Expr
from transpile.ir.spelling import width
from transpile.ir.summary import is_atom, is_constant
from transpile.source import Place
from transpile.structure.tree import Item

LONGEST_CHAIN = 4
# In columns.
WIDEST_TUPLE = 52


@dataclass
class Run:
    assigns: list[Assign]
    """All take the value of the first."""
    exact_places: bool
    """Then only a constant is shared, which cannot fail, and within one line."""

    def places(self) -> tuple[Place, ...]:
        return tuple(place for assign in self.assigns for place in assign.places)

    def takes(self, item: Item) -> bool:
        if not isinstance(item, Assign):
            return False
        first = self.assigns[0]
        if self.exact_places and not _shares_a_constant(first, item):
            return False
        if len(self.assigns) < LONGEST_CHAIN and _repeats(first, item):
            self.assigns.append(item)
        elif len(self.assigns) == 1 and not self.exact_places and _pairs(first, item):
            targets, values = first.targets + item.targets, first.values + item.values
            self.assigns = [Assign(targets, values, places=first.places + item.places)]
        else:
            return False
        return True


def _is_simple(value: Expr) -> bool:
    return is_atom(value) or isinstance(value, Cell)


def _shares_a_constant(first: Assign, second: Assign) -> bool:
    labels = {place.label for each in (first, second) for place in each.places[-1:]}
    values = first.values + second.values
    return len(labels) == 1 and all(map(is_constant, values))


def _repeats(first: Assign, second: Assign) -> bool:
    if len(first.targets) != 1 or len(second.targets) != 1:
        return False
    (target,), (value,), (again,) = first.targets, first.values, second.values
    if (target.type, type(target)) != (second.targets[0].type, type(second.targets[0])):
        return False
    if isinstance(value, Apply) and value.args[:1] == (target,):
        return False  # That one reads better as `a += v`.
    return again == target or (again == value and _is_simple(value))


def _pairs(first: Assign, second: Assign) -> bool:
    targets, values = first.targets + second.targets, first.values + second.values
    if len(set(targets)) != len(values) or not all(map(_is_simple, values)):
        return False
    # All values are now read before anything is stored.
    if set(first.targets) & set(second.values):
        return False
    if any(isinstance(value, Cell) and value.fails for value in second.values):
        return False
    return sum(2 + width(part) for part in (*targets, *values)) <= WIDEST_TUPLE
