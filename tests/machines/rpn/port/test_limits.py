"""Where the HP-41 does what a port would not: the port keeps it, or says so."""

import pytest

import transpile
from tests.ports import code_of, port_of

COUNTDOWN = 'LBL "F"; XEQ 01; RTN; LBL 01; DSE X; XEQ 01; 10; +; END'


def hp41(steps, **options):
    return port_of(steps.replace("; ", "\n"), "hp41", **options)


def shown(port, *inputs):
    return [frame["shows"] for frame in port.load().GAME.replay(inputs)]


@pytest.mark.parametrize("floats", [False, True])
def test_a_port_stops_where_the_machine_has_lost_a_return(floats):
    module = hp41(COUNTDOWN, floats=floats).load()
    assert module.f(6) == 60
    with pytest.raises(RecursionError, match="keeps six returns"):
        module.f(7)
    assert module.f(6) == 60


def test_the_keyboard_says_so_and_plays_on():
    port = hp41(COUNTDOWN.replace("RTN", "VIEW X; RTN"))
    first, second = shown(port, '7 XEQ "F"', '2 XEQ "F"')
    assert first[0].startswith("Too deep: the HP-41 keeps six returns")
    assert second == [" 20.0000"]


@pytest.mark.parametrize(("depth", "is_counted"), [(6, False), (7, True)])
def test_only_calls_that_can_lose_a_return_are_counted(depth, is_counted):
    calls = "; ".join(f"XEQ {n:02}; 1; +; RTN; LBL {n:02}" for n in range(depth))
    assert ("@six_returns" in hp41(f'LBL "F"; {calls}; X^2; END').text) == is_counted


def test_a_call_that_never_returns_is_a_loop():
    port = hp41('LBL "F"; LBL 01; "N?"; PROMPT; X^2; VIEW X; XEQ 01; BEEP; END')
    assert shown(port, "R/S", *["2 R/S"] * 1100)[-1] == [" 4.0000", "N?"]


def test_a_last_call_of_itself_is_a_loop():
    assert hp41('LBL "F"; LBL 01; 2; -; X>0?; XEQ 01; END').load().f(5001) == -1


@pytest.mark.parametrize(
    "probe",
    [
        "SF 25; X^2; RDN",
        "XEQ 01; X^2; RDN",
        "SF 25; ENTER; ST* Y; RDN",
        "SF 25; ENTER; R-P; X^2",
    ],
)
def test_flag_25_tells_of_an_overflow_in_an_unused_value(probe):
    port = hp41(f'LBL "F"; {probe}; 1; FC?C 25; CLX; RTN; LBL 01; SF 25; END')
    results = [port.load().f(*[x] * port.calls[0].count(",") + [x]) for x in (3, 1e60)]
    assert [each[0] if isinstance(each, tuple) else each for each in results] == [1, 0]


def test_flag_25_lasts_over_a_stop():
    port = hp41('LBL "F"; SF 25; "N?"; PROMPT; 1/X; FC?C 25; 99; END')
    assert shown(port, "R/S 4 R/S", "R/S 0 R/S") == [[" 0.2500"], [" 99.0000"]]


def test_flag_25_hides_the_error_of_a_step_with_two_results():
    port = hp41('LBL "F"; CLΣ; SF 25; MEAN; FC?C 25; 99; VIEW X; END')
    assert shown(port, "R/S") == [[" 99.0000"]]


def test_a_test_of_flag_25_after_steps_that_cannot_fail_is_decided():
    port = hp41('LBL "F"; SF 25; DATE; FC?C 25; 7; END')
    assert not any(line.startswith("if") and "calc" in line for line in code_of(port))


def test_an_error_that_the_port_does_not_hide_is_explained():
    lines = shown(hp41('LBL "F"; 1/X; VIEW X; END'), "SF 25 0 R/S")[0]
    assert lines[0] == "DATA ERROR"
    assert lines[1].startswith("Flag 25 is set")


@pytest.mark.parametrize(
    ("name", "message"),
    [("F", "going to label F"), ("DATE", "running DATE"), ("NONE", "NONEXISTENT")],
)
def test_a_name_that_xeq_ind_has_no_case_for_stops_the_port(name, message):
    steps = f'LBL "F"; "{name}"; ASTO 00; XEQ IND 00; RTN; LBL "SQ"; X^2; END'
    with pytest.raises(Exception, match=message):
        hp41(steps).load().f(3)


def test_what_follows_a_call_of_a_program_elsewhere_is_kept():
    port = hp41('LBL "F"; XEQ IND 00; 7; *; END')
    assert "* 7" in port.text


def test_a_view_that_flag_21_stops_refuses_a_number():
    port = hp41('LBL "F"; SF 21; VIEW X; 1; +; END')
    assert shown(port, "2 R/S", "5 R/S", "R/S") == [
        [" 2.0000"],
        ["The port takes no number here: press R/S alone.", " 2.0000"],
        [" 3.0000"],
    ]


def test_a_question_by_flag_21_is_refused_at_its_place():
    with pytest.raises(transpile.ListingError, match=r":4:1: .*flag 21"):
        hp41('LBL "F"; SF 21; "N?"; AVIEW; X^2; END')


def test_the_hp_25_is_not_started_with_a_number_that_it_might_replace():
    port = port_of("01 RCL 1\n02 *\n03 +\n04 f PAUSE\n05 GTO 00", "hp25")
    first, second = shown(port, "2 STO 1 3 ENTER 5 ENTER R/S", "3 ENTER 5 R/S")
    assert first == ["Key the numbers in again, with no ENTER or CLx at the end."]
    assert second[0] == "13.00"


def test_a_start_that_is_also_called_keeps_the_names_of_its_keywords():
    port = hp41('LBL "F"; XEQ "G"; 1; +; RTN; LBL "G"; LASTX; X^2; END')
    assert port.load().g(last_x=3) == 9


def test_a_call_by_an_unknown_pointer_is_watched_and_none_is_counted():
    routines = "LBL 00; 5; RTN; LBL 01; 2; /; INT; XEQ IND X; 2; *; END"
    port = hp41(f'LBL "F"; XEQ 01; 1; +; RTN; {routines}')
    assert "six_returns" not in port.text
    assert port.load().f(1) == 11
    with pytest.raises(RecursionError, match="has led back to itself"):
        port.load().f(2)


@pytest.mark.parametrize("step", ["XEQ 77", "GTO IND Y", "TONE IND Y", "FS? IND Y"])
def test_a_step_that_fails_under_flag_25_leaves_stack_lift_off(step):
    port = hp41(f'LBL "F"; SF 25; 77; ENTER; {step}; 1; CF 25; +; +; END')
    assert port.load().f(100) == 178
