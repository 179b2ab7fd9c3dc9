"""The time module's clock and calendar, and the CCD module's random numbers."""

from __future__ import annotations

import datetime
from decimal import Decimal

from transpile.runtime.rpn.binary import to_decimal
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41.firmware import WIDE, wide_add
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import DATA_ERROR, OUT_OF_RANGE
from transpile.runtime.rpn.hp41.number import Number, boxed, fields, from_decimal

FIRST_DAY = datetime.date(1582, 10, 15).toordinal()
LAST_DAY = datetime.date(4320, 9, 10).toordinal()
WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")


def time_number(moment: datetime.datetime) -> Number:
    return from_decimal(Decimal(f"{moment:%H.%M%S%f}"[:9]))


def next_random(seed: Number) -> Number:
    """FRC(9821 * seed + 0.211327), formed with 13 digits."""
    total = wide_add(WIDE.multiply(to_decimal(seed.real), 9821), Decimal("0.211327"))
    return from_decimal(WIDE.remainder(total, 1))


def day_number(date: Number | float, day_first: bool, level: str = "") -> int:
    """A function of two levels says in its error which one is no date."""
    no_date = MachineError(f"{DATA_ERROR} {level}".rstrip())
    first, second, year = fields(date, 2, 4)
    day, month = (first, second) if day_first else (second, first)
    try:
        ordinal = datetime.date(year, month, day).toordinal()
    except (ValueError, OverflowError):
        raise no_date from None
    if FIRST_DAY <= ordinal <= LAST_DAY and date_number(ordinal, day_first) == date:
        return ordinal
    raise no_date


def date_number(ordinal: int, day_first: bool) -> Number:
    if not FIRST_DAY <= ordinal <= LAST_DAY:
        raise MachineError(OUT_OF_RANGE)
    date = datetime.date.fromordinal(ordinal)
    return boxed(float(format(date, "%d.%m%Y" if day_first else "%m.%d%Y")))


def date_text(date: Number | float, digits: int, day_first: bool) -> str:
    first, second, century, year = fields(date, 2, 2, 2)
    require(first < 100)
    last = f"{century:02}{year:02}" if digits > 4 else f"{year:02}"
    parts = [f"{first:02}", f"{second:02}", last][: (digits + 3) // 2]
    return ("." if day_first else "/").join(parts)


def date_message(date: Number, day_first: bool) -> str:
    """What a keyed DATE shows. Only the 1900s go without their century."""
    weekday = WEEKDAYS[day_number(date, day_first) % 7]
    is_short = fields(date, 2, 2)[2] == 19
    text = date_text(date, 4 if is_short else 6, day_first)
    if day_first:
        return f"{text:10} {weekday}"
    return f"{text} {weekday}" if is_short else f"{text}:{weekday[:2]}"


def time_text(time: Number | float, digits: int, twelve_hours: bool) -> str:
    hours, minutes, seconds, hundredths = fields(time, 2, 2, 2)
    require(hours < 100)
    if time.real < 0 and 0 < hours < 12:
        hours += 12
    parts = [f":{minutes:02}", f":{seconds:02}", f".{hundredths:02}"]
    rest = "".join(parts[: (digits + 1) // 2])
    if twelve_hours and hours < 24:
        return f"{hours % 12 or 12:2}{rest} {'AM' if hours < 12 else 'PM'}"
    return f"{hours:02}{rest}"
