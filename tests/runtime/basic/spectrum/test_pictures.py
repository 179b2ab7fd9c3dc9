import io
import re
import wave

import pytest
from PIL import Image

import transpile
from transpile.machines.basic.interpreter.driver import game_of
from transpile.runtime.basic.console import Script
from transpile.runtime.basic.sound import wav
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.picture import picture


def after(statements):
    console = Script(SpectrumBoard(), [])
    console.sounds = []
    game_of(transpile.parse(f"10 {statements}", "spectrum"), None).run_at(console)
    return console


def plain(statements, large=False):
    return picture(after(statements).board.memory, False, large, False)


def test_letters_blocks_and_pixels_each_have_a_character():
    lines = plain('PRINT "a£▚": PLOT 0,1: DRAW 15,0')
    assert [len(line) for line in lines] == [32] * 24
    assert (lines[0].rstrip(), lines[21].rstrip()) == ("a£▚", "⣀⣀")


def test_the_large_picture_has_a_dot_for_each_pixel():
    lines = plain("PLOT 3,174", large=True)
    assert (len(lines), len(lines[0]), lines[0].rstrip()) == (48, 128, " ⠐")


def test_letters_of_the_programs_own_font_stay_legible():
    font = "POKE 23607,195: FOR i=0 TO 7: POKE 195*256+8*65+i,i+1: NEXT i"
    assert plain(f'{font}: PRINT "A"')[0].rstrip() == "A"


def test_without_colour_secrets_stay_hidden_and_walls_show():
    assert plain('PRINT INK 7;"x";INK 0;PAPER 2;" y"')[0].rstrip() == " ░y"


@pytest.mark.parametrize(
    ("items", "flashing", "colours"),
    [
        ("INK 2;PAPER 1", False, ("160", "20")),
        ("INK 2;PAPER 1;BRIGHT 1", True, ("196", "21")),
        ("INK 2;PAPER 1;INVERSE 1", False, ("20", "160")),
        ("INK 2;PAPER 1;FLASH 1", True, ("20", "160")),
    ],
)
def test_colours(items, flashing, colours):
    line = picture(after(f'PRINT {items};"x"').board.memory, True, False, flashing)[0]
    assert re.search(r"38;5;(\d+);48;5;(\d+)mx", line).groups() == colours


def test_png():
    board = after("BORDER 1: PLOT INK 2;BRIGHT 1;0,175").board
    image = Image.open(io.BytesIO(board.screenshot())).convert("RGB")
    assert image.size == (576, 448)
    assert [image.getpixel((x, 33)) for x in (31, 33, 34, 48)] == [
        (0, 0, 205),
        (255, 0, 0),
        (255, 255, 255),
        (205, 205, 205),
    ]


def test_only_a_flashing_cell_swaps_its_colours():
    board = after('PRINT FLASH 1;INK 2;" ";FLASH 0;" "').board
    phases = (board.raster(flashing).rows[16] for flashing in (False, True))
    assert [(row[16], row[24]) for row in phases] == [(7, 7), (2, 7)]


def test_wav_has_the_pitch_and_the_rests():
    with wave.open(io.BytesIO(wav(after("BEEP 1,9: PAUSE 25").sounds))) as file:
        rate, samples = file.getframerate(), file.readframes(file.getnframes())
    assert len(samples) / rate == pytest.approx(1.5, abs=0.01)
    assert samples.count(b"\xb0\x50") == 440
    assert set(samples[-rate // 2 :]) == {128}
