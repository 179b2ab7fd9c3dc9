"""What the firmware cases cannot hold: the keyboard's rows and refusals."""

import pytest

import transpile


def parse(text):
    return transpile.parse(text, "spectrum")


def last_frame(text, *inputs):
    return transpile.interpret(parse(text), inputs)[-1]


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
        (
            "PRINT USR 1",
            "machine code at address 1 (a part of the ROM that is not modelled)",
        ),
        ("PRINT PEEK 100", "PEEK at address 100 (the ROM's code)"),
        ("POKE 23635,0", "POKE at address 23635 (a pointer that the ROM depends on)"),
        ("POKE 23760,0", "POKE at address 23760 (it would change a statement)"),
        ("POKE 65366,0", "POKE at address 65366 (the ROM's stack)"),
        ('PRINT CHR$ 8;"a"', "printing outside the screen"),
        ('LOAD ""CODE', "waiting for a file that is not on the tape"),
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


def test_trace_names_statements_functions_and_operators():
    seen = []
    transpile.interpret(
        parse("10 LET a=INT 2+1: STOP"),
        [],
        trace=lambda place, name: seen.append((place.position[1], name)),
    )
    assert seen == [(1, "LET"), (1, "INT"), (1, "+"), (2, "STOP")]
