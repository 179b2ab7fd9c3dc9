"""The four operations and INT of Sinclair's ROMs, bit for bit.

A value is an int for the small form (whole numbers within ±65535), or the float that
equals the full form with its 32-bit mantissa.
"""

from __future__ import annotations

from math import copysign, frexp, ldexp, trunc, ulp

from transpile.runtime.basic.reports import Report


class BrokenForm(float):
    """-65536 in the small form, which most of the ROM takes for zero."""


BROKEN = BrokenForm()

SMALLEST, TOO_BIG = 2.0**-128, 2.0**127
# Adding ulp(x) * ROUNDER and taking it off again rounds to x's 32nd bit.
ROUNDER = 1.5 * 2.0**73
# Too little to change a 32-bit mantissa, but enough to send a tie upward.
MORE, LESS = 1 + 2.0**-40, 1 - 2.0**-40


def in_range(x: float) -> float:
    """The result of an operation, after the ROM's overflow and underflow."""
    size = abs(x)
    if size >= TOO_BIG:
        raise Report("6")
    if size >= SMALLEST:
        return x
    return copysign(SMALLEST, x) if size >= SMALLEST / 2 else 0


def add(a: float, b: float) -> float:
    if type(a) is int is type(b):
        small = a + b
        if -65535 <= small <= 65535:
            return small
        return BROKEN if small == -65536 else float(small)
    if a * a < b * b:
        a, b = b, a
    if not b:
        return _add_zero(a, b)
    # There are no guard bits: the smaller is rounded to the larger's last place first.
    place = ulp(a)
    rounder = place * ROUNDER
    total = a + (b * (MORE if b > 0.0 else LESS) + rounder - rounder)
    size = abs(total)
    if size > place * 2.0**53:
        rounder += rounder
        return in_range(total + 4 * place + rounder - rounder)
    return total if SMALLEST <= size < TOO_BIG else in_range(total)


def _add_zero(a: float, zero: float) -> float:
    other = zero if a is BROKEN else a
    if (a is BROKEN or zero is BROKEN) and type(other) is int and other >= 0:
        return other - 65536 if other else BROKEN
    return float(a) or 0


def subtract(a: float, b: float) -> float:
    return add(a, -b or 0)


def multiply(a: float, b: float) -> float:
    product = a * b
    if type(product) is int:
        return product if -65535 <= product <= 65535 else float(product)
    place = ulp(product)
    rounder = place * ROUNDER
    nearest = product + rounder - rounder
    # A double has lost bits of the product, but they matter only if it looks a tie.
    if abs(product - nearest) != place * 2.0**20 and 1e-50 < place < 1e20:
        return nearest
    (m, e), (n, f) = frexp(abs(a)), frexp(abs(b))
    return rounded(int(m * 2.0**32) * int(n * 2.0**32), e + f - 64, product)


def divide(a: float, b: float) -> float:
    if not b:
        raise Report("6")
    (m, e), (n, f) = frexp(abs(a)), frexp(abs(b))
    # A quotient that comes out with only 32 bits is left truncated.
    return rounded(int(m * 2.0**64) // int(n * 2.0**32), e - f - 32, a * b)


def rounded(mantissa: int, exponent: int, sign: float) -> float:
    """mantissa * 2**exponent, rounded half up to 32 bits."""
    excess = mantissa.bit_length() - 32
    if excess > 0 and exponent + excess > -160:
        mantissa = (mantissa >> excess - 1) + 1 >> 1
        exponent += excess
    return in_range(copysign(ldexp(mantissa, exponent), sign))


def is_negative(x: float) -> bool:
    return x < 0 or x is BROKEN


def is_zero(x: float) -> bool:
    return not x and x is not BROKEN


def integer_part(x: float) -> float:
    """INT"""
    if x is BROKEN or -65537 < x <= -65536:
        return -1
    truncated = trunc(x)
    below = truncated if -65535 <= truncated <= 65535 else float(truncated)
    return add(below, -1) if truncated > x else below


def unpack(form: bytes) -> float:
    """The value of a number's five bytes."""
    if form[0] == 0:
        small = int.from_bytes(form[2:4], "little") - (65536 if form[1] else 0)
        return BROKEN if small == -65536 else small
    mantissa = int.from_bytes(form[1:5], "big")
    size = ldexp(mantissa | 1 << 31, form[0] - 160)
    return -size if mantissa >> 31 else size


def five_bytes(value: float) -> bytes:
    """The nearest number, in the form for small integers if the value is an int."""
    if isinstance(value, int) or not value:
        low = (int(value) % 65536).to_bytes(2, "little")
        return bytes([0, 255 * (value < 0), *low, 0])
    fraction, exponent = frexp(abs(value))
    mantissa = round(fraction * 2**32)
    carry = mantissa >> 32
    if not 0 < exponent + carry + 128 < 256:
        raise OverflowError(value)
    signed = mantissa >> carry & 0x7FFFFFFF | (value < 0) << 31
    return bytes([exponent + carry + 128]) + signed.to_bytes(4)


def unpack_all(forms: str) -> list[float]:
    return [unpack(bytes.fromhex(form)) for form in forms.split()]
