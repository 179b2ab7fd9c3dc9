"""Where a calculator meets the person: a terminal, a pipe, or a caller's stand-in."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import time
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any

from transpile.runtime.state import UnusableState
from transpile.runtime.text import printable

Reports = Mapping[str, Callable[[], str]]
LineHook = Callable[[str, "Console", Reports], str]
"""A debugger's first look at a typed line. It gives what the machine is to take."""


class UnknownKey(ValueError):
    """An input line that the machine cannot take. None of it has been carried out."""


def unknown_key(word: str, known: Iterable[str], kind: str = "key") -> UnknownKey:
    return UnknownKey(f"unknown {kind} '{word[:40]}'{suggestion(word, known)}")


def suggestion(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The end of a message that offers the nearest known word, if one is near."""
    import difflib

    word = word[:40].upper()
    # Comparing is slow, and a slip leaves one of the first two letters near the start.
    start = set(word[:2] + word[:2].lower())
    alike = (name for name in known if not start.isdisjoint(name[:2]))
    spellings = {name.upper(): name for name in alike}
    nearest = difflib.get_close_matches(word, spellings, 1, likeness)
    return f"; did you mean {spellings[nearest[0]]}?" if nearest else ""


class Console:
    """Piped play: an action a line in, displays alone out, messages to stderr."""

    def read(self) -> str:
        """Waits for a line. Raises EOFError when there are no more."""
        return input()

    def show(self, display: str) -> None:
        print(printable(display), flush=True)

    def pause(self, display: str) -> None:
        """Shows a display while the program runs on."""
        self.show(display)

    def tell(self, message: str) -> None:
        lines = message.expandtabs().replace("\xa0", " ").split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr, flush=True)


class Terminal(Console):
    """Adds a prompt, line editing, and pauses that last as the machine's do."""

    def __init__(self) -> None:
        with contextlib.suppress(ImportError):  # Windows edits lines by itself
            import readline  # noqa: F401

    def read(self) -> str:
        while True:
            try:
                return input("> ")
            except KeyboardInterrupt:  # drops the line, as a shell does
                print()
            except EOFError:
                print()
                raise

    def has_input(self) -> bool:
        """Whether the person has typed while a program ran."""
        if sys.platform == "win32":
            import msvcrt

            return bool(msvcrt.kbhit())
        import select

        return sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0)[0])

    def pause(self, display: str) -> None:
        self.show(display)
        time.sleep(1)


def next_action(
    console: Console,
    reports: Reports,
    on_line: LineHook | None,
    own: Container[str] = (),
) -> str:
    """Waits for a line that is meant for the machine, and answers the others.

    Those are `quit` and the names of the reports, unless the machine has such a word.
    """
    while True:
        line = console.read().removeprefix("\ufeff").strip()
        if on_line:
            line = on_line(line, console, reports)
        word = line.lower()
        if line in own:
            return line
        if word in ("quit", "exit"):
            raise EOFError
        if word in reports:
            console.tell(reports[word]())
        elif line:
            return line


def help_text(keys: str, notes: str) -> str:
    """The answer to `help`. The listing's own notes come last, next to the prompt."""
    leaving = "Ctrl-C breaks a running program. quit, or the end of input, leaves."
    return "\n\n".join(part.strip("\n") for part in (keys, leaving, notes) if part)


def notes_in(docstring: str | None) -> str:
    """A listing's own notes stand between its module's title and a word on usage."""
    return "\n\n".join((docstring or "").split("\n\n")[1:-1])


def tabulate(rows: Mapping[str, str]) -> str:
    width = max(map(len, rows), default=0)
    return "\n".join(f"{name:<{width}}  {value}" for name, value in rows.items())


def play_session(
    arguments: Sequence[str],
    machine: str,
    session: Callable[..., object],
    console: Console | None = None,
    switches: Mapping[str, str] | None = None,
) -> int:
    """Runs `session(console, seed, state)` to the end of input; gives the exit status.

    The session raises UnusableSeed if it cannot use the seed. `state` is the path of
    its continuous memory, or None. `switches` are the machine's own options with their
    help, and are passed on as keywords.
    """
    switches = switches or {}
    given: dict[str, Any] = dict.fromkeys(switches, False)
    if arguments:  # importing argparse takes a tenth of a start
        given = vars(option_parser(machine, switches).parse_args(arguments))
    seed, state = given.pop("seed", None), given.pop("state", None)
    try:
        session(console or open_console(machine), seed, state, **given)
    except EOFError:
        pass
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # else Python complains as it flushes on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except UnusableSeed as problem:
        option_parser(machine, switches).error(printable(f"--seed: {problem}"))
    except UnusableState as problem:
        option_parser(machine, switches).error(printable(f"--state: {problem}"))
    return 0


def option_parser(machine: str, switches: Mapping[str, str]) -> Any:
    import argparse

    parser = argparse.ArgumentParser(
        description=f"Plays a program for the {machine}. Type help once it has started."
    )
    parser.add_argument("--seed", help="where the random numbers start")
    parser.add_argument(
        "--state", metavar="FILE", help="keep the memory in FILE from run to run"
    )
    for name, help_ in switches.items():
        parser.add_argument(f"--{name}", action="store_true", help=help_)
    return parser


class UnusableSeed(ValueError):
    """The program has no use for the seed that the person gave."""


def open_console(machine: str) -> Console:
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Console()
    terminal = Terminal()
    terminal.tell(f"{machine}. Type help for the keys and the program's instructions.")
    return terminal
