"""The debugger of `transpile run`, in each family."""

import signal

import pytest
from click.testing import CliRunner

from transpile.cli import main
from transpile.machines.basic.interpreter.statements import Interpreter
from transpile.runtime.rpn.stepper import Stepper

LOOP = "10 LET t=0\n20 FOR i=1 TO 3: LET t=t+i: NEXT i\n30 PRINT t\n"
DIGITS = "01 1\n02 2\n03 3\n04 +\n05 GTO 00\n"
SQUARE = 'LBL "SQ"\nSTO 01\nX^2\n1\n+\nEND\n'


@pytest.fixture
def run(tmp_path):
    def run(name, text, typed, *options):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        command = ["run", str(path), *options]
        return CliRunner().invoke(main, command, input=typed.replace("|", "\n"))

    return run


def test_a_breakpoint_holds_a_run_for_a_look_at_the_stack(run):
    done = run("a.hp41", SQUARE, 'break 4|7 XEQ "SQ"|stack|continue')
    assert "Held before 04 1" in done.stderr
    assert ["X", "49.0000"] in map(str.split, done.stderr.splitlines())
    assert done.stdout.split() == ["50.0000"]


def test_stepping_through_a_number_does_not_end_its_entry(run):
    done = run("a.hp25", DIGITS, "1000 ENTER|step|||continue")
    assert done.stderr.count("Held before") == 3
    assert done.stdout.split()[-1] == "1123.00"


def test_stop_goes_back_to_the_keys_at_the_held_step(run):
    done = run("a.hp41", SQUARE, '3 XEQ "SQ"|stop|CLX 20 R/S', "--break", "4")
    assert "stopped at step 04" in done.stderr
    assert done.stdout.split() == ["9.0000", "21.0000"]


def test_list_marks_breakpoints_and_delete_removes_them(run):
    done = run("a.hp41", SQUARE, 'break 3|list|delete 3|2 XEQ "SQ"')
    assert " *  03 X^2" in done.stderr
    assert done.stdout.split() == ["5.0000"]


def test_a_breakpoint_needs_a_place(run):
    assert "no step or line 99" in run("a.hp25", DIGITS, "break 99").stderr
    done = run("a.bas", LOOP, "", "--break", "15")
    assert done.exit_code == 2
    assert "no step or line 15" in done.stderr


def test_the_solver_is_held_once_a_line_and_keeps_its_own_words(run):
    done = run("a.hp17b", "STEP=2×3×4\n+1\n", "break 1|step|variables|continue")
    assert done.stderr.count("Held before 1 ") >= 1
    assert "Held before 2" not in done.stderr
    assert run("a.hp17b", "STEP=2×3\n", "step").stdout.split() == ["STEP=6.00"]


def test_basic_traces_each_statement(run):
    done = run("a.bas", LOOP, "", "--trace")
    assert done.stderr.count("20 LET t=t+i") == 3
    assert done.stdout.splitlines() == ["6", "0 OK, 30:1"]


def test_a_held_basic_program_can_be_changed_and_goes_on(run):
    done = run("a.bas", LOOP, "step 2|variables|LET t=100|continue", "--break", "20")
    assert done.stdout.splitlines()[:2] == [
        "Held before 20 FOR i=1 TO 3",
        "Held before 20 NEXT i",
    ]
    assert ["t", "1"] in map(str.split, done.stderr.splitlines())
    assert done.stdout.splitlines()[-2:] == ["105", "0 OK, 30:1"]


def test_leaving_a_held_basic_program_is_no_failure(run):
    done = run("a.bas", LOOP, "help|quit", "--step")
    assert done.stdout.splitlines() == ["Held before 10 LET t=0"]
    assert "break 12" in done.stderr
    assert done.exit_code == 0


def interrupt_once(monkeypatch, owner, method, call, before):
    """Presses Ctrl-C in the middle of a step: just before its work, or just after."""
    original, calls = getattr(owner, method), iter(range(1, 10_000))

    def interrupted(*arguments):
        is_time = next(calls) == call
        if is_time and before:
            signal.raise_signal(signal.SIGINT)
        result = original(*arguments)
        if is_time and not before:
            signal.raise_signal(signal.SIGINT)
        return result

    monkeypatch.setattr(owner, method, interrupted)


@pytest.fixture
def usual_interrupts():
    """A test run in the background inherits SIGINT as ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("name", ["a.hp25", "a.hp41"])
def test_a_break_skips_no_step(run, monkeypatch, usual_interrupts, name):
    interrupt_once(monkeypatch, Stepper, "move_stack", call=3, before=True)
    done = run(name, "x^2\nx^2\nx^2\nx^2\n", "2 R/S|R/S")
    assert "Break" in done.stderr
    assert done.stdout.split()[-1].replace(",", "").startswith("65536.0")


def test_continue_after_a_break_repeats_no_statement(
    run, monkeypatch, usual_interrupts
):
    interrupt_once(monkeypatch, Interpreter, "_carry_out", call=3, before=False)
    done = run("a.bas", LOOP, "CONTINUE")
    assert "BREAK" in done.stdout and "6" in done.stdout.split()


def test_list_does_not_give_an_implied_end_the_text_of_the_step_before(run):
    rows = run("a.hp41", 'LBL "P"\nSIN\n', "list").stderr.splitlines()
    assert [row.split()[1] for row in rows] == ["LBL", "SIN", "(implied)"]


def test_list_parts_steps_that_share_a_line(run):
    rows = run("a.hp41", '01 LBL "P" 02 1 03 + 04 END\n', "list").stderr.splitlines()
    assert [row.strip() for row in rows] == ['01 LBL "P"', "02 1", "03 +", "04 END"]
