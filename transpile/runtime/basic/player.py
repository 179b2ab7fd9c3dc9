"""A person's console, and its plainest form: a line in, the screen's text out."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from transpile.runtime.basic.board import Board
from transpile.runtime.basic.console import Console

PAPER_EDGE = "printer| "


class Player(Console):
    """Games differ from one to the next, unless they are given a seed."""

    can_break = True

    def __init__(self, board: Board, seed: int | None) -> None:
        self.seeded = seed is not None
        start = time.time_ns() // 1000 & 0xFFFF if seed is None else seed
        super().__init__(board, seed=start, frames=start)

    @contextmanager
    def session(self) -> Iterator[None]:
        yield

    def new_seed(self) -> int:
        return self.board.seed() if self.seeded else super().new_seed()


class Pipe(Player):
    """Prints what is new on the screen before it is waited on, cleared or scrolled."""

    printed = ""
    declined = ""
    """A report that has been printed already, with the offer to go on."""

    def answer(self, wait: str) -> str:
        self._print_screen()
        if prompt := self.board.lower_text():
            print(prompt)
        sys.stdout.flush()
        while line := sys.stdin.readline():
            text = line.rstrip("\r\n").removeprefix("\ufeff")
            if self.board.has_keys_for(text):
                return text
            print(f"the {self.board.name} has no keys for {text!a}", file=sys.stderr)
        raise EOFError

    def before_clearing(self) -> None:
        self._print_screen()
        self.printed = ""
        super().before_clearing()

    def before_scrolling(self) -> None:
        self._print_screen()

    def before_row_is_lost(self) -> None:
        self._print_screen()

    def continues(self, report: str) -> bool:
        self.show_report(report)
        is_wanted = sys.stdin.readline().strip().upper() == "CONT"
        self.declined = "" if is_wanted else report
        return is_wanted

    def wait_frames(self, count: int) -> None:
        self._print_screen()
        super().wait_frames(count)

    def show_paper(self, text: str) -> None:
        self._print_screen()
        print(*(PAPER_EDGE + line for line in text.split("\n")), sep="\n")

    def show_report(self, text: str) -> None:
        self._print_screen()
        if not self.declined.startswith(text):
            print(text, flush=True)
        self.declined = ""

    def _print_screen(self) -> None:
        text = self.board.upper_text()
        old, new = self.printed.splitlines(), text.splitlines()
        # Since they were printed, the lines may have moved up and the last one grown.
        while not text.startswith("\n".join(old)):
            del old[0]
        unchanged = old if old == new[: len(old)] else old[:-1]
        for line in new[len(unchanged) :]:
            print(line)
        self.printed = text
