"""Random Timex programs: the Spectrum's, with ON ERR, DELETE and the other keywords.

Handlers count their calls in memory, and end the program when they have had enough.
"""

from __future__ import annotations

import re
from random import Random
from typing import Any

from transpile.fuzz.generators.basic import programs
from transpile.fuzz.generators.basic.entries import with_entries
from transpile.fuzz.generators.basic.inputs import draw_setup
from transpile.fuzz.generators.basic.programs import ANSWERS, ProgramDrawer
from transpile.fuzz.generators.basic.statements import Statements

INSTRUCTIONS = programs.INSTRUCTIONS | {
    *("ON ERR GO TO", "ON ERR CONTINUE", "ON ERR RESET", "SOUND", "STICK", "FREE"),
    *("DELETE", "RESET", "RESET #"),
}
# CLS, the lower screen's CLS, and a scroll.
ROM_CALLS = 2214, 2217, 2361
HANDLERS = 8000, 8100
COUNTED = "POKE 45001,PEEK 45001+1: IF PEEK 45001>5 THEN ON ERR RESET: STOP"
SLIPS = (
    *("PRINT 1/0", "LET a=missing", "LET b(9)=1", "STOP", "NEXT z", "INK 10"),
    *("LET c=SQR -1", 'PRINT "x";CHR$ 300', "RESET #9", "SOUND 8,1;17,0"),
    *("LET d=STICK (3,1)", "IF b>a THEN LET d=LN 0"),
)


def draw_case(random: Random) -> dict[str, Any]:
    case = {
        "language": "ts2068",
        "listing": TimexDrawer(random).draw(),
        "inputs": random.choices(ANSWERS, k=random.randint(3, 12)),
        "setup": draw_setup(random),
    }
    return with_entries(case, random)


class TimexStatements(Statements):
    has_traps = False

    def simple(self) -> str:
        if self.has_traps and self.random.random() < 0.2:
            return self.one_of(
                lambda: f"ON ERR GO TO {self.random.choice(HANDLERS)}",
                lambda: self.random.choice(SLIPS),
                lambda: self.random.choice(SLIPS),
                lambda: self.random.choice(("ON ERR RESET", "POKE 23735,0")),
            )
        if self.random.random() > 0.12:
            return super().simple()
        return self.one_of(
            lambda: f"SOUND {self.within(0, 14)},{self.number(1)};8,{self.scalar()}",
            lambda: f"LET d=STICK ({self.within(1, 2)},{self.within(1, 2)})",
            lambda: f"PRINT CHR$ {self.random.choice((8, 9, 12, 123, 124, 126, 127))};",
            lambda: 'INPUT "{a}~";a',
            lambda: self.random.choice(("RESET", "RESET *", "RESET #2")),
            lambda: self.random.choice(("PRINT FREE", "PRINT 38653-FREE")),
        )


class TimexDrawer(ProgramDrawer):
    statements: TimexStatements

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.statements = TimexStatements(random)
        self.statements.has_traps = random.random() < 0.5

    def draw(self) -> str:
        # A disk's keyword takes a name and a comma.
        text = re.sub(r"(CAT|ERASE|FORMAT|MOVE)\b[^:]*", r'\1 "a",', super().draw())
        text = re.sub(r"(?<=USR )\d{1,4}\b", self._routine, text)
        numbers = [int(line.split()[0]) for line in text.splitlines()]
        targets = [n for n in numbers if 100 <= n < HANDLERS[0]]
        extra = []
        if self.statements.has_traps:
            extra += [f"30 ON ERR GO TO {HANDLERS[0]}"] * (self.random.random() < 0.7)
            extra += ["7990 ON ERR RESET: STOP"]
            extra += (line for n in HANDLERS for line in self._handler(n, targets))
        if self.random.random() < 0.15:
            first = self.random.choice((*targets, 20, 9000))
            last = first + self.random.choice((0, 0, 10, 90))
            extra.append(f"40 IF RND<.8 THEN DELETE {first},{last}")
        lines = [*text.splitlines(), *extra]
        return "\n".join([*sorted(lines, key=lambda line: int(line.split()[0])), ""])

    def _routine(self, _spectrums: re.Match[str]) -> str:
        return str(self.random.choice(ROM_CALLS))

    def _handler(self, number: int, targets: list[int]) -> list[str]:
        draw, random = self.statements, self.random
        onward = draw.one_of(
            lambda: f"GO TO {random.choice(targets)}",
            lambda: f"ON ERR RESET: GO TO {random.choice(targets)}",
            lambda: "GO TO PEEK 23736+256*PEEK 23737+1",
            lambda: "LET missing=1: ON ERR CONTINUE",
            lambda: "RETURN",
        )
        shown = "PRINT PEEK 23739;PEEK 23736;PEEK 23738;PEEK 23735"
        return [
            f"{number} {COUNTED}",
            f"{number + 10} {shown}: {onward}",
            f"{number + 20} ON ERR RESET: STOP",
        ]
