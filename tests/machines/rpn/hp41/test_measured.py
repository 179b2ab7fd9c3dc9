"""Corners of the CX whose expected values were read from its firmware."""

import pytest

import transpile
from transpile import compiler


def last_frame(lines, inputs, **setup):
    listing = transpile.parse(lines.replace("|", "\n"), "hp41")
    frames = transpile.interpret(listing, inputs, **setup)
    assert compiler.load(listing, transpile.Options()).replay(inputs, **setup) == frames
    return frames[-1]


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("13.012|1.012|DDAYS", "DATA ERROR Y"),
        ("13.012|13.012|DDAYS", "DATA ERROR X"),
        ("13.012|1|DATE+", "DATA ERROR Y"),
        ("13.012|DOW", "DATA ERROR"),
        ("1000|CLRGX", "DATA ERROR"),
        ("999|CLRGX", "NONEXISTENT"),
        ("1000|REGSWAP", "DATA ERROR"),
        ("1000|0|X=NN?", "DATA ERROR"),
        ('"A"|ASTO Y|X<NN?', "DATA ERROR"),
        ("5|44|STOFLAG", "DATA ERROR"),
        ("RCLFLAG|44|STOFLAG", "NONEXISTENT"),
        ('"F"|3|CRFLD|1000|GETRX', "DATA ERROR"),
        ("1000|RESZFL", "FL NOT FOUND"),
        ('"F"|3|CRFLAS|1000|DELCHR', "END OF FL"),
    ],
)
def test_error_messages(lines, error):
    assert last_frame(lines, ["R/S"])["error"] == error


@pytest.mark.parametrize(
    ("keys", "year", "display"),
    [
        ("TIME", 2000, " 1:00:05 PM"),
        ("CLK24 TIME", 2000, "13:00:05"),
        ("DATE", 2000, "11/03/2000:FR"),
        ("DMY DATE", 2000, "03.11.2000 FRI"),
        ("DATE", 1985, "11/03/85 SUN"),
        ("DMY DATE", 1985, "03.11.85   SUN"),
    ],
)
def test_keyed_time_and_date_show_a_message(keys, year, display):
    frame = last_frame("SIN", [keys], clock=f"{year}-11-03T13:00:05")
    assert frame["display"] == display


@pytest.mark.parametrize(
    ("keys", "display"), [("SIZE 120", " 1.0000"), ("120 PSIZE", " 7.0000")]
)
def test_keyed_size_keeps_the_pointer_and_drops_the_returns(keys, display):
    frame = last_frame("XEQ 01|7|RTN|LBL 01|STOP|1", ["R/S", keys, "R/S"])
    assert frame["display"] == display
