import os

import pytest

import transpile
from transpile import compiler
from transpile.machines.rpn.hp41.interpreter import INTERPRETER


class Scripted:
    def __init__(self, lines):
        self.lines, self.shown, self.told = iter(lines), [], []
        self.show = self.pause = self.shown.append
        self.tell = self.told.append

    def read(self):
        for line in self.lines:
            return line
        raise EOFError


def module(listing):
    return compiler.load(listing, transpile.Options()).driver()


def play(engine, lines, inputs, arguments=()):
    console = Scripted(inputs)
    game = engine(transpile.parse(lines.replace("|", "\n"), "hp41"))
    assert game.play(arguments, console) == 0
    return console


both_engines = pytest.mark.parametrize("engine", [INTERPRETER.driver, module])


@both_engines
def test_views_and_pauses_are_shown_once_each(engine):
    console = play(engine, '1|PSE|"A"|AVIEW|PSE|"B"|AVIEW', ["R/S", "2"])
    assert console.shown == [" 1.0000", "A", "B", " 2.0000"]


@both_engines
def test_reports_and_mistyped_keys_change_nothing(engine):
    inputs = ["7 STO 03", "9 SQTR", "help", "stack", "registers", "flags", "CHS"]
    console = play(engine, "; Press R/S.|SIN", inputs)
    hint, help_text, stack, registers, flags = console.told
    assert "did you mean SQRT?" in hint and "XEQ" in help_text
    assert "X       7.0000" in stack and registers == "03   7.0000"
    assert flags == "22 26 28 29 37 40"
    assert console.shown == [" 7.0000", "-7.0000"]


@both_engines
def test_keys_are_spelled_as_listings_spell_them(engine):
    inputs = ["2 STO + 01 SIN LAST X", "RCL ST Y CL X RCL IND ST X", "xeq main"]
    console = play(engine, 'LBL "MAIN"|RCL 01', inputs)
    assert console.shown == [" 2.0000", " 0.0000", " 2.0000"]


@both_engines
def test_hints_and_help_name_the_listings_labels(engine):
    console = play(engine, 'LBL "MAIN"|LBL b|SIN', ["main", "B", "GTO .A", "help"])
    assert [hint.partition("; ")[2] for hint in console.told[:2]] == [
        'did you mean XEQ "MAIN"?',
        "did you mean XEQ b?",
    ]
    assert console.told[2] == "GTO cannot take '.A'"
    assert 'This listing has: XEQ "MAIN"  XEQ b' in console.told[3]
    assert not console.shown


def test_help_is_the_same_on_both_engines():
    (told,), (same,) = (
        play(e, "; Go.|SIN", ["help"]).told for e in (INTERPRETER.driver, module)
    )
    assert told == same and told.endswith("\n\nGo.")


@both_engines
def test_a_keyed_error_leaves_the_program_waiting(engine):
    console = play(engine, "STOP|5", ["R/S", "0 1/X 8", "R/S"])
    assert console.shown == [" 0.0000", "DATA ERROR", " 5.0000"]


@both_engines
def test_an_error_keeps_the_stack_and_names_its_step(engine):
    lines = 'END|LBL "P"|1|ST+ 00|VIEW 00|RDN|1/X'
    console = play(engine, lines, ['3 ENTER 0 XEQ "P"', "RDN", "R/S", "RCL 00"])
    assert console.shown == [" 1.0000", "DATA ERROR", " 3.0000", " 0.3333", " 1.0000"]
    assert console.told == ['DATA ERROR: the program stopped at step 06 of "P"']


@both_engines
def test_a_run_that_is_repeated_asks_for_no_key_again(engine):
    console = play(engine, "GETKEY|STO 01|0|/", ["R/S", "y", "RCL 01"])
    assert console.shown == ["DATA ERROR", " 71.0000"]


@both_engines
@pytest.mark.parametrize("lines", ['LBL "D"|7|END', 'LBL D|1|RTN|LBL "D"|7|END'])
def test_a_global_label_of_one_letter_runs_as_help_says(engine, lines):
    (told,) = play(engine, lines, ["help"]).told
    keys = told.partition("This listing has: ")[2].split("\n")[0].split("  ")[0]
    assert play(engine, lines, [keys]).shown == [" 7.0000"]


@both_engines
def test_an_interrupt_breaks_the_program_and_play_goes_on(engine):
    def interrupt(display):
        raise KeyboardInterrupt

    console = Scripted(["R/S", "2"])
    console.pause = interrupt
    engine(transpile.parse("LBL 01\nPSE\nGTO 01", "hp41")).play([], console)
    assert console.told[0].startswith("Break: ") and console.shown[-1] == " 2.0000"


def test_a_break_in_a_module_tells_that_a_counter_may_be_out_of_date():
    def interrupt(display):
        raise KeyboardInterrupt

    console = Scripted(["R/S"])
    console.pause = interrupt
    listing = transpile.parse("5\nSTO 00\nLBL 01\nPSE\nDSE 00\nGTO 01", "hp41")
    module(listing).play([], console)
    assert "counter" in console.told[0]


@pytest.mark.parametrize("step", ["GETKEY", "PSE", "STOP|GETKEY", "STOP|PSE"])
def test_play_that_ends_in_mid_run_saves_the_machines_own_state(
    step, tmp_path, monkeypatch
):
    def close(display):
        raise BrokenPipeError

    lines = f"77|STO 00|1.005|STO 00|LBL 01|{step}|ST+ 09|ISG 00|GTO 01"
    listing = transpile.parse(lines.replace("|", "\n"), "hp41")
    saved = []
    for engine in module, INTERPRETER.driver:
        console, state = Scripted(["R/S", "SST"]), tmp_path / f"{len(saved)}.json"
        console.pause = close
        with monkeypatch.context() as patch:  # else play shuts the test's own output
            patch.setattr(os, "dup2", lambda null, _: os.close(null))
            assert engine(listing).play(["--state", str(state)], console) == 0
        saved.append(state.read_text())
    assert saved[0] == saved[1]


@both_engines
def test_a_seed_repeats_the_luck(engine):
    shown = [play(engine, "RNDM", ["R/S"], ["--seed", seed]).shown for seed in "112"]
    assert shown[0] == shown[1] != shown[2]


@both_engines
@pytest.mark.parametrize(("key", "code"), [("y", 71), ("5", 63), ("R/S", 84), ("", 0)])
def test_getkey_asks_for_a_key(engine, key, code):
    assert play(engine, "GETKEY", ["R/S", key]).shown == [f" {code}.0000"]


@both_engines
def test_getkey_asks_again_for_a_key_that_is_none(engine):
    console = play(engine, "GETKEY", ["R/S", "yes", "y"])
    assert console.shown == [" 71.0000"] and "one character" in console.told[1]
