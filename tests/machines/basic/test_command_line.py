"""What `transpile run` offers after a report, and what a module says instead."""

import io
import sys

import pytest

import transpile
from transpile import compiler
from transpile.machines.basic.interpreter import driver as interpreter


@pytest.fixture
def session(monkeypatch, capsys):
    def session(text, *typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(typed)))
        interpreter.play(transpile.parse(text, "spectrum"), [])
        output, errors = capsys.readouterr()
        return output.splitlines(), errors

    return session


def test_a_variable_can_be_looked_at_and_mended(session):
    text = "10 LET a=0\n20 PRINT 8/a"
    assert session(text, "PRINT a", "LET a=2", "CONTINUE")[0] == [
        *("6 Number too big, 20:1", "0", "0 OK, 0:1", "0 OK, 0:1", "4", "0 OK, 20:1")
    ]


def test_continue_goes_on_after_a_stop_inside_a_loop_and_a_subroutine(session):
    text = "10 FOR i=1 TO 2: GO SUB 30: NEXT i: GO TO 40\n30 STOP: PRINT i: RETURN"
    stop = "9 STOP statement, 30:1"
    assert session(text, "continue", "CONT")[0] == [
        stop,
        "1",
        stop,
        "2",
        "0 OK, 10:4",
    ]


def test_a_command_may_jump_call_test_and_loop(session):
    text = "10 STOP\n20 PRINT 5: RETURN\n30 PRINT 6"
    typed = "FOR i=1 TO 2: GO SUB 20: NEXT i", "IF 0 THEN PRINT 7", "GO TO 30"
    assert session(text, *typed)[0][1:] == [
        *("5", "5", "0 OK, 0:3", "0 OK, 0:1", "6", "0 OK, 30:1")
    ]


def test_a_faulty_command_is_explained_and_the_session_goes_on(session):
    output, errors = session(
        "10 STOP", "PRNT 1", "10 CLS", "PRINT 2", "quit", "PRINT 3"
    )
    assert output[1:] == ["2", "0 OK, 0:1"]
    assert "PRINT?" in errors
    assert "edit its file" in errors


@pytest.mark.parametrize(
    ("text", "advises"),
    [
        ("10 STOP\n20 PRINT 1", True),
        ("10 STOP\n20 DATA 1", False),
        ("10 GO SUB 20: STOP\n20 RETURN", False),
    ],
)
def test_a_module_says_when_run_could_go_on(text, advises, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    module = compiler.load(transpile.parse(text, "spectrum"), transpile.Options())
    module.driver().play([])
    assert ("transpile run" in capsys.readouterr().err) == advises
