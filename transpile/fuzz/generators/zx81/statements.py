"""Random ZX81 statements that go on to the next line, and their expressions."""

from __future__ import annotations

from transpile.fuzz.generators.basic.expressions import STRINGS, TOTAL_FUNCTIONS
from transpile.fuzz.generators.basic.statements import Statements

TEXTS = (
    "",
    "X",
    "YES",
    "ZX 81",
    "HELLO THERE",
    'SAY ""HI""',
    "£5",
    "▛▒▜",
    "%O%K",
    "12",
)
CURSOR = "PEEK 16398+256*PEEK 16399"
FREE_BYTE = 30000


class ZX81Statements(Statements):
    def simple(self) -> str:
        makers = {
            self.assignment: 9,
            self.string_assignment: 3,
            self.printing: 6,
            self.asking: 1,
            self.drawing: 2,
            self.other: 3,
        }
        return self.random.choices(list(makers), list(makers.values()))[0]()

    def literal(self) -> str:
        if self.random.random() < 0.1:
            thrifty = (
                "NOT PI",
                "SGN PI",
                "PI/PI",
                'VAL "12"',
                'CODE "£"',
                "1E9",
                "4E4",
            )
            return f"({self.random.choice(thrifty)})"
        return super().literal().replace("BIN ", "")

    def text(self) -> str:
        return f'"{self.random.choice(TEXTS)}"'

    def modulo(self, operand: str, count: int) -> str:
        whole = f"INT ABS {operand}"
        return f"({whole}-{count}*INT ({whole}/{count}) AND ABS {operand}<30000)"

    def _function(self, operand: str) -> str:
        if self.fractions and self.random.random() < 0.7:
            return self.random.choice(TOTAL_FUNCTIONS).format(operand)
        return self.one_of(
            lambda: f'VAL "{self.scalar().upper()}+B(2)"',
            lambda: f"VAL STR$ {operand}",
            lambda: "USR 16514",
        )

    def _reading(self) -> str:
        addresses = 16396, 16400, 16436, 16438, 16441, 16442, 16515, FREE_BYTE
        return self.one_of(
            lambda: "RND" if self.fractions else f"INT (RND*{self.within(2, 9)})",
            lambda: f"PEEK {self.random.choice(addresses)}",
            lambda: f"PEEK (PEEK 16396+256*PEEK 16397+{self.within(0, 24)})",
            lambda: self.random.choice((f"PEEK ({CURSOR})", "CODE INKEY$")),
        )

    def string(self, depth: int = 1) -> str:
        if depth == 0 or self.random.random() < 0.4:
            return super().string(0)
        return self.one_of(
            lambda: f"{self.string(depth - 1)}+{self.string(depth - 1)}",
            lambda: f'({self.string(0)}+"ABCD")({self.span(4)})',
            lambda: f"({self.string(0)} AND {self.condition(0)})",
            lambda: f"CHR$ ({self.within(0, self.random.choice((63, 255)))})",
            lambda: f"STR$ ({self.number(1)})",
            lambda: f"{self.string(0)}+STR$ {self.scalar()}",
            lambda: "INKEY$",
        )

    def string_assignment(self) -> str:
        name = self.random.choice(STRINGS)
        return self.one_of(
            lambda: f"LET {name}={self.text()}",
            lambda: f"LET {name}={name}+CHR$ ({self.within(28, 63)})",
            lambda: f'LET {name}=({self.string()}+"-+-+-")( TO {self.within(1, 5)})',
            lambda: f"LET {self.fixed_string()}={self.string()}",
        )

    def _item(self) -> str:
        return self.one_of(
            self.number,
            self.scalar,
            self.string,
            self.text,
            lambda: f"AT {self.within(0, 21)},{self.within(0, 31)}",
            lambda: f"AT 21,{self.within(0, 31)}" if self.random.random() < 0.3 else "",
            lambda: f"TAB {self.within(0, 40)}",
        )

    def printing(self) -> str:
        random = self.random
        items = [self._item() for _ in range(random.randint(0, 4))]
        text = "".join(item + random.choice(";;;,") for item in items)
        keyword = "LPRINT" if random.random() < 0.05 else "PRINT"
        return f"{keyword} {text[:-1] if random.random() < 0.7 else text}"

    def asking(self) -> str:
        return self.one_of(
            lambda: f"INPUT {self.number_target()}",
            lambda: f"INPUT {self.random.choice(('a$', 'f$', 't$(2)'))}",
            lambda: "PAUSE 4E4",
            lambda: f"LET {self.random.choice(STRINGS)}=INKEY$",
        )

    def drawing(self) -> str:
        keyword = self.random.choice(("PLOT", "PLOT", "UNPLOT"))
        right, top = self.random.choice(((63, 43), (3, 3)))
        return f"{keyword} {self.within(0, right)},{self.within(0, top)}"

    def other(self) -> str:
        address = self.random.choice((FREE_BYTE, 16417, 16434, 16437, 16515))
        return self.one_of(
            lambda: f"POKE {address},{self.within(0, 255)}",
            lambda: "SCROLL",
            lambda: f"POKE 16418,{self.random.randint(2, 4)}",
            lambda: f"RAND {self.one_of(str, lambda: self.within(0, 99))}",
            lambda: f"PAUSE {self.within(0, 50)}",
            lambda: self.random.choice(("CLS", "FAST", "SLOW", "COPY", "DIM b(5)")),
            lambda: "LLIST" if self.risk else "REM A REMARK",
        )
