"""Values for the blanks: common ones, and the listing's own numbers and strings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from transpile.fuzz.actions import Blank, Value
from transpile.listing import Listing

# A number that starts a line only numbers it.
LITERAL = re.compile(r'^ *\d+(?=:? )|"([^"\n]*)"|(?<![\w.])(\d*\.?\d+)', re.MULTILINE)
COMMON_WORDS = "", "y", "n", "Y", "N", "yes", "no", "a", "abc"
COMMON_KEYS = "", "", " ", *"ynYN0123456789"
LONGEST_ANSWER = 12


class Values:
    def __init__(self, listing: Listing) -> None:
        found = LITERAL.findall(listing.source.text)
        strings = sorted({text for text, _ in found if text})
        self._numbers = sorted({float(number) for _, number in found if number}) or [0]
        self._strings = [s for s in strings if len(s) <= LONGEST_ANSWER] or [""]
        self._letters = [s for s in strings if len(s) == 1] or [""]
        self._words = sorted(set(re.findall(r"\w+", " ".join(strings)))) or [""]

    def draw(self, blank: Blank, random: Random, sought: Sequence[Value] = ()) -> Value:
        """`sought` is what earlier answers at this wait were compared with."""
        if sought and random.random() < 0.7:
            return blank.fitted(_near(random.choice(sought), random))
        if not blank.alphabet:
            return blank.fitted(self._number(random))
        if blank.longest == 1:
            pool = random.choice((self._letters, COMMON_KEYS, blank.alphabet))
            return blank.fitted(random.choice(pool))
        return blank.fitted(self._text(random))

    def _number(self, random: Random) -> Value:
        choices = (
            (random.randint(1, 4), 5),
            (random.randint(0, 9), 5),
            (random.randint(10, 100), 2),
            (random.randint(100, 10 ** random.randint(3, 6)), 1),
            (-random.randint(1, 12), 1),
            (round(random.random(), random.randint(1, 4)), 1),
            (-round(random.random(), random.randint(1, 4)), 0.5),
            (round(random.uniform(-5, 50), random.randint(1, 6)), 1),
            (_near(random.choice(self._numbers), random), 3),
        )
        return _pick(choices, random)

    def _text(self, random: Random) -> Value:
        pools = self._strings, self._words
        one, two = (random.choice(random.choice(pools)) for _ in range(2))
        choices = (
            (random.choice(COMMON_WORDS), 3),
            (self._number(random), 3),
            (one, 5),
            (one.swapcase(), 0.5),
            (f"{one} {two}", 1),
        )
        return _pick(choices, random)


def _pick(choices: Sequence[tuple[Value, float]], random: Random) -> Value:
    return random.choices(choices, [weight for _, weight in choices])[0][0]


def _near(value: Value, random: Random) -> Value:
    return value if isinstance(value, str) else value + random.choice((0, 0, 0, 1, -1))
