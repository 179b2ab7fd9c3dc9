"""Every program here is held against the interpreter, and its Python is looked at."""

import pytest

import transpile
from transpile.compiler import translate

# Loops


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("10 FOR i=1 TO 3: PRINT i: NEXT i", 'for v.i in zx.range("i", 1, 3):'),
        ("10 FOR i=9 TO 0 STEP -3: PRINT i: NEXT i", 'in zx.range("i", 9, 0, -3):'),
        ("10 FOR i=1 TO 9: IF i<4 THEN NEXT i", 'in zx.range("i", 1, 9):'),
        ("10 FOR x=0 TO 1 STEP .25: NEXT x", 'in zx.count("x", 0, 1, 0.25):'),
        ("10 FOR i=1 TO 9: LET i=i*2: NEXT i", 'in zx.count("i", 1, 9):'),
        ("10 FOR i=1 TO 2: LET i=2: PRINT i: NEXT i", 'in zx.count("i", 1, 2):'),
        (
            "10 LET a=RND: IF a THEN FOR z=1 TO 3: PRINT z\n20 IF a THEN NEXT z",
            "for v.z in",
        ),
        (
            "10 FOR i=1 TO 4: IF i=2 THEN NEXT i: STOP\n20 PRINT i: NEXT i",
            "v.i += 1",
        ),
        ("10 FOR i=1 TO 3: GO SUB 20: STOP\n20 NEXT i: RETURN", "v.i += 1"),
        ("10 LET n=2: FOR i=1 TO n: NEXT i: NEXT i", 'zx.next("i")'),
        (
            "10 IF RND THEN FOR i=1 TO 2: GO TO 30\n20 FOR i=5 TO 6: CLS\n30 NEXT i",
            'zx.resume("i")',
        ),
    ],
)
def test_a_loop_takes_the_plainest_form_that_is_exact(text, written, run, python):
    run(text)
    assert written in python(text)


def test_an_overflow_in_the_step_is_reported_at_next(run):
    frame = run("10 FOR i=1E38 TO 1.6E38 STEP 1E38\n20 NEXT i")
    assert frame["report"] == "6 Number too big, 20:1"


def test_a_loop_without_next_keeps_its_fractional_start(run):
    frame = run("10 LET a=-1/4: FOR j=a TO 2 STEP -1")
    assert (frame["report"][0], frame["numbers"]["j"]) == ("I", "-0.25")


# Subroutines and jumps


def test_plain_subroutines_keep_no_count(python):
    assert "push" not in python("10 GO SUB 20: STOP\n20 GO SUB 30\n30 RETURN")


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("10 GO SUB 10", "4 Out of memory, 10:1"),
        ("10 GO SUB 20\n20 RETURN", "7 RETURN without GOSUB, 20:1"),
        ("10 GO SUB 20: STOP\n20 CLEAR : RETURN", "7 RETURN without GOSUB, 20:2"),
        ("10 GO SUB 20: STOP\n20 RUN 30\n30 RETURN", "7 RETURN without GOSUB, 30:1"),
    ],
)
def test_the_go_sub_stack_shows_where_it_can(text, report, run):
    assert run(text)["report"] == report


TARGETS = "".join(f"{n} PRINT {n}: STOP\n" for n in range(100, 300, 10))


@pytest.mark.parametrize(
    ("jump", "lines"),
    [
        ("GO TO 100+50*INT (RND*3)", "match 100 + 50 * zx.rnd_below(3):"),
        ("LET a=20*(6+INT (RND*2))-1\n20 GO TO a", "(120, 140)"),
        ("INPUT n: IF n=1 OR n=2 THEN GO TO 100*n", "(100, 200)"),
        (
            "INPUT n: IF n<>INT n THEN RUN\n20 IF n>0 AND n<3 THEN GO TO 100*n",
            "(100, 200)",
        ),
        ('LET t$="21": GO TO 100*VAL t$(1+RND)', "match 100 * int(char(v.t_s,"),
        ('GO TO 100*VAL "21"(2)', 'match 100 * int(char("21", 2)):'),
        ('LET t$="21": LET t$(1)="x": LET x=2: GO TO 100*VAL t$(1)', "(10, 100, 200)"),
        ("READ a: GO TO a: DATA 115,275", "(120, 280)"),
        ("DIM a(2): LET a(1)=275: LET a(2)=115: GO TO a(1)", "(10, 120, 280)"),
        (
            "LET r=105\n20 IF r<200 AND RND<.5 THEN LET r=275: GO TO 20\n40 GO TO r",
            "(110, 280)",
        ),
        ("INPUT n: IF n>0 AND n<2 THEN GO TO 110+10*n", "(110, 120, 130)"),
        ("LET a=120: LET b=RND: IF b THEN LET a=275\n20 GO TO a", "(120, 280)"),
        (
            'LET k$=INKEY$: IF k$<"1" OR k$>"2" THEN GO TO 10\n20 GO TO 100*VAL k$',
            "match 100 * int(v.k_s):",
        ),
        ('INPUT k$: IF k$>="1" AND k$<="2" THEN GO TO 100*VAL k$', "LINES"),
        ("FOR i=1 TO 2: GO SUB 100*i: NEXT i", "100 * v.i"),
    ],
)
def test_a_computed_jump_matches_only_what_it_can_mean(jump, lines, run, python):
    text = f"10 {jump}\n{TARGETS}"
    run(text, "1.5")
    assert lines in python(text)


