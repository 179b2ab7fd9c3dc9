"""What the kept cases cannot show: detection, the shape of the output, and devices."""

import io
import itertools
import sys
import wave
from random import Random

import pytest

import transpile
from transpile import compiler
from transpile.fuzz.generators.basic.images import IMAGES
from transpile.fuzz.generators.ts2068 import INSTRUCTIONS, draw_case
from transpile.machines.basic.ts2068.signs import signs_in_text, signs_on_tape
from transpile.runtime.basic.console import Script


def parse(text):
    return transpile.parse(text, "ts2068")


def load(text, **options):
    return compiler.load(parse(text), transpile.Options(**options))


def last_frame(text, *inputs):
    """The same from the interpreter and the module."""
    frames = transpile.interpret(parse(text), inputs)
    assert load(text).replay(inputs) == frames
    return frames[-1]


@pytest.mark.parametrize(
    ("statement", "is_sure"),
    [
        ("on err goto 10", True),
        ("IF a THEN SOUND 7,62", True),
        ("PRINT STICK(1,1)", True),
        ("PRINT 38652-FREE", True),
        ("CLS: DELETE 20,", True),
        ("}7,62", True),
        ("LET free=1: PRINT free", False),
        ("LET sound=1: PRINT sound,2", False),
        ('PRINT "SOUND 7,62": REM ON ERR GO TO', False),
        ("LET joystick=1: LET reset=2", False),
    ],
)
def test_a_text_shows_its_machine_only_by_a_keyword(statement, is_sure):
    assert signs_in_text(f"10 {statement}\n").are_sure == is_sure


@pytest.mark.parametrize(
    ("text", "is_sure"), [("SOUND 7,1", True), ('PRINT "}"', False)]
)
def test_so_does_a_tape(text, is_sure):
    tape = IMAGES[".tap"](parse(f"10 {text}"), Random(1), lambda data: data)
    assert signs_on_tape(tape).are_sure == is_sure


def test_a_hint_is_a_warning_on_a_spectrum_listing(tmp_path):
    (tmp_path / "a.bas").write_text("10 PRINT PEEK 26715\n")
    listing = transpile.read(tmp_path / "a.bas")
    assert listing.language == "spectrum"
    assert "--language ts2068" in listing.warnings[0].cause


def test_a_handler_follows_a_try():
    text = "10 ON ERR GO TO 50\n20 READ a: GO TO 20\n50 ON ERR RESET: PRINT 1"
    part = compiler.translate(parse(text), transpile.Options()).program_part()
    assert (
        "    try:\n        line_10(zx, v)\n"
        "    except ERRORS as error:\n        zx.trap(error)\n"
        "    zx.on_err_reset()"
    ) in part


def test_an_entry_handles_its_own_errors():
    text = "10 STOP\n20 ON ERR GO TO 30: LET q=1/a: RETURN\n30 LET q=-1: RETURN"
    machine = load(text, entries=(20,)).new_machine()
    assert [machine.gosub(20, a=a)["q"] for a in (2, 0, 4)] == [0.5, -1, 0.25]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10 ON ERR GO TO 25: STOP\n30 PRINT 1", "no line 25"),
        ('10 ON ERR GO TO 30: PRINT VAL "1+"\n30 PRINT 1', "VAL"),
        ("10 DEF FN a(x)=1/x: ON ERR GO TO 30: PRINT FN a(0)\n30 PRINT x", "FN"),
        ("10 POKE 23735,128", "handler"),
        ("10 PRINT 1\n20 DELETE 20,20: PRINT 2", "own line"),
        ("10 GO SUB 30\n30 DELETE 10,10: RETURN", "deleted"),
        ("10 DELETE 20,20\n20 DEF FN a()=1", "DEF FN"),
        ("10 OUT 255,6", "video mode"),
    ],
)
def test_what_the_rom_does_not_survive_or_is_not_modelled_is_refused(text, cause):
    report = last_frame(text)["report"]
    assert report.startswith("Not supported")
    assert cause in report


@pytest.mark.parametrize(
    ("statement", "stops"),
    [
        ('PRINT FREE;"a"+"b"', False),
        ('PRINT "n"+STR$ FREE', False),
        ('IF "a"+"b"<>"" THEN PRINT FREE', False),
        ('PRINT "a"+"b";FREE', True),
        ('PRINT "a""b";FREE', True),
        ('PRINT VAL "1"+FREE', True),
        ("DEF FN f()=FREE: PRINT 1+FN f()", True),
        ("INPUT n: PRINT n", True),
    ],
)
def test_free_stops_where_the_workspace_may_be_in_use(statement, stops):
    report = last_frame(f"10 {statement}", "FREE")["report"]
    assert report.startswith("Not supported: FREE" if stops else "0 OK")


def test_free_counts_the_operands_that_wait():
    assert last_frame("10 PRINT FREE;38652-FREE")["text"] == "3863225"


def test_the_stick_is_on_the_arrow_keys_of_a_person():
    class Pushing(Script):
        is_live = True

        def read_keys(self, site):
            return "\x0b\x09 "

    game = load("10 PRINT STICK (1,1);STICK (2,2)").driver()
    console = Pushing(game.new_board(), [])
    game.run_at(console)
    assert console.recorded[-1]["text"] == "91"


@pytest.mark.parametrize("wait", ["PAUSE 30", "FOR i=1 TO 55: NEXT i"])
def test_the_chip_is_recorded_for_as_long_as_it_sounds(wait, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    text = f"10 SOUND 0,250;7,62;8,15: {wait}: SOUND 8,0"
    load(text).driver().play(["--sound", str(tmp_path / "a.wav")])
    with wave.open(str(tmp_path / "a.wav")) as file:
        samples = file.readframes(file.getnframes())
    seconds = len(samples) / 44100
    rises = sum(a < b for a, b in itertools.pairwise(samples))
    assert seconds == pytest.approx(0.5, rel=0.2)
    assert rises / seconds == pytest.approx(441, rel=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_a_random_module_shows_the_interpreters_frames(seed):
    case = draw_case(Random(seed))
    expected = transpile.interpret(parse(case["listing"]), case["inputs"])
    assert load(case["listing"]).replay(case["inputs"]) == expected


def test_random_programs_reach_the_new_keywords():
    wanted = {word for word in INSTRUCTIONS if word.startswith(("ON ERR", "RESET"))}
    wanted |= {"SOUND", "STICK", "FREE", "DELETE"}
    for case in map(draw_case, map(Random, range(500))):
        if not wanted:
            break
        listing = parse(case["listing"])
        transpile.interpret(
            listing, case["inputs"], trace=lambda _, n: wanted.discard(n)
        )
    assert not wanted


def test_a_font_in_the_roms_code_stops_the_run_before_it_is_drawn():
    frame = last_frame('10 PRINT "a": POKE 23607,20: PRINT "b"')
    assert frame["report"].startswith("Not supported: a character's shape")
    assert frame["pixels"] == last_frame('10 PRINT "a"')["pixels"]
