"""Sessions that are guided by coverage."""

from random import Random

import pytest

import transpile
from transpile.fuzz.actions import NUMBER, Action, Blank
from transpile.fuzz.exploring import Exploration
from transpile.fuzz.judge import Judge
from transpile.fuzz.playing import Stage

GATES = """\
10 INPUT w$: IF w$<>"word" THEN STOP
20 INPUT c: IF c*3<>300 THEN STOP
30 PRINT "through"
"""
# The last place of each lies behind something that chance would not find.
LOCKS = {
    "a word and a product": ("spectrum", GATES),
    "a line": ("spectrum", "1 INPUT a,b: IF 7*a+31<>8669 THEN STOP|2 CLS"),
    "a secret": ("spectrum", "1 LET s=INT (RND*1e6): INPUT g: IF g=s THEN CLS"),
    "a made-up word": ("spectrum", '1 INPUT a$: IF a$=CHR$ 113+"z"+STR$ 47 THEN CLS'),
    "key codes": (
        "spectrum",
        "1 FOR i=1 TO 3: PAUSE 0: IF CODE INKEY$<>100+i THEN STOP|2 NEXT i: CLS",
    ),
    "a long game": (
        "spectrum",
        "1 LET n=0|2 INPUT a: LET n=n+1: IF n<60 THEN GO TO 2|3 CLS",
    ),
    "hp25": ("hp25", "ENTER|3|*|7|+|4|0|0|3|x!=y|GTO 00|PI"),
    "hp41": ("hp41", 'LBL "AA"|3|*|3702|X#Y?|RTN|STOP|17|-|500|X=Y?|BEEP|END'),
    "hp17b": ("hp17b", "Y=0*B+IF(3*G(A)+1<>3703:0*A:|SQRT(G(A)))"),
}


def listing_of(language, lines):
    return transpile.parse(lines.replace("|", "\n"), language)


def exploration(listing, seed=1, steps=5000):
    judge = Judge(standalone=True, most_steps=steps)
    return Exploration(listing, transpile.Options(), seed, judge)


@pytest.mark.parametrize("name", LOCKS)
def test_locks_are_opened_within_400_sessions(name):
    listing = listing_of(*LOCKS[name])
    last = listing.places[-2 if name == "hp41" else -1].index
    verdicts = exploration(listing).verdicts(400)
    assert any(last in verdict.places for verdict in verdicts)


def test_the_seed_alone_decides_the_sessions():
    def sessions(seed, jobs):
        run = exploration(listing_of("spectrum", GATES), seed)
        return [(run.latest.inputs, run.latest.setup) for _ in run.verdicts(30, jobs)]

    assert sessions(1, jobs=1) == sessions(1, jobs=2) != sessions(2, jobs=1)


def test_a_few_sessions_reach_it_all():
    listing = listing_of("spectrum", GATES)
    run = exploration(listing)
    reached = set().union(*(verdict.places for verdict in run.verdicts(80)))
    cases = run.covering_cases()
    assert len(cases) == 3
    assert ("word", "100") in [case.inputs for case in cases]
    assert set().union(*(Judge().try_case(case).places for case in cases)) == reached


def test_a_session_is_cut_before_the_input_after_which_it_does_not_end():
    run = exploration(listing_of("spectrum", "1 INPUT n|2 GO TO 2"), steps=50)
    verdicts = list(run.verdicts(3))
    assert [(v.passed_over, v.difference) for v in verdicts] == [("", None)] * 3
    assert run.latest.inputs == ()


def test_answers_suit_the_waits():
    listing = listing_of("spectrum", "1 INPUT n;a$: PAUSE 0: GO TO 1")
    for seed in range(5):
        case = Stage(listing, transpile.Options()).draw_session(Random(seed))
        assert len(case.inputs) > 6
        assert all(float(answer) < 1e13 for answer in case.inputs[::3])
        assert all(len(key) <= 1 for key in case.inputs[2::3])


def test_a_calculator_is_started_at_its_labels():
    listing = listing_of("hp41", 'LBL "T"|RCL 05|STOP|RTN|LBL b|2|END')
    stage = Stage(listing, transpile.Options())
    cases = [stage.draw_session(Random(seed)) for seed in range(10)]
    typed = " ".join(line for case in cases for line in case.inputs)
    assert 'GTO "T" XEQ b' in typed and " STO 05" in typed


@pytest.mark.parametrize(
    ("blank", "value", "typed"),
    [
        (NUMBER, 100.00000000001, "100"),
        (NUMBER, -1e-7, "-0.0000001"),
        (NUMBER, float("nan"), "0"),
        (NUMBER, "12", "12"),
        (Blank("AB1", 3), 'a"b?1A', "AB1"),
        (Blank("q", 1), 113.0, "q"),
        (Blank("1234", 4), 12.0, "12"),
    ],
)
def test_only_what_can_be_typed_fills_a_blank(blank, value, typed):
    assert str(Action(0, [blank], (0,)).with_value(0, value)) == typed
