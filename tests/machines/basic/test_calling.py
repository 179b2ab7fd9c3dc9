"""A BASIC module as a library, and its variables as a reader meets them."""

import sys

import pytest

import transpile
from transpile import compiler
from transpile.machines.basic.analysis.steps import units_of
from transpile.machines.basic.analysis.titles import titles

GEOMETRY = """\
10 LET a=3: LET b=4: GO SUB 100: PRINT h: STOP
100 REM hypotenuse
110 LET h=SQR (a*a+b*b): RETURN
200 REM area
210 LET s=a*b/2: RETURN
300 LET q=a/b: RETURN
400 LET t=0: FOR i=1 TO n: LET t=t+g(i): LET g(i)=t: NEXT i: RETURN
500 INPUT "?";k: LET a$=a$+STR$ k: PRINT a$: RETURN
600 LET d=d+1: IF d<n THEN GO SUB 600
610 RETURN
"""


def load(text, **options):
    listing = transpile.parse(text, "spectrum")
    return compiler.load(listing, transpile.Options(**options))


@pytest.fixture(scope="module")
def geometry():
    return load(GEOMETRY, entries=(100, 200, 300, 400, 500, 600))


def test_a_machine_keeps_its_variables_and_two_are_independent(geometry):
    one, other = geometry.new_machine(), geometry.new_machine()
    first = one.gosub(200, a=3, b=4)
    assert other.gosub(200, a=0.5, b="1e3")["s"] == 250
    assert one.gosub(200, b=10)["s"] == 15
    assert first == {"a": 3, "b": 4, "s": 6}


def test_an_entry_takes_more_than_the_program_itself_passes(geometry):
    assert geometry.new_machine().gosub(100, a=3e10, b=4e10)["h"] == pytest.approx(5e10)


def test_an_error_names_its_place_and_the_machine_goes_on(geometry):
    machine = geometry.new_machine()
    with pytest.raises(geometry.MachineError, match="6 Number too big, 300:1"):
        machine.gosub(300, a=1, b=0)
    with pytest.raises(geometry.MachineError, match="2 Variable not found, 400:2"):
        machine.gosub(400)
    assert machine.gosub(300, b=4)["q"] == 0.25


def test_arrays_go_in_and_come_out_as_lists(geometry):
    machine = geometry.new_machine()
    first = machine.gosub(400, n=3, g=[1, 2, 3.5])
    assert machine.gosub(400)["g"] == [1, 4, 10.5]
    assert first["g()"] == [1, 3, 6.5]


def test_inputs_are_queued_and_the_screen_can_be_read(geometry):
    machine = geometry.new_machine()
    with pytest.raises(geometry.MachineError, match="waits for a number"):
        machine.gosub(500, a_s="x")
    machine.inputs.append(7)
    assert (machine.gosub(500)["a$"], machine.screen) == ("x7", "x7")


def test_a_call_may_go_as_deep_as_the_machine(geometry):
    limit = sys.getrecursionlimit()
    assert geometry.new_machine().gosub(600, d=0, n=5000)["d"] == 5000
    assert sys.getrecursionlimit() == limit


def test_run_gives_the_variables_at_the_end():
    machine = load("10 INPUT a: DIM b(2): LET b(2)=a*2: STOP").new_machine()
    assert machine.run(4) == {"a": 4, "b()": [0, 8]}


def test_calls_that_mean_nothing_are_refused(geometry):
    machine = geometry.new_machine()
    with pytest.raises(ValueError, match="--entry 10"):
        machine.gosub(10)
    with pytest.raises(TypeError, match="no variable 'z'"):
        machine.gosub(200, z=1)
    with pytest.raises(ValueError, match="nan"):
        machine.gosub(200, a=float("nan"))
    with pytest.raises(transpile.ListingError, match="no such line"):
        load(GEOMETRY, entries=(150,))


BETS = """\
10 DIM g(2): LET a$="x": FOR i=1 TO 2: LET g(i)=i: NEXT i
20 INPUT b: LET n=VAL "b+g(2)+LEN a$+i"
"""


def test_variables_are_declared_with_their_types():
    listing = transpile.parse(BETS, "spectrum")
    part = compiler.translate(listing, transpile.Options()).program_part()
    assert part.split("\n\n")[0].split() == [
        *("class", "Vars(Protocol):", "a_s:", "str", "b:", "Number"),
        *("g:", "Array[int]", "i:", "int", "n:", "Number"),
    ]


def test_renamed_variables_keep_their_names_in_frames_and_for_val():
    names = {"b": "bet", "A$": "word", "g": "guess", "i": "b"}
    listing = transpile.parse(BETS, "spectrum")
    part = compiler.translate(listing, transpile.Options(names=names)).program_part()
    assert "v.guess[v.b] = v.b" in part
    assert load(BETS, names=names).replay(["5"]) == transpile.interpret(listing, ["5"])


@pytest.mark.parametrize(
    ("names", "cause"), [({"z": "x"}, "no such variable"), ({"b": "n"}, "both")]
)
def test_a_name_that_cannot_be_given_is_refused(names, cause):
    with pytest.raises(transpile.ListingError, match=cause):
        load(BETS, names=names)


@pytest.mark.parametrize(
    ("remarks", "name"),
    [
        (["** Subroutine to draw the board **"], "draw_the_board"),
        (["****", "Shapes: a tower"], "shapes"),
        (["on entry, x holds the column"], None),
        (["check is there a wall ahead"], None),
        (["move the ball along to the far", "left side"], None),
    ],
)
def test_no_routine_is_named_from_a_piece_of_a_sentence(remarks, name):
    text = "".join(f"{n} REM {remark}\n" for n, remark in enumerate(remarks, 1))
    (unit,) = units_of(transpile.parse(f"{text}9 RETURN", "spectrum"))
    assert titles(unit).get(unit.line_starts[0]) == name


def test_names_may_be_in_capitals_as_a_listing_has_them(geometry):
    machine = geometry.new_machine()
    assert machine.gosub(200, A=3, B=4)["S"] == 6
    machine.inputs.append(1)
    assert machine.gosub(500, **{"A$": "x"})["A$"] == "x1"
