"""Questions and answers: in the code, at the keyboard, and in the check."""

import pytest

import transpile
from tests.ports import code_of, port_of
from transpile.fuzz.ports import check_port
from transpile.listing import Options
from transpile.port.draft import Numbers
from transpile.port.porting import Port, make_port

AREA = 'LBL "AREA"; "WIDTH?"; PROMPT; STO 01; "H^N?"; PROMPT; *; RCL 01; *; END'
MENU = 'LBL "M"; 0; STO 01; "GO"; PROMPT; GTO "M"; LBL A; ST+ 01; RCL 01; END'


def hp41(steps, **options):
    return port_of(steps.replace("; ", "\n"), "hp41", **options)


def shown(port, *inputs):
    return [frame["shows"] for frame in port.load().GAME.replay(inputs)]


def test_a_stop_asks_for_as_many_numbers_as_are_used():
    code = code_of(hp41(AREA))
    assert 'width = ask("WIDTH?")' in code
    assert 'y, x = ask_for(2, "H^N?")' in code


def test_too_few_numbers_are_asked_for_again():
    assert shown(hp41(AREA), 'XEQ "AREA"', "2 R/S", "3 R/S", "4 R/S") == [
        ["WIDTH?"],
        ["H^N?"],
        ["Key in 2 numbers, then R/S."],
        [" 24.0000"],
    ]


def test_what_was_recalled_for_a_question_is_its_default():
    port = hp41('LBL "F"; 7; "N?"; PROMPT; X^2; END')
    assert shown(port, "R/S R/S", "R/S 3 R/S") == [[" 49.0000"], [" 9.0000"]]


def test_a_stop_between_two_results_only_waits():
    port = hp41('LBL "F"; X^2; LASTX; SQRT; STOP; X<>Y; 1; +; END')
    assert shown(port, "4 R/S", "R/S") == [[" 2.0000"], [" 17.0000"]]
    assert "ask" not in port.text
    assert shown(port, "4 R/S", "5 R/S", "R/S")[1:] == [
        ["The port takes no number here: press R/S alone.", " 2.0000"],
        [" 17.0000"],
    ]


def test_on_floats_too_it_refuses_a_number(monkeypatch, capsys):
    lines = iter(["5", ""])
    steps = 'LBL "F"; X^2; LASTX; SQRT; STOP; X<>Y; 1; +; END'
    module = hp41(steps, floats=True, checked=False).load()
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    assert module.f(4) == 17
    assert "takes no number" in capsys.readouterr().out


@pytest.mark.parametrize("rest", ["7", "X<>Y; 1; +"])
def test_keys_work_on_the_result_that_a_stop_shows(rest):
    port = hp41(f'LBL "F"; X^2; LASTX; SQRT; STOP; {rest}; END')
    lines = shown(port, "4 R/S", "FIX 1", "STO 09", "R/S", "RCL 09")
    assert lines[1] == lines[4] == [" 2.0"]


@pytest.mark.parametrize("keys", ["5 STO 01", "RCL 01", "VIEW 01", "RCL IND 01"])
def test_a_key_for_a_register_that_is_a_local_is_refused(keys):
    lines = shown(hp41(AREA), "1 STO 01 R/S", "2 R/S", keys)
    assert lines[0] == ["WIDTH?"]
    assert lines[2] == ["Register 1 is a local of the port: no key reaches it."]


@pytest.mark.parametrize("keys", ["SF 01", "FS? 01", "1 SF IND X", "2 X<>F"])
def test_a_key_for_a_flag_that_is_a_local_is_refused(keys):
    steps = 'LBL "F"; CF 01; X<0?; SF 01; "N?"; PROMPT; FS? 01; CHS; END'
    lines = shown(hp41(steps), "1 R/S", keys, "5 R/S", "SF 01")
    assert lines[1] == ["Flag 1 is a local of the port: no key reaches it."]
    assert lines[2] == lines[3] == [" 5.0000"]


def test_a_keyword_parameter_that_is_changed_at_a_stop_is_pointed_out():
    port = hp41('LBL "F"; "N?"; PROMPT; RCL 01; *; END')
    lines = shown(port, "2 STO 01 R/S", "3 STO 01 5 R/S", "R/S", "R/S 5 R/S")
    assert lines[1][0].startswith("The port reads r1 only as it starts.")
    assert lines[2:] == [[" 10.0000"], [" 15.0000"]]


def test_a_total_that_is_never_recalled_is_kept():
    port = hp41('LBL "F"; 0; STO 01; LBL 01; "N?"; PROMPT; ST+ 01; GTO 01; END')
    assert shown(port, "R/S 2 R/S 3 R/S", "RCL 01")[1] == [" 5.0000"]


def test_so_are_the_sums_of_the_hp_25():
    port = port_of("01 f REG\n02 R/S\n03 Σ+\n04 GTO 02", "hp25")
    lines = shown(port, "R/S 2 R/S 6 R/S 7 R/S", "RCL 7", "f mean")
    assert lines[1:] == [["15.00"], ["5.00"]]


def test_a_second_result_at_a_stop_can_be_rolled_into_view():
    port = hp41('LBL "F"; X^2; LASTX; SQRT; STOP; CLST; END')
    assert shown(port, "4 R/S", "X<>Y")[1] == [" 16.0000"]


def test_a_text_is_no_number():
    port = hp41('LBL "F"; "WHO?"; AON; PROMPT; AOFF; >"!"; AVIEW; END')
    assert shown(port, "R/S", '"ADA" R/S') == [["WHO?"], ["ADA!"]]


def test_a_question_can_be_left_for_another_start():
    lines = shown(hp41(MENU), 'XEQ "M"', "2 XEQ A", "5 STO 01 3 A", "XEQ B")
    assert lines[:3] == [["GO"], [" 2.0000"], [" 8.0000"]]
    assert lines[3] == ["No start is called B. Type help."]


def test_an_error_is_shown_and_play_goes_on():
    port = hp41('LBL "F"; 1/X; VIEW X; END')
    assert shown(port, "0 R/S", "2 R/S") == [["DATA ERROR"], [" 0.5000"]]


def test_a_port_on_floats_reads_lines(monkeypatch, capsys):
    lines = iter(["2", "3", "3 4"])
    module = hp41(AREA, floats=True, checked=False).load()
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    assert module.area() == 24
    assert capsys.readouterr().out == "WIDTH?\nH^N?\n"


@pytest.mark.parametrize("numbers", Numbers)
@pytest.mark.parametrize(("old", "new"), [("y * x", "y + x"), ('"H^N?"', '"N^H?"')])
def test_the_check_finds_a_wrong_port(numbers, old, new):
    listing = transpile.parse(AREA.replace("; ", "\n"), "hp41")
    port = make_port(listing, Options(), numbers)
    wrong = Port(port.text.replace(old, new), port.runtime, port.draft)
    assert not check_port(port, listing, Options(), sessions=4, seed=0).shortest
    assert check_port(wrong, listing, Options(), sessions=4, seed=0).shortest


def test_the_check_stores_into_a_named_register_of_the_list():
    steps = '; R06: rate\nLBL "F"\nRCL 06\nSTO 07\nRDN\nRCL IND X\nVIEW X\nEND\n'
    listing = transpile.parse(steps, "hp41")
    port = make_port(listing, Options(), Numbers.MACHINE)
    assert "r[RATE]" in port.text
    assert not check_port(port, listing, Options(), sessions=12, seed=0).shortest
