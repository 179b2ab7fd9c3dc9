import decimal
import io
from decimal import Decimal

import pytest

from transpile.runtime.console import (
    Console,
    Terminal,
    UnusableSeed,
    next_action,
    play_session,
    unknown_key,
)
from transpile.runtime.frames import canonical


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def echo(console, seed, state):
    while True:
        line = next_action(console, {"stack": lambda: "X 1"}, None, own={"STACK"})
        console.show(f"{line} {seed}")


def test_displays_alone_go_to_standard_output(typing, capsys):
    typing("\ufeffone\r\n\nStack\nSTACK\nquit\ntwo\n")
    assert play_session(["--seed", "7"], "HP", echo) == 0
    assert capsys.readouterr() == ("one 7\nSTACK 7\n", "X 1\n")


def test_end_of_input_is_quiet(typing, capsys):
    typing("")
    assert play_session([], "HP", echo) == 0
    assert capsys.readouterr() == ("", "")


def test_an_unusable_seed_is_a_faulty_call(capsys):
    def refuse(console, seed, state):
        raise UnusableSeed("no use")

    with pytest.raises(SystemExit, match="2"):
        play_session(["--seed", "x"], "HP", refuse, Console())
    assert "--seed: no use" in capsys.readouterr().err


def test_escapes_stay_text(capsys):
    Console().show("\x1b[2J")
    Console().tell("a\n\x07")
    assert capsys.readouterr() == ("\\x1b[2J\n", "a\n\\x07\n")


def test_only_a_terminal_waits_in_a_pause(monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    Console().pause("1.")
    Terminal().pause("1.")
    assert waits == [1]


def test_a_mistyped_key_gets_the_nearest_one():
    known = ["ENTER", "SIN"]
    assert str(unknown_key("entr", known)) == "unknown key 'entr'; did you mean ENTER?"
    assert str(unknown_key("qqq", known)) == "unknown key 'qqq'"


@pytest.mark.parametrize(
    ("value", "text"),
    [("-4711.00", "-4.711E+3"), ("100", "1E+2"), ("-0.0", "0"), (".05", "5E-2")],
)
def test_canonical_numbers_ignore_the_context(value, text):
    with decimal.localcontext(prec=1, capitals=0):
        assert canonical(Decimal(value)) == text