@pytest.mark.parametrize("answer", ["0", "155", "290", "291", "40000", "-1"])
@pytest.mark.parametrize("keyword", ["GO TO", "GO SUB", "RUN"])
def test_an_unknown_target_can_be_any_line(keyword, answer, run):
    frame = run(f"10 INPUT n: {keyword} n\n{TARGETS}", answer)
    assert frame["text"] == {"155": "160", "290": "290"}.get(answer, "")


@pytest.mark.parametrize(("test", "count"), [("1", 1), ("n>99 AND n<250", 0)])
def test_a_jump_that_nothing_bounds_gets_a_warning(test, count):
    listing = transpile.parse(
        f"10 INPUT n\n20 IF {test} THEN GO TO n\n{TARGETS}", "spectrum"
    )
    warnings = translate(listing, transpile.Options()).warnings
    assert [each.line for each in warnings if "any line" in each.cause] == [2] * count


def test_a_computed_go_sub_is_counted_once(run, python):
    text = "10 GO SUB 20+10*INT (RND*2)\n20 PRINT 1\n30 RETURN"
    assert run(text)["report"] == "7 RETURN without GOSUB, 30:1"
    assert python(text).count("zx.push()") == 1


def test_a_counter_reaches_every_line_that_it_counts_to(run):
    lines = "".join(f"{n} LET r=r+10: GO TO 20\n" for n in range(100, 300, 10))
    assert run(f"10 LET r=100\n20 GO TO r\n{lines}300 PRINT r")["text"] == "300"


def test_a_long_chain_of_computed_jumps_is_followed_to_its_end(run):
    rooms = "".join(f"{n} LET r={n + 1}: GO TO 2\n" for n in range(10, 19))
    assert run(f"1 LET r=10\n2 GO TO r\n{rooms}19 PRINT r")["text"] == "19"


@pytest.mark.parametrize(
    ("routine", "name"),
    [
        ("100 REM *** Draw the board ***\n110 RETURN", "draw_the_board"),
        ("98 REM ----\n99 REM Score: adds the points\n100 RETURN", "score"),
        ("100 REM ----\n101 REM SUBROUTINE pass\n110 RETURN", "pass_"),
        ("100 REM ----\n110 RETURN", "sub_100"),
    ],
)
def test_a_routine_is_named_from_its_heading(routine, name, python):
    assert f"def {name}(" in python(f"10 GO SUB 100: GO SUB 100: STOP\n{routine}")


def test_options_name_routines_and_refuse_what_means_nothing(python):
    text = "10 GO SUB 100: GO SUB 100: STOP\n100 CLS : RETURN"
    assert "def wipe(" in python(text, names={"100": "Wipe"})
    for options in {"names": {"R2": "score"}}, {"entries": (15,)}:
        with pytest.raises(transpile.ListingError):
            python(text, **options)


