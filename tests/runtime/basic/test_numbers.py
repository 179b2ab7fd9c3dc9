"""A Number as a Python number."""

import math

import pytest

from transpile.runtime.basic.functions import Maths

num = Maths().num


def test_it_converts_and_rounds_as_a_float_does():
    x = num(-2.75)
    assert (round(float(x), 6), int(x), round(x)) == (-2.75, -2, -3)
    assert (math.floor(x), math.ceil(x), math.trunc(x)) == (-3, -2, -2)
    assert repr(round(num(2) / 3, 2)) == "0.67"


def test_it_is_formatted_as_print_shows_it_unless_told_otherwise():
    third = num(1) / 3
    assert f"{third} {third:.2f} {num(7):03d}" == "0.33333333 0.33 007"
    assert f"{third:>12}|{num(7):3}" == "  0.33333333|  7"


@pytest.mark.parametrize(("a", "b"), [(7, 2), (-7, 2), (7, -2), (60000, 7)])
def test_whole_numbers_divide_as_ints_do(a, b):
    assert divmod(num(a), b) == (a // num(b), a % num(b)) == divmod(a, b)


def test_it_is_a_key_and_an_index_where_it_is_whole():
    assert {3: "found"}[num(6) / 2] == "found"
    assert "abcd"[num(6) / 2] == "d"
    with pytest.raises(TypeError, match="not a whole number"):
        "abcd"[num(5) / 2]


def test_it_is_unequal_to_what_is_no_number():
    assert num(1) not in (None, "1", [1])


def test_it_is_compared_with_what_the_machine_cannot_hold():
    n = num(2.5)
    assert -math.inf < n < math.inf and -1e300 <= n <= 10**400
    assert not (n > math.inf or n >= 1e300 or n == 1e300 or n == math.inf)
    assert not any(n < x or n <= x or n > x or n >= x for x in [math.nan])
    with pytest.raises(TypeError):
        assert n < "3"


def test_equal_values_hash_alike():
    assert {0.1: "a"}[num(0.1)] + {num(0.5): "b"}[0.5] == "ab"
    plains = [0, 3, 3.0, 70000, 0.1, -0.1, 0.5, 0.123456789, 1e20, 2**32 - 1, 2**32]
    plains += [0.1 + 1e-13, 3 + 1e-13, float(num(0.1)), math.pi, 1e-38, 1.01e-38, 1e-50]
    assert all(num(x) == x for x in plains[:9])
    numbers = [*map(num, plains), num(1) / 2, num(1) / 10, num(1e-38) * 1.001]
    for a in numbers:
        assert all(hash(a) == hash(b) for b in numbers + plains if a == b)


def test_a_whole_number_repeats_a_sequence():
    assert ("*" * num(3), num(6) / 3 * [0]) == ("***", [0, 0])
    with pytest.raises(TypeError, match="not a whole number"):
        "*" * num(2.5)
