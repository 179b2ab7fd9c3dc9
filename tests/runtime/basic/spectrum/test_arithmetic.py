"""The kernels work on doubles; these models on whole mantissas, as the ROM does."""

from fractions import Fraction
from math import frexp, ldexp
from random import Random

import pytest

from transpile.runtime.basic.arithmetic import add, divide, multiply, unpack
from transpile.runtime.basic.numbers import whole
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.api import Spectrum, exact, num


def split(x):
    fraction, exponent = frexp(x)
    return int(fraction * 2**32), exponent - 32


def model_add(a, b):
    (m, e), (n, f) = sorted((split(a), split(b)), key=lambda pair: -pair[1])
    total = m + ((2 * n >> e - f) + 1 >> 1)
    return (
        ldexp(total, e) if -(2**32) <= total < 2**32 else ldexp(total + 1 >> 1, e + 1)
    )


def model_multiply(a, b):
    (m, e), (n, f) = split(abs(a)), split(abs(b))
    excess = (m * n).bit_length() - 32
    size = ldexp(int(Fraction(m * n, 2**excess) + Fraction(1, 2)), e + f + excess)
    return size if a * b > 0 else -size


def model_divide(a, b):
    (m, e), (n, f) = split(abs(a)), split(abs(b))
    quotient = (m << 32) // n
    size = ldexp(quotient + (quotient & 1 if m >= n else 0), e - f - 32)
    return size if a * b > 0 else -size


def operand(random):
    """Often with few bits or all of them, which makes for ties and carries."""
    bits = random.choice(
        (random.getrandbits(32), random.getrandbits(6) << 26, 2**32 - 1)
    )
    exponent = 128 + random.choice((random.randint(-2, 2), random.randint(-36, 36)))
    return unpack(bytes([exponent]) + bits.to_bytes(4))


@pytest.mark.parametrize(
    ("kernel", "model"),
    [(add, model_add), (multiply, model_multiply), (divide, model_divide)],
)
def test_kernel_rounds_as_the_model(kernel, model):
    random = Random(1982)
    for _ in range(10_000):
        a, b = operand(random), operand(random)
        assert kernel(a, b) == model(a, b), (a, b)


def test_plain_literals_are_read_by_their_digits():
    assert num(0.5).value == Spectrum.maths.literal(".5").value == 0.4999999998835847
    assert exact(0.5).value == (num(1) / 2).value == 0.5
    assert num(-2.1).value == -Spectrum.maths.literal("2.1").value


def test_plain_operands_keep_their_side():
    three = num(3)
    assert [repr(x) for x in (1 - three, 6 / three, 2**three)] == ["-2", "2", "8"]
    assert 2 < three <= 3


def test_equality_is_not_symmetric():
    assert num(0.5) == num(1) / 2
    assert num(1) / 2 != num(0.5)


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: num(1e38) + 1e38, "6"),
        (lambda: num(1e38) > -1e38, "6"),
        (lambda: Spectrum.maths.literal("1e" + "9" * 5000), "6"),
        (lambda: Spectrum.maths.literal("BIN" + "1" * 17), "6"),
        (lambda: whole(65535.6), "B"),
        (lambda: whole(num(-65535) - 1), "B"),
    ],
)
def test_reports(make, code):
    with pytest.raises(Report) as caught:
        make()
    assert caught.value.code == code