# Values


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("LET a=INT (RND*6+1)", "v.a = zx.rnd_below(6) + 1"),
        ("LET a=-7: LET b=INT (a/2)", "v.b = v.a // 2"),
        ("LET a=7: LET b=a/2", "v.b = num(v.a) / 2"),
        ("LET a=255: LET b=a*a*a*a*a", "num(v.a * v.a * v.a) * v.a"),
        ("LET a=-65535: PRINT a-1", "num(v.a) - 1"),
        ("LET a=BIN 0110: LET b=1.50E3+.5", "0b0110"),
        ("LET b=RND*1.50E-3+.5", "0.5"),
        ('LET a=VAL "12"', "v.a = 12"),
        ("LET b=1: DIM b(2): LET pass=b(b)", "v.pass_ = v.b_a[v.b]"),
        ("LET a=RND: PRINT 1=a", "num(1) == v.a"),
        ('LET a$="Ⓐ▀"', 'encode("Ⓐ▀")'),
        ('PRINT "Ⓐ▀";"£Ⓑ"', 'zx.print("Ⓐ▀", encode("£Ⓑ"))'),
        ("DIM a(2): IF a(RND)=1 OR a(RND)=2 THEN CLS", "any_of("),
        ("DIM a(2): LET i=RND: IF a(i)=1 OR a(i)=2 THEN CLS", "!= 1 and v.a[v.i] != 2"),
        ('IF RND THEN LET a=1\n20 PRINT a: PRINT "x";a', 'zx.print("x", v.a)'),
        ("IF ATTR (0,0)=1 OR POINT (9,9) THEN CLS", "zx.attr(0, 0) != 1 and not"),
        ('IF RND AND SCREEN$ (0,0)="a" THEN CLS', 'if zx.screen(0, 0) != "a":'),
        ('PRINT "' + "ab" * 40 + '"', '"' + "ab" * 16 + '"'),
        ("DIM a(5000): DIM b$(9000)", "v.a = dim_whole(5000)"),
        (r'PRINT "a\{16}\{2}b"', 'zx.print("a", ink(2), "b")'),
        ("PLOT INK RND*7;RND*255,9", "zx.pen(ink(zx.rnd() * 7)).plot("),
        ('LET a$="ab": LET a$=a$+a$', "fit(v.a_s + v.a_s)"),
    ],
)
def test_how_values_are_written(text, written, run, python):
    run(f"10 {text}")
    assert written in python(f"10 {text}")


def test_a_counter_is_plain_only_if_tests_bound_it(run, python):
    bounded = "10 LET x=0\n20 IF x<31 THEN LET x=x+1: GO TO 20"
    assert run(bounded)["numbers"] == {"x": "31.0"}
    assert "v.x = 0" in python(bounded)
    assert "v.x = num(0)" in python(bounded.replace("x<31", "RND<.9"))


def test_and_and_or_give_one_and_not_their_right_side(run):
    assert run("10 LET a=5: PRINT a=0 OR (a=5 AND a)")["text"] == "1"


@pytest.mark.parametrize(
    ("text", "shown", "report"),
    [
        ('PRINT "a";zz', "a", "2"),
        ("IF 0 AND zz THEN STOP", "", "2"),
        ("DIM a(2): LET a(3)=1/0", "", "3"),
        ("DIM a(2,2): PRINT a(3,1/0)", "", "3"),
        ("DIM a(2,2): PRINT a(3+RND,zz)", "", "3"),
        ('PRINT "abc"(-1 TO zz)', "", "B"),
        ("DIM a(2): DIM a(0)", "", "3"),
        ('DEF FN a(x)=x: PRINT FN a(zz,"s")', "", "2"),
        ("DIM a$(3,4): PRINT a$( TO 2)", "", "C"),
        ("DIM a$(3,4): PRINT a$(1 TO 2)", "", "3"),
        ('DIM a$(3,4,5): LET a$(1,)="x"', "", "C"),
        (r'DIM a$(3,4): PRINT VAL$ "a$(\{204}2)"', "", "C"),
        ("DIM a$(3,4): PRINT a$(1 TO zz)", "", "3"),
        ('LET a$="ab"\n20 PRINT a$(-1 TO zz): DIM a$(2,2): GO TO 20', "", "B"),
        ("DIM a(3): PRINT a(1,zz)", "", "3"),
        ('LET a$="ab": PRINT a$(1,)', "", "C"),
        ('LET a$="ab": LET a$(1,zz)="c"', "", "C"),
        ("DIM a(5000): DIM b(5000)", "", "4"),
        ("DIM a(5000): DIM a(5000)", "", "0"),
        ("CLEAR 30000: DIM a(3000)", "", "4"),
        ('PRINT "x";SCREEN$ (0,0)', "xx", "0"),
        ('DIM a$(2,4): LET a$(2)(2 TO )(2)="xy": PRINT a$(2)', "  x", "0"),
    ],
)
def test_checks_come_in_the_order_of_the_rom(text, shown, report, run):
    frame = run(f"10 {text}")
    assert (frame["text"], frame["report"][0]) == (shown, report)


