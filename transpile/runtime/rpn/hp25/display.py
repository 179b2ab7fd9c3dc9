"""What the HP-25 shows for a number in FIX, SCI and ENG."""

from __future__ import annotations

from decimal import Decimal

from transpile.runtime.rpn.hp25.arithmetic import digits_context, scaled


def displayed(value: Decimal, notation: str, digits: int) -> str:
    sign, size = "-" if value < 0 else "", value.copy_abs()
    if notation == "FIX":
        return sign + (fixed(size, digits) or floating(size, 8))
    if notation == "SCI":
        return sign + floating(size, digits + 1)
    return sign + floating(size, digits + 3, multiple=3)


def fixed(size: Decimal, decimals: int) -> str | None:
    """None if the number is too large to show so, or would look like zero."""
    if size >= 10**10:
        return None
    decimals = min(decimals, 10 - len(str(int(size))))
    count = (scaled(size, decimals + 1) + 5) // 10
    if size and not count:
        return None
    text = f"{count:0{decimals + 1}}"
    point = len(text) - decimals
    return f"{text[:point]}.{text[point:]}"


def floating(size: Decimal, significant: int, multiple: int = 1) -> str:
    """At most eight digits fit beside the exponent; further ones are cut off."""
    rounded = digits_context(significant).plus(size)
    if rounded >= 10**100:
        rounded, significant = size, 8
    exponent = rounded.adjusted() if rounded else 0
    shown = min(significant, 8)
    text = f"{scaled(rounded, shown - 1 - exponent):0{shown}}"
    point = 1 + exponent % multiple
    exponent -= point - 1
    return f"{text[:point]}.{text[point:]}{exponent: 03}"
