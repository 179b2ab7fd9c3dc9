from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transpile
from transpile import ListingError, compiler
from transpile.fuzz.case import Case
from transpile.fuzz.generators.hp25.programs import INSTRUCTIONS, draw_case
from transpile.fuzz.judge import Judge
from transpile.listing import Options
from transpile.machines.rpn.hp25.lower.flow import HP25Flow


def read(steps):
    return transpile.parse(steps.replace(",", "\n"), "hp25")


def assert_engines_agree(listing, inputs, entries=()):
    module = compiler.load(listing, Options(entries=tuple(entries)))
    assert module.replay(inputs) == transpile.interpret(listing, inputs)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_modules_agree_with_the_interpreter(random):
    assert Judge().try_case(Case.from_json(draw_case(random))).difference is None


def test_random_programs_reach_every_instruction_and_mostly_run_on():
    reached, errors = set(), 0
    for case in map(draw_case, map(Random, range(300))):
        frames = transpile.interpret(
            read(case["listing"]),
            case["inputs"],
            trace=lambda place, name: reached.add(name),
        )
        errors += frames[-1]["error"] is not None
    assert reached == INSTRUCTIONS
    assert errors < 60


@pytest.mark.parametrize(
    "steps",
    [
        "x<0,PAUSE",
        "x>=0,PAUSE",
        "PAUSE,CHS,x<0,PAUSE",
        "PAUSE,CHS,PAUSE,CHS,SQRT",
        "CHS,RCL 1",
        "NOP,CHS,RCL 1",
        "3,+",
        ".,.,5,EEX,CHS,.,2",
        "NOP,0,CHS,x<0,PAUSE",
        "x=0,3,4,R/S,EEX,2",
        "NOP,.,0,1,EEX,CHS,9,9",
        "NOP,1,0,CHS,EEX,9,9",
        "x=0,CLx,R/S,GTO 00,GTO 00,PI",
        "NOP," * 48 + "R/S",
        "NOP," * 47 + "x=0,x=0",
    ],
)
def test_what_the_keyboard_leaves_reaches_the_first_steps(steps):
    for keys in "12", "0 CHS", "CLx CHS", "CLx", "5 ENTER", "2 EEX", "0":
        inputs = [f"1 ENTER 2 ENTER {keys} R/S", "R/S", "7"]
        assert_engines_agree(read(steps), inputs)


def test_entries_are_the_start_the_stops_and_what_nothing_reaches():
    listing = read("+,R/S,GTO 01,SIN,COS,GTO 04,R/S,GTO 00")
    assert HP25Flow(listing).entries == {1, 3, 4, 7}
    assert HP25Flow(listing, [0, 5, 49]).entries == {1, 3, 4, 5, 7}
    with pytest.raises(ListingError, match="cannot enter at step 73"):
        HP25Flow(listing, [73])


def test_names_override_the_notes():
    source = transpile.to_python(read("STO + 2,R2: total"), names={"R2": "score"})
    assert "m.score += m.x" in source


def test_a_division_by_the_mean_key_is_not_called_a_mean():
    module = transpile.to_python(read("MEAN,x>=0,STO - 2,STO + 1,GTO 00"))
    assert "quotient = m.r7 / m.r3" in module
