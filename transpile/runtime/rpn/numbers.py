"""What makes a calculator's number a Python number."""

from __future__ import annotations

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Self, overload

from transpile.runtime.rpn.errors import MachineError

# No remainder of two ten-digit numbers needs more digits than these.
ALL_DIGITS = Context(400, ROUND_HALF_UP, -9999, 9999, 1, 0, [], [])
POWER_DIGITS = Context(30, ROUND_HALF_UP, -9999, 9999, 1, 0, [], [])


class PythonNumber:
    """Each machine adds `+ - * /` and the comparisons, as its firmware has them.

    What a machine has no key for is worked out exactly, and rounded to its digits.
    """

    __slots__ = ()

    @classmethod
    def nearest(cls, value: Decimal) -> Self:
        """Raises MachineError if the value is out of range."""
        raise NotImplementedError

    @classmethod
    def undefined(cls) -> MachineError:
        """The error for a result that is no number."""
        raise NotImplementedError

    def decimal(self) -> Decimal:
        raise NotImplementedError

    def __float__(self) -> float:
        return float(self.decimal())

    def __int__(self) -> int:
        return int(self.decimal())

    __trunc__ = __int__

    def __floor__(self) -> int:
        return math.floor(self.decimal())

    def __ceil__(self) -> int:
        return math.ceil(self.decimal())

    def __index__(self) -> int:
        if int(self) != self.decimal():
            raise TypeError(f"{self} is no whole number")
        return int(self)

    def __bool__(self) -> bool:
        return bool(self.decimal())

    def __hash__(self) -> int:
        return hash(float(self))

    def __pos__(self) -> Self:
        return self

    @overload
    def __round__(self) -> int: ...

    @overload
    def __round__(self, digits: int) -> Self: ...

    def __round__(self, digits: int | None = None) -> int | Self:
        """Halves go away from zero, as on the display."""
        unit = ALL_DIGITS.scaleb(1, -min(digits or 0, 200))
        rounded = ALL_DIGITS.quantize(self.decimal(), unit)
        return int(rounded) if digits is None else self.nearest(rounded)

    def __str__(self) -> str:
        value = ALL_DIGITS.normalize(self.decimal())
        return f"{value:f}" if -10 < value.adjusted() < 10 else f"{value:E}"

    def __repr__(self) -> str:
        return str(self)

    def __format__(self, form: str) -> str:
        if form.endswith(tuple("bcdoxX")):
            return format(self.__index__(), form)
        if form and ("." in form or form[-1] in "eEfFgGn%"):
            return format(float(self), form)
        return format(float(self), f"{form}.10g") if form else str(self)

    def __divmod__(self, other: Self | float) -> tuple[Self, Self]:
        divisor = as_decimal(other)
        if not divisor:
            raise self.undefined()
        count, rest = ALL_DIGITS.divmod(self.decimal(), divisor)
        if rest and (rest < 0) != (divisor < 0):
            count, rest = ALL_DIGITS.subtract(count, 1), ALL_DIGITS.add(rest, divisor)
        return self.nearest(count), self.nearest(rest)

    def __floordiv__(self, other: Self | float) -> Self:
        return divmod(self, other)[0]

    def __mod__(self, other: Self | float) -> Self:
        return divmod(self, other)[1]

    def __pow__(self, other: Self | float) -> Self:
        """The nearest ten digits. The machine's own key is `power`."""
        base, exponent = self.decimal(), as_decimal(other)
        result = POWER_DIGITS.power(base, exponent) if exponent else Decimal(1)
        if not result.is_finite():
            raise self.undefined()
        return self.nearest(result)

    def __rdivmod__(self, other: float) -> tuple[Self, Self]:
        return divmod(self.nearest(as_decimal(other)), self)

    def __rfloordiv__(self, other: float) -> Self:
        return self.nearest(as_decimal(other)) // self

    def __rmod__(self, other: float) -> Self:
        return self.nearest(as_decimal(other)) % self

    def __rpow__(self, other: float) -> Self:
        return self.nearest(as_decimal(other)) ** self


Value = PythonNumber | Decimal | float | str
"""What a caller may give for a number."""


def as_decimal(value: Value) -> Decimal:
    """The digits as they are written: 0.1 is a tenth, not the nearest float."""
    if isinstance(value, PythonNumber):
        return value.decimal()
    text = str(int(value) if isinstance(value, bool) else value).strip()
    number = ALL_DIGITS.create_decimal(text)
    if not number.is_finite():
        raise ValueError(f"{text[:40]!r} is no finite number")
    return number
