"""The solver's functions on plain floats. A port has a copy of those that it calls."""

from __future__ import annotations

import datetime
import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn

RADIANS = {"DEG": math.pi / 180, "RAD": 1.0, "GRAD": math.pi / 200}


def fail() -> NoReturn:
    raise ValueError("solution not found")


def root_of(difference: Callable[[float], float], guess: float) -> float:
    """Looks ever further from the guess for a change of sign, and halves that."""

    def at(x: float) -> float:
        try:
            return difference(x)
        except (ArithmeticError, ValueError):
            return math.nan

    if at(guess) == 0:
        return guess
    ends, distance = [guess, guess], max(abs(guess), 1) / 1000
    while distance < 1e100:
        for side, far in enumerate((guess + distance, guess - distance)):
            low, high, ends[side] = ends[side], far, far
            at_low, at_high = at(low), at(high)
            if at_low * at_high <= 0:
                while low != (middle := (low + high) / 2) != high:
                    low, high = (
                        (middle, high) if at(middle) * at_low > 0 else (low, middle)
                    )
                # At a pole or a jump, the two sides stay apart.
                if abs(at(high)) <= 1e-6 * abs(at_high - at_low):
                    return high
        distance *= 1.5
    fail()


def root_in(state: object, unknown: str, difference: Callable[[], float]) -> float:
    """As `root_of`, for an unknown that is a field."""

    def difference_at(estimate: float) -> float:
        setattr(state, unknown, estimate)
        return difference()

    guess = getattr(state, unknown)
    try:
        return root_of(difference_at, guess)
    finally:
        setattr(state, unknown, guess)


def steps(first: float, last: float, step: float) -> Iterator[float]:
    """From first to last, which rounding must not make it miss."""
    turns = math.floor((last - first) / step + 1e-9) + 1
    return (first + turn * step for turn in range(turns))


def span(first: int, last: float, step: int = 1) -> range:
    return range(first, math.floor(last) + 1 if step > 0 else math.ceil(last) - 1, step)


def whole(x: float, least: float = 0, most: float = math.inf) -> int:
    if x != int(x) or not least <= x <= most:
        raise ValueError(f"{x} is not a whole number from {least} to {most}")
    return int(x)


def check_divisor(x: float) -> None:
    if not x:
        raise ZeroDivisionError


def divisor(dividend: float, quotient: float) -> float:
    """The u for which dividend / u is the quotient."""
    check_divisor(dividend)
    return dividend / quotient


def radicand(root: float) -> float:
    """The u for which sqrt(u) is the root."""
    return root * root if root >= 0 else fail()


def sgn(x: float) -> int:
    return (x > 0) - (x < 0)


def fp(x: float) -> float:
    """The fractional part, with the sign of x."""
    return x - math.trunc(x)


def to_places(x: float, places: float, half: float) -> float:
    """To decimal places or, for a negative count, to significant digits."""
    count = whole(places, -12, 11)
    if count < 0 and x:
        count = -count - 1 - math.floor(math.log10(abs(x)))
    scale = math.pow(10, count)
    return math.copysign(math.floor(round(abs(x) * scale, 6) + half), x) / scale


def rnd(x: float, places: float) -> float:
    return to_places(x, places, 0.5)


def trn(x: float, places: float) -> float:
    return to_places(x, places, 0)