@pytest.mark.parametrize(
    ("expression", "with_fraction", "with_whole"),
    [
        ('"a"+STR$ x', "0.25", "a2"),
        ('"b"+("a"+STR$ x)', "a0.25", "ba2"),
        ("7+LEN STR$ x", "4", "8"),
        ('"a"+FN s$(x)', "0.25", "a2"),
        ('"a"+(STR$ x+STR$ x)', "0.250.25", "a22"),
    ],
)
def test_str_of_a_fraction_displaces_the_left_operand(
    expression, with_fraction, with_whole, run
):
    text = f"10 DEF FN s$(n)=STR$ n: INPUT x: PRINT {expression}"
    assert [run(text, x)["text"] for x in ("1/4", "2")] == [with_fraction, with_whole]


@pytest.mark.parametrize(("before", "attribute"), [("CLS", "56"), ("PRINT", "49")])
def test_str_gives_plot_the_colours_of_the_last_channel(before, attribute, run):
    text = f"10 {before}: PAPER 6: INK 1: PLOT LEN STR$ 5,170: PRINT AT 2,0;ATTR (0,0)"
    assert run(text)["text"].endswith(attribute)


def test_str_ends_temporary_colours(run):
    frame = run('10 PRINT INK 2;"a";STR$ 1: LET a=ATTR (0,0): LET b=ATTR (0,1)')
    assert frame["numbers"] == {"a": "58.0", "b": "56.0"}


@pytest.mark.parametrize("operand", ["LEN STR$ 12", r'VAL "\{177}\{193}12"'])
@pytest.mark.parametrize(("before", "attribute"), [("CLS", 23), ("PRINT", 19)])
def test_str_gives_a_colour_statement_those_of_the_last_channel(
    operand, before, attribute, run
):
    frame = run(f"10 BORDER 1: {before}: INK 3: PAPER {operand}: LET a=PEEK 23693")
    assert frame["numbers"] == {"a": f"{attribute}.0"}


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ('IF 0 AND SCREEN$ (0,0)=" " THEN STOP', "9"),
        ('IF NOT (0 OR SCREEN$ (0,0)="x") THEN STOP', "0"),
        (r'DEF FN s$(x)=STR$ x: PRINT "a"+VAL$ "\{168}s$(.5)"', "Not supported"),
        ('LET a=5 AND SCREEN$ (0,0)="x"', "0"),
        ('LET a=5 OR SCREEN$ (0,0)=" "', "0"),
        ('LET a=5 AND SCREEN$ (0,0)=" "', "Not supported"),
        ('LET a=5 OR SCREEN$ (0,0)="x"', "Not supported"),
        (r'PRINT 7+VAL "\{177}\{193}.5"', "Not supported"),
    ],
)
def test_a_leftover_item_gives_its_truth_but_no_made_up_value(text, report, run):
    assert run(f"10 {text}")["report"].startswith(report)


@pytest.mark.parametrize("answer", ["1", "1.5", "3", "3.2"])
def test_a_computed_go_sub_calls_through_a_table(answer, run, python):
    text = "10 INPUT k: IF k>=1 AND k<4 THEN GO SUB 100*k\n20 PRINT k: STOP"
    text += "".join(f"\n{n} PRINT {n}: RETURN" for n in (100, 200, 300))
    run(text, answer)
    assert "zx.go_sub(100 * v.k, ROUTINES)" in python(text)
    assert "ROUTINES = {100: sub_100, 200: sub_200, 300: sub_300}" in python(text)


def test_a_long_print_is_cut_between_its_calls(run, python):
    text = '10 INPUT n: PRINT "The first quotient";9/n;"and the second";9/(n-1)'
    run(text, "1")
    assert "\n    zx.print(9 / (v.n - 1))\n" in python(text)


def test_variables_of_a_line_share_their_first_value(run, python):
    text = "10 LET a=.5: LET b=.5: LET c=1/(a-b)\n20 LET d=.5"
    run(text)
    assert "v.a = v.b = num(0.5)" in python(text)


@pytest.mark.parametrize(
    ("making", "is_counted"),
    [
        ('READ w$: DATA "word"', False),
        (f'LET w$="": FOR i=1 TO 250: LET w$=w$+"{"x" * 32}": NEXT i', True),
        ("DIM w$(9000)", True),
        ("DIM a$(7200): READ w$: DATA a$", True),
        (f'LET a$="{"x" * 600}": LET w$=a$: LET a$=w$: DIM b(LEN a$)', True),
    ],
)
def test_an_array_as_long_as_a_string_is_counted_if_that_may_be_long(
    making, is_counted, run, python
):
    text = f"10 {making}\n20 DIM g(LEN w$)"
    run(text)
    assert ("zx.allot(dim" in python(text)) == is_counted
