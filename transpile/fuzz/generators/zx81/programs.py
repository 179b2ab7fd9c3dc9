"""Random ZX81 programs that end, with one statement a line.

A jump backward needs fuel, and the line that it goes to burns some.
"""

from __future__ import annotations

import re
import string
from random import Random
from typing import Any

from transpile.fuzz.actions import Blank, Form
from transpile.fuzz.generators.basic.entries import with_entries
from transpile.fuzz.generators.basic.expressions import ARRAYS, SCALARS, STRINGS
from transpile.fuzz.generators.basic.inputs import BasicPlayer
from transpile.fuzz.generators.zx81.statements import FREE_BYTE, ZX81Statements
from transpile.fuzz.tangles import Events
from transpile.machines.basic.zx81.dialect import ZX81

# What no trace names, and what the ROM in the simulator has no answer for.
UNDRAWN = {"THEN", "TO", "STEP", "CONTINUE", "LIST", "LOAD", "NEW", "SAVE"}
INSTRUCTIONS = frozenset(ZX81.notation.code_of_word.keys() - UNDRAWN)
WAITS = ("INKEY$", "PAUSE", "STOP")
KEYS = string.ascii_uppercase + string.digits + ".,:;?+-*/=<>$"
# These suit a number, a string and a key alike.
ANSWERS = ("0", "1", "2", "3", "5", "7", "12", "-4", "2.5", ".25", "A+1", "B(2)**2")
# LD BC,7 and RET
MACHINE_CODE = r"1 REM \01\07\00\C9"
RUNS = FREE_BYTE + 1
ENDINGS = (*["GOTO 9999"] * 12, "RETURN", "STOP", "STOP")
BURN = "LET fuel=fuel-1"
MAIN, SUBROUTINES, ROUTINE_SPACING, LINE_SPACING = 100, 3000, 2000, 10


def draw_case(random: Random) -> dict[str, Any]:
    answers = random.choices(ANSWERS, k=random.randint(3, 12))
    listing = ZX81Drawer(random).draw()
    # A module does not go on after STOP.
    chance = 0 if "STOP" in listing else 0.3
    case = {
        "language": "zx81",
        "listing": listing,
        "inputs": ["CONT" if random.random() < chance else each for each in answers],
        "setup": _draw_setup(random),
    }
    return with_entries(case, random)


def _draw_setup(random: Random) -> dict[str, int]:
    return {"seed": random.randrange(65536), "frames": random.randrange(32768, 65536)}


class ZX81Player(BasicPlayer):
    """Space is left out of the keys, since it is BREAK."""

    key, text = Blank(KEYS, 1), Blank(f"{KEYS} ", 28)

    def begin(self, random: Random) -> tuple[dict[str, Any], list[Form]]:
        return _draw_setup(random), []

    def act(self, random: Random, events: Events) -> Form:
        last = next((event for event in reversed(events) if event), None)
        answer = super().act(random, events)
        is_report = answer == [self.key] and last and last[1] not in WAITS
        return ["CONT"] if is_report else answer


