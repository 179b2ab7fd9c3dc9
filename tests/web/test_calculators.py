"""The keys of the calculators' pages, without a browser."""

import json

import pytest

from transpile.machines.rpn import exhibit

HP41 = """\
LBL "HALF"
2
/
RTN
LBL A
7
RTN
LBL "ASK"
"NAME?"
AON
PROMPT
AOFF
>"!"
AVIEW
RTN
LBL "WAIT"
CF 22
0
LBL 01
PSE
FC? 22
GTO 01
1
+
RTN
LBL "KEY"
GETKEY
RTN
LBL "KEYX"
GETKEYX
RTN
LBL "OUT"
"HI"
PRA
END
"""


@pytest.fixture(scope="module")
def hp25(visitor):
    return visitor("01 1\n02 STO + 0\n03 RCL 1\n04 GTO 01\n05 2\n06 *\n", "hp25")


@pytest.fixture(scope="module")
def hp41(visitor):
    return visitor(HP41, "hp41")


@pytest.fixture(scope="module")
def solver(visitor):
    return visitor("AREA=W*H", "hp17b")


@pytest.mark.parametrize(
    ("keys", "display"),
    [
        ("1 . 5 EEX 2 CHS", "1.5-02"),
        ("2 ENTER 3 f 3", "8.00"),
        ("f SST 4 g .", "3.1416"),
        ("f g 3 CHS", "-0.00"),
        ("5 STO 1 STO × 1 RCL 1", "25.00"),
        ("STO 9", "9."),
        ("4 GTO 0 5 R/S", "8.00"),
        ("0 g R↓", "Error"),
        ("[3_ENTER_4_+] [quit]", "7.00"),
    ],
)
def test_hp25(hp25, keys, display):
    assert hp25.press(keys)["display"] == display


def test_every_hp25_function_has_its_keys(hp25):
    codes = {int(name) for name in hp25.names.values()}
    keys = [key for key in hp25.module.KEYS.values() if key.name != "GTO"]
    assert {code for key in keys for code in key.codes} <= codes


@pytest.mark.parametrize(
    ("keys", "display"),
    [
        ("1 . 5 CHS EEX 1 CHS", "-1.5 -1_"),
        ("1 . . 2 3 ← ENTER", " 1.2000"),
        ("EEX 3 ENTER", " 1,000.0000"),
        ("5 ENTER 6 ← 2 +", " 7.0000"),
        ("SHIFT 1 2 SHIFT 0", " 3.14"),
        ("5 STO 0", "STO 0_"),
        ("5 STO 0 1 STO + Σ+ RCL 0 1", " 10.0000"),
        ("3 STO 0 1 9 STO SHIFT 0 1 ← RCL 0 3", " 9.0000"),
        ("4 ENTER 5 RCL . ×", " 4.0000"),
        ("5 STO ← ENTER", " 5.0000"),
        ("8 XEQ ALPHA SIN Σ+ STO x⇄y ALPHA", " 4.0000"),
        ("XEQ ALPHA x⇄y COS 6 ALPHA 1", " 0.0"),
        ("XEQ Σ+", " 7.0000"),
        ("USER Σ+", " 7.0000"),
        ("SHIFT XEQ ALPHA SIN Σ+ STO x⇄y ALPHA LN USER 6 LN", " 3.0000"),
        ("ALPHA Σ+ SHIFT Σ+ 0 SHIFT 1", "Aa 1_"),
        ("ALPHA Σ+ ALPHA ALPHA SHIFT XEQ 1/x", "AB_"),
        ('[XEQ_"ASK"] 1/x CHS R/S', "BO!"),
        ("0 1/x", "DATA ERROR"),
        ("3 ENTER 0 ÷ ← +", " 3.0000"),
        ('[XEQ_"KEY"] !CHS', " 42.0000"),
        ('[XEQ_"KEY"] !R/S', " 84.0000"),
    ],
)
def test_hp41(hp41, keys, display):
    assert hp41.press(keys)["display"] == display


