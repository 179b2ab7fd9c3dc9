"""Interest factors, and the time value of money. Rates are in per cent."""

from __future__ import annotations

from decimal import Decimal

from transpile.runtime.solver.arithmetic import Number, fail, precise, whole_number
from transpile.runtime.solver.exponentials import TINY, wide_expm1, wide_lnp1
from transpile.runtime.solver.search import RootSearch


def compounded(rate: Decimal, periods: Decimal) -> Decimal:
    """What 1 grows to."""
    if rate == -1 and periods < 0:
        fail()
    return (rate * periods).exp() if abs(rate) < TINY else (1 + rate) ** periods


def annuity(rate: Decimal, periods: Decimal) -> Decimal:
    """What a payment of 1 at the end of each period grows to."""
    if abs(rate * periods) < TINY:
        return wide_expm1(periods * wide_lnp1(rate)) / rate if rate else periods
    return (compounded(rate, periods) - 1) / rate


@precise
def spfv(i: Decimal, n: Decimal) -> Decimal:
    return compounded(i / 100, n)


@precise
def sppv(i: Decimal, n: Decimal) -> Decimal:
    return compounded(i / 100, -n)


@precise
def usfv(i: Decimal, n: Decimal) -> Decimal:
    return annuity(i / 100, n)


@precise
def uspv(i: Decimal, n: Decimal) -> Decimal:
    return -annuity(i / 100, -n)


def present_worths(
    n: Decimal, i: Decimal, per_year: Decimal, begin: Decimal
) -> tuple[Decimal, Decimal]:
    """What payments of 1, and a future value of 1, are worth at the start."""
    rate = i / 100 / per_year
    early = 1 + rate * whole_number(begin, most=1)
    return -early * annuity(rate, -n), compounded(rate, -n)


@precise
def tvm_pv(n: Decimal, i: Decimal, pmt: Decimal, fv: Decimal, *when: Decimal) -> Number:
    payments, future = present_worths(n, i, *when)
    return -pmt * payments - fv * future


@precise
def tvm_pmt(n: Decimal, i: Decimal, pv: Decimal, fv: Decimal, *when: Decimal) -> Number:
    payments, future = present_worths(n, i, *when)
    return -(pv + fv * future) / payments


@precise
def tvm_fv(n: Decimal, i: Decimal, pv: Decimal, pmt: Decimal, *when: Decimal) -> Number:
    payments, future = present_worths(n, i, *when)
    return -(pv + pmt * payments) / future


@precise
def tvm_n(i: Decimal, pv: Decimal, pmt: Decimal, fv: Decimal, *when: Decimal) -> Number:
    per_year, begin = when
    rate = i / 100 / per_year
    payment = pmt * (1 + rate * whole_number(begin, most=1))
    if not rate:
        return -(pv + fv) / payment
    return wide_lnp1(-rate * (pv + fv) / (payment + rate * pv)) / wide_lnp1(rate)


def tvm_rate(n: Number, pv: Number, pmt: Number, fv: Number, *when: Number) -> Decimal:
    @precise
    def balance(i: Decimal) -> Decimal:
        payments, future = present_worths(Decimal(n), i, *map(Decimal, when))
        if i / when[0] <= -100:
            fail()
        return Decimal(pv) + Decimal(pmt) * payments + Decimal(fv) * future

    if min(pv, pmt, fv) >= 0 or max(pv, pmt, fv) <= 0:
        fail()
    return RootSearch(balance).root(0, 10)
