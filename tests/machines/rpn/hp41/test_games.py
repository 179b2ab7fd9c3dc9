"""MASD and MASA against a plain statement of the rules."""

from pathlib import Path
from random import Random

import pytest

import transpile
from transpile import compiler

SOURCES = Path(__file__).parents[4] / "sources"


@pytest.fixture(scope="module", params=["MASD", "MASA"])
def game(request):
    listing = transpile.read(SOURCES / f"{request.param.lower()}.hp41")
    assert not listing.warnings
    assert "dispatch" not in transpile.to_python(listing)
    return request.param, compiler.load(listing, transpile.Options())


def score(code, guess):
    present = sum(digit in code for digit in guess)
    placed = sum(ours == theirs for ours, theirs in zip(code, guess, strict=True))
    return f"{present}.{placed}"


def code_in(registers):
    places = {
        float(place): str(int(n)) for n, place in registers.items() if int(n) < 10
    }
    return "".join(places[place + 1] for place in range(len(places)))


@pytest.mark.parametrize(("length", "digits"), [(4, "123456"), (5, "12345678")])
@pytest.mark.parametrize("seed", range(8))
def test_a_game_is_scored_by_the_rules(game, length, digits, seed):
    (name, module), random = game, Random(seed)
    clock = f"2020-01-01T12:{random.randrange(60):02}:{random.randrange(60):02}"
    start = [f'XEQ "{name}"', "3 R/S", f"{length} R/S"]
    frames = module.replay(start, clock=clock)
    shown = [frame["display"] for frame in frames]
    assert shown == ["4 OR 5?", "4 OR 5?", f"{'0' * length} 0.0 0"]
    code = code_in(frames[-1]["registers"])
    assert len(set(code)) == length and set(code) <= set(digits)

    guesses = ["".join(random.choices("123456789", k=length)) for _ in range(12)]
    guesses = [guess for guess in guesses if guess != code] + [code]
    inputs = [*start, *(f"{guess} R/S" for guess in guesses), "R/S"]
    shown = [frame["display"] for frame in module.replay(inputs, clock=clock)[3:]]
    scored = [f"{each} {score(code, each)} {n}" for n, each in enumerate(guesses, 1)]
    assert shown == [*scored, "4 OR 5?"]
