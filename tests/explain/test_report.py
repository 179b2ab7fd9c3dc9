import json
from pathlib import Path

import pytest

import transpile
from transpile.explain import explain
from transpile.machines.registry import MACHINES
from transpile.structure.functions import MANY_WAYS_IN

CASES = Path(__file__).parent.parent / "cases"


def report(text, language, **options):
    listing = transpile.parse(text, language)
    sections = explain(listing, transpile.Options(**options)).report
    return [{f.subject: f.cause for f in section.findings} for section in sections]


@pytest.mark.parametrize(
    ("language", "text", "subjects"),
    [
        ("hp25", "GTO 04\n1\n+\nR/S\n2\nGTO 00\n3\n", ["steps 02 to 03", "step 07"]),
        ("hp25", "g x=0\nGTO 00\n1\nGTO 00\nGTO 00\n", []),
        ("hp41", "GTO 01\nLBL 02\nSIN\nLBL 01\nRTN\nEND\n", ["lines 02 to 03"]),
        ("hp41", 'GTO 01\nLBL A\nGTO 01\nLBL "B"\nLBL 01\nRTN\nCOS\n', []),
        ("hp41", "GTO IND 00\nRTN\nLBL 09\nGTO 09\nLBL 02\nSIN\n", []),
        ("spectrum", "10 STOP: CLS\n20 REM\n30 CLS\n40 DATA 1\n", ["lines 10:2 to 30"]),
        ("spectrum", "10 GO TO 40\n20 DEF FN a()=1\n30 DATA 1\n40 CLS\n", []),
        ("spectrum", "10 GO SUB 30\n20 CLS\n30 STOP\n", ["line 20"]),
        ("spectrum", "10 INPUT n: GO TO n\n20 STOP\n30 CLS\n", []),
        ("spectrum", "1 INPUT a\n2 IF a THEN STOP\n3 IF a THEN CLS\n", ["line 3:2"]),
        ("hp17b", "IF(S(A):A-1:B-2)\n", []),
    ],
)
def test_unreachable_steps(language, text, subjects):
    unreachable, _, _ = report(text, language)
    assert list(unreachable) == subjects


@pytest.mark.parametrize(
    ("language", "text"),
    [("hp25", "GTO 00\n1\n"), ("hp41", "GTO 01\nLBL 02\nLBL 01\n")],
)
def test_an_entry_makes_steps_reachable(language, text):
    assert report(text, language)[0]
    assert not report(text, language, entries=(2,))[0]


@pytest.mark.parametrize(
    ("language", "text", "subject", "cause"),
    [
        ("hp25", "1\nGTO 03\n", "step 02", "there is no step 03"),
        ("hp41", "GTO 07\nEND\nLBL 07\n", "line 01", "no LBL 07 in this program"),
        ("hp41", 'SIN\nXEQ "FAR"\n', "line 02", 'there is no LBL "FAR"'),
        ("spectrum", "10 GO TO 15\n20 CLS\n", "line 10", "goes on at line 20"),
        ("spectrum", '10 CLS: GO SUB VAL "99"\n', "line 10:2", "the program ends"),
        ("spectrum", "10 GO TO 40000\n", "line 10", "stops with a report"),
    ],
)
def test_missing_targets(language, text, subject, cause):
    _, missing, _ = report(text, language)
    assert list(missing) == [subject]
    assert cause in missing[subject]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("hp25", "g x=0\nGTO 03\nGTO 00\n"),
        ("hp41", 'LBL 01\nXEQ "DATE"\nXEQ IND 02\nGTO 01\n'),
        ("spectrum", "10 INPUT n: IF n THEN GO TO n\n20 IF n THEN GO TO 9.9\n30 RUN\n"),
    ],
)
def test_sound_jumps_are_not_reported(language, text):
    assert not report(text, language)[1]


def test_dispatch_is_accounted_for():
    lines = [
        "1 INPUT a: IF a THEN GO TO 200",
        *(f"{line} PRINT {line}" for line in [*range(100, 150), *range(200, 250)]),
        "300 INPUT a: IF a THEN GO TO 100",
    ]
    _, _, tangled = report("\n".join(lines), "spectrum")
    assert tangled == {"line_100, line_200": MANY_WAYS_IN}


@pytest.mark.parametrize("path", sorted(CASES.glob("*.jsonl")), ids=lambda p: p.stem)
def test_no_step_that_runs_is_called_unreachable(path):
    for case in map(json.loads, path.read_bytes().splitlines()):
        machine = MACHINES[case["language"]]
        listing = transpile.parse(case["listing"], machine.language)
        options = transpile.Options(entries=tuple(case.get("entries", ())))
        if not (surveyor := machine.surveyor()):
            continue
        survey = surveyor.survey(listing, options)
        cut_off = set(survey.unreachable) - set(survey.inert)
        assert not cut_off or cut_off.isdisjoint(places_run(listing, case)), case["id"]


def places_run(listing, case):
    places = set()
    setup = {**case.get("setup", {}), "trace": lambda place, _: places.add(place)}
    transpile.interpret(listing, case["inputs"], **setup)
    return places
