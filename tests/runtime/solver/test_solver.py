"""A generated module as a library, and in play."""

import datetime
import decimal
import subprocess
import sys
from decimal import Decimal

import pytest

import transpile
from transpile import compiler
from transpile.listing import Options
from transpile.machines.solver import interpreter
from transpile.runtime.console import Console


def load(text):
    return compiler.load(transpile.parse(text, "hp17b"), Options())


def test_values_may_be_any_python_number_or_a_string():
    module = load("Y=A+B+I%YR+C")
    result = module.solve("y", a=1, B=0.1, i_pct_yr="2e-2", c=Decimal(300))
    assert repr(result) == "Decimal('301.12')"


def test_a_pair_is_two_guesses():
    module = load("X×X=Y")
    assert module.solve("X", x=(-9, -1), y=25) == -5
    assert module.solve("X", x=(1, 9), y=25) == 5


@pytest.mark.parametrize("value", ["1,000", "", float("nan"), float("inf"), "1e500"])
def test_a_bad_value_changes_nothing(value):
    solver = load("Y=A").new_solver()
    solver["A"] = 7
    with pytest.raises(ValueError, match="no number|out of range"):
        solver["A"] = value
    assert solver("Y") == 7


def test_a_wrong_name_gets_a_hint():
    with pytest.raises(ValueError, match="did you mean RATE"):
        load("Y=RATE").solve("Y", rat=1)


def test_two_solvers_are_independent():
    module = load("N=G(N)+1")
    first, second = module.new_solver(), module.new_solver()
    assert [first("N"), first("N"), second("N")] == [1, 2, 1]


def test_the_callers_context_neither_matters_nor_changes():
    module = load("Y=A÷3+.1÷7+SQRT(2)×IP(A)+MOD(A:.3)")
    solver = module.new_solver()
    solver["A"] = 2
    hostile = decimal.Context(prec=2, traps=[decimal.Inexact, decimal.FloatOperation])
    with decimal.localcontext(hostile) as context:
        results = solver("Y"), module.solve_y(solver.variables)
        assert decimal.getcontext() is context
        assert not any(context.flags.values())
    assert results == (Decimal("3.70937950569"),) * 2


class Script(Console):
    def __init__(self, lines):
        self.lines, self.shown, self.told = iter(lines), [], []

    def read(self):
        for line in self.lines:
            return line
        raise EOFError

    def show(self, display):
        self.shown.append(display)

    def tell(self, message):
        self.told.append(message)


def play(text, lines, *arguments):
    console = Script(lines)
    assert interpreter.play(transpile.parse(text, "hp17b"), arguments, console) == 0
    return console


def test_a_mistyped_line_gets_a_hint_and_changes_nothing():
    mistakes = ["RAET=1", "RATE=x", "FIX 12", "3.4", "RCL H", "RATE=1 2"]
    console = play("Y=RATE+G(H)", ["rate = 5", *mistakes, "y"])
    assert console.shown == ["RATE=5.00", "Y=5.00"]
    assert len(console.told) == len(mistakes)
    assert "did you mean RATE" in console.told[0]


def test_help_and_variables():
    console = play("Doubles a number\n\nY=2×A", ["A=4", "help", "variables"])
    assert "The menu: Y A" in console.told[0]
    assert console.told[0].endswith("Doubles a number")
    assert console.told[1] == "Y  0.00\nA  4.00"


def test_a_module_helps_with_the_same_notes(tmp_path):
    listing = transpile.parse("Doubles a number\n\nY=2×A", "hp17b")
    (tmp_path / "double.py").write_text(transpile.to_python(listing), encoding="utf-8")
    command = [sys.executable, "-I", "-S", tmp_path / "double.py"]
    done = subprocess.run(command, input=b"help", capture_output=True, check=True)
    assert done.stderr.decode().rstrip().endswith("leaves.\n\nDoubles a number")


def test_a_variable_wins_over_a_command():
    assert play("HELP=ALL+1", ["ALL=2", "help"]).shown == ["ALL=2.00", "HELP=3.00"]


def test_the_angle_mode_can_be_set():
    assert play("Y=ACOS(0)", ["Y", "RAD", "Y"]).shown[::2] == ["Y=90.00", "Y=1.57"]


def test_random_numbers_are_fresh_unless_seeded():
    def draw(*arguments):
        return play("Y=RAN#", ["ALL", "Y"], *arguments).shown[-1]

    assert draw() != draw()
    assert draw("--seed", "0.5") == "Y=5.02851130928E-1"


@pytest.mark.parametrize("text", ["Y=RAN#", "Y=CTIME"])
def test_a_whole_number_seeds_any_game(text):
    def draw(seed):
        return play(text, ["ALL", "Y"], "--seed", seed).shown[-1]

    assert draw("7") == draw("7") != draw("0")


def test_the_clock_is_real_unless_stopped():
    def today():
        return f"{datetime.datetime.now().astimezone():%m.%d%Y}".lstrip("0")

    before, shown = today(), play("Y=CDATE", ["FIX 6", "Y"]).shown[-1]
    assert shown in (f"Y={before}", f"Y={today()}")
    assert play("Y=CTIME", ["Y"], "--seed", "1990-06-15T14:35").shown == ["Y=14.35"]


@pytest.mark.parametrize(("text", "seed"), [("Y=RAN#", "x"), ("Y=CTIME", "0.5")])
def test_a_seed_that_would_do_nothing_is_refused(text, seed):
    with pytest.raises(SystemExit, match="2"):
        play(text, [], "--seed", seed)


def test_a_module_plays_by_itself(tmp_path):
    module = tmp_path / "inverse.py"
    source = transpile.to_python(transpile.parse("Y=1÷A", "hp17b"))
    module.write_text(source, encoding="utf-8")
    command = [sys.executable, "-I", "-S", module]
    played = subprocess.run(
        command, input="Y\nA=4\nY\n", capture_output=True, text=True, check=True
    )
    assert played.stdout == "SOLUTION NOT FOUND\nA=4.00\nY=0.25\n"


def test_lists_and_cash_flows_can_be_keyed_in():
    text = "SUM=ITEM(OBS:2)+Σ(K:0:SIZEC(P):1:FLOW(P:K)×#T(P:K))"
    inputs = ["sum obs 3 4.5", "CFLO P -9 4x3 2*2", "SUM = 1", "SUM"]
    frames = transpile.interpret(transpile.parse(text, "hp17b"), inputs)
    shown = [frame["display"] for frame in frames]
    assert shown == ["SIZES(OBS)=2.00", "SIZEC(P)=2.00", "SUM=1.00", "SUM=11.50"]
