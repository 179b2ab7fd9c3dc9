"""The lines that a computed jump is found to have as its targets."""

import pytest

import transpile
from transpile import compiler
from transpile.machines.basic.analysis.jumps import settle_jumps
from transpile.machines.basic.analysis.steps import units_of

LINES = "".join(f"\n{n} PRINT {n}: STOP" for n in range(100, 1000, 100))
ANSWERS = "-1", "0", "1", "1.5", "2", "3", "n"


def targets(statements):
    listing = transpile.parse(f"10 {statements}{LINES}", "spectrum")
    module = compiler.load(listing, transpile.Options())
    for answer in ANSWERS:
        assert module.replay([answer]) == transpile.interpret(listing, [answer])
    flow = settle_jumps(units_of(listing, ())).loops.flow
    (jump,) = (step for step in flow.steps if step.keyword == "GO TO")
    return {step.line for step in flow.choices[jump] if step is not jump.ending}


@pytest.mark.parametrize(
    ("statements", "lines"),
    [
        ("INPUT k: GO TO (200 AND k=1)+(300 AND k=2)", {10, 200, 300}),
        ("INPUT k: GO TO 100+200*(k=1)+300*(k=2)", {100, 300, 400}),
        ("INPUT k: GO TO (200 AND k>0)+(300 AND k<=0)", {200, 300}),
        ("INPUT k: GO TO (200 AND k>0)+(300 AND k>1)", {10, 200, 500}),
        ("INPUT n: LET k=1+(n>1): GO TO (200 AND k=1)+(300 AND k=2)", {200, 300}),
        ('INPUT k$: GO TO 100+(200 AND k$="1")+(300 AND k$="2")', {100, 300, 400}),
        ("INPUT k: GO TO 100+200*(k=1 OR k=3)+300*(k=2)", {100, 300, 400}),
        (
            "LET a=200: INPUT n: LET k=n>1: GO TO (a AND k=0)+(300 AND k=1)",
            {200, 300},
        ),
        ("INPUT k: LET j=k: GO TO (200 AND k=1)+(300 AND j=1)", {10, 200, 300, 500}),
    ],
)
def test_tests_of_one_variable_hold_together_or_not(statements, lines):
    assert targets(statements) == lines


@pytest.mark.parametrize(
    ("statements", "lines"),
    [
        ("DEF FN r(n)=INT (RND*n)+1: LET k=FN r(3)", {100, 200, 300}),
        ("DEF FN r(n)=n+m: LET n=7: LET m=2: LET k=FN r(3)", {500}),
        ("DEF FN r(m)=m*2: LET m=1: LET k=FN r(m+1)", {400}),
    ],
)
def test_an_fn_has_the_range_of_its_formula(statements, lines):
    assert targets(f"{statements}: GO TO k*100") == lines


@pytest.mark.parametrize(
    "statements",
    [
        "DEF FN r(a$)=CODE a$: LET a$=CHR$ 1: LET k=FN r(CHR$ 2)",
        "DEF FN r(a,b)=a: LET k=FN r(1,FN r(2,0))",
        'DEF FN r(a,b)=a: LET k=FN r(1,VAL "FN r(2,0)")',
    ],
)
def test_a_parameter_is_not_taken_for_what_it_hides_or_was_given(statements):
    assert 200 in targets(f"{statements}: GO TO k*100")


@pytest.mark.parametrize(
    ("statements", "lines"),
    [
        ("INPUT k: GO TO 100+300*INT ABS k", {100, 400, 700}),
        ("INPUT k: GO TO (INT ABS k+1)*400-100", {300, 700}),
        ("INPUT k: GO TO 700+300*ABS k", {700, 800, 900}),
    ],
)
def test_a_whole_number_of_any_size_passes_over_the_lines_between(statements, lines):
    assert targets(statements) == lines


@pytest.mark.parametrize(
    ("statements", "lines"),
    [
        ("LET n=3", {500, 600, 700, 800, 900}),
        ("LET n=-3", {200, 500, 600, 700, 800, 900}),
        ("LET n=-3: LET n=2: LET no=-4", {500, 600, 700, 800, 900}),
    ],
)
def test_val_of_a_key_is_a_digit_or_a_variable_of_one_letter(statements, lines):
    assert targets(f"{statements}: PAUSE 0: GO TO 500+100*VAL INKEY$") == lines


def test_a_go_sub_that_comes_round_to_itself_is_a_loop_that_fills_the_stack():
    listing = transpile.parse("10 LET n=0\n20 LET n=n+1: GO SUB 20", "ts2068")
    text = transpile.to_python(listing)
    assert "sub_20" not in text
    frames = compiler.load(listing, transpile.Options()).replay([])
    assert frames == transpile.interpret(listing, [])
    assert frames[-1]["numbers"] == {"n": "78.0"}
