"""Play through pipes, in the interpreter and in a module alike."""

import io
import sys

import pytest

import transpile
from transpile import compiler
from transpile.machines.basic.interpreter import driver as interpreter
from transpile.runtime.basic import pace
from transpile.runtime.basic.console import Script
from transpile.runtime.basic.spectrum.board import SpectrumBoard


def game(text, engine):
    listing = transpile.parse(text, "spectrum")
    if engine == "interpreter":
        return interpreter.game_of(listing, None)
    return compiler.load(listing, transpile.Options()).driver()


@pytest.fixture(params=["interpreter", "module"])
def engine(request):
    return request.param


@pytest.fixture
def play(engine, monkeypatch, capsys):
    def play(text, typed="", *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return game(text, engine).play(arguments), *capsys.readouterr()

    return play


def test_pipes_get_each_line_of_text_once(play):
    text = '10 PRINT "hi": INPUT "n? ";n: PRINT n*2: CLS : PRINT "bye"'
    assert play(text, "3+4\r\n") == (0, "hi\nn?\n14\nbye\n0 OK, 10:5\n", "")


def test_a_line_that_grows_is_printed_again_alone(play):
    _, output, _ = play('10 PRINT "a": PRINT "b";: PAUSE 1: PRINT "c"')
    assert output == "a\nb\nbc\n0 OK, 10:4\n"


def test_nothing_scrolls_away_unseen(play):
    _, output, _ = play("10 FOR i=1 TO 70: PRINT i: NEXT i")
    assert output.splitlines()[:-1] == [str(n) for n in range(1, 71)]


def test_the_end_of_input_leaves_quietly(play):
    assert play('10 PRINT "a": PAUSE 0') == (0, "a\n", "")


def test_a_line_that_cannot_be_typed_is_asked_again(play):
    _, output, errors = play("10 INPUT a$: PRINT a$", "é\x1b\n£\n")
    assert output == "£\n0 OK, 10:2\n"
    assert errors == "the Spectrum has no keys for '\\xe9\\x1b'\n"


def test_games_differ_unless_they_have_a_seed(play):
    text = "10 RANDOMIZE : PRINT RND"
    assert len({play(text) for _ in range(5)}) > 1
    assert {play(text, "", "--seed", "1")[1] for _ in range(2)} == {
        ".0022735596\n0 OK, 10:2\n"
    }


def test_what_is_not_modelled_stops_the_game(play):
    status, output, _ = play("10 PRINT PEEK 9")
    cause = "PEEK at address 9 (the ROM's code)"
    assert (status, output) == (1, f"Not supported: {cause}, 10:1\n")


def test_files_are_saved_when_asked_for(play, tmp_path):
    picture, sound = tmp_path / "a.png", tmp_path / "a.wav"
    play("10 BEEP .1,0", "", "--screenshot", str(picture), "--sound", str(sound))
    assert (picture.read_bytes()[1:4], sound.read_bytes()[8:12]) == (b"PNG", b"WAVE")


@pytest.mark.parametrize("option", ["--screenshot", "--sound"])
def test_only_a_file_of_an_earlier_run_is_replaced(play, tmp_path, option):
    file = tmp_path / "a"
    play("10 BEEP .1,0", "", option, str(file))
    first = file.read_bytes()
    play("10 BORDER 2: BEEP .2,0", "", option, str(file))
    assert file.read_bytes() != first
    for own in b"10 STOP\n", first[:-30]:
        file.write_bytes(own)
        with pytest.raises(SystemExit, match="2"):
            play("10 STOP", "", option, str(file))
        assert file.read_bytes() == own


def test_the_picture_and_the_sound_need_a_file_each(play, tmp_path):
    file = str(tmp_path / "a")
    with pytest.raises(SystemExit, match="2"):
        play("10 STOP", "", "--screenshot", file, "--sound", file)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [("--seed", "65536"), ("--sound", "no/such/a")])
def test_a_bad_option_is_refused_before_the_game(play, arguments):
    with pytest.raises(SystemExit) as caught:
        play("10 STOP", "", *arguments)
    assert caught.value.code == 2


def test_the_pace_charges_once_for_each_statement(engine, monkeypatch):
    charges = []
    monkeypatch.setattr(
        pace.Pacer, "_spend", lambda _, seconds: charges.append(seconds)
    )
    text = "10 LET a=0\n20 LET a=a+1: POKE 50000,a: IF a<100 THEN GO TO 20"
    program, tracer = game(text, engine), sys.gettrace()
    with pace.machine_pace(program.locator):
        program.run_at(Script(SpectrumBoard(), []))
    assert 300 <= len(charges) - 1 <= 410
    assert sys.gettrace() is tracer


def test_a_module_carries_only_what_it_can_reach():
    def defines(text, name):
        return f"def {name}(" in transpile.to_python(transpile.parse(text, "spectrum"))

    assert not defines("10 INPUT a$: PRINT a$", "tokenise")
    assert not defines("10 INPUT a: PRINT a", "draw_line")
    assert defines("10 DRAW 1,1", "draw_line")


@pytest.mark.parametrize(("options", "idle"), [((), 191), (("--issue-2",), 255)])
def test_in_reads_as_either_keyboard_does(play, options, idle):
    assert play("10 PRINT IN 65278", "", *options)[1].startswith(f"{idle}\n")
