import json
import shutil
from pathlib import Path

import pytest

import transpile
from transpile import compiler
from transpile.listing import Options
from transpile.machines.solver import interpreter
from transpile.runtime.console import Console

# Never rewritten: every later release must open it whole.
SAMPLE = Path(__file__).parent / "states" / "version_1.json"


class Script(Console):
    def __init__(self, *lines):
        self.lines, self.shown = list(lines), []

    def read(self):
        line = self.lines.pop(0) if self.lines else EOFError
        if not isinstance(line, str):
            raise line
        return line

    def show(self, display):
        self.shown.append(display)


@pytest.fixture(params=["module", "interpreter"])
def play(request, tmp_path):
    def play(text, *lines, options=()):
        listing, console = transpile.parse(text, "hp17b"), Script(*lines)
        arguments = ["--state", str(tmp_path / "state.json"), *options]
        if request.param == "module":
            compiler.load(listing, Options()).driver().play(arguments, console)
        else:
            interpreter.play(listing, arguments, console)
        return console.shown

    return play


def last_frame(*inputs):
    return transpile.interpret(transpile.parse("Y=2×X", "hp17b"), inputs)[-1]


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("3.4 X", "3.4E+0"),
        ("−3.4e2 sto x", "-3.4E+2"),
        ("X=1/3", "3.33333333333E-1"),
        ("1÷3×3 X", "9.99999999999E-1"),
        ("2 x 3 X", "6E+0"),
        ("X = 1 + 2 * -3", "-5E+0"),
        ("(1+2)*3 X", "9E+0"),
        ("X=-2^3^2", "-6.4E+1"),
        ("X=2^-1-1E-1", "4E-1"),
    ],
)
def test_a_value_is_stored(line, value):
    assert last_frame(line)["variables"]["X"] == value


@pytest.mark.parametrize(
    "line",
    ["X=1/0", "X=1/", "X=(1", "X=1)", "3 4 X", "1,000 X", "3 Z", "3", "X=" + "(" * 999],
)
def test_a_mistyped_value_is_refused(line):
    with pytest.raises(ValueError, match="value|number|variable"):
        last_frame(line)


def test_equations_share_their_variables_from_run_to_run(play):
    play("AREA=W×H", "3 W", "4 H", "AREA", "FIX 1", KeyboardInterrupt)
    assert play("COST=AREA×5", "COST") == ["COST=60.0"]
    assert play("AREA=W×H", "RCL W") == ["W=3.0"]


def test_random_numbers_go_on_unless_a_seed_is_given(play):
    seed = ["--seed", "0.5"]
    both = play("Y=RAN#", "Y", "Y", options=seed)
    assert play("Y=RAN#", "Y", options=seed) + play("Y=RAN#", "Y") == both


def test_a_state_of_version_1_opens_whole(play, tmp_path):
    path = Path(shutil.copy(SAMPLE, tmp_path / "state.json"))
    text = "Y=I%YR+SIN(A)+ITEM(OBS:2)+FLOW(PLAN:1)×#T(PLAN:1)"
    assert play(text, "STO Y", "Y") == ["Y=12.5000", "Y=1,211.7500"]
    before, after = (json.loads(p.read_text())["memory"] for p in (SAMPLE, path))
    before["variables"]["Y"] = before["last_shown"] = "1211.75"
    assert before.items() <= after.items()


@pytest.mark.parametrize(
    "damage",
    [
        {"variables": {"OTHER": "NaN"}},
        {"variables": []},
        {"angle": None},
        {"display": "FIX 12"},
        {"random_state": -1},
        {"lists": {"OBS": "12"}},
        {"flows": {"PLAN": [["1"]]}},
    ],
)
def test_a_damaged_state_is_refused_and_left(tmp_path, capsys, damage):
    state, path = json.loads(SAMPLE.read_text()), tmp_path / "state.json"
    state["memory"] |= damage
    path.write_text(text := json.dumps(state))
    with pytest.raises(SystemExit, match="2"):
        listing = transpile.parse("Y=X", "hp17b")
        interpreter.play(listing, ["--state", str(path)], Script("1 X"))
    assert "is left as it is: it is damaged" in capsys.readouterr().err
    assert path.read_text() == text


def test_a_failed_solve_is_the_modules_machine_error():
    module = compiler.load(transpile.parse("Y=1÷X", "hp17b"), Options())
    with pytest.raises(module.MachineError, match="SOLUTION NOT FOUND"):
        module.solve("Y")
