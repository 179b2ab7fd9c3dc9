"""`--tape`: what is saved is kept, and no file is harmed."""

import io
import os
import sys

import pytest

import transpile
from transpile.compiler import load
from transpile.runtime.basic.spectrum.cassette import tap_blocks

SCORES = """\
10 DIM h(1): DIM n$(3): INPUT "Load? ";k
20 IF k THEN LOAD "best" DATA h(): LOAD "best" DATA n$()
30 LET h(1)=h(1)+1: CLS : PRINT "best ";h(1)
40 SAVE "best" DATA h(): SAVE "best" DATA n$(): VERIFY "" DATA h()
"""
ADVENTURE = """\
10 LET room=1: INPUT k: IF k THEN LOAD ""
20 FOR t=1 TO 2: LET room=room*2: IF t=1 THEN SAVE "quest" LINE 30
30 CLS : PRINT "room ";room: NEXT t
"""


@pytest.fixture
def play(monkeypatch, capsys):
    def play(text, typed, *arguments):
        module = load(transpile.parse(text, "spectrum"), transpile.Options())
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            status = module.driver().play([*map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return play


def test_the_newest_save_is_loaded_and_the_older_ones_stay(play, tmp_path):
    tape, before = tmp_path / "scores.tap", b""
    for turn in 1, 2, 3:
        status, output, errors = play(SCORES, f"{turn > 1:d}\n", "--tape", tape)
        assert (status, errors) == (0, "")
        assert f"best {turn}" in output
        assert "0 OK, 40:3" in output
        assert tape.read_bytes().startswith(before)
        before = tape.read_bytes()
    assert len(tap_blocks(before)) == 12


def test_a_saved_game_goes_on_in_its_module_and_as_a_tape(play, tmp_path):
    tape = tmp_path / "quest.tap"
    play(ADVENTURE, "0\n", "--tape", tape)
    assert "room 2\nroom 4\n0 OK" in play(ADVENTURE, "1\n", "--tape", tape)[1]
    (frame,) = transpile.interpret(transpile.read(tape), [])
    assert frame["numbers"] == {"k": "0.0", "room": "4.0", "t": "3.0"}


def test_without_a_file_the_loss_is_told(play):
    assert "--tape" in play(SCORES, "0\n")[2]
    assert play(SCORES, "")[2] == ""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.tap", b"Some notes\n"),
        ("zeros.tap", bytes(100)),
        ("cut.tap", b"\x13\x00\x00\x03abc"),
        ("chance.tap", b"\x02\x00ab"),
        ("other.tzx", b""),
    ],
)
def test_a_file_that_is_no_whole_tape_is_left_alone(play, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    status, _, errors = play(SCORES, "0\n", "--tape", tmp_path / name)
    assert (status, (tmp_path / name).read_bytes()) == (2, content)
    assert "as a tape" in errors


def test_no_file_is_made_until_something_is_saved(play, tmp_path):
    assert play(SCORES, "", "--tape", tmp_path / "a.tap")[0] == 0
    assert play(SCORES, "", "--tape", tmp_path / "no" / "a.tap")[0] == 2
    assert not list(tmp_path.iterdir())


def test_a_failed_save_leaves_the_tape_whole(play, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    tape = tmp_path / "scores.tap"
    play(SCORES, "0\n", "--tape", tape)
    before = tape.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    status, output, _ = play(SCORES, "0\n", "--tape", tape)
    assert (status, tape.read_bytes()) == (1, before)
    assert "No space left" in output


def test_printer_output_is_shown(play):
    assert "printer| total 3\n" in play('10 LPRINT "total ";3', "")[1]
