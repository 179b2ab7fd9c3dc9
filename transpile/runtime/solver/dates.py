"""Gregorian dates, written MM.DDYYYY."""

from __future__ import annotations

import datetime
from decimal import Decimal

from transpile.runtime.solver.arithmetic import (
    EXACT,
    Number,
    fail,
    rounded,
    whole_number,
)

FIRST_DAY = datetime.date(1582, 10, 15)


def day_of(written: Number) -> datetime.date:
    digits = whole_number(EXACT.scaleb(written, 6), most=12_319_999)
    try:
        day = datetime.date(digits % 10_000, digits // 10**6, digits // 10_000 % 100)
    except ValueError:
        fail()
    return day if day >= FIRST_DAY else fail()


def written_date(day: datetime.date) -> Decimal:
    return rounded(Decimal(f"{day.month}.{day.day:02}{day.year:04}"))


def date(start: Number, days: Number) -> Decimal:
    """The date some days after the start."""
    limits = FIRST_DAY.toordinal(), datetime.date.max.toordinal()
    ordinal = whole_number(day_of(start).toordinal() + int(days), *limits)
    return written_date(datetime.date.fromordinal(ordinal))


def ddays(start: Number, end: Number, calendar: Number) -> Decimal:
    """Days between dates: 1 actual, 2 without leap days, 3 in months of 30 days."""
    first, last = day_of(start), day_of(end)
    years = last.year - first.year
    if whole_number(calendar, 1, 3) == 1:
        return rounded((last - first).days)
    if calendar == 2:
        months = last.replace(2001, day=1) - first.replace(2001, day=1)
        return rounded(365 * years + months.days + last.day - first.day)
    days = (min(last.day, 30) if first.day >= 30 else last.day) - min(first.day, 30)
    return rounded(360 * years + 30 * (last.month - first.month) + days)
