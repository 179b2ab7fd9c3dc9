"""Numbers as the machine shows them."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Decimal

from transpile.runtime.solver.arithmetic import EXACT


def show_number(x: Decimal, places: int | None) -> str:
    """In FIX with so many places or, for None, in ALL."""
    x = EXACT.normalize(x) if x else Decimal(0)
    if places is None:
        decimals = len(x.as_tuple().digits) - 1 - x.adjusted()
        if x.adjusted() < 12 and decimals <= 11:
            return f"{x:,f}"
        return with_exponent(x, len(x.as_tuple().digits) - 1)
    if x.adjusted() < 12:
        fixed = to_decimals(x, min(places, 11 - max(x.adjusted(), 0)))
        if fixed or not x:
            return with_point(fixed)
    return with_exponent(x, places)


def to_decimals(x: Decimal, places: int) -> Decimal:
    return x.quantize(EXACT.scaleb(1, -places), ROUND_HALF_UP, EXACT)


def with_point(x: Decimal) -> str:
    text = f"{x:,f}"
    return text if "." in text else text + "."


def with_exponent(x: Decimal, places: int) -> str:
    exponent = to_decimals(x, places - x.adjusted()).adjusted()
    return f"{with_point(to_decimals(EXACT.scaleb(x, -exponent), places))}E{exponent}"
