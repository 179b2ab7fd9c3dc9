"""A picture of a program: it is played for a few turns, and its best screen is kept."""

from __future__ import annotations

import time
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from transpile.machines.basic.interpreter.driver import game_of
from transpile.machines.basic.syntax.nodes import BasicListing
from transpile.runtime.basic.board import Board
from transpile.runtime.basic.console import Console
from transpile.source import Place

# Some programs want small numbers and some large ones, so each is played twice.
NUMBERS = ("1",), ("45", "60")
MOST_TURNS, MOST_STATEMENTS = 5, 20_000
# Only a loop of heavy drawing or machine code comes to this first.
MOST_SECONDS = 2


class Pose(NamedTuple):
    """The most colours win, and then the most detail."""

    colours: int
    detail: int
    png: bytes


class Poser(Console):
    def __init__(self, board: Board, numbers: Sequence[str]) -> None:
        super().__init__(board)
        self.numbers, self.turns = cycle(numbers), 0
        self.best = Pose(0, 0, b"")

    def answer(self, wait: str) -> str:
        self.look()
        if self.turns == MOST_TURNS:
            raise EOFError
        self.turns += 1
        return next(self.numbers) if wait == "number" else "y"

    def show_report(self, text: str) -> None:
        """The screen is looked at however the run ends."""

    def look(self) -> None:
        colours = len(set(b"".join(self.board.raster(False).rows)))
        png = self.board.screenshot()
        self.best = max(self.best, Pose(colours, len(png), png))


def best_screenshot(listing: BasicListing) -> bytes:
    poses = (_pose(listing, numbers) for numbers in NUMBERS)
    return max(poses, key=lambda pose: pose.colours).png


def _pose(listing: BasicListing, numbers: Sequence[str]) -> Pose:
    statements = iter(range(MOST_STATEMENTS))
    end = time.process_time() + MOST_SECONDS

    def count(place: Place, name: str) -> None:
        if next(statements, None) is None or time.process_time() > end:
            raise EOFError

    game = game_of(listing, count)
    poser = Poser(game.new_board(), numbers)
    game.run_at(poser)
    poser.look()
    return poser.best
