"""Expected values are the firmware's."""

import decimal
from decimal import Decimal
from random import Random

import pytest

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25 import logarithms
from transpile.runtime.rpn.hp25.angles import cosine, rectangular, tangent, to_hms
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.logarithms import power
from transpile.runtime.rpn.hp25.number import (
    deviation,
    frac,
    int_part,
    num,
)


def test_literals_keep_their_decimal_digits_on_either_side():
    assert num(0.1) + 0.2 == 0.3
    assert 1 / num(3) * 3 == 0.9999999999
    assert 2 - num(0.5) > 1.4
    assert (int_part(num(-2.5)), frac(num(-2.5)), frac(num(1e15))) == (-2, -0.5, 0)


def test_subtraction_cuts_the_smaller_operand_first():
    assert num(1) - 5.0000001e-11 == 1
    assert num(-5.0000001e-11) + 1 == 1


@pytest.mark.parametrize("function", [logarithms.ln, logarithms.exp, logarithms.exp10])
def test_a_float_is_accepted_only_where_the_stages_agree(function, monkeypatch):
    random = Random(25)
    drawn = [num(10 ** random.uniform(-6, 1.99)) for _ in range(3000)]
    quick = list(map(function, drawn))
    monkeypatch.setattr(logarithms, "settled", lambda *arguments: None)
    assert quick == list(map(function, drawn))


def test_the_range():
    assert num(1e-99) / 2 == 0
    with pytest.raises(MachineError, match="overflow") as caught:
        num(-9e99) * 2
    assert caught.value.result == -9.999999999e99
    with pytest.raises(MachineError, match="Error"):
        1 / num(0)


def test_functions_have_the_firmwares_digits_in_any_context():
    hostile = decimal.Context(prec=1, Emax=1, traps=list(decimal.Context().traps))
    with decimal.localcontext(hostile):
        assert power(2, 2) == 3.999999999
        assert cosine(num(60), "DEG") == 0.5000000001
        assert abs(tangent(num(90), "DEG")) == 9.99999999e99
        assert to_hms(1 / num(3)) == 0.1959994
        assert displayed(num(12345.678).decimal(), "ENG", 2) == "12.346 03"


def test_a_height_below_the_range_is_lost_before_the_radius_scales_it():
    assert rectangular(num(1e-99), num(-7.925130874e10), "DEG")[1] == 0


@pytest.mark.parametrize(
    ("count", "total", "squares", "result"),
    [
        (2, 1e-49, 0, 7.071067812e-50),
        (2, 1e-50, 0, 0),
        (1e-9, 1e-52, 0, 3.162277662e-48),
        (2e9, 2e-99, 7, 0),
        (0, 2e50, 7, 9.999999999e99),
        (1e-90, 1e10, 1, 9.999999999e99),
    ],
)
def test_deviation_at_the_ends_of_the_range(count, total, squares, result):
    assert deviation(num(count), num(total), num(squares)) == result


@pytest.mark.parametrize(
    ("value", "notation", "digits", "shown"),
    [
        ("11", "FIX", 0, "11."),
        ("0.4", "FIX", 0, "4.0000000-01"),
        ("1.23456785", "SCI", 7, "1.2345679 00"),
        ("1.23456785", "SCI", 8, "1.2345678 00"),
        ("0.3333", "ENG", 0, "333.-03"),
        ("-9.999999999E99", "SCI", 2, "-9.9999999 99"),
    ],
)
def test_display(value, notation, digits, shown):
    assert displayed(Decimal(value), notation, digits) == shown
