from collections import Counter
from pathlib import Path
from random import Random

import pytest

import transpile
from transpile import compiler
from transpile.listing import Options

SOURCE = Path(__file__).parents[4] / "sources" / "mastermind.hp25"


@pytest.fixture(scope="module")
def game():
    return compiler.load(transpile.read(SOURCE), Options())


def score(secret, guess):
    in_place = sum(ours == theirs for ours, theirs in zip(secret, guess, strict=True))
    in_common = (Counter(secret) & Counter(guess)).total()
    return 10 * in_place + in_common - in_place


def test_the_worked_example(game):
    guesses = ["-4711", "1234", "5126", "7813", "3919", "4711"]
    inputs = ["f FIX 0", "10 STO 1", *(f"{guess} R/S" for guess in guesses)]
    for frames in (
        game.replay(inputs),
        transpile.interpret(transpile.read(SOURCE), inputs),
    ):
        shown = " ".join(frame["display"] for frame in frames)
        assert shown == "0. 10. 0. 2. 1. 11. 10. 4711."


@pytest.mark.parametrize(
    ("base", "digits", "check_digit", "games"),
    [(10, "123456789", "", 60), (10, "129", "", 60), (100, "0159", "1", 8)],
)
def test_scores_follow_the_rules(game, base, digits, check_digit, games):
    random = Random(base)
    for _ in range(games):
        length = random.randint(3, 5)
        secret, *guesses = (random.choices(digits, k=length) for _ in range(6))
        hidden, *keyed = (
            "".join(digit + check_digit for digit in code)
            for code in (secret, *guesses)
        )
        inputs = [f"FIX 0 {base} STO 1 -{hidden} R/S", *(f"{n} R/S" for n in keyed)]
        expected = [
            int(number) if guess == secret else score(secret, guess)
            for guess, number in zip(guesses, keyed, strict=True)
        ]
        shown = [frame["display"] for frame in game.replay(inputs)]
        assert shown == [f"{value}." for value in (0, *expected)]
