"""The Timex ROM's arithmetic: the Spectrum's, with division mended."""

from __future__ import annotations

from math import frexp

from transpile.runtime.basic.arithmetic import rounded
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Numeric, whole
from transpile.runtime.basic.reports import Report, unsupported


class TimexMaths(Maths):
    def divide(self, a: float, b: float) -> float:
        if not b:
            raise Report("6")
        (m, e), (n, f) = frexp(abs(a)), frexp(abs(b))
        return rounded(int(m * 2.0**65) // int(n * 2.0**32), e - f - 33, a * b)


def unchecked(x: Numeric) -> int:
    """The size of x, rounded. The new statements mind neither sign nor overflow."""
    try:
        return whole(-x if x < 0 else x)
    except Report:
        unsupported(f"{x} where the ROM takes two bytes, and gets stray ones")
