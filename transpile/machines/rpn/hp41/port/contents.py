"""What a register can hold: a few `Bounds`, and perhaps alpha data.

It takes several, since the codes of a number's characters lie on both sides of a gap.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from transpile.analysis.intervals import Interval
from transpile.machines.rpn.lower import bounds
from transpile.machines.rpn.lower.bounds import Bounds, Count
from transpile.machines.rpn.lower.ops import ARITHMETIC
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.catalog import OPERATIONS
from transpile.runtime.rpn.hp41.number import num
from transpile.runtime.rpn.hp41.porting import ALL_REGISTERS

UNBOUNDED = Bounds(Interval(-math.inf, math.inf, whole=True), None)
MOST_PARTS, MOST_VALUES = 12, 32
LONGEST_STEP, HIGHEST_LIMIT = 99, 999
MAY_GIVE_TEXT = "RCLFLAG", "GETX", "BLDSPEC"
# These make sense of an operand that has no bound.
TAKE_ANY_SIZE = "%", "abs", "int_part", "frac", "sign"


class Contents(NamedTuple):
    numbers: frozenset[Bounds] = frozenset()
    text: bool = False

    def __bool__(self) -> bool:
        return bool(self.numbers) or self.text

    def joined(self, other: Contents) -> Contents:
        if other == self:
            return self
        return among(self.numbers | other.numbers, self.text or other.text)

    def widened(self, before: Contents, thresholds: Sequence[float]) -> Contents:
        old = _by_decimals(before.numbers)

        def pushed(new: Bounds) -> Bounds:
            limit = Count.of("isg", new.decimals or 0).limit
            ends = sorted({*thresholds, limit, -limit - 1})
            part = new.part.widened(old.get(new.decimals, new).part, ends)
            return _of_any_size(part, new.decimals)

        return among(map(pushed, _by_decimals(self.numbers).values()), self.text)

    def values(self) -> list[float]:
        """All the numbers, if they are few and known. Otherwise none."""
        found = []
        for (low, high, _), decimals in self.numbers:
            if decimals is None or high - low > MOST_VALUES:
                return []
            parts = map(Interval.exactly, range(int(low), int(high) + 1))
            found += [Bounds(part, decimals).value or 0 for part in parts]
        return found if len(found) <= MOST_VALUES else []

    def addresses(self) -> set[int]:
        """What IND can make of it."""
        parts = (
            each.part.absolute().clipped(0, ALL_REGISTERS) for each in self.numbers
        )
        return {n for p in parts if p for n in range(int(p.low), int(p.high) + 1)}

    def block(self) -> set[int]:
        """The registers of bbb.eee."""
        found = set()
        for each in self.numbers:
            if firsts := Contents(frozenset([each])).addresses():
                last = ALL_REGISTERS if each.decimals is None else each.decimals // 100
                found |= firsts.union(range(min(firsts), last + 1))
        return found

    def clipped(self, low: float, high: float) -> Contents:
        """The numbers whose integer parts lie there."""
        parts = ((each.part.clipped(low, high), each.decimals) for each in self.numbers)
        return among(Bounds(part, decimals) for part, decimals in parts if part)


NUMBER, TEXT = Contents(frozenset([UNBOUNDED])), Contents(text=True)
ANYTHING = Contents(NUMBER.numbers, text=True)


def among(parts: Iterable[Bounds | None], text: bool = False) -> Contents:
    """None stands for any number."""
    merged: list[Bounds] = []
    numbers = {part or UNBOUNDED for part in parts}
    for each in sorted(numbers, key=lambda b: (b.decimals is not None, *b[::-1])):
        loose = (old.part for old in merged if old.decimals is None)
        if any(each.part.within(*part.ends) for part in loose):
            continue
        last = merged[-1] if merged else None
        if (
            last
            and last.decimals == each.decimals
            and each.part.low <= last.part.high + 1
        ):
            merged[-1] = last.hull(each)
        else:
            merged.append(each)
    if len(merged) > MOST_PARTS:
        merged = [functools.reduce(Bounds.hull, merged)]
    return Contents(frozenset(merged), text)


def exactly(*values: float) -> Contents:
    return among(map(bounds.of_literal, values))


def _by_decimals(parts: Iterable[Bounds]) -> dict[int | None, Bounds]:
    groups = defaultdict(list)
    for part in parts:
        groups[part.decimals].append(part)
    return {key: functools.reduce(Bounds.hull, each) for key, each in groups.items()}


@functools.lru_cache(maxsize=4096)
def result_of(name: str, operands: tuple[Contents, ...]) -> Contents:
    """Of an instruction, given those of its operands that are numbers."""
    operation = OPERATIONS[name]
    assert operation.run
    if name in MAY_GIVE_TEXT:
        return ANYTHING
    if name == "RNDM":
        return among([bounds.result_of("frac")])
    spelled = ARITHMETIC.get(operation.run, operation.run.__name__)
    if spelled in bounds.RESULTS:
        return among([bounds.result_of(spelled)])
    if operation.run in ARITHMETIC or name in ("INT", "FRC", "CHS", "ABS", "X^2"):
        choices = [*itertools.product(*(each.values() for each in operands))]
        if 0 < len(choices) <= MOST_VALUES:
            results = []
            for values in choices:
                with contextlib.suppress(MachineError):
                    results.append(operation.run(*map(num, values)).real)
            return exactly(*results)
        parts = itertools.product(*(each.numbers for each in operands))
        return among(_bounds_of("-" if name == "CHS" else spelled, p) for p in parts)
    return NUMBER


def _bounds_of(name: str, operands: Sequence[Bounds]) -> Bounds | None:
    is_bounded = all(math.isfinite(each.part.magnitude) for each in operands)
    can_tell = is_bounded or name in TAKE_ANY_SIZE
    return bounds.result_of(name, *operands) if can_tell else None


def counted(name: str, counter: Contents, goes_on: bool) -> Contents:
    """After ISG or DSE, on one of its two ways."""
    return among(
        after for each in counter.numbers for after in _counted(name, each, goes_on)
    )


def _counted(name: str, counter: Bounds, goes_on: bool) -> Iterator[Bounds | None]:
    (low, high, _), decimals = counter
    steps, limits = (1, LONGEST_STEP), (0, HIGHEST_LIMIT)
    if decimals is not None:
        step, _, limit = Count.of("isg", decimals)
        steps, limits = (step, step), (limit, limit)
    if name == "ISG":
        part = Interval(low + steps[0], high + steps[1], whole=True)
    else:
        part = Interval(low - steps[1], high - steps[0], whole=True)
    is_below = goes_on == (name == "ISG")
    if (
        kept := part.clipped(high=limits[1])
        if is_below
        else part.clipped(limits[0] + 1)
    ):
        yield _of_any_size(kept, decimals)


def _of_any_size(part: Interval, decimals: int | None) -> Bounds:
    """A whole number stays whole, where a control word may lose its decimals."""
    if fitting := bounds.bounded(part, decimals):
        return fitting
    low = part.low if abs(part.low) < bounds.LARGEST_WHOLE else -math.inf
    high = part.high if abs(part.high) < bounds.LARGEST_WHOLE else math.inf
    return Bounds(Interval(low, high, whole=True), 0 if decimals == 0 else None)


def narrowed(one: Contents, relation: str, other: Contents) -> Contents:
    """What `one` can be if it stands in that relation to `other`."""
    if other.text and relation == "!=":
        return one
    text = one.text and (relation == "!=" or (relation == "==" and other.text))
    if relation == "==" and other.values() and not one.values():
        return Contents(other.numbers if one.numbers else frozenset(), text)
    pairs = itertools.product(one.numbers, other.numbers)
    return among(filter(None, (_narrowed(a, relation, b) for a, b in pairs)), text)


def _narrowed(one: Bounds, relation: str, other: Bounds) -> Bounds | None:
    # Cutting decimals off moves a number toward zero, and perhaps onto the other.
    is_outside = other.part.low > 0 if relation == "<" else other.part.high < 0
    is_strict = other.is_whole and (one.is_whole or (relation != "!=" and is_outside))
    if not (is_strict and math.isfinite(other.part.magnitude)):
        if relation == "!=":
            return one
        relation = relation[0] + "="
    part = bounds.narrowed(one.part, relation, other.part)
    return part and Bounds(part, one.decimals)
