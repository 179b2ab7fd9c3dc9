"""What is known of the stack, the registers and ALPHA before a step."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from transpile.machines.rpn.hp41.port.contents import ANYTHING, Contents, exactly
from transpile.runtime.rpn.instructions import LEVEL_NAMES, Effect

Key = int | str
"""A register's number or letter, `CHARACTERS` or `SUMS`."""
CHARACTERS = "characters"
"""The codes that ALPHA holds."""
SUMS = "sums"
"""The first of the statistics registers."""


class Origin(NamedTuple):
    """The register that a level was computed from, so that a test tells of it too."""

    register: Key
    terms: tuple[float | None, ...] = ()
    """What has been added since, in order. None stands for ABS."""

    def undone(self, contents: Contents) -> Contents | None:
        """What the register holds if the level holds this, where that can be told."""
        if not self.terms:
            return contents
        values = contents.values()
        for term in reversed(self.terms):
            if term is None:
                values += [-value for value in values]
            # A sum that is not much smaller than its operand may have been rounded.
            elif all(2 * abs(value) <= abs(value - term) for value in values):
                values = [round(value - term, 5) for value in values]
            else:
                return None
        return exactly(*values) if values else None


class Level(NamedTuple):
    contents: Contents = ANYTHING
    origin: Origin | None = None

    def joined(self, other: Level) -> Level:
        origin = self.origin if self.origin == other.origin else None
        return Level(self.contents.joined(other.contents), origin)


class Facts(NamedTuple):
    levels: tuple[Level, ...] = (Level(),) * len(LEVEL_NAMES)
    held: Mapping[Key, Contents] = {}
    """A register is missing if it may be as the run has found it."""
    lift: bool | None = True
    """None if it may be either."""

    def joined(self, other: Facts) -> Facts:
        levels = map(Level.joined, self.levels, other.levels)
        both = (key for key in self.held if key in other.held)
        held = {key: self.held[key].joined(other.held[key]) for key in both}
        return Facts((*levels,), held, self.lift if self.lift == other.lift else None)

    def with_level(self, number: int, level: Level) -> Facts:
        levels = *self.levels[:number], level, *self.levels[number + 1 :]
        return self._replace(levels=levels)

    def storing(self, keys: Collection[Key], contents: Contents) -> Facts:
        held = {**self.held, **dict.fromkeys(keys, contents)}
        return Facts(self._cut_off(keys), held, self.lift)

    def doubting(self, keys: Collection[Key]) -> Facts:
        """After a store into any of them. A missing one may still be as found."""
        held = {k: ANYTHING if k in keys else v for k, v in self.held.items()}
        return Facts(self._cut_off(keys), held, self.lift)

    def without(self, keys: Collection[Key]) -> Facts:
        held = {k: v for k, v in self.held.items() if k not in keys}
        return Facts(self._cut_off(keys), held, self.lift)

    def _cut_off(self, keys: Collection[Key]) -> tuple[Level, ...]:
        """The levels, which tell no more of these registers."""
        return tuple(
            Level(each.contents) if each.origin and each.origin[0] in keys else each
            for each in self.levels
        )

    def learning(self, number: int, contents: Contents) -> Facts:
        """That a level holds no more than this."""
        origin = self.levels[number].origin
        facts = self.with_level(number, Level(contents, origin))
        if origin and (source := origin.undone(contents)):
            return facts._replace(held={**self.held, origin.register: source})
        return facts

    def moved(self, effect: Effect, results: Sequence[Level]) -> Facts:
        values = *self.levels, *results
        pushed, replaced = (
            self._replace(levels=tuple(values[source] for source in each.sources))
            for each in (effect, Effect.QUIET if effect is Effect.PUSH else effect)
        )
        if self.lift is None:
            return pushed.joined(replaced)
        return pushed if self.lift else replaced
