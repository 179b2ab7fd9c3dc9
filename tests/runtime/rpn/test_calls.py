import gc
import multiprocessing
import runpy
import sys
import threading
from decimal import Decimal

import pytest

import transpile

AREA = (
    'LBL "AREA"|XEQ 01|STO 01|XEQ 01|RCL 01|*|"A="|ARCL X|AVIEW|RTN|LBL 01|"?"|PROMPT'
)


@pytest.mark.parametrize(("language", "start"), [("hp25", 1), ("hp41", "P")])
@pytest.mark.parametrize(
    ("value", "result"),
    [
        (6.02e15, 6.02e15),
        (1 / 3, 0.3333333333),
        (12345678905, 12345678910),
        (Decimal("-2.5E-50"), -2.5e-50),
        ("0.99999999995", 1),
    ],
)
def test_values_are_rounded_and_never_typed(load, language, start, value, result):
    steps = {"hp25": "x<>y", "hp41": 'LBL "P"|X<>Y'}[language]
    got = load(language, steps).new_machine().run(start, value, 0)
    assert type(got) is float and got == result


@pytest.mark.parametrize("value", ["R/S", "", float("nan"), float("inf"), None])
def test_what_is_no_number_is_refused_and_changes_nothing(load, value):
    machine = load("hp41", 'LBL "P"|+').new_machine()
    with pytest.raises(ValueError, match="no finite number"):
        machine.run("P", 1, value)
    assert machine.stack == (0, 0, 0, 0)


def test_an_error_names_its_step_and_the_machine_goes_on(tmp_path):
    listing = transpile.parse('LBL "P"\n1\nST+ 01\nRDN\n1/X\nEND', "hp41")
    (tmp_path / "p.py").write_text(transpile.to_python(listing), encoding="utf-8")
    module = runpy.run_path(str(tmp_path / "p.py"))
    machine = module["new_machine"]()
    with pytest.raises(module["MachineError"], match="DATA ERROR at step 05"):
        machine.run("P", 0)
    assert (machine.display, machine.views) == ("DATA ERROR", [])
    assert (machine.resume(4), machine.registers[1]) == (0.25, 1)
    assert module["new_machine"]().registers[1] == 0


def test_a_dialogue_goes_on_in_the_translation(load):
    driver = load("hp41", AREA).driver()
    machine = driver.new_machine()
    for width in 3, 5:
        machine.run("AREA")
        assert machine.display == "?"
        machine.resume(width)
        machine.registers[1] += 1
        assert machine.resume(4) == 4 * (width + 1)
    assert (machine.alpha, machine.views) == ("A=24.0000", ["A=24.0000"])
    assert machine._m.stepper_runs == 0


def test_a_dialogue_that_is_left_keeps_no_thread(load):
    machine, before = load("hp41", AREA).new_machine(), set(threading.enumerate())
    threads = []
    for _ in range(2):
        machine.run("AREA")
        machine.resume(3)
        threads += set(threading.enumerate()) - before
    del machine
    gc.collect()
    for thread in threads:
        thread.join(5)
    assert threads and not any(thread.is_alive() for thread in threads)


def test_a_dialogue_goes_on_where_no_thread_can_start(load, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    machine = load("hp41", AREA).new_machine()
    machine.run("AREA")
    assert (machine.resume(3), machine.resume(4)) == (3, 12)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_dialogue_goes_on_after_a_fork(load):
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system cannot fork")
    machine = load("hp41", AREA).new_machine()
    machine.run("AREA")
    machine.resume(3)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(int(machine.resume(4))), daemon=True
    )
    child.start()
    child.join(20)
    assert (child.exitcode, machine.resume(5)) == (12, 15)


def test_a_callers_slips_are_named(load):
    module = load("hp41", AREA)
    with pytest.raises(ValueError, match="size must be"):
        module.new_machine(size=-1)
    with pytest.raises(IndexError, match="no register 100"):
        module.new_machine().registers[100] = 1
    with pytest.raises(AttributeError):
        module.new_machine().x = 3


def test_alpha_goes_in_and_comes_out(load):
    machine = load("hp41", "LBL A|ASTO X").new_machine()
    machine.alpha = "BOB"
    assert machine.run("A") == "BOB"
