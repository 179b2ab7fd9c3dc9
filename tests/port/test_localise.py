from tests.ports import code_of, port_of


def test_a_value_that_passes_between_routines_is_a_parameter_or_a_result():
    code = code_of(
        port_of("""
        10 INPUT a: GO SUB 100: PRINT b: STOP
        100 LET t=a*a: LET b=t+1: RETURN
        """)
    )
    assert "def sub_100(a: Number) -> Number:" in code
    assert "b = sub_100(a)" in code
    assert "class State:" not in code


def test_a_variable_that_is_only_sometimes_set_goes_in_and_comes_out():
    code = code_of(
        port_of("""
        10 INPUT a,b: GO SUB 100: PRINT b: STOP
        100 IF a>2 THEN LET b=a+b
        110 RETURN
        """)
    )
    assert "b = sub_100(a, b)" in code


def test_too_many_results_are_fields_and_a_scratch_variable_stays_local():
    code = code_of(
        port_of("""
        10 GO SUB 100: PRINT a;b;c;d: GO SUB 200: STOP
        100 INPUT a,b,c,d: RETURN
        200 INPUT a: PRINT a*a: RETURN
        """)
    )
    assert "zx.print(state.a, state.b, state.c, state.d)" in code
    assert "zx.print(a * a)" in code


def test_a_variable_that_may_be_unset_is_an_error_and_not_zero():
    port = port_of("10 INPUT a: IF a>0 THEN LET b=1\n20 PRINT b")
    game = port.load().GAME
    assert game.replay(["1"])[-1]["report"] == "the end"
    assert game.replay(["0"])[-1]["report"] == "an error"


def test_a_shared_variable_that_never_changes_is_a_constant():
    code = code_of(
        port_of("""
        10 LET size=8: GO SUB 100: STOP
        100 PRINT size: RETURN
        """)
    )
    assert "SIZE = 8" in code
    assert "zx.print(SIZE)" in code


def test_what_nothing_reads_is_left_out_but_still_asked_for():
    code = code_of(port_of('10 INPUT a$: INPUT n: LET unused=n*2: PRINT "ok"'))
    start = code.index("def run(zx: Spectrum) -> None:") + 1
    assert code[start : start + 3] == [
        "zx.input_string()",
        "zx.input_number()",
        'zx.print("ok")',
    ]


def test_the_listings_names_avoid_those_of_python():
    port = port_of(
        """
        10 INPUT l,math: GO SUB 100: PRINT AT 1,1;SQR math;l: STOP
        100 REM sleep
        110 FOR i=1 TO 9: NEXT i: PRINT 1: RETURN
        """,
        floats=True,
    )
    assert "zx.print(at(1, 1), math.sqrt(math_), l_)" in code_of(port)
    assert "sleep_(zx)" in code_of(port)


def test_what_is_set_just_for_a_call_stays_an_argument_among_fields():
    code = code_of(
        port_of("""
        10 INPUT a,b,c,d,int: LET k=a+1: GO SUB 100: LET k=2: GO SUB 100
        20 PRINT a;b;c;d;int: STOP
        100 PRINT a+b+c+d+int+k: RETURN
        """)
    )
    assert "sub_100(zx, state, k=state.a + 1)" in code
    assert "int_: Number" in code
