"""The items of PRINT and INPUT that are not values.

Making one never fails. A bad one is a report, which is raised when its turn comes.
"""

from __future__ import annotations

from transpile.runtime.basic.devices import Item, Stream
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.colours import (
    AT,
    BRIGHT,
    FLASH,
    INK,
    INVERSE,
    OVER,
    PAPER,
    TAB,
)

COMMA, BACKSPACE, RIGHT = "\x06", "\x08", "\x09"


# STR$ opens the current stream anew, which ends the statement's temporary colours.
RESET_COLOURS = Stream(None)


def stream(number: Numeric) -> Item:
    """`#number`"""
    return Stream(number)


def at(row: Numeric, column: Numeric) -> Item:
    try:
        return chr(AT) + chr(abs(signed_byte(row))) + chr(abs(signed_byte(column)))
    except Report as bad:
        return bad


def tab(column: Numeric) -> Item:
    try:
        high, low = divmod(whole(column), 256)
    except Report as bad:
        return bad
    return chr(TAB) + chr(low) + chr(high)


def colour_item(control: int, n: Numeric) -> Item:
    try:
        return chr(control) + chr(whole(n, 255))
    except Report as bad:
        return bad


def ink(n: Numeric) -> Item:
    return colour_item(INK, n)


def paper(n: Numeric) -> Item:
    return colour_item(PAPER, n)


def flash(n: Numeric) -> Item:
    return colour_item(FLASH, n)


def bright(n: Numeric) -> Item:
    return colour_item(BRIGHT, n)


def inverse(n: Numeric) -> Item:
    return colour_item(INVERSE, n)


def over(n: Numeric) -> Item:
    return colour_item(OVER, n)
