"""The simulators against kept cases. TRANSPILE_ROMS names a folder with HP ROMs."""

import json
import os
from pathlib import Path
from random import Random

import pytest

import transpile
from transpile.fuzz import Case
from transpile.fuzz.case import draw_program
from transpile.fuzz.difference import SAVED, compare
from transpile.fuzz.generators.basic.images import IMAGES
from transpile.fuzz.judge import AGREES, Judge, firmware_of
from transpile.fuzz.shrink import investigate
from transpile.fuzz.simulators.hp41.program import program_memory
from transpile.fuzz.simulators.opinions import NoFirmware
from transpile.machines.rpn.hp41.syntax.binary import read_binary
from transpile.runtime.basic import reports

CASES = Path(__file__).parents[1] / "cases"
FOLDER = os.environ.get("TRANSPILE_ROMS")
ROMS = tuple(path.read_bytes() for path in Path(FOLDER).iterdir()) if FOLDER else ()


def firmware_or_skip(language):
    try:
        return firmware_of(language, ROMS)
    except NoFirmware as lack:
        pytest.skip(str(lack))


def basic(text, *inputs):
    firmware_or_skip("spectrum")
    return Case(transpile.parse(text, "spectrum"), inputs)


@pytest.mark.parametrize("language", ["hp25", "hp41", "spectrum", "zx81"])
def test_the_simulator_gives_the_kept_frames(language):
    firmware = firmware_or_skip(language)
    for line in (CASES / f"{language}.jsonl").read_bytes().splitlines()[::8]:
        case = Case.from_json(json.loads(line))
        frames = firmware(case.listing, case.inputs, **case.setup)
        assert compare(SAVED, case.expect, frames) is None, line


def test_the_firmware_has_no_opinion_on_a_display_of_loose_bytes():
    firmware_or_skip("hp41")
    listing, judge = transpile.parse("RCL d\nX<>Y\n", "hp41"), Judge(roms=ROMS)
    assert "bytes" in judge.try_case(Case(listing, ["SST"])).firmware
    assert judge.try_case(Case(listing, ["R/S"])).firmware == AGREES


def test_hp41_programs_read_back_from_their_bytes():
    for seed in range(40):
        steps = draw_program("hp41", Random(seed)).listing.steps
        instructions = [step.instruction for step in steps]
        (listing,) = read_binary(program_memory(instructions), "a.raw")
        assert [step.instruction for step in listing.steps] == instructions


def test_only_the_firmware_sees_a_fault_in_the_shared_runtime(monkeypatch):
    case = basic("10 INPUT a: PRINT a\n20 PRINT 1/(a-a)\n", "4")
    monkeypatch.setitem(reports.REPORTS, "6", "Number too small")
    assert Judge().try_case(case).difference is None
    judge = Judge(roms=())
    finding = investigate(case, judge.try_case(case), judge)
    assert finding.difference.party == "firmware"
    assert finding.case.expect[-1]["report"].startswith("6 Number too big")


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ('10 PRINT OVER 1;"a";CHR$ 8;"b": INPUT LINE a$,n: PAUSE 0', AGREES),
        ("10 PRINT IN 65278", "agrees"),
        ("10 RANDOMIZE USR 1", "something that is not supported"),
    ],
)
def test_the_firmware_says_when_it_has_no_opinion(text, opinion):
    case = basic(text, 'say "a"', "1+", "SQR 2", "")
    assert Judge(roms=()).try_case(case).firmware == opinion


def test_a_tape_is_run_from_its_own_bytes(tmp_path):
    typed = basic("10 PRINT .5=1/2, 1/2=.5").listing
    path = tmp_path / "a.tap"
    path.write_bytes(IMAGES[".tap"](typed, Random(1), bytes))
    case = Case(transpile.read(path), ())
    assert Judge(roms=()).try_case(case).firmware == AGREES
    assert transpile.interpret(case.listing, []) != transpile.interpret(typed, [])
    assert Case.from_json(case.to_json()) == case
