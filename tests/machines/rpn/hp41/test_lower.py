from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transpile
from transpile import compiler
from transpile.fuzz.case import Case
from transpile.fuzz.generators.hp41.programs import INSTRUCTIONS, draw_case
from transpile.fuzz.judge import Judge


def parse(lines):
    return transpile.parse(lines.replace("|", "\n"), "hp41")


def replay(lines, inputs, **options):
    return compiler.load(parse(lines), transpile.Options(**options)).replay(inputs)


def python(lines, **options):
    return compiler.translate(parse(lines), transpile.Options(**options)).program_part()


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_modules_agree_with_the_interpreter(random):
    assert Judge().try_case(Case.from_json(draw_case(random))).difference is None


def test_random_programs_reach_every_instruction_and_mostly_run_on():
    reached, failed = set(), 0
    for seed in range(900):
        case = draw_case(Random(seed))
        frames = transpile.interpret(
            parse(case["listing"]),
            case["inputs"],
            trace=lambda place, name: reached.add(name),
            **case["setup"],
        )
        failed += frames[-1]["error"] is not None
    assert reached == INSTRUCTIONS
    assert failed < 90


def test_a_quiet_routine_is_a_plain_call():
    text = python('LBL "T"|XEQ 01|XEQ 01|RTN|LBL 01|SIN|END')
    assert "def lbl_01(m: HP41, r: Registers, x: Number) -> Number:" in text
    assert "m.xeq" not in text


@pytest.mark.parametrize(
    ("body", "is_for"),
    [
        ("1|ST+ 01|DSE 00|GTO 01", True),
        ("1|ST+ 01|ISG 02|GTO 01", True),
        ("1|ST+ 01|FS? 01|GTO 02|DSE 00|GTO 01|SF 02|LBL 02|SF 03", True),
        ("1|ST+ 01|PSE|ST* 00|FS?C 01|GTO 01|DSE 00|GTO 01", False),
        ("1|ST+ 01|DSE 00|GTO 02|RTN|LBL 02|SF 02|GTO 01", False),
    ],
)
def test_a_loop_is_a_for_if_each_round_ends_in_its_count(body, is_for):
    lines, inputs = f"LBL 01|{body}|CLST|SIGN", ["3 STO 00 .004 STO 02 RTN R/S"]
    inputs.append(f"SF 01 {inputs[0]}")
    assert ("for _ in m." in python(lines)) == is_for
    assert replay(lines, inputs) == transpile.interpret(parse(lines), inputs)


def test_calls_that_never_return_do_not_pile_up():
    frames = replay("STO 00|LBL 01|DSE 00|XEQ 01|1|ST+ 01", ["5000 R/S"])
    assert frames[0]["registers"] == {"01": "7E+0"}


def test_two_ends_that_look_alike_keep_their_own_programs():
    lines = 'LBL "A1"|FS? 01|GTO "B1"|END|LBL "B1"|FS?C 02|GTO "A1"|END'
    inputs = ['SF 01 XEQ "A1"', "CF 01 SF 02 R/S", "SF 02 R/S"]
    assert replay(lines, inputs) == transpile.interpret(parse(lines), inputs)


def test_only_what_flag_25_can_reach_is_guarded():
    assert python("LN|SF 25|1/X|CF 25|SQRT").count("m.attempt") == 1


@pytest.mark.parametrize(
    ("lines", "guards"),
    [
        ("SF IND X|STO 25|LN", 0),
        ("SF 25|PRA|LN|SQRT", 1),
        ('SF 25|XEQ "NONE"|LN|SQRT', 1),
        ("SF 25|RCL 30|STO 29|ARCL 30|RCL 31|CF 25", 0),
        ("SF 25|LN|SQRT|1/X|STOP|SIN|COS", 1),
        ("SF 25|LN|SQRT|FS?C 25|1/X", 2),
    ],
)
def test_guards_stand_only_where_the_listing_sets_flag_25(lines, guards):
    assert sum(map(python(lines).count, ("m.attempt", "m.try_to"))) == guards
    module = compiler.load(parse(lines), transpile.Options())
    for size in 10, 30, 31, 100:
        expected = transpile.interpret(parse(lines), ["2 R/S"], size=size)
        assert module.replay(["2 R/S"], size=size) == expected


