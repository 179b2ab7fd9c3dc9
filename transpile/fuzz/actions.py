"""What a person does at a wait: a line of input, with blanks for the fuzzer to fill."""

from __future__ import annotations

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random
from typing import Any, Protocol

from transpile.fuzz.tangles import Events

Value = float | str
DIGITS, LARGEST, SMALLEST = 9, 1e12, 1e-9


@dataclass(frozen=True)
class Blank:
    """For a number, or else for text of up to so many of these characters."""

    alphabet: str = ""
    longest: int = 0

    def fitted(self, value: Value) -> Value:
        """As near as can be typed. A number and a character stand for each other."""
        if not self.alphabet:
            return _as_number(value)
        if not isinstance(value, str):
            is_code = self.longest == 1 and ord(" ") <= value <= ord("~")
            value = chr(int(value)) if is_code else _spelled(_as_number(value))
        kept = (c if c in self.alphabet else c.swapcase() for c in value)
        return "".join(c for c in kept if c in self.alphabet)[: self.longest]


NUMBER = Blank()
PLAIN_CHARACTERS = string.ascii_letters + string.digits + " .,:;?!+-*/=<>$"

Form = Sequence[str | Blank]
"""The pieces of one line."""


class Player(Protocol):
    """Knows what can be done to one listing, but not with which values."""

    def begin(self, random: Random) -> tuple[Mapping[str, Any], Sequence[Form]]:
        """The machine's setup, and whatever must be done first."""

    def act(self, random: Random, events: Events) -> Form:
        """Something that suits the wait at which these events end."""


@dataclass(frozen=True)
class Action:
    wait: int
    """The index of the place that ran last before it, or -1."""
    form: Form
    values: tuple[Value, ...]

    @property
    def blanks(self) -> list[Blank]:
        return [piece for piece in self.form if isinstance(piece, Blank)]

    def with_value(self, rank: int, value: Value) -> Action:
        values = list(self.values)
        values[rank] = self.blanks[rank].fitted(value)
        return replace(self, values=tuple(values))

    def __str__(self) -> str:
        values = map(_spelled, self.values)
        return "".join(p if isinstance(p, str) else next(values) for p in self.form)


def stack_of(count: int) -> list[str | Blank]:
    """Numbers as they are keyed into a calculator with a stack, and a space."""
    pieces: list[str | Blank] = [" ENTER ", NUMBER] * count
    return [*pieces[1:], " "] if count else []


def _as_number(value: Value) -> float:
    if isinstance(value, str):
        return float(value[:DIGITS]) if value.isascii() and value.isdigit() else 0.0
    if not SMALLEST <= abs(value) <= LARGEST:
        return 0.0
    return float(f"{value:.{DIGITS}g}")


def _spelled(value: Value) -> str:
    if isinstance(value, str):
        return value
    return f"{Decimal(repr(value)).normalize():f}"
