import io
import subprocess
import sys

import pytest

import transpile
from tests.ports import code_of, port_of


@pytest.mark.parametrize(
    ("lines", "python"),
    [
        ("FOR i=1 TO n: PRINT i: NEXT i", "for i in span(1, n):"),
        ("FOR i=1 TO n: PRINT i+1,i/2: NEXT i", "zx.print(i + 1, COMMA, num(i) / 2)"),
        ("FOR x=n TO 3 STEP .5: PRINT x: NEXT x", "for x in steps(n, 3, 0.5):"),
        ("FOR i=1 TO n: PRINT i: NEXT i: PRINT i", "while i <= n:"),
        ("FOR i=1 TO 9: LET i=i*2: PRINT i: NEXT i", "while i <= 9:"),
        ("FOR i=1 TO 400: NEXT i", "sleep(zx, 1.8)"),
        ("DIM a(9): PRINT 1;a(n)", "zx.print(1, a[n])"),
        ('DIM a(9): INPUT "?";a(n): PRINT a(1)', 'a[n] = zx.input_number("?")'),
        ("DIM a(9): IF n>9 OR a(n) THEN PRINT", "if n > 9 or a[n]:"),
        ('LET a$="abc": LET a$(n)="x": PRINT a$', 'a_s = spliced(a_s, n, "x")'),
    ],
)
def test_statements_read_as_python(lines, python):
    code = code_of(port_of(f"10 INPUT n: IF n>20 THEN STOP\n20 {lines}"))
    assert python in code


def test_crossed_loops_keep_their_limits_in_variables():
    port = port_of("""
        10 INPUT n: IF ABS n>9 THEN STOP
        20 FOR i=1 TO n: FOR j=1 TO 2: PRINT i;j;
        30 NEXT i: NEXT j
        """)
    assert "zx.next" not in port.text
    assert "zx.loop" not in port.text


def test_calls_are_not_counted_and_run_is_a_loop():
    port = port_of("""
        10 INPUT n: IF n>9 THEN STOP
        20 GO SUB 100: RUN
        100 IF n>0 THEN LET n=n-1: GO SUB 100: PRINT n;
        110 RETURN
        """)
    assert not any(word in port.text for word in ("push", "pop", "zx.run"))
    assert "while True:" in code_of(port)


def test_a_return_without_a_go_sub_stays_an_error():
    port = port_of("10 GO SUB 100\n100 PRINT 1: RETURN")
    assert port.load().GAME.replay([])[-1]["report"] == "an error"


def test_a_key_is_polled_once_a_turn_of_a_while_loop():
    port = port_of('10 LET t=0\n20 IF INKEY$="" THEN LET t=t+1: GO TO 20\n30 PRINT t')
    assert port.load().GAME.replay(["a"])[-1]["text"] == "1"


@pytest.mark.parametrize(
    ("text", "typed", "shown"),
    [
        ("10 INPUT f$: FOR x=1 TO 2: PRINT x;VAL f$;: NEXT x", "x*3", "1326"),
        ("10 DEF FN f(x)=VAL f$: INPUT f$: LET k=2: PRINT k;FN f(3)", "k*x", "26"),
        ("10 LET yes=1: INPUT n: PRINT n", "yes", "1"),
        ("10 INPUT f$: FOR x=1 TO 3: PRINT VAL f$;: NEXT x", "x*x", "149"),
        ("10 INPUT f$: LET x=2: PRINT VAL f$;: LET x=3: PRINT x", "x+5", "73"),
        ('10 INPUT a$: GO SUB 30: PRINT VAL "k+1": STOP\n30 LET k=4: RETURN', "", "5"),
    ],
)
def test_a_text_can_name_variables(text, typed, shown):
    assert port_of(text).load().GAME.replay([typed])[-1]["text"] == shown


def test_val_of_digits_leaves_the_variables_local():
    assert "State" not in port_of("10 INPUT a$: LET n=VAL a$: PRINT n*2").text


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("LET v=PEEK 23627+256*PEEK 23628", "where the variables lie"),
        ("DEF FN w(a)=PEEK a: PRINT FN w(23641)", "where the variables lie"),
        ("PRINT 65536-USR 7962", "how much room"),
        ("PRINT PEEK 23621", "which line is running"),
    ],
)
def test_a_look_at_the_machine_is_refused_with_its_place(statement, cause):
    with pytest.raises(transpile.ListingError, match=f":2:.*line 20: .*{cause}"):
        port_of(f"10 LET a=1\n20 {statement}")


