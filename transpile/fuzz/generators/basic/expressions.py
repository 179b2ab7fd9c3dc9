"""Random Sinclair BASIC expressions, most of which give no report."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

# A drawn program begins by giving a value to those of these that it uses.
SCALARS = ("a", "b", "c", "d", "total", "x1", "pass")
STRINGS = ("a$", "b$")
ARRAYS = (("b", "5"), ("g", "2,3"), ("f$", "6"), ("t$", "3,4"))
# FN m(x,n) is a whole number from 0 to n-1.
DEFINITIONS = (
    "DEF FN m(x,n)=INT ABS x-n*INT (INT ABS x/n) AND ABS x<30000",
    "DEF FN h(a,b)=a*2-b+c",
    'DEF FN s$(a$,n)=(a$+"...")( TO n)',
    "DEF FN r()=INT (RND*6)",
)
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
FRACTIONS = (".5", "0.1", "2.5", "1E-3", "3.75", ".07", "12.34", "1.5e2", "99999.5")
TEXTS = ("", "x", "yes", "ZX 48", "Hello there", 'say ""hi""', "£5", "▛▀▜", "Ⓐ", "12")
# Each is defined for any operand that is not huge.
TOTAL_FUNCTIONS = (
    *("SIN {}", "COS {}", "ATN {}", "TAN ({}/1E3)", "SQR ABS {}", "LN (1+ABS {})"),
    *("EXP SGN {}", "ASN (.9*SIN {})", "ACS (SGN {}/3)", "(ABS {}^.3)", "(PI*{})"),
)


class Expressions:
    def __init__(self, random: Random) -> None:
        self.random = random
        # Programs on whole numbers alone are those that the compiler can prove most of.
        self.fractions = random.random() < 0.6
        self.risk = random.choice((0, 0, 0, 0, 0.01, 0.03))
        """The chance that an operand is left free to give a report."""
        self.counters: list[str] = []

    def one_of(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    def literal(self) -> str:
        random = self.random
        if self.fractions and random.random() < 0.3:
            return random.choice(FRACTIONS)
        if random.random() < 0.05:
            return random.choice(("255", "1000", "BIN 101", 'VAL "12"', "40000"))
        return str(random.randint(0, 9))

    def scalar(self) -> str:
        if self.random.random() < self.risk / 2:
            return self.random.choice(("missing", "i", "j"))
        name = self.random.choice((*SCALARS, *self.counters, *self.counters))
        return name.upper() if self.random.random() < 0.1 else name

    def within(self, low: int, high: int) -> str:
        """A whole number in a range."""
        random, count = self.random, high - low + 1
        if random.random() < self.risk:
            return self.number(1)
        if random.random() < 0.55:
            return str(random.randint(low, high))
        varying = self.one_of(
            lambda: self.modulo(self.scalar(), count),
            lambda: f"INT (RND*{count})",
            lambda: f"({self.scalar()}>{self.literal()})*{count - 1}",
        )
        return f"{varying}{low:+}" if low else varying

    def modulo(self, operand: str, count: int) -> str:
        return f"FN m({operand},{count})"

    def cell(self) -> str:
        return self.one_of(
            lambda: f"b({self.within(1, 5)})",
            lambda: f"g({self.within(1, 2)},{self.within(1, 3)})",
        )

    def number(self, depth: int = 2) -> str:
        random = self.random
        if depth == 0 or random.random() < 0.25:
            return self.one_of(self.literal, self.scalar, self.scalar, self.cell)

        def operand() -> str:
            text = self.number(depth - 1)
            return text if text.isalnum() else f"({text})"

        return self.one_of(
            lambda: f"{self.number(depth - 1)}{random.choice('+-')}{operand()}",
            lambda: f"{self.scalar()}{random.choice('+-')}{self.literal()}",
            lambda: f"{operand()}*{self.one_of(self.literal, lambda: 'SGN a')}",
            lambda: self._quotient(operand(), operand()),
            lambda: random.choice(("-", "ABS ", "INT ", "SGN ")) + operand(),
            lambda: f"({self.condition(depth - 1)})",
            lambda: f"({operand()} {random.choice(('AND', 'OR'))} {self.condition(0)})",
            lambda: self._function(operand()),
            lambda: f"{random.choice(('LEN', 'CODE'))} ({self.string(0)})",
            self._reading,
        )

    def _quotient(self, above: str, below: str) -> str:
        safe = below if self.random.random() < 5 * self.risk else f"(1+ABS {below})"
        return f"{above}/{safe}" if self.fractions else f"INT ({above}/{safe})"

    def _function(self, operand: str) -> str:
        if self.fractions and self.random.random() < 0.7:
            return self.random.choice(TOTAL_FUNCTIONS).format(operand)
        return self.one_of(
            lambda: f"FN h({operand},{self.scalar()})",
            lambda: f"FN h(1,FN h({operand},2))",
            lambda: "FN r()",
            lambda: f'VAL "{self.scalar()}+b(2)"',
            lambda: f"VAL STR$ FN m({operand},99)",
        )

    def _reading(self) -> str:
        return self.one_of(
            lambda: "RND" if self.fractions else f"INT (RND*{self.within(2, 9)})",
            lambda: f"ATTR ({self.within(0, 21)},{self.within(0, 31)})",
            lambda: f"POINT ({self.within(0, 255)},{self.within(0, 175)})",
            lambda: f"PEEK {self.random.choice((23672, 23677, 23688, 23693, 50000))}",
            lambda: self.random.choice(("IN 31", 'PEEK USR "b"', "CODE INKEY$")),
        )

    def condition(self, depth: int = 1) -> str:
        random = self.random
        sign = random.choice(COMPARISONS)
        if depth and random.random() < 0.3:
            left, right = self.condition(depth - 1), self.condition(depth - 1)
            return f"{left} {random.choice(('AND', 'OR', 'AND NOT'))} {right}"
        return self.one_of(
            lambda: f"{self.scalar()}{sign}{self.literal()}",
            lambda: f"{self.scalar()}{sign}{self.scalar()}",
            lambda: f"{self.number(depth)}{sign}{self.number(depth)}",
            lambda: f"{self.string(0)}{sign}{self.string(0)}",
            lambda: f"({random.choice(('', 'NOT '))}{self.scalar()})",
        )

    def text(self) -> str:
        return f'"{self.random.choice(TEXTS)}"'

    def span(self, length: int) -> str:
        first, last = self.within(1, length), self.within(1, length)
        spans = first, f"{first} TO {last}", f"{first} TO ", f" TO {last}"
        return self.random.choice(spans)

    def fixed_string(self) -> str:
        """All or part of a string that has had a DIM."""
        return self.one_of(
            lambda: "f$",
            lambda: f"f$({self.span(6)})",
            lambda: f"t$({self.within(1, 3)})",
            lambda: f"t$({self.within(1, 3)},{self.span(4)})",
            lambda: f"t$({self.within(1, 3)})({self.span(4)})",
        )

    def string(self, depth: int = 1) -> str:
        if depth == 0 or self.random.random() < 0.4:
            return self.one_of(
                self.text, self.fixed_string, lambda: self.random.choice(STRINGS)
            )
        return self.one_of(
            lambda: f"{self.string(depth - 1)}+{self.string(depth - 1)}",
            lambda: f'({self.string(0)}+"abcd")({self.span(4)})',
            lambda: f"({self.string(0)} AND {self.condition(0)})",
            lambda: (
                f"CHR$ ({self.within(*self.random.choice(((32, 126), (128, 255))))})"
            ),
            lambda: f"STR$ ({self.number(1)})",
            lambda: f"{self.string(0)}+STR$ {self.scalar()}",
            lambda: f"FN s$({self.string(0)},{self.within(0, 3)})",
            lambda: f"SCREEN$ ({self.within(0, 3)},{self.within(0, 5)})",
            lambda: self.random.choice(('VAL$ "b$+f$(2)"', "INKEY$")),
        )