@pytest.mark.parametrize(
    ("step", "call"),
    [
        ("SEEKPTA", "m.try_to(seek_named_pointer, m, "),
        ("XTOA", "m.try_to(m.xtoa, "),
    ],
)
def test_a_guard_that_spares_the_stack_is_a_plain_call(step, call):
    lines = f'"F"|AVIEW|300|SF 25|{step}|FS?C 25|CHS|ENTER|SF 25|{step}|7'
    assert call in python(lines)
    module = compiler.load(parse(lines), transpile.Options())
    for size in 10, 100:
        expected = transpile.interpret(parse(lines), ["2 R/S"], size=size)
        assert module.replay(["2 R/S"], size=size) == expected


KEYED_FLAG = "1/X|2", ["SF 25 0 R/S"]
SHRINKING = "RCL 30|STOP|RCL 30|RDN", ["R/S", "SIZE 20 R/S"]
PILED_UP = (
    'LBL "T"|XEQ 01|RTN|LBL 01|VIEW X|XEQ 02|RTN|LBL 02|1',
    ["SF 21", *['GTO "T" R/S'] * 8, "CF 21 R/S"],
)
ENDLESS = "STO 00|1|LBL 01|DSE 00|XEQ IND X", ["5000 R/S"]


@pytest.mark.parametrize(
    ("lines", "inputs"), [KEYED_FLAG, SHRINKING, PILED_UP, ENDLESS]
)
def test_a_module_follows_the_machine_off_the_beaten_path(lines, inputs):
    expected = transpile.interpret(parse(lines), inputs)
    assert replay(lines, inputs) == expected


def test_any_label_can_be_started_and_an_entry_is_translated():
    lines = "1|LBL 07|2"
    assert replay(lines, ["XEQ 07"])[0]["x"] == "2E+0"
    assert "def lbl_07(" in python(lines, entries=(7,))
    with pytest.raises(transpile.ListingError, match="no label"):
        python(lines, entries=(8,))


def test_names_come_from_notes_remarks_and_options():
    lines = (
        '; R01: class|LBL "IF"|XEQ 01|XEQ 02|XEQ 01|XEQ 02|RTN|'
        "LBL 01 ; keep|STO 01|RTN|LBL 02|STO 02"
    )
    text = python(lines, names={"r02": "best", "LBL 02": "note best"})
    for name in "def if_(", "def keep(", "def note_best(", "r[CLASS]", "BEST = 2":
        assert name in text
    with pytest.raises(transpile.ListingError, match="cannot name"):
        python(lines, names={"LBL 09": "missing"})


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("XYZALM", "XYZALM is not supported"),
        ('"ABCDEFG"|RCL M|STO 01', "storing the bytes of M, N or O"),
        ('"ABCDEFG"|RCL M|1|+', "arithmetic on the bytes of M, N or O"),
        ('"A"|ASTO X|X=0?|CHS', "ALPHA DATA"),
    ],
)
def test_both_engines_stop_alike(lines, error):
    frames = replay(lines, ["R/S"])
    assert frames[0]["error"].startswith(error)
    assert frames == transpile.interpret(parse(lines), ["R/S"])


def test_random_numbers_are_built_in_unless_the_listing_has_its_own():
    assert replay(".5284163|SEED|RNDM", ["R/S"])[0]["x"] == "7.878093E-1"
    assert replay("-.5284163|SEED|RNDM", ["R/S"])[0]["x"] == "7.878093E-1"
    assert replay('RNDM|END|LBL "RNDM"|4', ["R/S"])[0]["x"] == "4E+0"


@pytest.mark.parametrize(("depth", "stepped"), [(1, False), (5, False), (6, True)])
def test_a_computed_call_counts_the_plain_calls_below_it(depth, stepped):
    chain = "".join(f"|LBL {n}|XEQ {n + 1}|1|+|RTN" for n in range(11, 10 + depth))
    lines = f'"S"|ASTO 00|XEQ IND 00|7|END|LBL "S"|XEQ 11|RTN{chain}|LBL {10 + depth}|2'
    driver = compiler.load(parse(lines), transpile.Options()).driver()
    assert driver.replay(["R/S"]) == transpile.interpret(parse(lines), ["R/S"])
    assert bool(driver.stepper_runs) == stepped
