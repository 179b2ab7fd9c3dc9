"""The command line of a game."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from transpile.runtime.basic.board import Board
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.pace import machine_pace
from transpile.runtime.basic.player import Pipe, Player
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.sound import wav
from transpile.runtime.basic.terminal import Terminal
from transpile.runtime.positions import Locator

Turn = Callable[[Console], BaseException | None]
"""Runs until a report, which it gives, or until the input ends."""


def read_options(board: Board, arguments: Sequence[str]) -> Any:
    import argparse

    parser = argparse.ArgumentParser(
        description=f"Plays a program for the {board.name}. Ctrl-C is BREAK. Piped "
        "input gives one answer or key a line, and the screen comes out as plain text."
    )
    option = parser.add_argument
    option("--seed", type=int, help="0 to 65535: the same random numbers every time")
    option("--fast", action="store_true", help="full speed, not the machine's pace")
    option("--large", action="store_true", help="show every pixel, in 132 by 48")
    option("--screenshot", metavar="PNG", help="save the last screen")
    option("--sound", metavar="WAV", help="save the sound")
    board.add_options(parser)
    options = parser.parse_args(arguments)
    if not 0 <= (options.seed or 0) <= 65535:
        parser.error("--seed: it must be from 0 to 65535")
    for path in filter(None, (options.screenshot, options.sound)):
        try:  # now, and not when the game is over
            open(path, "ab").close()
        except OSError as error:
            parser.error(f"cannot write {path!r}: {error.strerror}")
    board.take_options(options)
    return options


def open_console(board: Board, options: Any) -> Player:
    for file in sys.stdin, sys.stdout:
        if isinstance(file, io.TextIOWrapper):
            file.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb":
        return Terminal(
            board, options.seed, paced=not options.fast, large=options.large
        )
    return Pipe(board, options.seed)


def play_game(
    board: Board,
    run: Turn | None,
    locator: Locator,
    arguments: Sequence[str],
    after_report: Callable[[BaseException], Turn | None],
) -> int:
    """`after_report` has the plain terminal, and may give a further turn to play."""
    options = read_options(board, arguments)
    console = open_console(board, options)
    console.sounds = [] if options.sound else None
    outcome: BaseException | None = None
    paced = isinstance(console, Terminal) and console.paced
    try:
        while run:
            with console.session(), machine_pace(locator) if paced else nullcontext():
                outcome = run(console)
            run = after_report(outcome) if outcome else None
    except KeyboardInterrupt:
        outcome = Report("L")
    except BrokenPipeError:  # else Python complains as it flushes on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        outcome = None
    if options.screenshot:
        _save(options.screenshot, board.screenshot())
    if options.sound:
        _save(options.sound, wav(console.sounds or ()))
    if isinstance(outcome, Report):
        return 130 if outcome.code == "L" else 0
    return 1 if outcome else 0


def _save(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)
