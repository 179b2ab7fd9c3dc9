import itertools
import re
from pathlib import Path

import pytest

import transpile
from transpile.compiler import load
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.spectrum.board import SpectrumBoard

SOURCES = Path(__file__).parents[4] / "sources"
BRAIN = transpile.read(SOURCES / "electric_brain.bas")
SIEGE = transpile.read(SOURCES / "siege.bas")


class Keeper(Console):
    """Holds a secret, and scores each guess by the rules."""

    def __init__(self, secret):
        super().__init__(SpectrumBoard(), frames=int(secret))
        self.secret = secret
        self.guesses = []

    def answer(self, wait):
        guess = repr(self.variables.m)
        blacks = sum(map(str.__eq__, guess, self.secret))
        if len(self.guesses) == int(self.variables.guess):
            return str(len(set(guess) & set(self.secret)) - blacks)
        self.guesses.append(guess)
        return str(blacks)

    def show_report(self, text):
        self.report = text


def test_electric_brain_finds_every_secret():
    game = load(BRAIN, transpile.Options()).driver()
    for digits in itertools.permutations("123456789", 3):
        keeper = Keeper("".join(digits))
        game.run_at(keeper)
        guesses = keeper.guesses
        assert (keeper.report, guesses[-1]) == (
            "9 STOP statement, 630:1",
            keeper.secret,
        )
        assert guesses[:3] == ["123", "456", "789"][: len(guesses)]
        assert len(set(guesses)) == len(guesses)
        assert all(len(set(guess)) == 3 for guess in guesses)


def test_electric_brain_asks_for_no_whites_after_two_blacks(run):
    frame = run(BRAIN, "2", "0", "0", "0", "1", "3")
    assert "123?  2 black 0 white" in frame["text"]
    assert frame["text"].endswith("Cracked it in 4")


def test_electric_brain_has_the_oddities_of_its_article():
    text = BRAIN.source.text
    assert "150 IF b=3 THEN GO TO 600" in text
    assert not re.search("^600 ", text, re.MULTILINE)
    assert re.findall(r"^\d+ .*FN X", text, re.MULTILINE) == ["520 DEF FN X"]


def test_siege_is_won_by_a_good_throw(run):
    frame = run(SIEGE, "45", "10", "45", "59", "n")
    assert "Down at stone 2!" in frame["text"]
    assert frame["report"] == "9 STOP statement, 200:1"


def test_siege_is_lost_after_six_misses(run):
    assert "The castle holds" in run(SIEGE, *["80", "5"] * 6)["text"]


@pytest.mark.parametrize("listing", [BRAIN, SIEGE], ids=["brain", "siege"])
def test_the_games_are_structured(listing, python):
    assert not listing.warnings
    assert "dispatch" not in python(listing)
