"""A value as a person keys it in: a number, or arithmetic on numbers."""

from __future__ import annotations

import re
from decimal import Decimal

from transpile.runtime.solver.arithmetic import MATH_ERRORS, Saturating
from transpile.runtime.solver.exponentials import power
from transpile.runtime.solver.memory import entered

LONGEST_VALUE = 200
PLAIN_SIGNS = str.maketrans("×Xx÷−–", "***/--")


class KeyedValue:
    """Reckons by the rules of an equation: `-2^2` is -4, and each step is rounded."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        words = re.findall(
            r"[0-9.]+(?:[Ee][-+]?[0-9]+)?|\S", text.translate(PLAIN_SIGNS)
        )
        self.unread = ["", *reversed(words)]

    def value(self) -> Decimal:
        if len(self.unread) > LONGEST_VALUE:
            raise ValueError(
                f"a value has fewer than {LONGEST_VALUE} numbers and signs"
            )
        try:
            result = self._sum()
        except MATH_ERRORS:
            raise ValueError(f"{self.text[:40]} has no value") from None
        if self.unread != [""]:
            raise self._mistyped()
        return result

    def _takes(self, *signs: str) -> str:
        return self.unread.pop() if self.unread[-1] in signs else ""

    def _sum(self) -> Decimal:
        total = self._product()
        while sign := self._takes("+", "-"):
            total = total + self._product() if sign == "+" else total - self._product()
        return total

    def _product(self) -> Decimal:
        result = self._power()
        while sign := self._takes("*", "/"):
            result = result * self._power() if sign == "*" else result / self._power()
        return result

    def _power(self) -> Decimal:
        sign, base = self._takes("+", "-"), self._operand()
        while self._takes("^"):
            exponent = -self._operand() if self._takes("-") else self._operand()
            base = Saturating(power(base, exponent))
        return -base if sign == "-" else base

    def _operand(self) -> Decimal:
        if self._takes("("):
            inner = self._sum()
            if self._takes(")"):
                return inner
        elif re.match("[0-9.]", self.unread[-1]):
            return Saturating(entered(self.unread.pop()))
        raise self._mistyped()

    def _mistyped(self) -> ValueError:
        hint = "write them as 1234.5, -2E6 or 1/3"
        return ValueError(f"'{self.text[:40]}' is no number; {hint}")
