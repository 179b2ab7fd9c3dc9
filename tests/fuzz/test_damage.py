import re
import signal
from random import Random

import pytest

from transpile import MACHINES
from transpile.fuzz import damage
from transpile.fuzz.case import draw_program
from transpile.fuzz.damage import DamagedFiles, File, shrunk, try_file
from transpile.fuzz.images import text_image
from transpile.fuzz.judge import Verdict


def images_of(language):
    return MACHINES[language].generator().IMAGES


@pytest.mark.parametrize("language", MACHINES)
def test_damaged_files_are_read_or_refused(language):
    verdicts = list(map(DamagedFiles(language, seed=1).try_number, range(50)))
    assert [verdict.difference for verdict in verdicts if verdict.difference] == []
    assert {verdict.ends_in_error for verdict in verdicts} == {False, True}


@pytest.mark.parametrize(
    ("language", "suffix"),
    [("hp25", ".txt")]
    + [(name, suffix) for name in MACHINES for suffix in images_of(name)],
)
def test_files_are_sound_before_they_are_damaged(language, suffix):
    for random in map(Random, range(3)):
        image = images_of(language).get(suffix, text_image)
        data = image(draw_program(language, random).listing, random, bytes)
        assert try_file(File(suffix, data)) == Verdict()


def test_a_format_that_cannot_be_drawn_is_still_tried(monkeypatch):
    monkeypatch.setattr(MACHINES["hp41"], "binary_suffixes", (".new",))
    files = [DamagedFiles("hp41", seed=1).draw(number) for number in range(12)]
    new = [file for file in files if file.suffix == ".new"]
    assert new
    assert not any(try_file(file).difference for file in new)


def test_a_crash_is_found_and_shrunk(monkeypatch):
    def read_only_ascii(path):
        path.read_text("ascii")
        return []

    monkeypatch.setattr(damage, "read_all", read_only_ascii)
    file = File(".hp25", b"01 SIN\n02 \xff\n03 COS\n")
    difference = try_file(file).difference
    assert difference.account.startswith("the reader raised")
    assert shrunk(file, difference).data == b"\xff"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_a_reader_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(damage, "read_all", lambda path: re.match("(a*)*b", "a" * 99))
    monkeypatch.setattr(damage, "MOST_SECONDS", 0.05)
    assert try_file(File(".hp25", b"")).difference.kind == "endless"