@pytest.mark.parametrize(("x", "seconds"), [("0.2", 0.2), ("-45", 45), ("0", 0)])
def test_getkeyx_waits_for_as_long_as_x_says(hp41, monkeypatch, x, seconds):
    waits = []
    monkeypatch.setattr(exhibit.Desk, "key", lambda _, time: waits.append(time) or "")
    hp41.press(f'[{x}_XEQ_"KEYX"]')
    assert waits == [seconds]


def test_getkeyx_goes_on_when_no_key_comes(hp41):
    assert hp41.press('[.05_XEQ_"KEYX"]')["display"] == " 0.0000"


def test_a_number_is_keyed_in_during_a_pause(hp41):
    assert hp41.press('[XEQ_"WAIT"] !4 !1')["display"] == " 42.0000"


def test_the_printer_is_there_for_a_program_that_prints(hp41, visitor):
    assert hp41.press('[XEQ_"OUT"]')["paper"] == ["HI"]
    unplugged = visitor(HP41, "hp41", printer=False)
    assert unplugged.press('[XEQ_"OUT"]')["display"] == "NONEXISTENT"


def test_a_stopped_loop_has_its_stack_and_can_go_on(hp25):
    tables = hp25.press("[7_STO_1] R/S !break")["tables"]
    count = float(dict(tables["registers"])["R0"])
    assert count > 0
    assert {value for _, value in tables["stack"][:4]} == {"1", "7"}
    hp25.memory = hp25.shown["memory"]
    tables = hp25.press("R/S !break")["tables"]
    hp25.memory = None
    assert float(dict(tables["registers"])["R0"]) > count


def test_a_long_silent_calculation_keeps_its_progress_when_stopped(
    visitor, monkeypatch
):
    monkeypatch.setattr(exhibit, "SILENT_SECONDS", 0.01)
    desks, counts = [], []
    play = exhibit.Desk.play
    monkeypatch.setattr(exhibit.Desk, "play", lambda d: desks.append(d) or play(d))

    def has_got_far(shown):
        counts.append(float(desks[0].m.rcl(1)))
        is_stepping = "rank" in shown["place"]
        return counts[-1] > (2 * max(exhibit.TAKEOVER_STEPS) if is_stepping else 1e6)

    counter = visitor('LBL "UP"\n"GO"\nPRA\nLBL 01\n1\nST+ 01\nGTO 01\nEND\n', "hp41")
    shown = counter.press('[XEQ_"UP"] !break [RCL_01]', fast=False, when=has_got_far)
    assert float(shown["display"].replace(",", "")) >= counts[-1]
    assert shown["paper"] == ["GO"]


@pytest.mark.parametrize(
    ("keys", "display"),
    [
        ("1 . 5 +/− × 2", "-1.5×2_"),
        ("3 − 2 +/− [W]", "W=5.00"),
        ("2 +/− +/− 7 ← [W]", "W=2.00"),
        ("1 ÷ 4 [W] 8 [H] FIX 1 [AREA]", "AREA=2.0"),
        ("3 [W] STO [H] × 2 [W] RCL [H]", "H=3.00"),
        ("3 [W] × 2 [W]", "W=6.00"),
        ("1 [AREA] [W]", "SOLUTION NOT FOUND"),
    ],
)
def test_solver(solver, keys, display):
    assert solver.press(keys)["display"] == display


def test_a_mistyped_value_is_explained(solver):
    assert "1+" in solver.press("1 + [W]")["status"]


def test_memory_from_a_newer_release_is_left_as_it_is(visitor, solver):
    newer = json.loads(solver.press("3 [W]")["memory"]) | {"version": 2}
    shown = visitor("AREA=W*H", "hp17b", json.dumps(newer)).press("RCL")
    assert "a newer release wrote it" in shown["status"]
    assert "memory" not in visitor("AREA=W*H", "hp17b", "{").press("4 [W]")
