"""The binary short cuts against the decimal arithmetic that they stand for."""

import decimal
import operator
from decimal import Decimal
from random import Random

import pytest

from transpile.runtime.rpn.hp25 import number as hp25
from transpile.runtime.rpn.hp41 import number as hp41

TEN_DIGITS = decimal.Context(10, decimal.ROUND_HALF_UP)
pytestmark = pytest.mark.parametrize("machine", [hp25, hp41], ids=["hp25", "hp41"])


def numbers(machine, count, exponents):
    random = Random(41)
    for _ in range(count):
        digits = random.choice((1, 2, 5, 6, 10, 10))
        mantissa = random.randrange(1, 10**digits) * random.choice((1, -1))
        exponent = random.choice(exponents) - digits
        yield machine.Number.nearest(Decimal(f"{mantissa}E{exponent}"))


def test_operators_round_as_decimals_do(machine):
    plus = machine.Number.decimal_sum
    in_decimal = {
        operator.add: plus,
        operator.sub: lambda a, b: plus(a, -b),
        operator.mul: TEN_DIGITS.multiply,
        operator.truediv: TEN_DIGITS.divide,
    }
    drawn = list(numbers(machine, 8000, (*range(-40, 40), *[0, 1, 2, 10] * 30)))
    nearly_equal = [(x, x * 1.000001) for x in drawn[:2000]]
    for a, b in [*zip(drawn[::2], drawn[1::2], strict=True), *nearly_equal]:
        for ours, theirs in in_decimal.items():
            assert ours(a, b).decimal() == theirs(a.decimal(), b.decimal()), (a, b)


def test_parts_keep_the_digits(machine):
    for x in numbers(machine, 3000, range(-3, 13)):
        whole = int(x.decimal())
        assert machine.int_part(x).decimal() == whole
        assert machine.frac(x).decimal() == x.decimal() - whole
