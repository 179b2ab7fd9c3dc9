"""The machine's command line, which `transpile run` offers after a report."""

from __future__ import annotations

import sys

from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.parse import TextParser
from transpile.runtime.text import printable
from transpile.source import ListingError, Source

HELP = (
    "Type a statement, such as PRINT a, LET a=1, GO TO 10, LIST or CONTINUE. "
    "quit, or Ctrl-D, leaves."
)
NO_EDITING = "a command has no line number; to change the program, edit its file"


class CommandLine:
    def __init__(self, dialect: Dialect) -> None:
        self.parser = TextParser(dialect)
        self.is_live = sys.stdin.isatty() and sys.stdout.isatty()
        self.is_known = not self.is_live

    def next_command(self) -> s.Line | None:
        """Waits for a line that the machine would take. None ends the session."""
        if not self.is_known:
            self.is_known = True
            _tell(HELP)
        while True:
            try:
                text = input("> " if self.is_live else "").strip()
            except EOFError:
                return None
            if text.lower() in ("quit", "exit"):
                return None
            if text.lower() == "help" or text[:1].isdigit():
                _tell(NO_EDITING if text[0].isdigit() else HELP)
            elif text and (line := self._parsed(text)):
                return line

    def _parsed(self, text: str) -> s.Line | None:
        try:
            line = self.parser.parse(Source("command", f"0 {text}\n")).program.lines[0]
        except ListingError as error:
            _tell(error.diagnostic.cause.removeprefix("line 0: "))
            return None
        return line


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
