import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from transpile.cli import main

HALF = '10 INPUT "Number? ";a\n20 PRINT AT 0,0;"Half is ";1/a*a*a/2\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("half.bas").write_text(HALF)


def transpile(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def python(*arguments, typed=""):
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, check=False
    )


def test_a_port_is_checked_plays_and_fails_with_a_traceback():
    said = transpile("port", "half.bas", "-o", "out", "--sessions", "3")
    assert "3 of 3 random sessions agree" in said
    assert "Do not edit" not in Path("out/half.py").read_text()
    assert "Half is 4" in python("-S", "out/half.py", typed="8\n").stdout
    failed = python("-S", "out/half.py", typed="0\n")
    assert failed.returncode == 1
    assert 'half.py", line' in failed.stderr
    assert failed.stderr.endswith("MachineError: 6 Number too big\n")


def test_a_port_is_never_overwritten():
    Path("half.py").write_text("mine")
    assert "never replaces a file" in transpile("port", "half.bas", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["half.bas", "half.py"]
    assert Path("half.py").read_text() == "mine"


def test_two_listings_do_not_take_one_name():
    Path("half.hp17b").write_text("H=A/2\n")
    transpile("port", "half.bas", "half.hp17b", "-o", "out", status=2)
    assert not Path("out").exists()


def test_ports_share_a_runtime_and_leave_another_release_alone():
    Path("other.bas").write_text(HALF)
    transpile("port", "half.bas", "--sessions", "0")
    assert transpile("port", "other.bas", "--sessions", "0") == "wrote other.py\n"
    Path("other.py").unlink()
    Path("_spectrum_port_runtime.py").write_text("older")
    assert "older ports may rely" in transpile("port", "other.bas", status=2)
    assert not Path("other.py").exists()


def test_a_session_that_floats_break_is_shown():
    Path("tenths.bas").write_text(
        "10 INPUT a$\n20 FOR i=0 TO .3 STEP .1: PRINT i: NEXT i\n"
    )
    said = transpile("port", "tenths.bas", "--floats", "--sessions", "2", status=1)
    assert "0 of 2 random sessions agree" in said
    assert r'interpreter: "0\n0.1\n0.2\n0.3"' in said
    assert Path("tenths.py").exists()


def test_saved_tests_guard_a_port_while_it_is_edited():
    transpile("port", "half.bas", "--sessions", "0")
    saving = "--save-tests", "test_half.py", "--target", "half.py"
    transpile("fuzz", "half.bas", "--examples", "8", "--seed", "1", *saving)
    Path("half.py").write_text(Path("half.py").read_text().replace("a = ", "a = b = "))
    assert python("-m", "pytest", "-q", "test_half.py").returncode == 0
    Path("half.py").write_text(Path("half.py").read_text().replace("Half is", "Half:"))
    assert python("-m", "pytest", "-q", "test_half.py").returncode == 1


@pytest.mark.parametrize("language", ["spectrum", "hp17b"])
def test_ports_of_random_programs_agree(language):
    said = transpile(
        "fuzz", "--port", "--language", language, "--seed", "1", "--examples", "15"
    )
    assert "programs agree" in said


def test_a_port_that_does_not_play_says_how_it_is_called():
    Path("geo.hp41").write_text('LBL "AREA"\n*\nRCL 01\n+\nRTN\nLBL "SQ"\nX^2\nEND\n')
    said = transpile("port", "geo.hp41", "--floats", "--sessions", "0")
    assert said == (
        "wrote geo.py: import geo, and call geo.area(y, x, r1=...), "
        "or 1 more that its docstring lists\n"
    )
    assert "call:\n\n    area(y, x, r1=...)\n    sq(x)\n" in Path("geo.py").read_text()
