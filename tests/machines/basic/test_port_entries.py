"""Subroutines that a port offers to Python."""

import dataclasses
import inspect

import pytest

from tests.ports import port_of
from transpile.fuzz.ports import check_port
from transpile.listing import Options

FACTORIAL = "LET f=1: FOR i=1 TO n: LET f=f*i: NEXT i: RETURN"
MEAN = "LET s=0: FOR i=1 TO n: LET s=s+v(i): NEXT i: LET m=s/n: RETURN"
SEARCH = "FOR i=1 TO n: IF v(i)=x THEN RETURN\n120 NEXT i: RETURN"
SORT = """FOR i=1 TO n-1: FOR j=1 TO n-i
120 IF v(j)>v(j+1) THEN LET t=v(j): LET v(j)=v(j+1): LET v(j+1)=t
130 NEXT j: NEXT i: RETURN"""
CALLER = "10 DIM v(3): LET n=3: LET v(2)=6: GO SUB 100: PRINT m: STOP\n"


def ported(body, before="", **options):
    return port_of(f"{before}100 REM work\n110 {body}", entries=(100,), **options)


def check_of(port):
    return check_port(port, port.draft.lowering.listing, Options(entries=(100,)), 4, 0)


@pytest.mark.parametrize(
    ("body", "given", "result"),
    [
        (FACTORIAL, {"n": 5}, 120),
        (MEAN, {"n": 3, "v": [1, 2, 6]}, 3),
        (SEARCH, {"n": 3, "v": [7, 8, 9], "x": 8}, 2),
        (SEARCH, {"n": 3, "v": [7, 8, 9], "x": 1}, 4),
        ("IF a<0 THEN LET r=1: RETURN\n120 LET r=a/2: RETURN", {"a": -3}, 1),
        ("LET d=a*a: LET x=d+1: RETURN", {"a": 3}, 10),
        ("LET d=a*a: LET e=0: IF d>5 THEN LET e=1\n120 RETURN", {"a": 3}, (9, 1)),
        ("GO SUB 200: LET x=d+1: RETURN\n200 LET d=a*a: RETURN", {"a": 3}, 10),
    ],
)
def test_it_takes_what_it_reads_and_gives_what_it_does_not_use_up(body, given, result):
    work = ported(body).load().work
    assert list(inspect.signature(work).parameters) == list(given)
    assert work(**given) == result


def test_a_loop_on_floats_keeps_its_counter():
    assert ported(FACTORIAL, floats=True).load().work(5) == 120


def test_a_list_is_changed_as_the_array_is():
    numbers = [3, 0.1, 2]
    assert ported(SORT).load().work(3, numbers) is None
    assert numbers == [0.1, 2, 3]


def test_a_caller_in_the_listing_leaves_the_signature_as_it_is():
    assert ported(MEAN, CALLER).load().work(2, [1, 2]) == 1.5


@pytest.mark.parametrize("before", ["", CALLER])
def test_the_check_calls_a_subroutine_of_arrays(before):
    port = ported(MEAN, before)
    assert len(check_of(port).places) == len(port.draft.lowering.listing.places)
    # The listing's own call gives the same mean either way.
    spoilt = dataclasses.replace(port, text=port.text.replace("v[i]", "v[4 - i]"))
    assert check_of(spoilt).shortest


def test_the_check_names_what_it_cannot_call():
    port = ported("PRINT a: RETURN", "10 LET a=1: GO SUB 100: STOP\n")
    assert check_of(port).unchecked == ["work"]


def test_another_loop_of_the_counter_is_no_result():
    other = "\n200 LET f=1: FOR i=1 TO n: LET f=f*i: NEXT i: RETURN"
    port = port_of(f"100 REM work\n110 {SEARCH}{other}", entries=(100, 200))
    assert port.load().work(2, [7, 8], 8) == 2


@pytest.mark.parametrize("floats", [False, True])
def test_an_array_that_it_makes_is_a_result(floats):
    port = ported("DIM z(n): FOR k=1 TO n: LET z(k)=k*k: NEXT k: RETURN", floats=floats)
    assert list(port.load().work(3)) == [1, 4, 9]


def test_a_heading_that_is_only_the_name_is_no_docstring():
    assert '"""work"""' not in ported(MEAN, CALLER).text


def test_the_check_keeps_the_bits_of_a_number_that_is_stored_in_an_array():
    text = "100 FOR y=1 TO 2: LET h(y)=INT ABS n*0+y/16: NEXT y: RETURN"
    assert check_of(port_of(text, checked=False, entries=(100,))).shortest is None
