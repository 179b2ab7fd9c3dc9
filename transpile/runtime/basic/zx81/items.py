"""The items of PRINT that are not values."""

from __future__ import annotations

from transpile.runtime.basic.devices import Item, Stream
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report

# None of these is a character of the ZX81. Those for AT and TAB lead their operands.
COMMA, AT, TAB = "\x06", "\x16", "\x17"


def at(row: Numeric, column: Numeric) -> Item:
    try:
        return AT + chr(abs(signed_byte(row))) + chr(abs(signed_byte(column)))
    except Report as report:
        return report


def tab(column: Numeric) -> Item:
    try:
        return TAB + chr(whole(column, 255) % 32)
    except Report as report:
        return report


def stream(number: int) -> Item:
    """LPRINT is PRINT to stream 3, as on the Spectrum."""
    return Stream(number)
