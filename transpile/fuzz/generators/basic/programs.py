"""Random Sinclair BASIC programs that end.

A program ends because every jump backward, call upward and change to a FOR variable
burns fuel. NEXT alone cannot go on for ever, wherever it stands.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from random import Random
from typing import Any

from transpile.fuzz.generators.basic.entries import with_entries
from transpile.fuzz.generators.basic.expressions import (
    ARRAYS,
    DEFINITIONS,
    SCALARS,
    STRINGS,
)
from transpile.fuzz.generators.basic.inputs import draw_setup
from transpile.fuzz.generators.basic.statements import DATA_LINES, Statements
from transpile.machines.basic.interpreter.statements import KEYWORD_OF
from transpile.machines.basic.spectrum.dialect import SPECTRUM
from transpile.runtime.basic.expressions import PRIORITIES, SIGNATURES

INSTRUCTIONS = frozenset(
    {
        *(*KEYWORD_OF.values(), *SPECTRUM.commands, *SIGNATURES, *PRIORITIES),
        *("AT", "TAB", "#", "STOP"),
        *("PRINT", "LPRINT", "GO TO", "GO SUB", "RETURN", "RESTORE", "CLEAR", "RUN"),
        *("CONTINUE", "LOAD", "SAVE", "VERIFY", "MERGE", "FN"),
    }
)
# These suit a number, a string and a key alike.
ANSWERS = ("0", "1", "2", "3", "5", "7", "12", "-4", "2.5", ".25", "a+1", "b(2)*2", "")
ENDINGS = (
    "CAT",
    'ERASE "a"',
    'FORMAT "a"',
    'MOVE "a","b"',
    'MERGE ""',
    "NEW",
    "RETURN",
)
BURN = "IF fuel>0 THEN LET fuel=fuel-1: "
# Fuel does not outlast RUN or CLEAR, but memory does.
ONCE = "IF NOT PEEK 45000 THEN POKE 45000,1: "
MAIN, SUBROUTINES, ROUTINE_SPACING, LINE_SPACING = 100, 3000, 1000, 10


def draw_case(random: Random) -> dict[str, Any]:
    case = {
        "language": "spectrum",
        "listing": ProgramDrawer(random).draw(),
        "inputs": random.choices(ANSWERS, k=random.randint(3, 12)),
        "setup": draw_setup(random),
    }
    return with_entries(case, random)


@dataclass
class DraftRoutine:
    """Lines in which "@" stands for a line number that is chosen at the end."""

    start: int
    counters: str
    lines: list[str] = field(default_factory=list)

    @property
    def next_number(self) -> int:
        return self.start + LINE_SPACING * len(self.lines)


class ProgramDrawer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.statements = Statements(random)
        self.tangle = random.choice((0, 0.1, 0.25, 0.4))
        """The chance that a piece of the program is a jump or a crooked loop."""
        self.routines = [DraftRoutine(MAIN, "ijk")] + [
            DraftRoutine(
                SUBROUTINES + ROUTINE_SPACING * n, random.choice(("pq", "uw", "ji"))
            )
            for n in range(random.choice((0, 0, 1, 1, 2, 3)))
        ]
        self.routine = self.routines[0]

    def draw(self) -> str:
        random = self.random
        for routine in self.routines:
            self.routine, is_main = routine, routine.start == MAIN
            self._pieces(random.randint(2, 6) if is_main else random.randint(1, 2), 0)
            routine.lines.append(self._ending() if is_main else self._return())
        lines = []
        for routine in self.routines:
            for index, text in enumerate(routine.lines):
                number = routine.start + LINE_SPACING * index
                lines.append(f"{number} {self._aim(text, number, routine)}")
        lines += self._definitions("\n".join(lines))
        return "\n".join([*self._preamble("\n".join(lines)), *lines, ""])

    def _definitions(self, body: str) -> list[str]:
        """Only those that are used, as each line costs the fuzzer time."""
        data = [f"{n} {self.statements.data()}" for n in DATA_LINES if "READ" in body]
        numbered = enumerate(DEFINITIONS, 9100)
        return data + [f"{n} {text}" for n, text in numbered if text[4:8] in body]

    def _preamble(self, body: str) -> list[str]:
        draw, words = self.statements, re.findall(r"\w+\$?", body.lower())
        used = {"a", "b", *words}  # Answers to INPUT name these two.
        arrays = [f"DIM {name}({sizes})" for name, sizes in ARRAYS if name in used]
        values = [f"LET {name}={draw.literal()}" for name in SCALARS if name in used]
        values += [f"LET {name}={draw.text()}" for name in STRINGS if name in used]
        return [
            f"10 {': '.join(arrays)}: LET fuel={self.random.randint(2, 8)}",
            f"20 {': '.join(values)}",
        ]

    def _ending(self) -> str:
        if self.random.random() < 0.08:
            return f"{self.random.choice(ENDINGS)}: STOP"
        return f"PRINT a;b$: {self.random.choice(('STOP', 'GO TO 9999', 'GO TO 9000'))}"

    def _return(self) -> str:
        if self.random.random() >= self.tangle:
            return "RETURN"
        # It may fall into the next subroutine, or never come back.
        ways = f"{BURN}GO TO {MAIN + LINE_SPACING}", "IF a>b THEN RETURN"
        return self.random.choice(ways)

    def _aim(self, text: str, number: int, routine: DraftRoutine) -> str:
        """Chooses the targets: "@>" is further on, and "@<" anywhere in the routine."""
        last = routine.next_number - LINE_SPACING
        later = self.random.randint(min(number + 1, last), min(number + 40, last))
        if self.random.random() < 0.9:
            later += -later % LINE_SPACING
        earlier = self.random.randrange(routine.start, number + 1, LINE_SPACING)
        return text.replace("@>", str(later)).replace("@<", str(earlier))

    def _pieces(self, count: int, depth: int) -> None:
        for _ in range(count):
            if self.random.random() < self.tangle:
                tangles = self._jump, self._crooked_loop, self._knot
                self.random.choices(tangles, (4, 2, 1))[0](depth)
            else:
                plain = self._line, self._line, self._line, self._loop, self._call
                self.random.choice(plain)(depth)

    def _guard(self, chance: float = 0.7) -> str:
        guarded = self.random.random() < chance
        return f"IF {self.statements.condition()} THEN " if guarded else ""

    def _line(self, depth: int) -> None:
        count = self.random.choice((1, 1, 2, 3))
        parts = [self._guard(0.25) + self.statements.simple() for _ in range(count)]
        if self.random.random() < 0.05 or not any(parts):
            parts.append("REM a remark: STOP")
        self.routine.lines.append(": ".join(parts))

    def _call(self, depth: int) -> None:
        random, here = self.random, self.routine.start
        starts = [routine.start for routine in self.routines[1:]]
        if not starts:
            return self._line(depth)
        start = random.choice(starts)
        target, burn = str(start), BURN if start <= here else ""
        if start != starts[-1] and random.random() < 0.3:
            target += f"+{ROUTINE_SPACING}*({self.statements.within(0, 1)})"
            burn = BURN if self.statements.risk else burn
        elif random.random() < 0.2:
            target += f"+{LINE_SPACING}*INT (RND*4)"
        after = random.choice(("", "", f": {self.statements.assignment()}"))
        return self.routine.lines.append(
            f"{self._guard(0.3)}{burn}GO SUB {target}{after}"
        )

    def _jump(self, depth: int) -> None:
        draw, in_main = self.statements, self.routine.start == MAIN
        restart = self.random.choice(("RUN", "CLEAR : GO TO 10", "CONTINUE", "RUN 5"))
        jump = draw.one_of(
            lambda: "GO TO @>",
            lambda: f"{draw.assignment()}: GO TO @>",
            lambda: f"{BURN}GO TO @<",
            lambda: f"{BURN}{draw.assignment()}: GO TO @<",
            lambda: f"{BURN}GO TO @>+{LINE_SPACING}*({draw.within(0, 2)})",
            lambda: f"{BURN}GO TO {self._menu_line()}",
            lambda: f"{BURN}GO SUB @<",
            lambda: f"LET to1=@>: GO TO {self.random.choice(('to1', 'VAL STR$ to1'))}",
            lambda: f"{ONCE}{restart}" if in_main else "RETURN",
        )
        self.routine.lines.append(self._guard(0.85) + jump)

    def _menu_line(self) -> str:
        """One that a key chooses, which may be a letter, or a number of any size."""
        draw = self.statements
        keys = "01" + "".join(draw.counters)
        choice = draw.one_of(
            lambda: "VAL INKEY$",
            lambda: f'VAL "{keys}"({draw.within(1, len(keys))})',
            lambda: f"INT ABS {draw.scalar()}",
        )
        return f"@>+{LINE_SPACING * self.random.randint(1, 3)}*{choice}"

    def _knot(self, depth: int) -> None:
        """Lines that jump among each other, entered one way and then another."""
        random, first = self.random, self.routine.next_number
        numbers = range(
            first, first + LINE_SPACING * random.randint(4, 7), LINE_SPACING
        )
        for number in numbers[:-1]:
            target = random.choice(numbers[2:] if number == first else numbers[1:])
            guard = f"IF RND<.6 THEN {BURN * (target <= number)}"
            line = f"{self.statements.assignment()}: {guard}GO TO {target}"
            self.routine.lines.append(line)
        self.routine.lines.append(f"IF RND<.5 THEN {BURN}GO TO {numbers[1]}")
        self.routine.lines.append(f"{BURN}GO TO {first}")

    def _head(self, counter: str) -> str:
        draw = self.statements
        limit = f"FN m({draw.scalar()},4)"
        ranges = [f"1 TO {self.random.randint(0, 3)}", "0 TO 2", f"1 TO {limit}"]
        ranges += ["3 TO 1 STEP -1", f"{limit} TO 6 STEP 3", f"2 TO 0 STEP -1-{limit}"]
        ranges += ["0 TO .3 STEP .1", "1 TO 2.5"] if draw.fractions else []
        return f"FOR {counter}={self.random.choice(ranges)}"

    def _body(self, counter: str, depth: int) -> None:
        self.routine.lines.append(self._head(counter))
        self.statements.counters.append(counter)
        self._pieces(self.random.randint(1, 2), depth + 1)
        self.statements.counters.pop()

    def _loop(self, depth: int) -> None:
        if depth >= len(self.routine.counters):
            return self._line(depth)
        counter = self.routine.counters[depth]
        self._body(counter, depth)
        after = self.random.choice(("", "", f": LET d={counter}"))
        return self.routine.lines.append(f"NEXT {counter}{after}")

    def _crooked_loop(self, depth: int) -> None:
        if depth + 1 >= len(self.routine.counters):
            return self._jump(depth)
        i, j = self.routine.counters[depth], self.routine.counters[depth + 1]
        self._body(i, depth)
        guard, draw = self._guard(1), self.statements
        endings = (
            [f"{guard}NEXT {i}"],
            [f"{guard}NEXT {i}: GO TO @>", draw.assignment(), f"NEXT {i}"],
            [self._head(j), draw.assignment(), f"NEXT {i}", f"NEXT {j}"],
            [f"{guard}{self._head(i)}", draw.assignment(), f"NEXT {i}"],
            [f"{guard}{BURN}LET {i}={draw.within(0, 3)}", f"NEXT {i}"],
            [f"{self._head(j)}: {guard}NEXT {i}: GO TO @>", f"NEXT {j}: NEXT {i}"],
        )
        return self.routine.lines.extend(self.random.choice(endings))
