"""When a module's stepper runs, and when it must not."""

from pathlib import Path

import pytest

import transpile
from transpile import compiler

ROOT = Path(__file__).parents[3]
GAMES = {
    "sources/mastermind.hp25": [
        "f FIX 0 10 STO 1",
        "-4711 R/S",
        "7813 R/S",
        "4711 R/S",
    ],
    "sources/masa.hp41": ['XEQ "MASA"', "3 R/S", "4 R/S", "1234 R/S", "5612 R/S"],
    "sources/masd.hp41": ['XEQ "MASD"', "4 R/S", "1234 R/S", "5612 R/S"],
    "tests/snapshots/hp25/descent.hp25": ["R/S", "5 R/S", "0 R/S", "5 ENTER R/S"],
    "tests/snapshots/hp41/hanoi.hp41": ['4 XEQ "HAN"', "8 R/S"],
    "tests/snapshots/hp41/menu.hp41": ['XEQ "MENU"', "1 R/S", "R/S", "2 R/S"],
    "tests/snapshots/hp41/sort.hp41": ['XEQ "IN"', "3 R/S", "1 R/S", "2 R/S", "R/S"],
}


@pytest.mark.parametrize("path", GAMES)
def test_ordinary_running_never_touches_the_stepper(path):
    listing = transpile.read(ROOT / path)
    driver = compiler.load(listing, transpile.Options()).driver()
    driver.on_step = lambda number, name: pytest.fail(f"step {number} was stepped")
    frames = driver.replay(GAMES[path])
    assert frames == transpile.interpret(listing, GAMES[path])
    assert not frames[-1]["error"] and driver.stepper_runs == 0


def test_the_stepper_runs_only_to_the_next_stop(load):
    driver = load("hp41", 'LBL "P"|1/X|END').driver()
    frames = driver.replay(['0 XEQ "P"', '2 XEQ "P"', "R/S"], go_on=True)
    assert [frame["x"] for frame in frames] == ["0", "5E-1", "2E+0"]
    assert driver.stepper_runs == 1


def test_a_repeated_run_reads_the_same_clock_and_files(load):
    steps = '"F"|2|CRFLD|SAVEX|TIME|STO 01|VIEW X|0|/'
    machine = load("hp41", steps).new_machine()
    with pytest.raises(Exception, match="DATA ERROR at step 09"):
        machine.resume()
    assert machine.views == [f" {machine.registers[1]:.4f}"]


@pytest.mark.parametrize("bug", [IndexError, AttributeError])
def test_a_bug_does_not_pass_for_the_machines_error(load, bug):
    def broken(m, r):
        raise bug

    module = load("hp41", "SIN")
    module.ENTRIES[1] = broken
    with pytest.raises((RuntimeError, AttributeError)):
        module.replay(["SF 25 R/S"])


@pytest.mark.parametrize(
    ("language", "steps", "inputs", "shown"),
    [
        ("hp41", 'LBL "AA"|100|*|X=0?|RTN|END', ['0 XEQ "AA"', "3 R/S"], " 3.0000"),
        ("hp25", "STO + 1", ["9e99 STO 1 R/S"], "OF"),
    ],
)
def test_a_header_changes_nothing(language, steps, inputs, shown):
    listing = transpile.parse(steps.replace("|", "\n"), language)
    module = {}
    exec("#!/usr/bin/env python3\n\n\n" + transpile.to_python(listing), module)  # noqa: S102
    assert module["replay"](inputs)[-1]["display"] == shown


@pytest.mark.parametrize("stop", ["PROMPT", "OFF", "STOP", "AVIEW"])
def test_a_stop_with_the_systems_flags_set_is_the_steppers(stop):
    steps = f'LBL "P"|SF 21|"ABCDEFG"|RCL M|STO d|SF 21|{stop}|1|END'
    listing = transpile.parse(steps.replace("|", "\n"), "hp41")
    module, inputs = compiler.load(listing, transpile.Options()), ['XEQ "P"', "R/S"]
    frames = transpile.interpret(listing, inputs, go_on=True)
    assert "system's flags" in frames[0]["error"]
    assert module.replay(inputs, go_on=True) == frames
