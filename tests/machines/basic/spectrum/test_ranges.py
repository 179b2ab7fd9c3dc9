"""A range must hold whatever the machine's arithmetic gives."""

from contextlib import suppress
from random import Random

import pytest

from transpile.analysis.intervals import Interval
from transpile.machines.basic.analysis import ranges
from transpile.runtime.basic import stack
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.api import and_, exact, floor, num, or_

OPERATORS = stack.OPERATORS | {"AND": and_, "OR": or_}


def draw(random):
    """A number, and a range that has it at one end."""
    if random.random() < 0.5:
        whole = random.choice([3, 300, 65535, 2**31])
        number, other = (num(random.randint(-whole, whole)) for _ in range(2))
    else:
        scale = 10.0 ** random.choice([0, 0, 1, 9, 19, 37, -9, -30])
        number, other = (exact(random.uniform(-1, 1) * scale) for _ in range(2))
    return number, ranges.exactly(number.value).hull(ranges.exactly(other.value))


def holds(known, number):
    return known.low <= number.value <= known.high and not (
        known.whole and number.value % 1
    )


@pytest.mark.parametrize("sign", ["+", "-", "*", "/", "AND", "OR"])
def test_operations(sign):
    random = Random(sign)
    for _ in range(2000):
        (a, left), (b, right) = draw(random), draw(random)
        with suppress(Report):
            result, known = (
                OPERATORS[sign](a, b),
                ranges.of_operation(sign, left, right),
            )
            assert holds(known, result)
            assert holds(ranges.of_function("INT", known), floor(result))


@pytest.mark.parametrize("sign", ["<", "<=", "=", "<>", ">=", ">"])
def test_a_test_that_holds_leaves_the_number_in_its_range(sign):
    random = Random(sign)
    for _ in range(2000):
        a, left = draw(random)
        b, right = draw(random) if random.random() < 0.5 else (a, left)
        if OPERATORS[sign](a, b):
            assert holds(ranges.narrowed(left, sign, right), a)


def test_counting_cannot_overflow():
    counter = ranges.widened(Interval(0, 70000, True), ranges.ZERO)
    assert ranges.of_operation("+", counter, ranges.ONE).high == counter.high
