"""The binary short cuts against the decimal arithmetic that they stand for."""

import decimal
from decimal import Decimal
from random import Random

import pytest

import transpile
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp41 import angles, functions
from transpile.runtime.rpn.hp41.number import (
    ZERO,
    alpha_data,
    dse,
    frac,
    from_decimal,
    isg,
    num,
)


def numbers(count, exponents):
    random = Random(41)
    for _ in range(count):
        digits = random.choice((1, 2, 5, 6, 10, 10))
        mantissa = random.randrange(1, 10**digits) * random.choice((1, -1))
        yield from_decimal(Decimal(f"{mantissa}E{random.choice(exponents) - digits}"))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: functions.ln(abs(x)),
        lambda x: functions.exp(x / 100),
        lambda x: functions.log10(abs(x)),
        lambda x: functions.exp10(x / 1000),
        lambda x: functions.power(abs(x), frac(x * 7) * 4),
        lambda x: functions.power(abs(x), 2),
        lambda x: angles.sine(x.real, 90),
        lambda x: angles.sine(x.real, angles.RADIANS, shift=1),
        lambda x: angles.tangent_of(x.real, 100),
        lambda x: angles.arc_tangent(x.real, 90),
    ],
)
def test_a_float_is_accepted_only_where_the_firmware_agrees(function, monkeypatch):
    drawn = list(numbers(2500, range(-3, 5)))
    quick = list(map(function, drawn))
    for module in angles, functions:
        monkeypatch.setattr(module, "settled", lambda *arguments: None)
    assert quick == list(map(function, drawn))


@pytest.mark.parametrize(
    ("step", "before", "after", "goes_on"),
    [
        (isg, -1, 0, True),
        (isg, 0, 1, False),
        (isg, 3.00502, 5.00502, True),
        (isg, 9_999_999_999, 1e10, False),
        (dse, 5000, 4999, True),
        (dse, 1, 0, False),
        (dse, 0, -1, False),
        (dse, 4.003, 3.003, False),
    ],
)
def test_counting(step, before, after, goes_on):
    assert step(num(before)) == step(num(before)) == (after, goes_on)


def test_alpha_data_may_be_compared_with_a_register_but_not_with_zero():
    word = alpha_data(b"A")
    assert word == alpha_data(b"A") and word != ZERO and num(5) != word and word != 5
    for refused in (lambda: word == 0, lambda: word != 0, lambda: num(1) < word):
        with pytest.raises(MachineError, match="ALPHA DATA"):
            refused()


def test_the_callers_decimal_context_does_not_count():
    lines = "2|3|Y^X|P-R|HMS|Σ+|PI|Σ+|SDEV|ISG X|RND|ARCL X|STO M|RCL M|.7|MOD|LOG"
    listing = transpile.parse(lines.replace("|", "\n"), "hp41")
    expected = transpile.interpret(listing, ["40 R/S"])
    assert expected[0]["error"] is None
    traps = [decimal.Inexact, decimal.FloatOperation]
    with decimal.localcontext(decimal.Context(2, decimal.ROUND_UP, traps=traps)):
        assert transpile.interpret(listing, ["40 R/S"]) == expected
