import decimal
import math
from decimal import Decimal
from random import Random

import pytest

from transpile.runtime.solver import dates, exponentials, finance, functions
from transpile.runtime.solver import trigonometry as trig
from transpile.runtime.solver.arithmetic import (
    LARGEST,
    MATH_ERRORS,
    TWELVE,
    WIDE,
    Saturating,
)
from transpile.runtime.solver.display import show_number


def numbers(seed, low, high):
    """Twelve-digit numbers with exponents in the range, and some close to 1."""
    random = Random(seed)
    for _ in range(500):
        yield Decimal(f"{10 ** random.uniform(low, high):.11e}")
    for _ in range(100):
        yield Decimal(f"{1 + random.uniform(-1, 1) / 10 ** random.randrange(12):.11e}")


@pytest.mark.parametrize(
    ("fast", "slow", "exponents"),
    [
        (exponentials.ln, WIDE.ln, (-300, 300)),
        (exponentials.log, WIDE.log10, (-20, 20)),
        (exponentials.exp, WIDE.exp, (-14, 3)),
        (
            lambda x: exponentials.power(x, Decimal("41.3")),
            lambda x: WIDE.power(x, Decimal("41.3")),
            (-8, 8),
        ),
        (lambda x: trig.sin(x, "RAD"), lambda x: trig.ycoord(1, x, "RAD"), (-5, 4)),
        (lambda x: trig.cos(x, "DEG"), lambda x: trig.xcoord(1, x, "DEG"), (-2, 5)),
        (
            lambda x: exponentials.power(x, 0.3),
            lambda x: WIDE.power(x, Decimal("0.3")),
            (-300, 300),
        ),
        (lambda x: trig.tan(x, "DEG"), lambda x: trig.exact_tangent(x, "DEG"), (-2, 5)),
        (lambda x: trig.atan(x, "GRAD"), lambda x: trig.angle(1, x, "GRAD"), (-9, 9)),
        (
            lambda x: trig.asin(min(x, 2 - x), "DEG"),
            lambda x: trig.exact_arcsine(min(x, 2 - x), "DEG"),
            (-5, 0.4),
        ),
        (
            lambda x: trig.acos(min(x, 2 - x), "RAD"),
            lambda x: trig.exact_arccosine(min(x, 2 - x), "RAD"),
            (-5, 0.4),
        ),
        *(
            (kernel, kernel.__wrapped__, (-9, 3))
            for name in ("lnp1", "expm1", "sinh", "cosh", "tanh")
            for kernel in [getattr(exponentials, name)]
        ),
    ],
)
def test_floats_never_change_a_digit(fast, slow, exponents):
    for x in numbers(17, *exponents):
        assert fast(x) == TWELVE.plus(slow(x))


@pytest.mark.parametrize(
    ("kernel", "arguments", "expected"),
    [
        (exponentials.power, ("1.5", "11"), "86.4975585938"),
        (exponentials.power, ("-2", "3"), "-8"),
        (exponentials.power, ("10", "1E400"), LARGEST),
        (exponentials.power, ("-10", "9999999"), LARGEST.copy_negate()),
        (exponentials.exp, ("-1E400",), "0"),
        (exponentials.lnp1, ("1E-300",), "1E-300"),
        (exponentials.sinh, ("-1E9",), LARGEST.copy_negate()),
        (exponentials.tanh, ("-1E400",), "-1"),
        (exponentials.asinh, ("-1E-30",), "-1E-30"),
        (functions.mod, ("1E400", "7"), "4"),
        (functions.mod, ("-1E-400", "3"), "3"),
        (functions.fp, ("1E400",), "0"),
        (functions.rnd, ("9.5E499", "-1"), LARGEST),
        (functions.fact, ("1E400",), LARGEST),
        (functions.comb, ("1E12", "5E11"), LARGEST),
        (finance.uspv, ("0", "12"), "12"),
        (finance.usfv, ("1E-100", "12"), "12"),
        (finance.tvm_n, ("0", "1200", "-100", "0", "12", "0"), "12"),
        (finance.tvm_rate, ("1", "100", "0", "-90", "1", "0"), "-10"),
        (dates.ddays, ("1.312021", "3.312021", "3"), "60"),
    ],
)
def test_the_edges_under_a_hostile_context(kernel, arguments, expected):
    hostile = decimal.Context(prec=3, Emax=5, Emin=-5, traps=[decimal.Inexact])
    with decimal.localcontext(hostile):
        assert kernel(*map(Saturating, arguments)) == Decimal(expected)


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (functions.mod, (1, 0)),
        (functions.rnd, (1, 12)),
        (functions.comb, (3, 4)),
        (exponentials.atanh, (1,)),
        (trig.tan, (90, "DEG")),
        (finance.sppv, (-100, 2)),
        (finance.tvm_rate, (12, 100, 10, 0, 12, 0)),
        (dates.date, (Decimal("12.319999"), 1)),
        (dates.date, (Decimal("10.141582"), 1)),
    ],
)
def test_math_errors(kernel, arguments):
    with pytest.raises(MATH_ERRORS):
        kernel(*arguments)


def test_a_huge_angle_is_reduced_exactly():
    assert trig.sin(Decimal("1E22"), "RAD") == Decimal(f"{math.sin(1e22):.11e}")
    assert trig.sin(Decimal("9E400"), "DEG") == 0


def test_every_quadrant_of_angle():
    for x, y in (3, 4), (-3, 4), (-4, -3), (3, -4), (-1, 0), (0, -2), (0, 0):
        assert trig.angle(x, y, "RAD") == Decimal(f"{math.atan2(y, x):.11e}")


@pytest.mark.parametrize(
    ("number", "places", "shown"),
    [
        ("-0", 2, "0.00"),
        ("2.5", 0, "3."),
        ("-0.004", 2, "-4.00E-3"),
        ("9.999E12", 2, "1.00E13"),
        ("1234.5", 11, "1,234.50000000"),
        ("7E14", None, "7.E14"),
        ("1.2E3", None, "1,200"),
    ],
)
def test_the_display(number, places, shown):
    assert show_number(Decimal(number), places) == shown