def test_such_an_address_stops_the_port_if_it_is_computed():
    game = port_of("10 INPUT a: PRINT PEEK (23000+a)").load().GAME
    assert game.replay(["627"])[-1]["report"] == "an error"


HYPOTENUSE = "100 REM hypotenuse\n110 LET c=SQR (a*a+b*b)/a\n120 RETURN"


def test_an_entry_is_a_function_for_python():
    port = port_of(HYPOTENUSE, entries=(100,))
    assert "def hypotenuse(a: Number, b: Number) -> Number:" in code_of(port)
    hypotenuse = port.load().hypotenuse
    assert repr(hypotenuse(3, b=4)) == "1.6666667"
    with pytest.raises(Exception, match="Number too big") as error:
        hypotenuse(0, 1)
    assert error.typename == "MachineError"


def test_an_entry_on_floats_needs_no_runtime():
    port = port_of(HYPOTENUSE, floats=True, entries=(100,))
    assert port.runtime is None
    assert port.load().hypotenuse(3, 4) == 5 / 3


def test_plain_text_on_floats_is_one_file_on_print_and_input(monkeypatch, capsys):
    port = port_of(
        """
        10 DIM a(2): READ a(1),a(2): INPUT "Name? ";n$: INPUT k
        20 PRINT n$(1 TO 0);"Mean",(a(1)+a(2))/3
        30 DATA 1,2.5
        """,
        floats=True,
    )
    answers = iter(["Ann", "x", "2"])
    monkeypatch.setattr("builtins.input", lambda: next(answers))
    assert port.runtime is None
    port.load().run()
    assert capsys.readouterr().out == "Name? That is not a number.\nMean\t1.1666667\n"


def test_floats_keep_the_screen_where_it_is_used():
    port = port_of("10 INPUT a: PRINT AT 1,1;INT (a/2);RND<1", floats=True)
    assert port.runtime
    assert "a = float(zx.input_number())" in code_of(port)


def test_a_zx81_port_prints_its_line_again_after_cont_and_carries_no_bytes():
    port = port_of('10 FOR I=1 TO 23\n20 PRINT "N";I\n30 NEXT I', "zx81")
    assert "fittings" not in port.text
    full, last = port.load().GAME.replay(["CONT"])
    assert (full["text"][-3:], last["text"]) == ("N22", "N23")


TRAPPED = """
    10 ON ERR GO TO 40
    20 INPUT a: PRINT 6/a
    30 GO TO 20
    40 ON ERR RESET: PRINT "No ";a
    """


def test_on_err_is_a_try_and_needs_the_machines_numbers():
    port = port_of(TRAPPED, "ts2068")
    assert "except ERRORS as error:" in code_of(port)
    assert port.load().GAME.replay(["2", "0"])[-1]["text"] == "3\nNo 0"
    with pytest.raises(transpile.ListingError, match="line 10: .*leave out --floats"):
        port_of(TRAPPED, "ts2068", floats=True)


def test_on_err_traps_the_go_sub_that_is_one_too_many():
    text = """
        10 ON ERR GO TO 200: LET d=0: GO SUB 100: PRINT "back": GO TO 300
        100 LET d=d+1: IF d<90 THEN GO SUB 100
        110 RETURN
        200 PRINT "full at ";d: RETURN
        300 ON ERR RESET
        """
    frames = port_of(text, "ts2068").load().GAME.replay([])
    assert frames[-1]["text"] == "full at 77\nback"


def test_a_port_stops_where_the_rom_does_not_survive_a_trapped_error():
    text = """
        10 INPUT LINE f$: ON ERR GO TO 30
        20 PRINT VAL f$: GO TO 10
        30 ON ERR RESET: PRINT "missed"
        """
    game = port_of(text, "ts2068").load().GAME
    assert game.replay(["1/0"])[-1]["text"] == "missed"
    last = game.replay(["1+"])[-1]
    assert (last["text"], last["report"]) == ("", "an error")


