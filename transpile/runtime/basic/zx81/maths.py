"""The ZX81's numbers. It has no form for small integers, and its own digits."""

from __future__ import annotations

import math

from transpile.runtime.basic.arithmetic import add, multiply
from transpile.runtime.basic.digits import LOG_2
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.timing import takes
from transpile.runtime.basic.zx81.charset import CHARACTERS, CODES

# A larger exponent changes nothing.
MOST_TENS = 200


class ZX81Maths(Maths):
    """Small integers are still held as ints, which changes no result."""

    def large_sum(self, total: int) -> Number:
        return Number(float(total), self)

    def round_down(self, value: float) -> float:
        truncated = math.trunc(value)
        below = add(float(truncated), -1) if truncated > value else truncated
        return self._held(below).value

    def nearest(self, value: float) -> float:
        """Whatever is negative stays a float, which no address or subscript may be."""
        size = math.floor(abs(value) + 0.5)
        return math.copysign(size, value) if value < 0 or size > 65535 else size

    def from_bytes(self, form: bytes) -> Number:
        return self._held(super().from_bytes(form).value if form[0] else 0)

    def _held(self, value: float) -> Number:
        is_small = abs(value) <= 65535 and not value % 1
        return Number(int(value) if is_small else float(value), self)

    def read(self, digits: str) -> float:
        mantissa, _, exponent = digits.lower().partition("e")
        tens = max(-MOST_TENS, min(float(exponent or 0), MOST_TENS))
        return self.scale(super().read(mantissa), int(tens))

    def scale(self, value: float, tens: int) -> float:
        step = self.divide if tens < 0 else multiply
        sevens, units = divmod(abs(tens), 7)
        for factor in [1e7] * sevens + [10.0] * units:
            value = step(value, factor)
        return value

    @takes(0.05)
    def write(self, value: float) -> str:
        if type(value) is int or not value:
            return str(int(value))
        sign, size = "-" if value < 0 else "", abs(value)
        tens = math.floor(multiply(math.frexp(size)[1] - 0.5, LOG_2))
        scaled = str(math.floor(add(self.scale(size, 8 - tens), 0.5)))
        eight = str((int(scaled.ljust(9, "0")[:9]) + 5) // 10)
        digits, point = eight.rstrip("0"), len(scaled) + len(eight) - 16 + tens
        if not -4 <= point <= 13:
            mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
            return f"{sign}{mantissa}E{point - 1:+}"
        if point < 0:
            return f"{sign}.{'0' * -point}{digits}"
        units = digits[:point].ljust(point, "0") or "0"
        return f"{sign}{units}.{digits[point:]}".rstrip(".")

    def code(self, text: str) -> int:
        return CODES[ord(text[0])] if text else 0

    def chr_(self, x: Numeric) -> str:
        return CHARACTERS[whole(x, 255)]

    def codes(self, text: str) -> str:
        """Strings compare by their codes, which are not in the order of ASCII."""
        return text.translate(CODES)
