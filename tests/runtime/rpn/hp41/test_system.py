"""What the firmware's cases cannot show of the printer, keys and status registers."""

import datetime

import pytest

import transpile
from transpile import compiler
from transpile.machines.rpn.hp41.interpreter import INTERPRETER
from transpile.runtime.console import Console, Terminal


def parse(lines):
    return transpile.parse(lines.replace("|", "\n"), "hp41")


def module(listing):
    return compiler.load(listing, transpile.Options()).driver()


engines = pytest.mark.parametrize("engine", [INTERPRETER.driver, module])


class Typist(Console):
    def __init__(self, *lines):
        self.lines, self.shown, self.told = list(lines), [], []
        self.show = self.pause = self.shown.append
        self.tell = self.told.append

    def read(self):
        if not self.lines:
            raise EOFError
        return self.lines.pop(0)


class TypistAtATerminal(Typist, Terminal):
    def has_input(self):
        return len(self.shown) == 2


@engines
def test_a_program_that_prints_asks_for_the_printer(engine):
    driver = engine(parse(r'"\x04^"|PRA|1'))
    driver.play([], without := Typist("help", "R/S"))
    driver.play(["--printer"], plugged := Typist("R/S"))
    assert "--printer" in without.told[0] and without.shown == ["NONEXISTENT"]
    assert plugged.shown == ["│ α↑", " 1.0000"]


@engines
def test_a_run_that_is_repeated_prints_once(engine):
    driver = engine(parse('"A"|ACA|STOP|ACA|PRBUF|ACA|0|1/X|PRBUF'))
    frames = driver.replay(["R/S", "R/S", "1 R/S"], go_on=True, printer=True)
    assert [frame["paper"] for frame in frames] == [[], ["AA"], ["A"]]


@engines
def test_a_caller_gets_the_paper(engine):
    machine = engine(parse("PRX")).new_machine(printer=True)
    machine.run(None, 2)
    assert machine.paper == ["           2.0000    ***"]


@engines
@pytest.mark.parametrize(
    ("stack", "line"),
    [
        ("0|-1|1|168", "           \x01"),
        ("11|0|10|168", "▒                      \x01"),
        ("3|-10|10|168.15", "               \x01     ▒"),
        ("3|0|10|-100", "             \x01"),
    ],
)
def test_a_plot_has_its_mark_and_axis_where_the_firmware_puts_them(engine, stack, line):
    [frame] = engine(parse(f"{stack}|STKPLOT")).replay(["R/S"], printer=True)
    assert frame["paper"] == [line]


GUESS = "CF 22|0|LBL 01|1|+|PSE|FC?C 22|GTO 01|*"


@engines
def test_input_during_a_pause(engine):
    [frame] = engine(parse(GUESS)).replay(["R/S () () (7)"])
    assert (frame["x"], len(frame["views"])) == ("2.1E+1", 3)


@engines
def test_typing_at_a_terminal_during_a_pause(engine):
    engine(parse(GUESS)).play([], console := TypistAtATerminal("R/S", "7"))
    assert console.shown == [" 1.0000", " 2.0000", " 14.0000"]


@engines
def test_a_bare_letter_is_its_key(engine):
    frames = engine(parse("LBL E|5|RTN|LBL a|6")).replay(["E", "a", "E2"])
    assert [frame["x"] for frame in frames] == ["5E+0", "6E+0", "1E+2"]


@engines
def test_the_stopwatch_runs_with_the_clock(engine):
    m = engine(parse("SIN")).switch_on(clock="2001-01-01")
    for seconds, keys in [(0, "-.0001 SETSW RUNSW"), (62.5, "STOPSW"), (9, "RCLSW")]:
        m.stopped_clock += datetime.timedelta(seconds=seconds)
        for key in engine(parse("SIN")).read_keys(keys):
            m.press(key)
    assert float(m.x) == 0.01015


@engines
def test_continuous_memory_keeps_keys_and_stopwatch(engine, tmp_path):
    state = ["--state", str(tmp_path / "state.json")]
    engine(parse("SIN")).play(state, Typist('.3 SETSW ASN "RCLSW" 11 USER CLX'))
    engine(parse("SIN")).play(state, console := Typist("KEY 11"))
    assert console.shown == [" 0.3000"]


@engines
@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("SF 25|RCL c", "the status register c"),
        ("STO Q|SIN|RCL Q", "leaves in register Q"),
        ("X>0?|STO P|RCL P", "leaves in register P"),
        ("GTO 01|STO a|LBL 01|RCL a", "leaves in register a"),
        ("XEQ 01|RTN|LBL 01|XEQ 02|RTN|LBL 02|STO a", "the returns in register a"),
        ("1 E-2|STO d|STOP", "the system's flags"),
        ('"HI"|AVIEW|RCL d|CLD|STO d', "the system's flags"),
        ("RCL d|X=0?", "arithmetic on the bytes"),
        ("RCL d|VIEW X", "using the bytes"),
        ("1 E8|STO d|5", "a number while d has set flag 52"),
        ('"HI"|AVIEW|RCL d|0|STO d|CLD|X<>Y|STO d', "the system's flags"),
    ],
)
def test_what_cannot_be_followed_stops_when_it_is_reached(engine, lines, cause):
    [frame] = engine(parse(lines)).replay(["R/S"])
    assert cause in frame["error"] and "not supported" in frame["error"]


@engines
def test_a_loop_may_count_in_register_a(engine):
    [frame] = engine(parse("3|STO a|LBL 01|2|*|DSE a|GTO 01")).replay(["R/S"])
    assert frame["x"] == "2.4E+1"


@engines
def test_a_special_character_is_raw_in_a_frame(engine):
    [frame] = engine(parse(r'"\x11\xFE\x8DZ\xB5b\xFF"|RCL M')).replay(["R/S"])
    assert (frame["x"], frame["display"]) == ({"raw": "11fe8d5ab562ff"}, "▒▒Z▒b")


@engines
def test_loose_bytes_are_not_displayed_as_text(engine):
    [frame] = engine(parse("RCL d")).replay(["R/S"])
    assert frame["display"] == "<bytes 0000002c048000>"


@engines
def test_labels_scroll_a_message_while_flag_50_is_clear(engine):
    text = '"A.B,CDEFGHIJK:"|AVIEW|RCL d|0|STO d|5|LBL 01|DSE X|GTO 01|RCL Z|STO d'
    [frame] = engine(parse(text)).replay(["R/S"])
    assert frame["display"] == "HIJK: A.B,CDEFG"


@engines
def test_the_printer_overwrites_q(engine):
    [frame] = engine(parse("STO Q|RCL Q")).replay(["R/S"], printer=True)
    assert "register Q is not supported" in frame["error"]


@engines
def test_an_exponent_can_lose_bits_in_d(engine):
    frames = engine(parse("X<> d|X<> d")).replay(["1E3 R/S", "1E7 R/S", "1E-4 R/S"])
    assert [frame["x"] for frame in frames] == ["1E+3", "1E+1", "1E-10"]