@pytest.mark.parametrize("line", ["25", "n"])
def test_on_err_must_name_a_line_that_exists(line):
    with pytest.raises(transpile.ListingError, match=r"line 20: .*a line that exists"):
        port_of(f"10 INPUT n\n20 ON ERR GO TO {line}\n30 PRINT 1/n", "ts2068")


def test_a_typed_name_that_is_not_at_hand_is_an_error_that_says_so():
    port = port_of("""
        10 GO SUB 30: INPUT a$: PRINT VAL a$: STOP
        30 INPUT y: PRINT y: RETURN
        """)
    game = port.load().GAME
    assert game.replay(["1", "y"])[-1]["report"] == "an error"
    assert game.lacked_a_name
    game.replay(["1", "1/0"])
    assert not game.lacked_a_name


def test_an_entry_on_floats_counts_a_list_from_one_and_stores_into_it():
    text = "100 LET s=v(1)+m(2,1): LET v(2)=9\n110 RETURN"
    sub_100 = port_of(text, floats=True, entries=(100,)).load().sub_100
    v = [1, 2]
    assert sub_100(m=[[10, 20], [30, 40]], v=v) == 31
    assert v == [1, 9]
    with pytest.raises(IndexError, match="2 is not from 1 to 1"):
        sub_100(m=[[10]], v=v)


def test_and_with_a_constant_is_decided():
    assert "zx.print(k + 1)" in code_of(port_of("10 INPUT k: PRINT (k AND 5)+1"))


def test_a_variable_called_a_is_not_dropped_from_a_title_as_an_article():
    port = port_of("100 REM gcd of a and b\n110 LET c=a+b: RETURN", entries=(100,))
    assert "def sub_100(a: Number, b: Number) -> Number:" in code_of(port)


@pytest.mark.parametrize(
    "text",
    [
        "10 LET a=RND: PRINT a: LET a=5: INPUT n: PRINT n",
        "10 FOR a=1 TO 3: PRINT a: NEXT a: INPUT n$: PRINT VAL n$",
        "10 LET a=RND: PRINT a: GO SUB 30: INPUT n: PRINT n: STOP\n30 LET a=2: RETURN",
        "10 LET a=RND: PRINT a: LET a=a+1: INPUT a: PRINT a",
    ],
)
def test_an_answer_never_gets_a_value_that_is_out_of_date(text):
    game = port_of(text).load().GAME
    assert game.replay(["a"])[-1]["report"] == "an error"
    assert game.lacked_a_name


@pytest.mark.parametrize(
    "text",
    [
        "10 LET l=RND\n20 INPUT n: LET l=l+n: PRINT l: GO TO 20",
        "10 LET l=RND\n20 GO SUB 30: LET l=l+n: PRINT l: GO TO 20\n30 INPUT n: RETURN",
        "10 LET l=RND\n20 INPUT n$: LET l=l+VAL n$: PRINT l: GO TO 20",
    ],
)
def test_an_answer_can_name_a_local_that_keeps_every_store(text):
    port, answers = port_of(text), ["l*3", "2", "l/2"]
    expected = transpile.interpret(transpile.parse(text, "spectrum"), answers, seed=1)
    frames = port.load().GAME.replay(answers, seed=1)
    assert [each["text"] for each in frames] == [each["text"] for each in expected]
    assert "State" not in port.text


@pytest.mark.parametrize(
    ("line", "is_loop"),
    [
        ('PRINT I;" ";RND;" ";RND', True),
        ("IF RND<.9 THEN PRINT I", True),
        ("IF I>1 THEN PRINT AT 21,30;RND", True),
        ('PRINT AT RND*21,RND*31;"*"', False),
        ("PLOT RND*63,RND*43", False),
    ],
)
def test_cont_draws_anew_on_a_line_that_can_fill_the_screen(line, is_loop):
    text = f"10 FOR I=1 TO 60\n20 {line}\n30 NEXT I\n"
    port, answers = port_of(text, "zx81"), ["CONT"] * 3
    assert ("for _ in zx.tries():" in code_of(port)) == is_loop
    expected = transpile.interpret(transpile.parse(text, "zx81"), answers, seed=1)
    frames = port.load().GAME.replay(answers, seed=1)
    assert [each["text"] for each in frames] == [each["text"] for each in expected]


