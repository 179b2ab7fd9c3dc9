"""Digit entry, for the keyboard, for numbers in a program and for ANUM."""

from __future__ import annotations

import functools
import re
from decimal import Decimal

from transpile.runtime.rpn.hp41.number import Number, from_decimal


@functools.lru_cache(maxsize=1024)
def entered(keys: str) -> Number:
    """The number that the keys `0`-`9`, `.`, `E` and `-` make."""
    mantissa, exponent = "", None
    negative = negative_exponent = False
    for key in keys:
        if key == "-" and exponent is None:
            negative = not negative
        elif key == "-":
            negative_exponent = not negative_exponent
        elif exponent is not None:
            exponent += key if key.isdigit() and len(exponent) < 2 else ""
        elif key == "E":
            # The exponent needs the cells of the ninth and tenth digit.
            exponent = "" if len(mantissa.partition(".")[0]) <= 8 else None
        elif key == ".":
            mantissa += "" if "." in mantissa else key
        elif len(mantissa.replace(".", "")) < 10:
            mantissa += key
    if exponent is not None and not mantissa.strip("0."):
        mantissa = "1"
    scale = f"{'-' * negative_exponent}0{exponent or ''}"
    return from_decimal(Decimal(f"{'-' * negative}0{mantissa}E{scale}"), clamp=True)


def first_number(text: str, point: str, separator: str) -> Number | None:
    marks = re.escape(point + separator)
    found = re.search(rf"[-+{marks}]*\d[-+\dE{marks}]*", text)
    if not found:
        return None
    keys = found[0].replace(separator, "").replace("+", "").replace(point, ".")
    return entered(keys if keys.partition("E")[0].strip("-.0") else "0")
