import json
import sys

import pytest

from transpile import compiler
from transpile.fuzz import Case
from transpile.fuzz.blame import PACKAGING, REFERENCE, blame
from transpile.fuzz.difference import compare
from transpile.fuzz.judge import BEYOND_PORT, ENDLESS, REFUSED, Judge
from transpile.fuzz.planting import Fault, planted
from transpile.port.draft import Numbers

COUNT_DOWN = "01 1\n02 -\n03 x>=0\n04 GTO 01\n"


def case_of(listing, language="hp25", inputs=("3 ENTER R/S",), **more):
    record = {"language": language, "listing": listing, "inputs": inputs, **more}
    return Case.from_json(record)


@pytest.mark.parametrize("standalone", [False, True])
def test_a_verdict_says_what_was_executed(standalone):
    case = case_of(f"{COUNT_DOWN}05 GTO 00\n06 SIN\n")
    verdict = Judge(standalone=standalone).try_case(case)
    assert verdict.difference is None
    assert verdict.names == {"1", "-", "x>=0", "GTO"}
    assert verdict.places == {0, 1, 2, 3, 4}


@pytest.mark.parametrize(
    ("language", "listing", "inputs"),
    [
        ("hp25", "01 GTO 01", ["R/S"]),
        ("hp41", "LBL 01\nSF 25\nGTO 01", ["R/S"]),
        ("hp17b", "A=Σ(I:1:1E5:1:I)", ["A"]),
        ("spectrum", "10 GO TO 10", []),
    ],
)
def test_an_endless_program_is_passed_over(language, listing, inputs):
    verdict = Judge(most_steps=100).try_case(case_of(listing, language, inputs))
    assert (verdict.passed_over, verdict.difference) == (ENDLESS, None)


@pytest.mark.parametrize("standalone", [False, True])
def test_a_module_that_alone_does_not_end_is_a_difference(standalone):
    case, tracer = case_of(COUNT_DOWN), sys.gettrace()
    judge = Judge(standalone=standalone)
    with planted(Fault("machines.rpn.lower.program", "", "self.flow.skip(line)", "1")):
        difference = judge.try_case(case).difference
        assert blame(case, difference, judge) == "lowering"
    assert difference.account == "the module does not end"
    assert sys.gettrace() is tracer


def test_a_pass_that_crashes_is_blamed(monkeypatch):
    monkeypatch.setitem(compiler.PASSES, "dead", (lambda program: 1 / 0,))
    case = case_of(COUNT_DOWN)
    difference = Judge().try_case(case).difference
    assert difference.account.startswith("the module raised ZeroDivisionError at ")
    assert blame(case, difference, Judge()) == 'the pass "dead"'


def test_a_fault_of_the_standalone_text_alone_is_told_apart(monkeypatch):
    monkeypatch.setattr("transpile.emit.module.shake", lambda *_: ((), ""))
    case, judge = case_of(COUNT_DOWN), Judge(standalone=True)
    assert blame(case, judge.try_case(case).difference, judge) == PACKAGING


def test_a_saved_case_is_held_to_the_keys_it_has():
    assert not Judge().try_case(case_of(COUNT_DOWN, expect=[{"x": "-1E+0"}])).difference
    case = case_of(COUNT_DOWN, expect=[{"x": "0"}])
    difference = Judge().try_case(case).difference
    assert difference.account.split("\n") == [
        "frame 1, x",
        '  interpreter: "-1E+0"',
        '  saved case:  "0"',
    ]
    assert blame(case, difference, Judge()) == REFERENCE


def test_a_saved_case_that_names_guards_still_replays():
    case = case_of("1/X\n7", "hp41", ["SF 25 0 R/S"], guards=True)
    assert Judge().try_case(case).difference is None


def test_what_the_compiler_refuses_is_passed_over():
    assert Judge().try_case(case_of(COUNT_DOWN, entries=[77])).passed_over == REFUSED


@pytest.mark.parametrize(
    ("theirs", "where"),
    [
        ([{"r": [1, 3], "error": None}], "frame 1, r 1"),
        ([{"r": [0, 0], "error": "OF"}], "frame 1, error"),
        ([{"r": [1, 2]}], "frame 1, error"),
        ([{"r": [1, 2], "error": None, "more": 1}], "frame 1, more"),
        ([], "number of frames"),
    ],
)
def test_the_differing_field_is_named(theirs, where):
    difference = compare("module", theirs, [{"r": [1, 2], "error": None}])
    assert difference.account.split("\n")[0] == where


def test_a_case_survives_json_and_its_repr():
    case = case_of(COUNT_DOWN, entries=[2], expect=[{"x": "0"}])
    assert Case.from_json(json.loads(json.dumps(case.to_json()))) == case
    assert eval(repr(case)) == case


@pytest.mark.parametrize(
    ("keys", "reason"), [("3 ENTER R/S", ""), ("SST", BEYOND_PORT)]
)
def test_a_port_agrees_only_if_something_was_compared(keys, reason):
    verdict = Judge(port=Numbers.MACHINE).try_case(case_of(COUNT_DOWN, inputs=[keys]))
    assert (verdict.passed_over, verdict.difference) == (reason, None)