class ZX81Drawer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.statements = ZX81Statements(random)
        self.tangle = random.choice((0, 0.1, 0.25, 0.4))
        """The chance that a piece of the program is a jump or a crooked loop."""
        count = random.choice((0, 0, 1, 1, 2, 3))
        self.entries = [SUBROUTINES + ROUTINE_SPACING * n for n in range(count)]
        self.lines: dict[int, str] = {}
        self.number, self.start = MAIN, MAIN
        self.burners: list[int] = []

    def draw(self) -> str:
        random = self.random
        self._routine(MAIN, random.randint(3, 9))
        self._add("PRINT a;b$")
        self._add(random.choice(ENDINGS))
        for entry in self.entries:
            self._routine(entry, random.randint(1, 3))
            falls = random.random() < self.tangle
            self._add(f"{self._guard(1)}RETURN" if falls else "RETURN")
        body = [f"{number} {text}" for number, text in self.lines.items()]
        return "\n".join([MACHINE_CODE, *self._preamble("\n".join(body)), *body, ""])

    def _preamble(self, body: str) -> list[str]:
        draw = self.statements
        # Answers to INPUT name the first two.
        used = {"a", "b", *re.findall(r"\w+\$?", body.lower())}
        lines = [f"DIM {name}({sizes})" for name, sizes in ARRAYS if name in used]
        lines += [f"LET {name}={draw.literal()}" for name in SCALARS if name in used]
        lines += [f"LET {name}={draw.text()}" for name in STRINGS if name in used]
        lines.append(f"LET fuel={self.random.randint(3, 12)}")
        return [f"{number} {text}" for number, text in enumerate(lines, 10)]

    def _add(self, *texts: str) -> None:
        for text in texts:
            self.lines[self.number] = text
            self.number += LINE_SPACING

    def _routine(self, start: int, pieces: int) -> None:
        self.number = self.start = start
        self.burners = [start]
        self._add(BURN)
        self._pieces(
            pieces, "ijk" if start == MAIN else self.random.choice(("pq", "ji"))
        )

    def _pieces(self, count: int, counters: str) -> None:
        for _ in range(count):
            if self.random.random() < self.tangle:
                self._jump()
            elif counters and self.random.random() < 0.25:
                self._loop(counters)
            elif self.entries and self.random.random() < 0.2:
                self._call()
            else:
                self._add(self._guard(0.25) + self.statements.simple())

    def _guard(self, chance: float) -> str:
        guarded = self.random.random() < chance
        return f"IF {self.statements.condition()} THEN " if guarded else ""

    def _call(self) -> None:
        entry = self.random.choice(self.entries)
        target = str(entry)
        if entry != self.entries[-1] and self.random.random() < 0.3:
            target += f"+{ROUTINE_SPACING}*({self.statements.scalar()}>2)"
        fuel = "IF fuel>0 THEN " * (entry <= self.start)
        self._add(f"{self._guard(0.3)}{fuel}GOSUB {target}")

    def _jump(self) -> None:
        random, draw, guard = self.random, self.statements, self._guard(0.85)
        ahead = (
            self.number + LINE_SPACING * random.randint(1, 4) - random.choice((0, 3))
        )
        match random.randrange(8):
            case 0:
                self._add(f"{guard}GOTO {ahead}")
            case 1:
                self._add(f"{guard}GOTO {ahead}+10*({draw.scalar()}>{draw.literal()})")
            case 2:
                self.burners.append(self.number)
                self._add(BURN)
            case 3:
                # Fuel does not outlast RUN, but memory does.
                self.lines = {5: f"POKE {RUNS},PEEK {RUNS}+1"} | self.lines
                restart = random.choice(("RUN", "RUN 5", "RUN 2+SGN fuel", "CLEAR"))
                self._add(f"{guard}IF PEEK {RUNS}<2 THEN {restart}")
            case 4:
                choice = random.choice(("VAL INKEY$", f"INT ABS {draw.scalar()}"))
                self._add(f"{guard}GOTO {ahead}+20*{choice}")
            case 5:
                self._add(f"{guard}IF fuel>0 THEN GOSUB {random.choice(self.burners)}")
            case _:
                self._add(f"{guard}IF fuel>0 THEN GOTO {random.choice(self.burners)}")

    def _loop(self, counters: str) -> None:
        random, draw, counter = self.random, self.statements, counters[0]
        limit = draw.modulo(draw.scalar(), 4)
        ranges = [f"1 TO {random.randint(0, 3)}", f"1 TO {limit}", "3 TO 1 STEP -1"]
        ranges += ["1 TO 12"] * (len(counters) == 3)
        ranges += ["0 TO .3 STEP .1", "1 TO 2.5"] if draw.fractions else []
        self._add(f"FOR {counter}={random.choice(ranges)}")
        draw.counters.append(counter)
        self._pieces(random.randint(1, 3), counters[1:])
        draw.counters.pop()
        if random.random() < self.tangle:
            self._add(f"{self._guard(1)}NEXT {counter}")
            if random.random() < 0.3:
                return
        if counters[1:] and random.random() < self.tangle:
            inner = counters[1]
            self._add(f"FOR {inner}=1 TO 2", f"NEXT {counter}", f"NEXT {inner}")
        else:
            self._add(f"NEXT {counter}")
