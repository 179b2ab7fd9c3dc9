import pytest
from hypothesis import given, settings

import transpile
from transpile.fuzz import Case, assert_agrees, programs, sessions
from transpile.fuzz.planting import Fault, planted
from transpile.fuzz.simulators.opinions import NoFirmware

BRIEFLY = settings(max_examples=12, derandomize=True, deadline=None, database=None)
# It does not end on an input above 5.
LOOP = transpile.parse("10 INPUT n\n20 IF n>5 THEN GO TO 20\n30 PRINT n", "spectrum")


@BRIEFLY
@given(programs())
def test_random_programs(case):
    assert_agrees(case)


@BRIEFLY
@given(sessions(LOOP))
def test_sessions_of_one_listing(case):
    assert case.listing is LOOP
    assert_agrees(case, standalone=True, steps=100)


def test_a_failure_shows_the_shrunk_case():
    case = Case(transpile.parse("STO 1\nRCL 2\n+\nABS\n", "hp25"), ("5 CHS R/S",))
    fault = Fault(
        "machines.rpn.lower.stack",
        "",
        "values[source] != level",
        "level.name != 'lastx'",
    )
    with planted(fault), pytest.raises(AssertionError) as failure:
        assert_agrees(case)
    assert "listing:\n    01 ABS\ninputs:\n    5 R/S\n" in str(failure.value)
    assert "frame 1, lastx" in str(failure.value)


def test_nothing_passes_unexamined():
    with pytest.raises(AssertionError, match="did not end within 50 steps"):
        assert_agrees(Case(LOOP, ("9",)), steps=50)
    square = transpile.parse("x^2", "hp25")
    with pytest.raises(transpile.ListingError, match="step 77"):
        assert_agrees(Case(square, (), options=transpile.Options(entries=(77,))))
    with pytest.raises(NoFirmware):
        assert_agrees(Case(square, ()), firmware=True)
    with pytest.raises(ValueError, match="unknown language 'hp35'"):
        programs("hp35")