def hms(hours: float) -> float:
    """Decimal hours as H.MMSS."""
    minutes, seconds = divmod(round(abs(hours) * 3600, 9), 60)
    return math.copysign(minutes // 60 + minutes % 60 / 100 + seconds / 10_000, hours)


def hrs(reading: float) -> float:
    """H.MMSS as decimal hours."""
    minutes, seconds = divmod(round(abs(reading) * 10_000, 9), 100)
    return math.copysign(minutes // 100 + minutes % 100 / 60 + seconds / 3600, reading)


def perm(n: float, k: float) -> float:
    return float(math.perm(whole(n), whole(k, most=min(n, 170))))


def fact(n: float) -> float:
    return perm(n, n)


def comb(n: float, k: float) -> float:
    fewer = min(whole(k, most=n), n - k)
    return float(math.comb(whole(n), whole(fewer, most=1000)))


def sin(x: float, mode: str) -> float:
    return math.sin(x * RADIANS[mode])


def cos(x: float, mode: str) -> float:
    return math.cos(x * RADIANS[mode])


def tan(x: float, mode: str) -> float:
    return math.tan(x * RADIANS[mode])


def asin(x: float, mode: str) -> float:
    return math.asin(x) / RADIANS[mode]


def acos(x: float, mode: str) -> float:
    return math.acos(x) / RADIANS[mode]


def atan(x: float, mode: str) -> float:
    return math.atan(x) / RADIANS[mode]


def angle(x: float, y: float, mode: str) -> float:
    return math.atan2(y, x) / RADIANS[mode]


def xcoord(length: float, direction: float, mode: str) -> float:
    return length * cos(direction, mode)


def ycoord(length: float, direction: float, mode: str) -> float:
    return length * sin(direction, mode)


def spfv(percent: float, periods: float) -> float:
    """What 1 grows to."""
    return math.pow(1 + percent / 100, periods)


def sppv(percent: float, periods: float) -> float:
    """What grows to 1."""
    return math.pow(1 + percent / 100, -periods)


def usfv(percent: float, periods: float) -> float:
    """What a payment of 1 at the end of each period grows to."""
    rate = percent / 100
    if rate <= -1:
        return (math.pow(1 + rate, periods) - 1) / rate
    return math.expm1(periods * math.log1p(rate)) / rate if rate else periods


def uspv(percent: float, periods: float) -> float:
    """What a payment of 1 at the end of each period is worth at the start."""
    return -usfv(percent, -periods)


def worths(n: float, i: float, per_year: float, begin: float) -> tuple[float, float]:
    """What payments of 1, and a future value of 1, are worth at the start."""
    percent = i / per_year
    early = 1 + percent / 100 * whole(begin, most=1)
    return early * uspv(percent, n), sppv(percent, n)


def tvm_pv(n: float, i: float, pmt: float, fv: float, *when: float) -> float:
    payments, future = worths(n, i, *when)
    return -pmt * payments - fv * future


def tvm_pmt(n: float, i: float, pv: float, fv: float, *when: float) -> float:
    payments, future = worths(n, i, *when)
    return -(pv + fv * future) / payments


def tvm_fv(n: float, i: float, pv: float, pmt: float, *when: float) -> float:
    payments, future = worths(n, i, *when)
    return -(pv + pmt * payments) / future


def tvm_n(i: float, pv: float, pmt: float, fv: float, *when: float) -> float:
    per_year, begin = when
    rate = i / 100 / per_year
    payment = pmt * (1 + rate * whole(begin, most=1))
    if not rate:
        return -(pv + fv) / payment
    return math.log1p(-rate * (pv + fv) / (payment + rate * pv)) / math.log1p(rate)


def tvm_rate(n: float, pv: float, pmt: float, fv: float, *when: float) -> float:
    return root_of(lambda i: pv - tvm_pv(n, i, pmt, fv, *when), 0)


def day_of(written: float) -> datetime.date:
    """Dates are written MM.DDYYYY."""
    digits = whole(round(written * 10**6, 4))
    return datetime.date(digits % 10_000, digits // 10**6, digits // 10_000 % 100)


def written_date(day: datetime.date) -> float:
    return float(f"{day.month}.{day.day:02}{day.year:04}")


def date(start: float, days: float) -> float:
    return written_date(day_of(start) + datetime.timedelta(int(days)))


def ddays(start: float, end: float, calendar: float) -> float:
    """Days between dates: 1 actual, 2 without leap days, 3 in months of 30 days."""
    first, last = day_of(start), day_of(end)
    years = last.year - first.year
    if whole(calendar, 1, 3) == 1:
        return (last - first).days
    if calendar == 2:
        months = last.replace(2001, day=1) - first.replace(2001, day=1)
        return 365 * years + months.days + last.day - first.day
    days = (min(last.day, 30) if first.day >= 30 else last.day) - min(first.day, 30)
    return 360 * years + 30 * (last.month - first.month) + days


def cdate() -> float:
    return written_date(datetime.datetime.now().astimezone())


def ctime() -> float:
    """The time, as H.MMSS."""
    return float(f"{datetime.datetime.now().astimezone():%H.%M%S}")


def ran() -> float:
    return random.random()


def sizes(values: Sequence[float]) -> int:
    return len(values) or fail()


def item(values: Sequence[float], k: float) -> float:
    return values[whole(k, 1, len(values)) - 1]


def sizec(flows: Sequence[tuple[float, float]]) -> int:
    """A list of cash flows has each amount with its times, from flow 0."""
    return len(flows or fail()) - 1


def flow(flows: Sequence[tuple[float, float]], k: float) -> float:
    return flows[whole(k, 0, len(flows) - 1)][0]


def flow_times(flows: Sequence[tuple[float, float]], k: float) -> float:
    return flows[whole(k, 0, len(flows) - 1)][1]
