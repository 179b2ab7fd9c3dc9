"""What is known of each part of an equation before it runs.

Whole numbers of at most twelve digits are exact on the machine, so a part that is
proved to be one is a plain `int` in Python. A part that is proved to be zero, like
`0×L(A:1)`, is only there for what it does.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from transpile.analysis.intervals import Interval, hull, image
from transpile.machines.solver.syntax.nodes import CONNECTIVES, Node, bottom_up
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS, Needs
from transpile.runtime.solver.arithmetic import MATH_ERRORS, Saturating
from transpile.runtime.solver.exponentials import power
from transpile.runtime.solver.summation import MOST_PASSES, SHORT_SUM

LARGEST_EXACT = 10**12
POWERS_OF_TEN = frozenset(10**exponent for exponent in range(1, 12))
# Longer or deeper formulas are cut into statements.
LONGEST_SELECT = 24
LONGEST_CHAIN = 40
DEEPEST_FORMULA = 20
# Their only error is a last argument of zero.
DIVISIONS = frozenset({"÷", "MOD", "IDIV", "INV"})
CONNECTIONS = {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}
COMPARISONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
MONOTONIC: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "NEGATE": operator.neg,
    "MIN": min,
    "MAX": max,
    "IP": int,
    "INT": int,
}


ZERO = Interval.exactly(0)


class Risk(Enum):
    """Whether an operation fails, given that its arguments have not."""

    NONE = auto()
    POSSIBLE = auto()
    CERTAIN = auto()


@dataclass(frozen=True)
class Facts:
    bounds: Interval | None
    """Of its value, if that is a whole number. One that always fails counts as zero."""
    constant: Decimal | None
    truth: bool | None
    """Of a condition, if that is settled."""
    risk: Risk
    always_fails: bool
    """Evaluating it always ends in a math error."""
    fails: bool
    writes: bool
    """It stores a variable, or draws a random number."""
    size: int
    nesting: int
    """How deep the IFs and Σs in it go."""
    is_formula: bool
    """It can be written as one expression, with no statement before it."""

    @property
    def pure(self) -> bool:
        return not self.fails and not self.writes

    @property
    def settled(self) -> bool:
        """Its value needs no code."""
        return self.bounds == ZERO or self.truth is not None


class FactTable:
    """`known[node]` gives the node's facts."""

    def __init__(self, variables: Mapping[str, Interval | None]) -> None:
        self._variables = variables
        """The bounds of those that are whole wherever G recalls them."""
        self._facts: dict[Node, Facts] = {}

    def __getitem__(self, node: Node) -> Facts:
        if node not in self._facts:
            for part in bottom_up(node, known=self._facts):
                self._facts[part] = self._derive(part)
        return self._facts[node]

    def _derive(self, node: Node) -> Facts:
        parts = [self._facts[part] for part in node.args]
        risk = self._risk(node, parts)
        always_fails = risk is Risk.CERTAIN or _part_always_fails(node, parts)
        bounds = ZERO if always_fails else self._bounds(node, parts)
        if bounds and bounds.magnitude > LARGEST_EXACT:
            bounds = None
        facts = Facts(
            bounds=bounds,
            constant=_constant(node, parts, bounds),
            truth=_truth(node, parts),
            risk=risk,
            always_fails=always_fails,
            fails=risk is not Risk.NONE or any(part.fails for part in parts),
            writes=node.kind in ("L", "RAN#", "SEARCH", "SOLVING")
            or any(p.writes for p in parts),
            size=1 + sum(part.size for part in parts),
            nesting=(node.kind in ("IF", "Σ"))
            + max((part.nesting for part in parts), default=0),
            is_formula=all(part.is_formula for part in parts),
        )
        return (
            replace(facts, is_formula=False)
            if _needs_statements(node, facts)
            else facts
        )

    def _risk(self, node: Node, parts: list[Facts]) -> Risk:
        if node.kind in DIVISIONS or node.kind == "DIVISOR":
            divisors = parts if node.kind == "DIVISOR" else parts[-1:]
            if any(part.constant == 0 for part in divisors):
                return Risk.CERTAIN
            return Risk.NONE if all(map(_is_never_zero, divisors)) else Risk.POSSIBLE
        if node.kind == "^":
            if _is_positive(parts[0]) or (parts[1].bounds and _is_positive(parts[1])):
                return Risk.NONE
            return _risk_of_call(power, parts)
        if node.kind == "Σ":
            counts = self._facts[node.refers[0]].bounds and parts[1].bounds
            return (
                Risk.NONE if counts and not _may_be_long(*parts[:3]) else Risk.POSSIBLE
            )
        if node.kind in ("SEARCH", "RADICAND"):
            return Risk.POSSIBLE
        function = FUNCTIONS.get(node.kind)
        if not function or not function.fails:
            return Risk.NONE
        if function.needs is Needs.NOTHING:
            return _risk_of_call(function.kernel, parts)
        return Risk.POSSIBLE

    def _bounds(self, node: Node, parts: list[Facts]) -> Interval | None:
        match node.kind:
            case "NUMBER":
                whole = int(node.value)
                return _between(whole, whole) if whole == node.value else None
            case "COUNTER":
                return _counter_bounds(*(self._facts[limit] for limit in node.refers))
            case "G":
                return self._variables.get(node.name)
            case "IP" if is_shift(node.args[0]):
                x, y = (self._facts[part].bounds for part in node.args[0].args)
                return _whole_bounds("IDIV", [x, y]) if x and y else None
            case "HELD":
                return self._facts[node.refers[0]].bounds
            case "L" | "HOLD" | "THEN":
                return parts[-1].bounds
            case "IF":
                taken = [p.bounds for p in _possible(parts) if not p.always_fails]
                return hull(taken) if all(taken) else None
            case "Σ":
                return _sum_bounds(self._facts[node.refers[0]].bounds, parts[3].bounds)
            case "SOLVING":
                return ZERO
            case "SGN":
                return _between(-1, 1)
            case "×" if ZERO in (parts[0].bounds, parts[1].bounds):
                return ZERO
            case "÷" if parts[0].bounds == ZERO:
                return ZERO
        wholes = [part.bounds for part in parts if part.bounds]
        return (
            _whole_bounds(node.kind, wholes) if 0 < len(wholes) == len(parts) else None
        )


