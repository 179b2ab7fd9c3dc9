"""What the firmware cases cannot hold: the keyboard's rows, the tape, and refusals."""

from dataclasses import replace

import pytest

import transpile
from transpile.machines.basic.syntax import nodes as s


def parse(text):
    return transpile.parse(text, "spectrum")


def last_frame(text, *inputs, tape=()):
    return transpile.interpret(replace(parse(text), tape=tape), inputs)[-1]


@pytest.mark.parametrize(
    ("key", "port", "value"),
    [("a", 65022, 190), ("A", 65278, 190), ("g", 254, 175), ("+", 32766, 189)],
)
def test_in_reads_the_held_key(key, port, value):
    frame = last_frame(f"10 PAUSE 0: PRINT IN {port};IN 64510;IN 31", key)
    assert frame["text"] == f"{value}191255"


@pytest.mark.parametrize(
    ("statement", "what"),
    [
        ("PRINT USR 0", "machine code (USR 0)"),
        ("PRINT PEEK 100", "PEEK at address 100"),
        ("POKE 23613,0", "POKE at address 23613"),
        ("POKE 23760,0", "POKE at address 23760"),
        ("POKE 65366,0", "POKE at address 65366"),
        ('PRINT CHR$ 8;"a"', "printing outside the screen"),
        ('SAVE "a"', "SAVE"),
        ('LOAD ""CODE', "LOAD of a file that is not on the rest of the tape"),
    ],
)
def test_what_is_not_modelled_stops_the_program(statement, what):
    assert last_frame(f"10 {statement}")["report"] == f"Not supported: {what}, 10:1"


@pytest.mark.parametrize(
    "text",
    [
        "10 GO SUB 10",
        "10 PRINT FN f(1): DEF FN f(x)=FN f(x)",
        '5 LET a$=CHR$ 176+"a$"\n10 PRINT VAL a$',
        '5 LET a$="a"\n10 LET a$=a$+a$: GO TO 10',
    ],
)
def test_endless_growth_runs_out_of_memory(text):
    assert last_frame(text)["report"] == "4 Out of memory, 10:1"


def test_a_loader_finds_its_files_and_starts_the_next_program():
    game = replace(
        parse("10 STOP\n20 PRINT n;PEEK 50001").program,
        name="game      ",
        variables=(s.SavedScalar("n", bytes([0, 0, 7, 0, 0])),),
        auto_start=20,
    )
    tape = (
        s.CodeFile("other     ", 40000, b"\x09"),
        s.CodeFile("shapes    ", 40000, b"\x01\x02"),
        s.ArrayFile("words     ", s.SavedArray("w$", (2, 2), "abcd")),
        game,
    )
    loader = '10 LOAD "shapes"CODE 50000: LOAD "" DATA a$(): PRINT a$(2): LOAD ""'
    frame = last_frame(loader, tape=tape)
    assert frame["text"].split("\n") == [
        *("", "Bytes: other", "Bytes: shapes", "", "Character array: words", "cd"),
        *("", "Program: game", "72"),
    ]
    assert (frame["report"], frame["strings"]) == ("0 OK, 20:1", {})


def test_code_that_is_longer_than_asked_for_is_a_loading_error():
    tape = (s.CodeFile("a         ", 40000, b"\x01\x02"),)
    frame = last_frame('10 LOAD ""CODE 40000,1', tape=tape)
    assert frame["report"] == "R Tape loading error, 10:1"


def test_trace_names_statements_functions_and_operators():
    seen = []
    transpile.interpret(
        parse("10 LET a=INT 2+1: STOP"),
        [],
        trace=lambda place, name: seen.append((place.position[1], name)),
    )
    assert seen == [(1, "LET"), (1, "INT"), (1, "+"), (2, "STOP")]
