"""The time module's stopwatch, which counts hundredths of a second."""

from __future__ import annotations

import datetime
from decimal import Decimal

from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.number import Number, fields, from_decimal

HUNDREDTH = datetime.timedelta(milliseconds=10)
HUNDRED_HOURS = 100 * 60 * 60 * 100


def set_stopwatch(m: Mainframe, x: Number | float) -> None:
    hours, minutes, seconds, hundredths = fields(x, 2, 2, 2)
    require(hours < 100 and minutes < 60 and seconds < 60)
    count = ((hours * 60 + minutes) * 60 + seconds) * 100 + hundredths
    m.stopwatch = -count if x.real < 0 else count
    m.stopwatch_started = m.stopwatch_started and m.now()


def run_stopwatch(m: Mainframe) -> None:
    m.stopwatch_started = m.stopwatch_started or m.now()


def stop_stopwatch(m: Mainframe) -> None:
    m.stopwatch, m.stopwatch_started = _elapsed(m), None


def stopwatch_time(m: Mainframe) -> Number:
    count = _elapsed(m)
    seconds, hundredths = divmod(abs(count), 100)
    minutes, seconds = divmod(seconds, 60)
    digits = f"{minutes // 60}.{minutes % 60:02}{seconds:02}{hundredths:02}"
    return from_decimal(Decimal("-" * (count < 0) + digits))


def _elapsed(m: Mainframe) -> int:
    started = m.stopwatch_started
    count = m.stopwatch + ((m.now() - started) // HUNDREDTH if started else 0)
    return count % HUNDRED_HOURS if count > 0 else count