def is_shift(node: Node) -> bool:
    """A division by 10, 100 and so on rounds nothing: its integer part is IDIV's."""
    return node.kind == "÷" and node.args[1].value in POWERS_OF_TEN


def most_passes(counter: Interval) -> int:
    return min(int(counter.high - counter.low) + 1, MOST_PASSES)


def _may_be_long(first: Facts, last: Facts, step: Facts) -> bool:
    """Whether a Σ could run into a limit on passes."""
    if not (first.bounds and last.bounds and step.constant):
        return True
    ends = itertools.product(first.bounds.ends, last.bounds.ends)
    return max((b - a) // int(step.constant) for a, b in ends) >= SHORT_SUM


def _needs_statements(node: Node, facts: Facts) -> bool:
    if node.kind == "IF" and (facts.nesting > 1 or facts.size > LONGEST_SELECT):
        return True
    if facts.size > LONGEST_CHAIN or node.depth > DEEPEST_FORMULA:
        return True
    return node.kind in ("L", "Σ", "THEN", "HOLD") or (facts.settled and not facts.pure)


def _possible(parts: list[Facts]) -> list[Facts]:
    """The branches that an IF can take."""
    condition, then, otherwise = parts
    if condition.truth is None:
        return [then, otherwise]
    return [then if condition.truth else otherwise]


def _part_always_fails(node: Node, parts: list[Facts]) -> bool:
    if node.kind == "IF":
        return parts[0].always_fails or all(
            part.always_fails for part in _possible(parts)
        )
    return any(part.always_fails for part in (parts[:3] if node.kind == "Σ" else parts))


def _constant(
    node: Node, parts: list[Facts], bounds: Interval | None
) -> Decimal | None:
    if bounds:
        return Saturating(bounds.low) if bounds.low == bounds.high else None
    if node.kind == "NEGATE" and parts[0].constant:
        return -parts[0].constant
    return Saturating(node.value) if node.kind == "NUMBER" else None


def _truth(node: Node, parts: list[Facts]) -> bool | None:
    if node.kind in ("TRUE", "FALSE"):
        return node.kind == "TRUE"
    if node.kind in COMPARISONS and all(part.constant is not None for part in parts):
        return COMPARISONS[node.kind](*(part.constant for part in parts))
    if node.kind == "NOT" and parts[0].truth is not None:
        return not parts[0].truth
    if node.kind in CONNECTIVES:
        choices = [(False, True) if p.truth is None else (p.truth,) for p in parts]
        pairs = itertools.product(*choices)
        outcomes = set(itertools.starmap(CONNECTIONS[node.kind], pairs))
        return outcomes.pop() if len(outcomes) == 1 else None
    return None


def _is_positive(facts: Facts) -> bool:
    return (facts.bounds.low if facts.bounds else facts.constant or 0) > 0


def _is_never_zero(facts: Facts) -> bool:
    if facts.bounds:
        return not facts.bounds.holds(0)
    return bool(facts.constant)


def _risk_of_call(kernel: Callable[..., Decimal], parts: list[Facts]) -> Risk:
    if any(part.constant is None for part in parts):
        return Risk.POSSIBLE
    try:
        kernel(*(part.constant for part in parts))
    except MATH_ERRORS:
        return Risk.CERTAIN
    return Risk.NONE


def _between(low: float, high: float) -> Interval:
    return Interval(low, high, whole=True)


def _counter_bounds(first: Facts, last: Facts, step: Facts) -> Interval | None:
    if not (first.bounds and step.bounds and step.constant):
        return None
    (low, high), reach = first.bounds.ends, step.bounds.low * MOST_PASSES
    limit = last.bounds or _between(low + reach, high + reach)
    if reach > 0:
        high = max(low, min(high + reach, limit.high))
    else:
        low = min(high, max(low + reach, limit.low))
    is_exact = max(-low, high) + abs(step.bounds.low) <= LARGEST_EXACT
    return _between(low, high) if is_exact else None


def _sum_bounds(counter: Interval | None, term: Interval | None) -> Interval | None:
    if not (counter and term):
        return ZERO if term == ZERO else None
    passes = most_passes(counter)
    return _between(min(0, passes * term.low), max(0, passes * term.high))


def _whole_bounds(kind: str, arguments: list[Interval]) -> Interval | None:
    """Of an operation on whole numbers, if Python's own gives the machine's result."""
    x, y = arguments[0], arguments[-1]
    match kind:
        case "FP":
            return ZERO
        case "ABS":
            return x.absolute()
        case "SQ":
            return image(operator.mul, x.absolute(), x.absolute())
        case "MOD":
            return _between(min(0, y.low + 1), max(0, y.high - 1))
        case "IDIV" if x.low >= 0 and y.low > 0:
            return image(operator.floordiv, x, y)
        case "^" if x.low > 0 and y.low >= 0 and y.high < 64:
            return image(operator.pow, x, y)
        case _ if kind in MONOTONIC:
            return image(MONOTONIC[kind], *arguments)
    return None
