"""The machine's command line, which `transpile run` offers after a report."""

from __future__ import annotations

import sys

from transpile.machines import debugger as debugging
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.parse import TextParser
from transpile.machines.debugger import Debugger, Reply, tell
from transpile.runtime.console import Console, Reports, Terminal
from transpile.source import ListingError, Source

HELP = (
    "Type a statement, such as PRINT a, LET a=1, GO TO 10, LIST or CONTINUE. "
    "variables shows them all, and help the debugger. quit, or Ctrl-D, leaves."
)
NO_EDITING = "a command has no line number; to change the program, edit its file"


class CommandLine:
    def __init__(self, dialect: Dialect, debugger: Debugger, looks: Reports) -> None:
        self.debugger, self.looks = debugger, looks
        self.parser = TextParser(dialect)
        is_live = sys.stdin.isatty() and sys.stdout.isatty()
        self.console = Terminal() if is_live else Console()
        self.is_known = not is_live

    def next_command(self) -> s.Line | None:
        """Waits for a line that the machine would take. None ends the session."""
        if not self.is_known:
            self.is_known = True
            tell(HELP)
        while True:
            try:
                text = self.console.read().strip()
            except EOFError:
                return None
            if text.lower() in ("quit", "exit"):
                return None
            reply = self.debugger.obey(text, self.looks)
            if reply is Reply.RUN or text.upper() == "CONT":  # as its key is marked
                return self._parsed("CONTINUE")
            if text.lower() == "help":
                tell(f"{debugging.HELP}\n\n{HELP}")
            elif text[:1].isdigit():
                tell(NO_EDITING)
            elif text and reply is Reply.FOREIGN and (line := self._parsed(text)):
                return line

    def _parsed(self, text: str) -> s.Line | None:
        try:
            line = self.parser.parse(Source("command", f"0 {text}\n")).program.lines[0]
        except ListingError as error:
            tell(error.diagnostic.cause.removeprefix("line 0: "))
            return None
        return line
