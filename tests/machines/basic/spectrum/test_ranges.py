"""A range must hold whatever the machine's arithmetic gives."""

from contextlib import suppress
from random import Random

import pytest

import transpile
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


@pytest.mark.parametrize("sign", ["<", "<=", "=", "<>", ">=", ">"])
@pytest.mark.parametrize("code", [0, 1, 49, 255])
def test_a_test_of_its_code_leaves_a_string_in_its_range(sign, code):
    for text in "", "\0", "\1", "0", "1", "12", "2", "\xff\xff":
        known = ranges.TEXT if text[1:] else ranges.KEY
        if OPERATORS[sign](ord(text[:1] or "\0"), code):
            left = ranges.narrowed_by_code(known, sign, ranges.exactly(code))
            assert ranges.of_text(text).within(left.low, left.high)


def test_a_key_whose_code_is_tested_bounds_a_jump():
    lines = [f"{n} PRINT {n}: GO TO 1" for n in range(10, 200, 10)]
    test = "1 LET k$=INKEY$: IF CODE k$<49 OR CODE k$>50 THEN GO TO 1"
    text = "\n".join([test, "2 GO TO 10*VAL k$", *lines])
    python = transpile.to_python(transpile.parse(text, "spectrum"))
    assert ("zx.print(20)" in python, "zx.print(30)" in python) == (True, False)
