"""Changing one answer of a session so that a comparison comes out the other way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from transpile.fuzz.actions import Action, Value
from transpile.fuzz.comparisons import Comparison

MOST_CORRECTIONS = 5
# To get across a bound, and not only up to it.
OVERSHOOT = 1.1


@dataclass(frozen=True)
class Shot:
    """A script that gave a comparison, and one value to change in it."""

    script: tuple[Action, ...]
    comparison: Comparison
    turn: int
    rank: int
    value: Value
    corrections: int = 0

    @property
    def changed(self) -> tuple[Action, ...]:
        script = list(self.script)
        script[self.turn] = script[self.turn].with_value(self.rank, self.value)
        return tuple(script)

    def result_among(self, samples: Iterable[Comparison]) -> Comparison | None:
        site, turn = self.comparison.site, self.comparison.turn
        same = (each for each in samples if (each.site, each.turn) == (site, turn))
        return min(same, key=lambda each: each.distance, default=None)

    def corrected(self, result: Comparison) -> Shot | None:
        """After a miss: the secant method, on the difference of the two operands."""
        old, new = (s[self.turn].values[self.rank] for s in (self.script, self.changed))
        values = old, new, self.comparison.left, result.left
        if self.corrections == MOST_CORRECTIONS or str in map(type, values):
            return None
        before, after = (c.left - c.right for c in (self.comparison, result))
        if before == after:
            return None
        move = float(new) - float(old)
        step = move * after / (before - after)
        if result.is_order:
            step = step * OVERSHOOT or move
        return replace(
            self,
            script=self.changed,
            comparison=result,
            value=float(new) + step,
            corrections=self.corrections + 1,
        )


def aim(
    script: Sequence[Action], comparison: Comparison, random: Random
) -> Shot | None:
    """It favours late answers, and those that are themselves an operand."""
    script = tuple(script[: comparison.turn])
    blanks = [
        (turn, rank, value)
        for turn, action in enumerate(script)
        for rank, value in enumerate(action.values)
    ]
    if not blanks:
        return None
    weights = [
        (8 if _counterpart(value, comparison) is not None else 1) / (len(script) - turn)
        for turn, _, value in blanks
    ]
    turn, rank, value = random.choices(blanks, weights)[0]
    return Shot(script, comparison, turn, rank, _guess(value, comparison, random))


def sought_values(
    actions: Sequence[Action], samples: Iterable[Comparison]
) -> Iterator[tuple[int, Value]]:
    """Each wait whose answer was compared at once, and with what."""
    for sample in samples:
        for action in actions[max(0, sample.turn - 1) : sample.turn]:
            for value in action.values:
                if (other := _counterpart(value, sample)) not in (None, value):
                    assert other is not None
                    yield action.wait, other


def _counterpart(value: Value, comparison: Comparison) -> Value | None:
    """If an operand is this answer, or a part or the code of it: the other answer."""
    operands = comparison.left, comparison.right
    pairs = [operands] if comparison.is_right_fixed else [operands, operands[::-1]]
    for ours, theirs in pairs:
        if ours == value:
            return theirs if isinstance(theirs, str) else float(theirs)
        if not (isinstance(value, str) and value):
            continue
        if isinstance(ours, str):
            if (part := ours.strip()) and part in value:
                return value.replace(part, theirs.strip(), 1)
        elif ours == ord(value[0]) and ord(" ") <= theirs <= ord("~"):
            return chr(int(theirs)) + value[1:]
        elif value.isdigit() and ours == float(value):
            return float(theirs)
    return None


def _guess(value: Value, comparison: Comparison, random: Random) -> Value:
    left, right = comparison.left, comparison.right
    other = _counterpart(value, comparison)
    if other is not None and random.random() < 0.8:
        if isinstance(other, str) or not (comparison.is_order or other == value):
            return other
        return other + random.choice((-1, 0, 1))
    operand: Value = random.choice((left, right, right))
    if isinstance(operand, str):
        word = operand.strip()
        return random.choice((operand, word, word, f"{value} {word}", f"{value}{word}"))
    if isinstance(value, str):
        return random.choice((operand, value[:-1], value + value[-1:] * 3))
    gap = float(right - left)
    scaled = value * right / left if left else operand
    moves = gap, -gap, 1, -1, value, -value / 2, -value, -2 * value
    return random.choice((operand, scaled, *(value + move for move in moves)))
