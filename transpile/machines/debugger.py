"""The debugger of `transpile run`. It knows places, and nothing of any one machine."""

from __future__ import annotations

import enum
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import pairwise

from transpile.listing import Listing
from transpile.runtime.console import Console, Reports
from transpile.runtime.text import printable
from transpile.source import Place

HELP = """\
The debugger, in small letters:
list, list 12    show the listing around the last place, or around that one
step, step 5     run one instruction or statement, or five
break 12         stop before that step or line; break alone shows the breakpoints
delete 12        remove a breakpoint; delete alone removes all
trace, trace off show each place as it runs
continue         run on"""
COMMAND = re.compile(r"(list|step|break|delete|trace|continue)(?: +(\d{1,9}|on|off))?")
LISTED_AROUND = 6
IMPLIED = "(implied)"
"""For a step that the file does not spell out, such as the last END."""


class Reply(enum.Enum):
    FOREIGN = enum.auto()
    """The line is not a command of the debugger."""
    ANSWERED = enum.auto()
    RUN = enum.auto()


def tell(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


class Debugger:
    def __init__(self, listing: Listing) -> None:
        self.places = listing.places
        self.texts = _texts_of(listing)
        self.tell: Callable[[str], None] = tell
        self.breakpoints: set[Place] = set()
        self.tracing = False
        self.steps_left: int | None = None
        self.last: Place | None = None
        self._held: Place | None = None

    def holds_at(self, place: Place) -> bool:
        """Asked before each instruction: whether to wait for the person first."""
        self.last, resuming, self._held = place, place == self._held, None
        if not resuming and (self.steps_left == 0 or place in self.breakpoints):
            self.steps_left, self._held = None, place
            return True
        if self.steps_left:
            self.steps_left -= 1
        if self.tracing:
            self.tell(self.row(place))
        return False

    def notice(self, place: Place) -> str:
        return f"Held before {self.row(place).lstrip()}"

    def hold_next(self) -> None:
        self.steps_left, self._held = 0, None

    def row(self, place: Place) -> str:
        return f"{place.label:>4} {self.texts.get(place, '')}"

    def obey(self, line: str, reports: Reports) -> Reply:
        """`reports` are the machine's own looks at its state, by name."""
        if line in reports:
            self.tell(reports[line]())
            return Reply.ANSWERED
        if not (command := COMMAND.fullmatch(line)):
            return Reply.FOREIGN
        try:
            return self._carry_out(command[1], command[2])
        except ValueError as mistake:
            self.tell(str(mistake))
            return Reply.ANSWERED

    def _carry_out(self, verb: str, argument: str | None) -> Reply:
        number = int(argument) if argument and argument.isdecimal() else None
        match verb, argument:
            case "trace", None | "on" | "off":
                self.tracing = argument != "off"
            case ("trace" | "continue", str()) | (_, "on" | "off"):
                raise ValueError(f"{verb} does not take '{argument}'")
            case "step" | "continue", _:
                self.steps_left = (number or 1) if verb == "step" else None
                return Reply.RUN
            case "list", _:
                self._list(self.last if number is None else self.numbered(number)[0])
            case "break", _:
                self.breakpoints.update(() if number is None else self.numbered(number))
                rows = map(self.row, sorted(self.breakpoints))
                self.tell("\n".join(rows) or "no breakpoints")
            case _:
                gone = self.places if number is None else self.numbered(number)
                self.breakpoints.difference_update(gone)
        return Reply.ANSWERED

    def numbered(self, number: int) -> list[Place]:
        """Where the step or line starts, in each of the listing's programs."""
        found = [
            place
            for before, place in zip((None, *self.places), self.places, strict=False)
            if place.label.lstrip("0") == str(number).lstrip("0")
            and not (before and before.label == place.label)
        ]
        if not found:
            raise ValueError(f"the listing has no step or line {number}")
        return found

    def _list(self, middle: Place | None) -> None:
        start = max(0, self.places.index(middle) - LISTED_AROUND) if middle else 0
        for place in self.places[start : start + 2 * LISTED_AROUND + 1]:
            marks = "*" * (place in self.breakpoints) + ">" * (place == self.last)
            self.tell(f"{marks:>2}{self.row(place)}")


def _texts_of(listing: Listing) -> dict[Place, str]:
    """Each place's share of its line in the source."""
    lines = listing.source.text.split("\n")
    starts: dict[int, dict[Place, int]] = defaultdict(dict)
    for place in listing.places:
        before = lines[place.line - 1][: place.column - 1]
        number = re.search(rf"(?<!\S){_number_of(place)}[.:]? +$", before[-20:])
        starts[place.line][place] = len(before) - (len(number[0]) if number else 0)
    texts = dict.fromkeys(listing.places, IMPLIED)
    for line, places in starts.items():
        first_at = {start: place for place, start in reversed(places.items())}
        for start, end in pairwise([*sorted(first_at), len(lines[line - 1])]):
            text = " ".join(lines[line - 1][start:end].split()).rstrip(": ")
            place = first_at[start]
            texts[place] = re.sub(rf"^{_number_of(place)}[.:]? ", "", text)
    return texts


def _number_of(place: Place) -> str:
    """A pattern for its label, with any number of zeros before it."""
    return f"0*{re.escape(place.label.lstrip('0'))}"


class ConsoleDebugger:
    """The debugger at a calculator's console.

    It holds a run from inside, so the machine does not see a stop: number entry and
    stack lift stay as they are.
    """

    console: Console
    reports: Reports
    running: Place | None

    def __init__(
        self, debugger: Debugger, run_key: str = "", own_words: Collection[str] = ()
    ) -> None:
        """With no key that runs on, `step` holds the next run at its start."""
        self.debugger, self.run_key, self.own_words = debugger, run_key, own_words

    def on_line(self, line: str, console: Console, reports: Reports) -> str:
        self.console, self.reports, self.debugger.tell = console, reports, console.tell
        self.running = None
        if line.upper() in self.own_words:
            return line
        if line.lower() == "help":
            console.tell(f"{HELP}\n\n{reports['help']()}")
            return ""
        match self.debugger.obey(line, {}):
            case Reply.FOREIGN:
                return line
            case Reply.RUN if self.run_key:
                return self.run_key
            case Reply.RUN if self.debugger.steps_left:
                self.debugger.hold_next()
                console.tell("the next run will be held at its start")
        return ""

    def trace_lines(self, place: Place, name: str) -> None:
        """For a language with many operations at one place: they count as one."""
        if place != self.running:
            self.running = place
            self.trace(place, name)

    def trace(self, place: Place, name: str) -> None:
        while self.debugger.holds_at(place):
            self.console.tell(self.debugger.notice(place))
            while not self._may_run(self.console.read().strip()):
                pass

    def _may_run(self, line: str) -> bool:
        if line in ("quit", "exit"):
            raise EOFError
        if line == "stop":
            raise KeyboardInterrupt
        looks = {name: look for name, look in self.reports.items() if name != "help"}
        reply = self.debugger.obey(line or "step", looks)
        if reply is Reply.FOREIGN:
            self.console.tell(
                f"{HELP}\n\nThe run is held. Look at: {', '.join(looks)}. An empty "
                "line is one step, and stop breaks the run and goes back to the keys."
            )
        return reply is Reply.RUN
