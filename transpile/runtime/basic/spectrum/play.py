"""The command line of a game."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from transpile.runtime.basic.spectrum.console import Console
from transpile.runtime.basic.spectrum.pace import machine_pace
from transpile.runtime.basic.spectrum.player import Pipe, Player
from transpile.runtime.basic.spectrum.recording import png, wav
from transpile.runtime.basic.spectrum.reports import Report
from transpile.runtime.basic.spectrum.terminal import Terminal
from transpile.runtime.positions import Locator


def read_options(arguments: Sequence[str]) -> Any:
    import argparse

    parser = argparse.ArgumentParser(
        description="Plays a ZX Spectrum program. Ctrl-C is BREAK. Piped input gives "
        "one answer or key a line, and the screen comes out as plain text."
    )
    option = parser.add_argument
    option("--seed", type=int, help="0 to 65535: the same random numbers every time")
    option("--fast", action="store_true", help="full speed, not the machine's pace")
    option("--large", action="store_true", help="show every pixel, in 132 by 48")
    option("--issue-2", action="store_true", help="IN reads 255 with no key down")
    option("--screenshot", metavar="PNG", help="save the last screen")
    option("--sound", metavar="WAV", help="save the BEEPs")
    options = parser.parse_args(arguments)
    if not 0 <= (options.seed or 0) <= 65535:
        parser.error("--seed: it must be from 0 to 65535")
    for path in filter(None, (options.screenshot, options.sound)):
        try:  # now, and not when the game is over
            open(path, "ab").close()
        except OSError as error:
            parser.error(f"cannot write {path!r}: {error.strerror}")
    return options


def open_console(options: Any) -> Player:
    for file in sys.stdin, sys.stdout:
        if isinstance(file, io.TextIOWrapper):
            file.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb":
        return Terminal(options.seed, paced=not options.fast, large=options.large)
    return Pipe(options.seed)


def play_game(
    run: Callable[[Console], BaseException | None],
    locator: Locator,
    arguments: Sequence[str],
) -> int:
    options = read_options(arguments)
    console = open_console(options)
    console.sounds = [] if options.sound else None
    console.idle_port = 255 if options.issue_2 else console.idle_port
    paced = isinstance(console, Terminal) and console.paced
    try:
        with console.session(), machine_pace(locator) if paced else nullcontext():
            outcome = run(console)
    except KeyboardInterrupt:
        outcome = Report("L")
    except BrokenPipeError:  # else Python complains as it flushes on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        outcome = None
    if options.screenshot:
        _save(options.screenshot, png(console.memory))
    if options.sound:
        _save(options.sound, wav(console.sounds or ()))
    if isinstance(outcome, Report):
        return 130 if outcome.code == "L" else 0
    return 1 if outcome else 0


def _save(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)
