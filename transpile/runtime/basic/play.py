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
from transpile.runtime.basic.png import PNG_ENDING
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.sound import WAV_ENDING
from transpile.runtime.basic.terminal import Terminal
from transpile.runtime.outputs import UnusableOutput, check_output, save_output
from transpile.runtime.positions import Locator

Turn = Callable[[Console], BaseException | None]
"""Runs until a report, which it gives, or until the input ends."""


class NoOptions:
    def __getattr__(self, option: str) -> None:
        """Every option is off, the board's own too."""


def read_options(board: Board, arguments: Sequence[str]) -> Any:
    if not arguments:  # importing argparse takes a tenth of a start
        board.take_options(NoOptions())
        return NoOptions()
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
    paths = [os.path.realpath(p) for p in (options.screenshot, options.sound) if p]
    if len(set(paths)) < len(paths):
        parser.error("--screenshot and --sound need a file each")
    try:
        if options.screenshot:
            check_output(options.screenshot, PNG_ENDING)
        if options.sound:
            check_output(options.sound, WAV_ENDING)
        board.take_options(options)
    except UnusableOutput as problem:
        parser.error(str(problem))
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
    timed = paced or (options.sound and board.has_sound_chip)
    try:
        while run:
            with (
                console.session(),
                machine_pace(locator, paced) if timed else nullcontext(),
            ):
                outcome = run(console)
            run = after_report(outcome) if outcome else None
    except KeyboardInterrupt:
        outcome = Report("L")
    except BrokenPipeError:  # else Python complains as it flushes on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        outcome = None
    if words := board.parting_words():
        print(words, file=sys.stderr)
    try:
        if options.screenshot:
            save_output(options.screenshot, board.screenshot(), PNG_ENDING)
        if options.sound:
            save_output(
                options.sound, board.recording(console.sounds or ()), WAV_ENDING
            )
    except UnusableOutput as problem:
        print(f"error: {problem}", file=sys.stderr)
        return 2
    if isinstance(outcome, Report):
        return 130 if outcome.code == "L" else 0
    return 1 if isinstance(outcome, Exception) else 0
