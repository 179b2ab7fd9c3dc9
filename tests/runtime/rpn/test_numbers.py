import math
from decimal import Decimal

import pytest

from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25 import number as hp25
from transpile.runtime.rpn.hp41 import number as hp41

pytestmark = pytest.mark.parametrize("num", [hp25.num, hp41.num], ids=["hp25", "hp41"])


def test_conversions(num):
    x = num(-2.5)
    assert (float(x), int(x), math.floor(x), round(x)) == (-2.5, -2, -3, -3)
    assert round(num(2.675), 2) == 2.68
    assert f"{x:.2f} {x} {num(255):x} {num(1200)!r}" == "-2.50 -2.5 ff 1200"
    assert x and not num(0) and x != "x"


def test_operators(num):
    assert (num(-7) // 2, num(-7) % 2, 7 // num(2), 7 % num(-2)) == (-4, 1, 3, -1)
    assert (num(2) ** 2, 2 ** num(0.5), num(0) ** 0) == (4, 1.414213562, 1)
    for undefined in (
        lambda: num(1) // 0,
        lambda: num(-2) ** 0.5,
        lambda: num(9) ** 200,
    ):
        with pytest.raises(MachineError):
            undefined()


def test_equal_numbers_are_one_key(num):
    assert {0.1: "a", 3: "b"}[num(1) / 10] + {3: "b"}[num(1.5) * 2] == "ab"


def test_only_a_whole_number_is_an_index(num):
    assert "abc"[num(1.5) * 2 - 4] == "c"
    with pytest.raises(TypeError, match="no whole number"):
        "abc"[num(1.5)]


def test_a_plain_value_is_rounded_to_ten_digits(num):
    assert num(1 / 3) == 0.3333333333 and num(2) == Decimal(2)
    assert f"{num(3):>3}{num(-2.5):>5}{num(1234):,}" == "  3 -2.51,234"


@pytest.mark.parametrize("other", ["a", None, math.inf, math.nan])
def test_what_is_no_number_gives_no_result(num, other):
    assert num(1) != other
    with pytest.raises(ValueError, match="no finite number"):
        num(other)


def test_a_whole_number_repeats_a_sequence(num):
    assert ("*" * num(3), num(0.5) * 4 * [0]) == ("***", [0, 0])
    with pytest.raises(TypeError, match="no whole number"):
        "*" * num(2.5)


def test_equal_values_hash_alike(num):
    plains = [0, 3, 0.1, Decimal("0.1"), Decimal("0.5"), 1 / 3, 1e10, 10**10, 1e99]
    for a in map(num, plains):
        assert -math.inf < a < math.inf
        assert all(hash(a) == hash(b) for b in plains if a == b)
