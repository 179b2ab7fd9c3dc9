"""Random subroutines for `--entry`, which every dialect can read.

They use no device and have their own variables, so that a port's check can call them.
"""

from __future__ import annotations

from random import Random
from typing import Any

FIRST, HELPER, SPACING = 9500, 9800, 2
SHARE = 0.3
SCALARS, COUNTERS = ("r", "s", "v", "sum"), "yz"


def with_entries(case: dict[str, Any], random: Random) -> dict[str, Any]:
    """The case, or the case with subroutines after its listing's last line."""
    if random.random() >= SHARE:
        return case
    lines = {FIRST - SPACING: "GOTO 9999"}
    for start in FIRST, HELPER:
        lines |= EntryDrawer(random, start).draw()
    text = "".join(f"{number} {text}\n" for number, text in lines.items())
    entries = random.choice(([FIRST], [FIRST, HELPER]))
    return {**case, "listing": case["listing"] + text, "entries": entries}


class EntryDrawer:
    def __init__(self, random: Random, start: int) -> None:
        self.random, self.start = random, start
        self.texts: list[str] = []
        self.counting: list[str] = []

    @property
    def number(self) -> int:
        return self.start + SPACING * len(self.texts)

    def draw(self) -> dict[int, str]:
        self._pieces(self.random.randint(1, 4))
        self.texts.append("RETURN")
        numbers = range(self.start, self.number, SPACING)
        return dict(zip(numbers, self.texts, strict=True))

    def _pieces(self, count: int) -> None:
        random = self.random
        for _ in range(count):
            if len(self.counting) < len(COUNTERS) and random.random() < 0.3:
                self._loop(COUNTERS[len(self.counting)])
                continue
            choices = [f"LET {self._variable()}={self._value(2)}"] * 6
            choices += [
                f"LET e$=e$+STR$ SGN {self._variable()}",
                f"{self._test()}RETURN",
            ]
            choices += [f"GOSUB {HELPER}"] * (
                self.start != HELPER and not self.counting
            )
            guard = self._test() if random.random() < 0.3 else ""
            self.texts.append(guard + random.choice(choices))

    def _loop(self, counter: str) -> None:
        random = self.random
        limit = random.choice(("3", *SCALARS[:2]))
        turns = random.choice((f"1 TO {limit}", f"{limit} TO 1 STEP -1", "1 TO 2.5"))
        self.texts.append(f"FOR {counter}={turns}")
        self.counting.append(counter)
        self._pieces(random.randint(1, 2))
        if random.random() < 0.3:
            self.texts.append(f"{self._test()}GOTO {self.number + 2 * SPACING}")
        self.counting.pop()
        self.texts.append(f"NEXT {counter}")
        if random.random() < 0.3:
            self.texts.append(f"LET {random.choice(SCALARS)}={counter}")

    def _test(self) -> str:
        return f"IF {self._value(1)}{self.random.choice('<>=')}{self._value(0)} THEN "

    def _variable(self) -> str:
        subscript = self.random.choice(("1", "2", *self.counting))
        return self.random.choice((*SCALARS, f"h({subscript})"))

    def _value(self, depth: int) -> str:
        random = self.random
        if not depth or random.random() < 0.2:
            digit = str(random.randint(0, 9))
            return random.choice((digit, self._variable(), *self.counting))
        left, right = self._value(depth - 1), self._value(0)
        forms = "{}+{}", "{}-{}", "({})*{}", "INT (({})/2)+{}", "ABS ({})-{}", "({}>{})"
        return random.choice(forms).format(left, right)
