"""What the outcome of an IF tells about the variables that it compares."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from transpile.analysis.intervals import Interval
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import (
    Node,
    is_whole_variable,
    may_displace,
    variable_of,
)

OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Bound(NamedTuple):
    """The variable is `operator other`."""

    name: str
    operator: str
    other: s.Expression
    by_code: bool = False
    """It is a string, and its CODE is what was compared."""


def tested_by(condition: s.Expression, holds: bool) -> set[str]:
    """The variables that are bounded, whichever way the outcome came about."""
    match condition:
        case s.Function("NOT", (inner,)):
            return tested_by(inner, not holds)
        case s.Operation("AND" | "OR" as word, left, right) if not may_displace(right):
            first, second = tested_by(left, holds), tested_by(right, holds)
            return first | second if holds == (word == "AND") else first & second
    return {bound.name for bound in _bounds(condition, holds)}


def passing(
    known: set[Interval],
    condition: s.Expression,
    holds: bool,
    narrow: Callable[[set[Interval], Bound], set[Interval]],
) -> set[Interval]:
    """What is left of a variable's ranges, given what each bound leaves of them."""
    match condition:
        case s.Function("NOT", (inner,)):
            return passing(known, inner, not holds, narrow)
        case s.Operation("AND" | "OR" as word, left, right) if not may_displace(right):
            first = passing(known, left, holds, narrow)
            if holds == (word == "AND"):
                return passing(first, right, holds, narrow)
            return first | passing(known, right, holds, narrow)
    for bound in _bounds(condition, holds):
        known = narrow(known, bound)
    return known


def _bounds(condition: s.Expression, holds: bool) -> Iterator[Bound]:
    match condition:
        case s.Operation(sign, left, right) if sign in OPPOSITE:
            sign = sign if holds else OPPOSITE[sign]
            if not may_displace(right):
                yield from _bound_on(left, sign, right)
            yield from _bound_on(right, MIRRORED[sign], left)


def _bound_on(side: s.Expression, sign: str, other: s.Expression) -> Iterator[Bound]:
    match side:
        case s.Function("CODE", (text,)) if is_whole_variable(text):
            yield Bound(variable_of(text), sign, other, by_code=True)
        case _ if is_whole_variable(side):
            yield Bound(variable_of(side), sign, other)


class Test(NamedTuple):
    """A whole variable is compared with a literal."""

    variable: s.Expression
    sign: str
    literal: s.Expression

    @property
    def opposite(self) -> Test:
        return self._replace(sign=OPPOSITE[self.sign])

    @property
    def condition(self) -> s.Expression:
        return s.Operation(self.sign, self.variable, self.literal)


def as_test(node: Node) -> Test | None:
    match node:
        case s.Operation(sign, left, s.Numeral() | s.Text() as right):
            if sign in OPPOSITE and is_whole_variable(left):
                return Test(left, sign, right)
    return None