def test_plain_text_on_floats_has_no_screen_to_fill():
    port = port_of("10 FOR I=1 TO 30\n20 PRINT RND\n30 NEXT I", "zx81", floats=True)
    assert port.runtime is None
    assert "tries" not in port.text


@pytest.mark.parametrize(
    ("comment", "report"),
    [("  # 20", "5/20"), ("", "5"), ("  # 2 columns", "5")],
)
def test_a_full_screen_names_only_the_line_that_its_print_cites(
    comment, report, tmp_path
):
    port = port_of("10 FOR I=1 TO 23\n20 IF I THEN PRINT I\n30 NEXT I", "zx81")
    assert "zx.print(i)  # 20" in port.text
    edited = port.text.replace("zx.print(i)  # 20", f"zx.print(i){comment}")
    (tmp_path / "count.py").write_text(edited, "utf-8")
    (tmp_path / f"{port.runtime.name}.py").write_text(port.runtime.text, "utf-8")
    command = sys.executable, tmp_path / "count.py"
    played = subprocess.check_output(command, input="CONT\n", text=True)
    assert played.splitlines()[21:24] == ["22", report, "23"]


def test_a_full_screen_does_without_the_source():
    game = port_of("10 FOR I=1 TO 23\n20 PRINT I\n30 NEXT I", "zx81").load().GAME
    assert game.replay(["CONT"])[-1]["text"] == "23"


FINDING = "10 INPUT n\n20 FOR i=1 TO 3: IF i=n THEN LET p=i*n\n30 NEXT i: PRINT p\n"


@pytest.mark.parametrize("floats", [False, True])
def test_a_variable_of_one_function_is_a_local_even_if_it_may_be_unset(floats):
    assert "State" not in port_of(FINDING, floats=floats).text


def test_an_unset_local_is_not_found(monkeypatch):
    port = port_of(FINDING).load()
    monkeypatch.setattr(sys, "stdin", io.StringIO("7\n"))
    with pytest.raises(Exception, match="2 Variable not found") as raised:
        port.GAME.play([])
    assert type(raised.value).__name__ == "MachineError"


@pytest.mark.parametrize(
    "forgetting", ["RUN", "CLEAR: GO TO 10", "GO SUB 50\n50 CLEAR: GO TO 10"]
)
def test_what_may_be_unset_again_is_forgotten(forgetting):
    game = port_of(f"{FINDING}40 {forgetting}").load().GAME
    assert game.replay(["2", "7"])[-1]["report"] == "an error"


@pytest.mark.parametrize(("start", "code"), [("LET i=7", "1 7"), ("LET j=7", "2")])
def test_next_without_for_is_trapped_with_its_own_code(start, code):
    text = f"""
        10 ON ERR GO TO 40: {start}: INPUT k: IF k THEN FOR i=1 TO 2
        20 NEXT i: ON ERR RESET: STOP
        40 ON ERR RESET: PRINT PEEK 23739;: IF PEEK 23739=1 THEN PRINT " ";i
        """
    assert port_of(text, "ts2068").load().GAME.replay(["0"])[-1]["text"] == code


def test_next_without_for_stays_an_error():
    text = "10 LET i=1: INPUT k: IF k THEN FOR i=1 TO 2\n20 PRINT i: NEXT i"
    last = port_of(text).load().GAME.replay(["0"])[-1]
    assert (last["text"], last["report"]) == ("1", "an error")


def test_data_keeps_its_remark_and_a_row_for_each_line():
    rows = "".join(f'{n} DATA "W  W"\n' for n in range(100, 220, 10))
    text = f"10 READ a$: GO SUB 300: STOP\n90 REM the map\n{rows}300 PRINT a$: RETURN"
    assert '# 90: the map\nDATA = {\n    100: ("W  W",),\n' in port_of(text).text


def test_a_delay_to_a_fraction_needs_no_machine_on_floats():
    port = port_of("10 FOR i=1 TO 2.5: NEXT i: PRINT 1", floats=True)
    assert "time.sleep(0.0091)" in code_of(port)
