import json
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "states"
STEPS = {"hp25": "RCL 1|R/S|+", "hp41": 'LBL "P"|XEQ 01|+|RTN|LBL 01|RCL 01|STOP'}
# The samples were saved in format version 1, after these lines.
FIRST_RUN = {
    "hp25": ["RAD FIX 4 2.5 STO 1 4 R/S"],
    "hp41": [
        '"BOB" ASTO 02 "D" 2 CRFLD SAVEX "T" CRFLAS "HI" APPREC SF 03 SIZE 20',
        'RAD FIX 1 2.5 STO 01 4 XEQ "P"',
    ],
}
SECOND_RUN = {
    "hp25": {"R/S": "6.5000", "1 SIN": "0.8415"},
    "hp41": {
        "R/S": " 6.5",
        "1 SIN": " 0.8",
        "RCL 02": "BOB",
        "FS? 03": "YES",
        "SIZE?": " 20.0",
        "0 SEEKPT GETREC AVIEW": "HI",
        '"D" 0 SEEKPTA GETX': " 2.0",
    },
}

pytestmark = pytest.mark.parametrize("language", STEPS)


class Typist:
    def __init__(self, lines):
        self.lines, self.shown = iter(lines), []
        self.show = self.pause = self.tell = self.shown.append

    def read(self):
        line = next(self.lines, "quit")
        if line == "^C":
            raise KeyboardInterrupt
        return line


@pytest.fixture
def state(tmp_path):
    return tmp_path / "memory.json"


@pytest.fixture
def play(load, language, state):
    def played(lines, steps=STEPS[language]):
        console = Typist(lines)
        load(language, steps).driver().play(["--state", str(state)], console)
        return console.shown

    return played


def test_memory_lasts_also_after_ctrl_c(play, language):
    play([*FIRST_RUN[language], "^C"])
    assert play(SECOND_RUN[language]) == list(SECOND_RUN[language].values())


def test_a_saved_sample_opens_whole(play, language, state):
    shutil.copy(SAMPLES / f"{language}-1.json", state)
    assert play(SECOND_RUN[language]) == list(SECOND_RUN[language].values())


def test_another_program_starts_from_its_top(play, language):
    play(FIRST_RUN[language])
    assert play(["R/S"], "*")[0].strip().startswith("10.0")


@pytest.mark.parametrize("damage", ["x", -1, 10**6, None, [[]], {"": {}}])
def test_damage_is_refused_and_left_as_it_is(play, language, state, damage):
    sample = json.loads((SAMPLES / f"{language}-1.json").read_bytes())
    for key in sample["memory"].keys() - {"program", "alpha", "seed", "current file"}:
        text = json.dumps(sample | {"memory": sample["memory"] | {key: damage}})
        state.write_text(text)
        with pytest.raises(SystemExit, match="2"):
            play(["1"])
        assert state.read_text() == text
