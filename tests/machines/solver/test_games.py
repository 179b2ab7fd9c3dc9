import itertools
from pathlib import Path

import pytest

import transpile
from transpile import compiler
from transpile.listing import Options

SOURCES = Path(__file__).parents[3] / "sources"


def load(name):
    return compiler.load(transpile.read(SOURCES / f"{name}.hp17b"), Options())


@pytest.fixture(scope="module", params=["hidden_path_17b", "hidden_path_19b"])
def game(request):
    return load(request.param)


def start(game, number=0):
    """A solver with a path hidden, and the row of each column."""
    clock = f"1990-06-15T14:{number // 60:02}:{number % 60:02}"
    solver = game.new_solver(clock=clock, seed=(number + 1) / 1009)
    assert solver("INIT") == 0
    return solver, dict(enumerate(map(int, str(solver["PATH"])), 1))


def score(solver, row, column):
    solver["GUESS"] = f"{row}.{column}"
    return solver("EVAL")


def test_the_menu(game):
    assert list(game.MENU) == ["INIT", "GUESS", "EVAL"]


def test_paths_are_connected_and_varied(game):
    paths = [tuple(start(game, number)[1].values()) for number in range(200)]
    for path in paths:
        assert len(path) == 8
        assert all(abs(a - b) <= 1 for a, b in itertools.pairwise(path))
    for column in zip(*paths, strict=True):
        assert set(column) == set(range(1, 9))
    assert len(set(paths)) > 180


def test_a_second_game_differs_even_in_the_same_second(game):
    solver, _ = start(game)
    first = solver["PATH"]
    solver("INIT")
    assert solver["PATH"] != first


@pytest.mark.parametrize("number", range(5))
def test_a_miss_counts_the_points_that_touch_it(game, number):
    solver, path = start(game, number)
    for row, column in itertools.product(range(1, 9), repeat=2):
        if path[column] != row:
            near = [
                c for c, r in path.items() if max(abs(c - column), abs(r - row)) < 2
            ]
            assert score(solver, row, column) == len(near)


def test_each_point_counts_once_and_the_last_ends_the_game(game):
    solver, path = start(game)
    for column in [1] * 9 + [2, 3, 4, 5, 6, 7]:
        assert score(solver, path[column], column) == 99
    for _ in range(2):
        with pytest.raises(game.SolutionNotFound):
            score(solver, path[8], 8)
        assert solver["GUESS"] == 16


@pytest.mark.parametrize("guess", [(0, 0), (0, 9), (9, 1), (3, 0), (3, 25), (-3, 3)])
def test_a_guess_off_the_board_is_not_counted(game, guess):
    solver, _ = start(game)
    assert score(solver, *guess) == -1
    assert solver["TRIES"] == 0


def test_the_loan_finds_its_rate_again():
    loan, terms = load("loan"), {"price": 250_000, "down": 50_000, "years": 30}
    payment = loan.solve("payment", rate=6, **terms)
    assert float(payment) == pytest.approx(200_000 * 0.005 / (1 - 1.005**-360))
    assert float(loan.solve("rate", payment=payment, **terms)) == pytest.approx(6)
